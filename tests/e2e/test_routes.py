"""`check` passes the routes that can be walked, and names the first fault of those that cannot."""

import re

import numpy as np
import pytest

from route_scenes import HIGH_STEP, HOLE, LINTEL, LOW_STEP, across, air, ramp, rock, straight, without_route
from scenes import EXAMPLES

BUMPS = "".join(rock(across(x, x + 0.3, -1, 0.3)) for x in (2.1, 2.85, 3.6))
# Its root is in the wall and its tip beyond the other, so only its skin is near the route.
BAR = """shape rod(u: direction) { (4 cm, 1 m, 0 m) }
let line = axis((2, -9, 1) m, (2, 9, 1) m, up, 0)
place_thin(swept_solid(line, rod, 5 cm), swept_skin(line, rod), 9, -1, line.root, 8, 40)"""
WITH_ROUTES = [path for path in EXAMPLES if re.search(r"^(route|network) ", path.read_text(), re.MULTILINE)]


def check(vfrc, recipe, *options, status=0):
    return vfrc.json("check", vfrc.write("way.cave", recipe), *options, status=status)


def only_route(result):
    (route,) = result["routes"]
    return route


def materials(vfrc, *points):
    lines = "".join(f"{x} {y} {z}\n" for x, y, z in points)
    answers = vfrc.run("query", "way.cave", "--backend", "interp", stdin=lines).stdout
    return [line.split()[0] for line in answers.splitlines()]


def test_a_clear_route_has_its_path_and_margins(vfrc):
    route = only_route(check(vfrc, straight()))
    path = np.array(route["path"])
    assert (route["name"], route["ok"], route["length"]) == ("main", True, 30) and "failure" not in route
    assert np.allclose(path[[0, -1]], [[-15, 0, 0], [15, 0, 0]])
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() <= 0.25
    margins = {name: reading["margin"] for name, reading in route["margins"].items()}
    assert margins.keys() == {"bounds", "support", "step", "headroom", "clearance", "grade", "ripple"}
    assert margins["step"] == pytest.approx(0.35, abs=0.01) and margins["grade"] == pytest.approx(15, abs=0.3)


@pytest.mark.parametrize(
    "fault, kind, span, value",
    [
        pytest.param(HIGH_STEP, "step", (1.8, 2.4), 0.5, id="step"),
        pytest.param(LINTEL, "headroom", (1.8, 2.6), 1.4, id="lintel"),
        pytest.param(HOLE, "support", (1.9, 2.6), 0.85, id="hole"),
        pytest.param(air("box((2.6, 0.7, -1) m, (1, 1, 2.2) m)"), "support", (1.9, 3.1), 0.85, id="edge"),
        pytest.param(ramp(20, 0.8), "grade", (2, 4.2), 20, id="ramp"),
        pytest.param(rock("box((2.6, 1.2, 1) m, (1, 2, 6) m)"), "clearance", (1.7, 3.1), 0.2, id="pier"),
        pytest.param(rock(across(2.1, 6, -1, 5)), "clearance", (1.7, 2.2), 0.1, id="wall"),
        pytest.param(BAR, "headroom", (1.6, 2.1), 0.96, id="thin bar"),
        pytest.param(BUMPS, "ripple", (2, 3.9), 0.55, id="bumps"),
    ],
)
def test_a_fault_is_named_and_placed(vfrc, fault, kind, span, value):
    result = check(vfrc, straight(fault), status=1)
    route = only_route(result)
    failure = route["failure"]
    assert not route["ok"] and failure["kind"] == kind and failure["margin"] < 0
    assert span[0] <= failure["position"][0] <= span[1]
    assert failure["distance"] == pytest.approx(failure["position"][0] + 15, abs=0.002)
    assert failure["value"] == pytest.approx(value, abs=0.06, rel=0.01)
    (diagnostic,) = result["diagnostics"]
    assert (diagnostic["code"], diagnostic["line"], diagnostic["column"]) == ("E0310", 5, 1)
    assert f"fails {failure['distance']:.1f} m along" in diagnostic["message"]


