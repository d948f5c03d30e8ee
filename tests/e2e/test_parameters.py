"""Params that are set when a compiled recipe is loaded."""

import pytest

RECIPE = """cave 1
world { cell: 50 cm }
param radius: length = 3 m
param wider: length = radius + 1 m
param at: point = (0, 0, 0) m
param turn: angle = 10 deg
param aside: (length, length) = (6, 0) m
param lit: bool = false
param pace: any = 1 m / 1 s
param rooms: count = 2
param label: text = "hall"
require radius > 0 else "the radius is {radius}"
for room in 1 .. rooms { carve { shape: sphere(at + north * room * pace * 2 s, radius) } }
carve { shape: rotate(box((aside.x, aside.y, 0), (2, 1, 1) * wider), turn) }
if lit { carve { shape: sphere(at + up * 3 m, 2 m) } }
"""


@pytest.fixture
def source(vfrc):
    path = vfrc.write("a.cave", RECIPE)
    vfrc.run("emit", path, "-o", "a.vfr")
    return path


def geometry_hash(vfrc, path, assignments):
    options = [word for assignment in assignments for word in ("-D", assignment)]
    return vfrc.json("bench", path, "--backend", "interp", *options)["hash"]


@pytest.mark.parametrize(
    "assignments",
    [
        ["radius=250cm"],
        ["radius=sqrt(5) * 1 m", "wider=2m"],
        ["at=(1, -2, 0.3) m", "aside=(7, 1) m"],
        ["turn=30deg"],
        ["turn=1rad"],
        ["lit=true"],
        ["pace=3 m / 2 s"],
        ["radius=1m", "radius=2m"],
    ],
    ids=" ".join,
)
def test_a_compiled_recipe_takes_what_its_source_does(vfrc, source, assignments):
    expected = geometry_hash(vfrc, source, assignments)
    assert geometry_hash(vfrc, "a.vfr", assignments) == expected != geometry_hash(vfrc, "a.vfr", [])


@pytest.mark.parametrize(
    "assignment, code, words",
    [
        ("rooms=3", "E0401", "`rooms` was fixed when the recipe was compiled"),
        ("label=crypt", "E0401", "`label` was fixed when the recipe was compiled"),
        ("radius=-1m", "E0301", "the radius is -1 m"),
        ("radius=0 m / 0", "E0205", "finite constant"),
        ("wider=radius * 2", "E0205", "finite constant"),
        ("at=3m", "E0201", "three values"),
        ("lit=1", "E0201", "`lit` is"),
        ("pace=2m", "E0201", "not of the type"),
    ],
)
def test_a_wrong_value_is_refused(vfrc, source, assignment, code, words):
    found = vfrc.json("check", "a.vfr", "-D", assignment, status=1)["diagnostics"]
    assert [each["code"] for each in found] == [code]
    assert words in f"{found[0]['message']}: {found[0].get('hint')}"


def test_a_copy_does_not_drop_a_value_in_silence(vfrc, source):
    assert (
        "keeps its defaults" in vfrc.run("emit", "a.vfr", "-o", "b.vfr", "-D", "radius=1m", status=1).stderr
    )
