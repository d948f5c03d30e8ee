"""Rock that moves, through the command line: its proofs, its meshes, its edits and its pictures."""

import json
import re

import numpy as np
import pytest
from PIL import Image

from mesh_audit import assert_sound
from window import view, virtual_display

SLAB = """cave 1
world { cell: 50 cm }
carve room { shape: box((0, 0, 0) m, (14.1, 14.1, 9.1) m) }
fill slab { shape: box((0, 0, 0) m, (16, 16, 1.1) m) }
bend flex { at: (0, 0, 0) m, size: (11, 11) m, amplitude: 1 m, period: 4 s }
"""
LOOKING_AT_SLAB = ("--camera", "-6,0,2.5", "--look", "0,0,0.5")
LIVING = "living wall {{ at: (0, 0, 0) m, size: (30, 30, 30) m, {} }}"
ROUTE = """world { cell: 50 cm }
chamber west { at: (-9, 0, 0) m, size: (8, 8, 4) m }
chamber east { at: (9, 0, 0) m, size: (8, 8, 4) m }
passage way { from: west, to: east }
route main { through: [west, east], protected: false }"""
# The rest of the recipe, the region's fields, what the message says, and the exact limit if that is known.
TOO_STRONG = {
    "throws": (
        "",
        "amplitude: size, patterns: [heave(period: 500 ms)]",
        r"throw a player.* 3\.22 g",
        0.03106,
    ),
    "folds": (
        "",
        "amplitude: size, patterns: [bulge((0, 0, 0) m, 30 cm, up, 9 s)]",
        "could fold the rock",
        0.7 * 0.3 / 1.7173,
    ),
    "pinches": (ROUTE, "amplitude: size, patterns: [heave]", "the rock at the route `main`", 0.05),
    "waves": ("", "waves: [shock(size, speed: 9 m / 1 s)]", "amplitude of its waves", None),
}


@pytest.mark.parametrize("fault", TOO_STRONG)
def test_an_error_gives_the_largest_amplitude_that_passes(vfrc, fault):
    rest, fields, words, exact = TOO_STRONG[fault]
    path = vfrc.write("cave.cave", f"cave 1\nparam size: length = 20 cm\n{LIVING.format(fields)}\n{rest}\n")
    (error,) = vfrc.json("check", path, status=1)["diagnostics"]
    assert (error["code"], error["line"]) == ("E0311", 3) and re.search(words, error["message"])
    found = re.search(r"that passes is ([\d.]+) ([mc]?m)$", error["message"])
    assert found
    largest = float(found[1]) * {"mm": 1e-3, "cm": 1e-2, "m": 1}[found[2]]
    assert not exact or 0.8 * exact < largest <= exact
    (proven,) = vfrc.json("check", path, "-D", f"size={found[1]}{found[2]}")["motion"]
    assert proven["name"] == "wall" and proven["stretch"] <= 0.7 and proven["acceleration"] <= 9.81 / 2
    vfrc.run("check", path, "-D", f"size={1.11 * largest}m", status=1)


def test_a_tick_has_one_hash(vfrc):
    fields = "amplitude: 30 cm, patterns: [twist((1, 0, 0) m, 9 m), bulge((0, 3, 0) m, 5 m, north, 2 s)]"
    still = "cave 1\nworld { cell: 50 cm }\ncarve { shape: sphere((0, 0, 0) m, 4 m) }\n"
    path = vfrc.write("cave.cave", still + LIVING.format(fields))

    def hash_of(source, *options):
        return vfrc.json("emit", source, "-o", "cave.ply", *options)["hash"]

    vfrc.run("emit", path, "-o", "cave.vfr")
    expected = hash_of(path, "--time", 0.75)
    assert expected == "52163394b8ceaf11"  # on every machine and compiler
    assert hash_of("cave.vfr", "--time", 365 * 86400 + 0.75, "--workers", 3) == expected
    for options in ("--backend", "interp"), ("--backend", "reference", "--lanes", 4), ("--lanes", 8):
        assert hash_of(path, "--time", 0.75, *options) == expected
    assert hash_of(path) == hash_of(vfrc.write("still.cave", still)) != expected
    assert hash_of(path, "--time", 0.751) != expected


