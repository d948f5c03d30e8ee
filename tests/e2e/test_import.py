"""`vfrc import`: surveys become recipes whose air is where the survey says."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from mesh_audit import assert_sound
from runner import REPOSITORY
from scenes import AT_CREASES

POTHOLE = REPOSITORY / "tests/e2e/surveys/pothole.svx"
ROAD = np.array([370000, 475000, 400])
REAL_SURVEY = Path(os.environ.get("VFR_SURVEYS", "")) / "mietusia_wyznia/mietusia_wyznia.svx"
ONE_LEG = "*fix a 0 0 0\na b 10 000 0\n"
COMPASS = (
    "Cave\r\nSURVEY NAME: A\r\nSURVEY DATE: 1 1 2020\r\nSURVEY TEAM:\r\n\r\n"
    "DECLINATION: 0.00  FORMAT: DDDDLUDRLADN\r\n\r\nFROM TO LENGTH BEARING INC LEFT UP DOWN RIGHT\r\n\r\n"
    "A1 A2 100.00 90.00 0.00 2.00 2.00 2.00 2.00\r\n\f\r\n"
)


def imported(vfrc, survey):
    vfrc.run("import", survey, "-o", "cave.cave")
    return (vfrc.folder / "cave.cave").read_text(encoding="utf-8")


def air_at(vfrc, points, *options):
    lines = "".join(f"{x} {y} {z}\n" for x, y, z in points)
    answers = vfrc.run("query", "cave.cave", "--backend", "interp", *options, stdin=lines).stdout
    return [answer == "air" for answer in answers.splitlines()]


def compiled(vfrc, survey):
    subprocess.run(["cavern", "-qq", "-s", "-o", vfrc.folder / "survey.3d", survey], check=True)
    return vfrc.folder / "survey.3d"


def middles_of_legs(vfrc, survey):
    listing = subprocess.check_output(["dump3d", "--legs", compiled(vfrc, survey)], text=True)
    legs = [line.split() for line in listing.splitlines() if line.startswith("LEG")]
    ends = np.array([leg[1:7] for leg in legs if not {"SURFACE", "SPLAY"} & set(leg)], float)
    return (ends[:, :3] + ends[:, 3:]) / 2


def test_every_kind_of_leg_is_air_in_a_closed_mesh(vfrc):
    report = vfrc.json("import", POTHOLE, "-o", "cave.cave")
    assert (report["stations"], report["legs"], report["surface_legs"]) == (10, 9, 1)
    assert [report[f"sized_by_{way}"] for way in ("section", "splays", "default")] == [3, 1, 6]
    middles = middles_of_legs(vfrc, POTHOLE)
    assert air_at(vfrc, [*middles, ROAD + (6, 0, 0)]) == [True] * len(middles) + [False]
    network = vfrc.json("check", "cave.cave")["network"]
    assert (network["loops"], network["parts"]) == (1, 2) and network["length"] == pytest.approx(73, abs=0.05)
    for cell in "25cm", "1m":
        assert assert_sound(vfrc.mesh("cave.cave", "--cell", cell), backward_share=AT_CREASES).pieces == 3


def test_sizes_come_from_sections_then_splays_then_the_default(vfrc):
    recipe = imported(vfrc, POTHOLE)
    sizes = dict(re.findall(r"^station (\w+) .* size: (.*?), heading", recipe, re.MULTILINE))
    assert sizes["at_pot_1"] == "(3, 2, 2) m" and sizes["at_pot_3"].endswith(", 3) m")
    assert sizes["at_pot_5"] == "(0.15, 0.15, 2) m" and sizes["at_annex_b"] == "default_size"
    # The first passage runs east, with 0.5 m to its left and 2.5 m to its right.
    assert air_at(vfrc, ROAD + np.array([(16, 1, 0), (16, -2, 0), (16, -3, 0)])) == [False, True, False]
    beside_the_cell = [ROAD + (62, 20, -20)]
    assert air_at(vfrc, beside_the_cell) == [False]
    assert air_at(vfrc, beside_the_cell, "-D", "default_size=(6, 6, 6) m") == [True]


def test_left_is_as_seen_along_the_sections(vfrc):
    imported(
        vfrc,
        vfrc.write("a.svx", f"{ONE_LEG}*data passage station left right up down\nb 4 0 1 1\na 4 0 1 1\n"),
    )
    assert air_at(vfrc, [(3, 5, 0), (-3, 5, 0)]) == [True, False]


def test_splays_alone_give_the_walls(vfrc):
    shots = "1 270 0", "5 090 0", "3 - up", "1 - down", "9 000 -20"
    imported(
        vfrc, vfrc.write("a.svx", ONE_LEG + "".join(f"{at} .. {shot}\n" for at in "ab" for shot in shots))
    )
    assert air_at(vfrc, [(4.3, 5, 1), (5.6, 5, 1), (2, 5, 2.5), (2, 5, -1.6)]) == [True, False, True, False]


def test_names_and_grid_are_kept_and_a_3d_gives_the_same(vfrc):
    recipe = imported(vfrc, POTHOLE)
    assert '{ name: "pot.1", at: (370012, 475000, 400) m' in recipe and "EPSG:27700" in recipe
    assert all(f'"pot.{name}"' in recipe for name in ("3", "side.0", "4", "4a")) and "road" not in recipe
    assert imported(vfrc, compiled(vfrc, POTHOLE)) == recipe.replace("pothole.svx", "survey.3d")


def test_the_suggested_dressing_works(vfrc):
    recipe = imported(vfrc, POTHOLE)
    shapes = [vfrc.json("check", "cave.cave")["shapes"]]
    for feature in "bedding", "stalactites":
        recipe = recipe.replace(f"// {feature} {{", f"{feature} {{")
        shapes.append(vfrc.json("check", vfrc.write("cave.cave", recipe))["shapes"])
    assert shapes[0] < shapes[1] < shapes[2]


def test_a_compass_survey_in_feet(vfrc):
    assert "at: (30.48, 0, 0) m" in imported(vfrc, vfrc.write("CAVE.DAT", COMPASS))


@pytest.mark.parametrize(
    "name, text",
    [
        (b'" } fill {', r"\" } fill {"),
        (b"back\\", r"back\\"),
        (b"a] [b] X", "a] [b] X"),
        (b"x\ncave 2\r\x1b", "x\ufffdcave 2\ufffd\ufffd"),
        (b"caf\xe9", "caf\ufffd"),
        ("Wyżnia “{up}”".encode(), "Wyżnia “{up}”"),
    ],
)
def test_a_name_stays_text(vfrc, name, text):
    stand_in = "z" * len(name)
    survey = compiled(vfrc, vfrc.write("a.svx", ONE_LEG.replace(" b ", f" {stand_in} ")))
    survey.write_bytes(survey.read_bytes().replace(stand_in.encode(), name))
    assert f'name: "{text}", at: (0, 10, 0) m' in imported(vfrc, survey)
    assert vfrc.json("check", "cave.cave")["network"]["length"] == 10


def test_names_that_would_clash_stay_apart(vfrc):
    survey = "*fix a-b 0 0 0\na-b a_b 5 0 0\na_b a_b_2 5 0 0\na_b_2 a.b 5 0 0\na.b if 5 0 0\n"
    imported(vfrc, vfrc.write("a.svx", survey))
    assert vfrc.json("check", "cave.cave")["network"]["nodes"] == 5


def test_a_path_reaches_no_shell_and_nothing_is_left(vfrc):
    name = "-o $(touch x); 'a' é.svx"
    vfrc.write(name, ONE_LEG)
    (vfrc.folder / "temporary").mkdir()
    vfrc.run("import", "-o", "cave.cave", "--", name, env={"TMPDIR": str(vfrc.folder / "temporary")})
    assert {path.name for path in vfrc.folder.rglob("*")} == {name, "cave.cave", "temporary"}
    assert vfrc.json("check", "cave.cave")["ok"]


@pytest.mark.parametrize(
    "name, content, said",
    [
        ("a.svx", ONE_LEG + "b c ten 000 0\n", "a.svx:3:5: error: Expecting numeric field"),
        ("a.svx", ONE_LEG + "c d 10 000 0\n", "not all connected"),
        ("a.svx", "*flags surface\n" + ONE_LEG, "no underground legs"),
        pytest.param("a.svx", ONE_LEG + f"b {'c' * 1001} 10 000 0\n", "may have 1000 bytes", id="long name"),
        ("a.3d", "not a survey\n", "Bad 3d image file"),
        ("absent.svx", None, "Couldn.t open file"),
    ],
)
def test_a_broken_survey_says_why_and_spares_the_output(vfrc, name, content, said):
    if content:
        vfrc.write(name, content)
    older = vfrc.write("temporary/older.cave", "older")
    result = vfrc.run(
        "import", name, "-o", older, status=1, env={"TMPDIR": str(older.parent), "LC_ALL": "C.UTF-8"}
    )
    assert re.search(said, result.stderr) and "error[E0410]" in result.stderr
    assert older.read_text() == "older" and list(older.parent.iterdir()) == [older]


def test_a_missing_tool_says_what_to_install(vfrc):
    result = vfrc.run("import", POTHOLE, "-o", "cave.cave", status=1, env={"PATH": str(vfrc.folder)})
    assert "`cavern` is not on the path" in result.stderr and "apt-get install survex" in result.stderr


def test_the_survey_is_never_the_output(vfrc):
    shutil.copy(POTHOLE, vfrc.folder / "a.cave")
    vfrc.run("import", "a.cave", "-o", "a.cave", status=1)
    vfrc.run("import", "a.cave", "-o", "a.svx", status=2)
    assert (vfrc.folder / "a.cave").read_bytes() == POTHOLE.read_bytes()


@pytest.mark.skipif(not REAL_SURVEY.exists(), reason="$VFR_SURVEYS does not hold the real survey")
def test_a_real_survey_is_one_closed_cave(vfrc):
    imported(vfrc, REAL_SURVEY)
    assert vfrc.json("check", "cave.cave")["network"]["parts"] == 1
    assert air_at(vfrc, middles_of_legs(vfrc, REAL_SURVEY)) == [True] * 245
    assert assert_sound(vfrc.mesh("cave.cave"), backward_share=AT_CREASES).pieces == 1