@pytest.mark.parametrize(
    "hindrance, measure, margin",
    [(LOW_STEP, "step", 0.15), (ramp(12, 0.6), "grade", 3), (rock(across(2, 3, 1.9, 5)), "headroom", 0.14)],
    ids=["step", "ramp", "lintel"],
)
def test_a_lesser_hindrance_only_lessens_the_margin(vfrc, hindrance, measure, margin):
    least = only_route(check(vfrc, straight(hindrance)))["margins"][measure]
    assert least["margin"] == pytest.approx(margin, abs=0.01, rel=0.05) and 1.6 < least["position"][0] < 5


def test_a_coarse_floor_is_no_obstacle(vfrc):
    recipe = straight().replace("(15, 0, 0)", "(6, 21, -6.4)")
    margins = only_route(check(vfrc, recipe, "--cell", "1m"))["margins"]
    assert margins["clearance"]["margin"] > 0.1 and margins["grade"]["value"] > 12


def test_limits_are_the_walkers_own(vfrc):
    assert only_route(check(vfrc, straight(LINTEL, "walker: crawler")))["ok"]
    assert only_route(check(vfrc, straight(HIGH_STEP, "walker: climber")))["ok"]


@pytest.mark.parametrize("end", [-15, 15])
def test_both_ends_are_verified(vfrc, end):
    recipe = straight(air(across(end - 0.3, end + 0.3, -3, 0.1)))
    failure = only_route(check(vfrc, recipe, status=1))["failure"]
    assert failure["kind"] == "support" and abs(failure["position"][0] - end) < 0.5


def test_a_route_stays_within_the_bounds(vfrc):
    recipe = straight("world { bounds: (-20, -9, -9) m .. (10, 9, 9) m }")
    failure = only_route(check(vfrc, recipe, status=1))["failure"]
    assert failure["kind"] == "bounds" and 9.6 < failure["position"][0] < 11


def test_only_the_named_fill_stays_to_be_dug(vfrc):
    fills = f"fill choke {{ shape: {across(2, 4, -1, 5)} }}\nfill other {{ shape: {across(-6, -4, -1, 5)} }}"
    assert only_route(check(vfrc, straight(fills, "digging: [choke]")))["ok"]
    assert materials(vfrc, (3, 0, 1), (-5, 0, 1), (-5, 1.6, 1)) == ["rock", "air", "rock"]


def test_a_void_below_leaves_a_bridge(vfrc):
    assert only_route(check(vfrc, straight("carve { shape: sphere((0, 0, -3) m, 6 m) }")))["ok"]
    assert materials(vfrc, (0, 0, -0.2), (0, 0, -5), (0, 3.5, -0.2)) == ["rock", "air", "air"]


def test_formations_are_kept_out(vfrc):
    grown = "stalactites { in: way, spacing: 30 cm, length: 2 m .. 3 m, paired: 1 }"
    wide = "walker: walker(radius: 1.1 m, height: 2.4 m, step: 35 cm, grade: 30 deg)"
    kept = check(vfrc, straight(grown, wide))["shapes"] - check(vfrc, straight("", wide))["shapes"]
    free = check(vfrc, without_route(grown))["shapes"] - check(vfrc, without_route())["shapes"]
    assert 0 < kept < free / 2


def test_a_formation_placed_by_hand_is_kept_out(vfrc):
    def shapes_with_pole(aside):
        ends = f"root: (2, {aside}, -1) m, tip: (2, {aside}, 2) m"
        pole = f"formation {{ profile: pole, {ends}, widest: 16 cm }}"
        return check(vfrc, straight("shape pole(u: direction) { (15 cm, 1 m, 0 m) }\n" + pole))["shapes"]

    assert shapes_with_pole(0) == shapes_with_pole(1.5) - 1


def test_an_impossible_route_gives_numbers_and_a_remedy(vfrc):
    recipe = straight("world { bounds: (-20, -5, -40) m .. (20, 5, 9) m }").replace(
        "(15, 0, 0)", "(15, 0, -30)"
    )
    (diagnostic,) = check(vfrc, recipe, status=1)["diagnostics"]
    assert diagnostic["line"] in (4, 5) and "max_grade" in diagnostic["message"]
    assert "drops 30 m over 30 m, which needs 112 m at 15 deg" in diagnostic["message"]
    vfrc.run("emit", "way.cave", "-o", "way.vfr", status=1)


