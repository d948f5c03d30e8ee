"""One recipe has one hash, however it is meshed."""

import pytest

from scenes import LOPSIDED, VARIED

WAYS = [
    *(["--backend", name] for name in ("interp", "reference")),
    *(["--workers", count] for count in (1, 2, 7)),
    *(["--lanes", count, "--backend", name] for count in (4, 8, 16) for name in ("jit", "interp")),
    ["--no-cache"],
    ["--runs", 2],
]


def geometry(result):
    return result["hash"], result["triangles"], result["vertices"]


@pytest.mark.parametrize("text", [LOPSIDED, VARIED], ids=["lopsided", "varied"])
def test_every_way_gives_one_hash(vfrc, text):
    path = vfrc.write("cave.cave", text)
    expected = geometry(vfrc.json("bench", path))
    assert expected[1] > 5000
    for options in WAYS:
        assert geometry(vfrc.json("bench", path, *options)) == expected, options


@pytest.mark.parametrize("ending", ["glb", "obj", "ply", "stl"])
def test_a_file_is_the_same_for_any_workers_and_through_a_vfr(vfrc, ending):
    path = vfrc.write("cave.cave", VARIED)
    vfrc.run("emit", path, "-o", "cave.vfr")
    expected, files = geometry(vfrc.json("bench", path)), set()
    for source, workers in (path, 1), (path, 7), ("cave.vfr", 2):
        assert geometry(vfrc.json("emit", source, "-o", f"cave.{ending}", "--workers", workers)) == expected
        files.add((vfrc.folder / f"cave.{ending}").read_bytes())
    assert len(files) == 1


def test_a_vfr_does_not_depend_on_its_folder(vfrc):
    vfrc.run("emit", vfrc.write("one/cave.cave", VARIED), "-o", "one.vfr")
    vfrc.run("emit", vfrc.write("another/cave.cave", VARIED), "-o", "another.vfr")
    assert (vfrc.folder / "one.vfr").read_bytes() == (vfrc.folder / "another.vfr").read_bytes()


def test_the_order_of_named_features_does_not_matter(vfrc):
    first, *rest = LOPSIDED.splitlines(keepends=True)
    forward, backward = vfrc.write("a.cave", LOPSIDED), vfrc.write("b.cave", first + "".join(rest[::-1]))
    assert geometry(vfrc.json("bench", forward)) == geometry(vfrc.json("bench", backward))


def test_the_hash_sees_a_millimetre(vfrc):
    path = vfrc.write("cave.cave", LOPSIDED)
    assert vfrc.json("bench", path)["hash"] != vfrc.json("bench", path, "-D", "at=(0, 0, 1) mm")["hash"]


def test_golden_hash(vfrc):
    """The same on every machine and compiler. If this changes, so has every user's world."""
    assert vfrc.json("bench", vfrc.write("cave.cave", LOPSIDED))["hash"] == "6e8f76ca9e0ada65"
