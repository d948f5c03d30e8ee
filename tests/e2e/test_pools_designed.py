"""Pools that build their own basins, and how they get on with routes and networks."""

from collections.abc import Callable

import numpy as np
import pytest

from caves import Cave
from mesh_files import Mesh, glb_chunks
from mesh_measures import extent, grid, part_of, pieces_of
from runner import REPOSITORY, Vfrc
from water_measures import area_of, assert_shared_shore, edge_of

Maker = Callable[..., Cave]

ROOM = "carve { shape: box(at: (0, 0, 2) m, size: (18, 18, 4) m) }"
BANKS = ["steep_fracture", "shallow_shelf", "undercut", "sediment_apron", "mineral_lip"]
WAY = (
    "chamber a { at: (0, 0, 0) m, size: (10, 10, 4) m }",
    "chamber b { at: (18, 0, -1) m, size: (10, 10, 4) m }",
    "passage { from: a, to: b }",
)


def pool_with(fields: str) -> str:
    return f"pool pond {{ at: (0, 0, 0) m, size: (8, 6) m, depth: 1.5 m, {fields} }}"


def furthest_apart(water: Mesh, other: Mesh) -> float:
    """From a vertex of one shore to the other shore."""
    points, legs = edge_of(water)[::3, None, 0], edge_of(other)
    along = legs[:, 1] - legs[:, 0]
    share = np.clip(((points - legs[:, 0]) * along).sum(axis=2) / (along**2).sum(axis=1), 0, 1)
    return float(np.linalg.norm(points - legs[:, 0] - share[..., None] * along, axis=2).min(axis=1).max())


def test_neither_banks_nor_their_relief_move_the_shore(cave: Maker) -> None:
    plain = cave(ROOM, pool_with("banks: [sediment_apron], relief: smooth")).mesh("--part", "water")
    assert 0.5 < area_of(plain) / (np.pi * 4 * 3) < 1 and (abs(extent(plain))[:, :2] <= (4.1, 3.1)).all()
    mixed = cave(ROOM, pool_with(f"banks: [{', '.join(BANKS)}], relief: rough(20 cm, 1 m)"))
    water = mixed.mesh("--part", "water")
    assert_shared_shore(mixed.mesh("--part", "rock"), water)
    assert furthest_apart(water, plain) < 0.01


def test_each_bank_has_its_own_profile(cave: Maker) -> None:
    depths, roofed = {}, {}
    for bank in BANKS:
        pond = cave(ROOM, pool_with(f"banks: [{bank}], relief: smooth"))
        lines = "".join(
            f"{x} {y} -0.301\n" for x, y, _ in grid(np.arange(-4, 4, 0.2), np.arange(-3, 3, 0.2), [0])
        )
        answers = [
            line.split()
            for line in pond.vfrc.run(
                "query", pond.path, "--backend", "interp", stdin=lines
            ).stdout.splitlines()
        ]
        points = np.loadtxt(lines.splitlines())
        shore = np.array([float(words[4]) if words[0] == "water" else np.inf for words in answers])
        depths[bank] = np.median([float(answers[i][2]) for i in np.flatnonzero(abs(shore - 0.6) < 0.1)])
        roofed[bank] = 1 - pond.is_air(points[shore < 0.15] + (0, 0, 0.25)).mean()
    assert depths["shallow_shelf"] < 0.1 < depths["sediment_apron"] < 0.25
    assert min(depths["steep_fracture"], depths["undercut"], depths["mineral_lip"]) > 0.6
    assert [bank for bank in BANKS if roofed[bank] > 0.5] == ["undercut"]


def test_a_bank_of_ones_own_must_keep_the_shore(cave: Maker) -> None:
    fields = "rough: number = 0, crust: number = 0, sediment: number = 0"
    bank = "shape mine(p: point, " + fields + ") {{ p.x - p.z + {} }}"
    assert list(cave(ROOM, bank.format("0 m"), pool_with("banks: [mine]")).answers((0, 0, -1))) == ["water"]
    assert "keeps the shore" in cave(ROOM, bank.format("5 cm"), pool_with("banks: [mine]")).refusal()[0]


def test_a_watermark_far_out_on_a_shelf_is_cut_all_round(cave: Maker) -> None:
    pond = cave(ROOM, pool_with("banks: [shallow_shelf], relief: smooth, watermarks: [-15 cm]"))
    rock = pond.mesh("--part", "rock")
    heights = rock.positions[rock.triangles][..., 2] + 0.15
    assert (abs(heights) < 1e-3).sum() > 100
    # A vertex that is nearly on the line stands for the cut.
    assert not ((heights.min(axis=1) < -5e-3) & (heights.max(axis=1) > 5e-3)).any()


def test_a_pool_above_its_floor_has_a_dam(cave: Maker) -> None:
    pond = cave(ROOM, pool_with("banks: [mineral_lip, shallow_shelf], level: 60 cm"))
    water = pond.mesh("--part", "water")
    assert_shared_shore(pond.mesh("--part", "rock"), water)
    assert len(pieces_of(water)) == 1
    assert list(pond.answers([(0, 0, 0.3), (7, 7, 0.3)])) == ["water", "air"]