def top_of_middle(mesh):
    x, y, z = mesh.positions.T
    return z[(np.hypot(x, y) < 0.1) & (np.abs(z) < 2.5)].max(initial=-np.inf)


def test_edits_and_meshes_follow_the_time(vfrc):
    path = vfrc.write("slab.cave", SLAB)
    for seconds, top in (1, 1.55), (3, -0.45):
        mesh = vfrc.mesh(path, "--time", seconds)
        assert_sound(mesh, backward_share=0.05)
        assert top_of_middle(mesh) == pytest.approx(top, abs=0.002)
    dig = {"op": "dig", "at": [0, 0, 1], "radius": 1.2}
    vfrc.run("edit", path, "--save", "dug.save", stdin=json.dumps({**dig, "time": 1}))
    vfrc.run("edit", path, "--save", "same.save", "--time", 1, stdin=json.dumps(dig))
    assert (vfrc.folder / "dug.save").read_bytes() == (vfrc.folder / "same.save").read_bytes()
    assert top_of_middle(vfrc.mesh(path, "--save", "dug.save", "--time", 3)) == -np.inf
    vfrc.run("edit", path, "--save", "cut.save", stdin=json.dumps({**dig, "at": [0, 0, 2.2], "fixed": True}))
    for seconds, top in (1, 1.0), (2, 0.55):
        mesh = vfrc.mesh(path, "--save", "cut.save", "--time", seconds)
        assert top_of_middle(mesh) == pytest.approx(top, abs=0.02)
    seen = vfrc.mesh(path, "--save", "cut.save", "--time", 1, "--eye", "0,0,3", "--view-distance", 30)
    assert top_of_middle(seen) == pytest.approx(1.0, abs=0.05)
    weaker = vfrc.write("weaker.cave", SLAB.replace("amplitude: 1 m", "amplitude: 90 cm"))
    assert "another recipe" in vfrc.run("query", weaker, "--save", "dug.save", status=1).stderr


def test_options_are_checked(vfrc):
    path = vfrc.write("slab.cave", SLAB)
    for wrong in "-1", "soon", "1,5", "1e300":
        assert "--time" in vfrc.run("query", path, "--time", wrong, status=2).stderr
    for output in "slab.vfr", "slab.glsl", "tiles/":
        assert "--time" in vfrc.run("emit", path, "-o", output, "--time", 1, status=2).stderr
    vfrc.run("emit", path, "-o", "slab.glsl")
    assert "void vfr_move(" in (vfrc.folder / "slab.glsl").read_text(encoding="utf-8")


def difference(a, b):
    return np.abs(a.astype(float) - b).mean()


@pytest.mark.slow
def test_pictures_move_and_flow(vfrc):
    def picture(text, *options):
        vfrc.run("render", vfrc.write("a.cave", text), "-o", "a.png", "--size", "96x64", *options)
        return np.asarray(Image.open(vfrc.folder / "a.png").convert("RGB"))

    level, bent = (picture(SLAB, *LOOKING_AT_SLAB, "--time", seconds) for seconds in (2, 3))
    assert difference(level, picture(SLAB.rsplit("bend", 1)[0], *LOOKING_AT_SLAB)) < 0.1
    assert difference(level, bent) > 3
    flowing = SLAB + "flow { at: (0, 0, 0) m, size: (30, 30, 30) m, along: [rising(east + up)] }"
    early, late = (picture(flowing, *LOOKING_AT_SLAB, "--time", seconds) for seconds in (2, 4))
    assert difference(level, early) > 1 and difference(early, late) > 1


@pytest.mark.slow
def test_the_viewer_moves_by_itself(vfrc):
    path = vfrc.write("slab.cave", SLAB)
    with virtual_display("160x120") as display:
        with view(vfrc, display, path, *LOOKING_AT_SLAB, "--size", "160x120") as window:
            window.hear("all \\d+ triangles")
            window.wait_for_frames()
            last = window.see(lambda pixels: pixels[:50].mean() > 10)
            for _ in range(5):  # the text is lower down
                last = window.see(lambda pixels: difference(pixels[:50], last[:50]) > 1)