@pytest.mark.parametrize("rise, words", [(0.7, "0.70 m lower"), (2.2, "2.20 m lower"), (0, None), (5, None)])
def test_routes_that_cut_each_other_are_both_named(vfrc, rise, words):
    over = f"""
let south = spot((2, -15, {rise}) m)
let north = spot((2, 15, {rise}) m)
passage {{ from: south, to: north, meander: 0 m }}
route over {{ through: [south, north] }}
"""
    messages = [
        each["message"] for each in check(vfrc, straight(over), status=int(bool(words)))["diagnostics"]
    ]
    assert bool(messages) == bool(words)
    if words:
        assert any(
            "route `over` fails" in each and f"route `main` passes {words}" in each for each in messages
        )


def test_a_coil_is_walkable_up_or_down(vfrc):
    places = "let top = spot((30, 0, 0) m)\nlet foot = spot((-5, 50, -21) m)"
    for ends in ("from: top, to: foot", "from: foot, to: top"):
        route = only_route(check(vfrc, f"cave 1\n{places}\ncoil stairs {{ {ends}, around: (0, 0) m }}\n"))
        path = np.array(route["path"])
        turning = path[(path[:, 2] < -3) & (path[:, 2] > -18)]
        assert route["name"] == "stairs.climb" and route["ok"]
        assert np.allclose(np.hypot(turning[:, 0], turning[:, 1]), 9, atol=0.5)


@pytest.mark.parametrize(
    "fields, words",
    [
        ("to: spot((0, 10, -20) m)", "18 m or more from its middle"),
        ("to: spot((0, 30, -20) m), radius: 4 m", "at least 5.1 m"),
        ("to: spot((0, 30, -20) m), max_grade: 5 deg", "turns are"),
        ("to: spot((0, 30, -20) m), sight: -1 m", "cannot be negative"),
    ],
)
def test_a_coil_that_cannot_be_made_says_why(vfrc, fields, words):
    recipe = f"cave 1\ncoil {{ from: spot((30, 0, 0) m), around: (0, 0) m, {fields} }}\n"
    (error,) = check(vfrc, recipe, status=1)["diagnostics"]
    assert words in error["message"] and error["line"] == 2


def test_back_ends_agree(vfrc):
    results = [
        check(vfrc, straight(LINTEL), "--backend", name, status=1) for name in ("jit", "interp", "reference")
    ]
    assert results[0]["routes"] == results[1]["routes"] == results[2]["routes"] != []


def test_many_seeds_name_those_that_fail(vfrc):
    chance = "let draw = random()\nif draw < 0.3 { " + LINTEL + '}\nrequire draw < 0.7 else "unlucky"'
    options = "--seeds", "1..12", "--backend", "interp"
    result = check(vfrc, straight(chance), *options, "--workers", 3, status=1)
    alone = {}
    for seed in range(1, 13):
        with vfrc.start("check", "way.cave", "--seed", seed) as process:
            alone[seed] = process.communicate()[1]
    failed = {failure["seed"]: failure["message"] for failure in result["failed_seeds"]}
    assert result["seeds"] == 12 > len(failed) and list(failed) == [seed for seed in alone if alone[seed]]
    assert all(message in alone[seed] for seed, message in failed.items())
    assert {diagnostic["code"] for diagnostic in result["diagnostics"]} == {"E0301", "E0310"}
    assert result == check(vfrc, straight(chance), *options, "--workers", 1, status=1)


@pytest.mark.parametrize(
    "example",
    WITH_ROUTES,
    ids=lambda path: path.stem,
)
def test_seeds_of_the_examples(vfrc, example):
    result = vfrc.json("check", example, "--seeds", "1..4")
    assert result["failed_seeds"] == [] and result["routes_verified"] >= 4


@pytest.mark.parametrize("cell", ["25cm", "1m", "2m"])
def test_the_floor_through_a_fill_is_level(vfrc, cell):
    recipe = straight(f"fill {{ shape: {across(-6, 6, -3, 5)} }}").replace("15, 0, 0)", "15, 0, 0.2)")
    margins = only_route(check(vfrc, recipe, "--cell", cell))["margins"]
    assert margins["step"]["value"] < 0.01 and margins["ripple"]["value"] < 0.01