def test_rimstone_is_a_flight_of_pools(cave: Maker) -> None:
    flight = cave(ROOM, "rimstone { at: (0, -3, 0) m, steps: 3, size: (4, 3) m }")
    water = flight.mesh("--part", "water")
    assert_shared_shore(flight.mesh("--part", "rock"), water)
    heights = water.positions[water.triangles[:, 0], 2]
    assert np.unique(heights) == pytest.approx([0.35, 0.7, 1.05], abs=1e-4)
    pools = [part_of(water, heights == level) for level in np.unique(heights)]
    assert (
        min(map(area_of, pools)) > 2 and (np.diff([pool.positions[:, 1].mean() for pool in pools]) > 1).all()
    )


def test_the_mirror_hall_holds_its_water(vfrc: Vfrc) -> None:
    hall = Cave(vfrc, REPOSITORY / "examples/mirror_hall.cave")
    assert vfrc.json("check", hall.path, "--seeds", "1..5", "--backend", "interp")["failed_seeds"] == []
    rock, water = (hall.mesh("--part", part, "--region", "25,1,-20,47,23,-12") for part in ("rock", "water"))
    assert_shared_shore(rock, water, ((24, 0, -24), (48, 24, -8)))
    assert 0.5 < area_of(water) / (np.pi * 6 * 4.5) < 1


def test_a_shore_is_shared_at_a_coarse_cell(vfrc: Vfrc) -> None:
    """A metre's lattice misses an undercut, and refining must follow one without folding."""
    hall = Cave(vfrc, REPOSITORY / "examples/mirror_hall.cave")
    rock, water = (hall.mesh("--part", part, "--cell", "1m") for part in ("rock", "water"))
    assert_shared_shore(rock, water)


def test_routes_keep_dry_unless_the_walker_wades(cave: Maker) -> None:
    flooded = (*WAY, "pool { at: b.at, level: -0.7 m }")
    message, place = cave(*flooded, "route main { through: [a, b] }").refusal()
    assert "wades 0.00 m" in message and place.startswith("route main")
    wader = "route main {{ through: [a, b], walker: walker(34 cm, 1.76 m, 35 cm, 30 deg, wade: {} cm) }}"
    assert "wades 0.20 m" in cave(*flooded, wader.format(20)).refusal()[0]
    deep = cave(*flooded, wader.format(40))
    assert deep.vfrc.json("check", deep.path)["routes"][0]["ok"]


def test_a_route_crosses_a_designed_pool_on_a_causeway(cave: Maker) -> None:
    pond = "pool { in: b, offset: (-1.5, 0) m, size: (4, 7) m, banks: [steep_fracture] }"
    crossed = cave(*WAY, pond, "route { through: [a, b] }")
    (route,) = crossed.vfrc.json("check", crossed.path)["routes"]
    assert route["ok"] and "water" not in crossed.answers(np.array(route["path"]) + (0, 0, 0.01))
    assert list(crossed.answers([(16.5, -1.7, -1.35), (16.5, 1.7, -1.35)])) == ["water", "water"]


@pytest.mark.parametrize(
    "fields, words, blamed",
    [
        ("size: (12, 9) m, banks: [undercut]", "does not fit", "(12, 9) m"),
        ("size: (4, 4) m, offset: (4, 0) m, banks: [undercut]", "does not fit", "(4, 4) m"),
        ("depth: 9 m, banks: [undercut]", "depth is from", "9 m"),
        ("level: -9 m, banks: [undercut]", "within 3 m", "-9 m"),
        ("level: 1 m, watermarks: [90 m]", "within the pool's reach", "pool"),
        ("level: 1 m, reach: 1 km", "at most 180 m", "1 km"),
    ],
)
def test_mistakes_are_located(cave: Maker, fields: str, words: str, blamed: str) -> None:
    message, place = cave(WAY[0], f"pool {{ in: a, {fields} }}").refusal()
    assert words in message and place.startswith(blamed)


def test_a_network_has_pools_in_its_low_points(cave: Maker) -> None:
    network = "network net { within: (-60, -50, -24) m .. (60, 50, 0) m, pattern: ramiform }"
    wet = cave(network, "pools { in: net, share: 1 }")
    assert wet.vfrc.json("check", wet.path, "--seeds", "1..3", "--backend", "interp")["failed_seeds"] == []
    wet.vfrc.run("emit", wet.path, "-o", "cave.glb", "--backend", "interp", "--part", "water")
    nodes = glb_chunks(wet.vfrc.folder / "cave.glb")[0]["nodes"]
    levels, floors = (
        [node["translation"][1] for node in nodes if node.get("extras", {}).get("kind") == kind]
        for kind in ("pool", "chamber")
    )
    assert 0 < len(levels) < len(floors) and np.mean(levels) + 0.35 < np.mean(floors)
