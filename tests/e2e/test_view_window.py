"""`vfrc view` in a real window, judged by what it shows and says, and by the saves that it leaves."""

import re
import subprocess

import numpy as np
import pytest

from window import POINT, point_of, view, virtual_display

SIZE = "240x180"
# Plain shapes, which are quick to compile. The hall's floor is at 0, and its east wall at 6.
HALL = """cave 1
world { cell: 50 cm, bounds: (-16, -16, -16) m .. (16, 16, 16) m }
carve hall { shape: box((0, 0, 2) m, (12, 8, 4) m) }
"""
FACING_EAST = ("--camera", "0,0,2", "--look", "6,0,2")
ROOMS = """cave 1
world { cell: 50 cm }
chamber west { at: (-14, 0, 0) m, size: (10, 8, 4) m }
chamber east { at: (8, 6, -1) m, size: (12, 10, 5) m }
passage way { from: west, to: east, section: tube(width: 3.5 m) }
route main { through: [west, east] }
"""
SHOWN = r"^Seed (\d+) in .* all (\d+) triangles"


@pytest.fixture(scope="module")
def display():
    with virtual_display(SIZE) as name:
        yield name


@pytest.fixture
def open_window(vfrc, display):
    return lambda *arguments: view(vfrc, display, *arguments, "--size", SIZE, "--workers", 2)


def count_near(pixels, colour):
    return (np.abs(pixels - colour).max(axis=2) < 50).sum()


def shows_error(pixels):
    return count_near(pixels[:60], (255, 102, 88)) > 30


def middle(pixels):
    return pixels[70:110, 100:140]


def is_lit(pixels):
    return middle(pixels).mean() > 30


def is_colourful(pixels):
    return np.median(np.ptp(pixels, axis=2)) > 70


def change(before, after):
    return np.abs(middle(before) - middle(after)).mean()


def test_a_route_is_walked_to_its_end(vfrc, open_window):
    vfrc.write("rooms.cave", ROOMS)
    path = np.array(vfrc.json("check", "rooms.cave")["routes"][0]["path"])
    with open_window("rooms.cave", "--at", "west", "--error", 200) as window:
        window.hear(SHOWN)
        assert np.linalg.norm(window.camera()[0] - (-14, 0, 1.65)) < 1
        assert count_near(window.see(is_lit), (0, 255, 255)) == 0
        window.do("key r")
        window.see(lambda pixels: count_near(pixels, (0, 255, 255)) > 20)
        window.do("key g keydown Shift_L")
        outcome, feet = window.hear(f"(Reached the end of|Stuck on) `main` at {POINT}").groups()
        window.do("keyup Shift_L")
        assert outcome == "Reached the end of" and np.linalg.norm(point_of(feet) - path[-1]) < 0.4

        places = {}
        for _ in range(3):
            window.do("key Tab")
            name = window.hear("At `(.*)`")[1]
            places[name] = window.camera()[0]
        assert places.keys() == {"west", "way", "east"}
        assert places["west"][0] < -12 < places["way"][0] < 6 < places["east"][0]

        assert not is_colourful(window.see(is_lit))
        window.do("key l")
        window.see(is_colourful)


def test_a_walker_falls_climbs_a_step_and_stops_at_a_wall_that_a_flier_passes(vfrc, open_window):
    fine = HALL.replace("50 cm", "25 cm")
    vfrc.write("hall.cave", fine + "fill { shape: box((5, 0, 0) m, (6, 10, 0.6) m) }\n")
    with open_window("hall.cave", *FACING_EAST) as window:
        window.hear(SHOWN)
        window.do("key f keydown w")
        while (eye := window.camera()[0])[0] < 5.6:
            assert eye[2] > 1.6
        for _ in range(5):
            assert np.allclose(window.camera()[0], (6 - 0.34, 0, 0.3 + 1.65), atol=0.07)
        window.do("key f")
        while window.camera()[0][0] < 6.5:
            pass
        window.do("keyup w mousemove 60 90 mousedown 1 mousemove 180 90 mouseup 1")
        assert window.camera()[1][1] < -0.9


def test_digs_outlast_reloads_seeds_and_closing(vfrc, open_window):
    recipe = vfrc.write("hall.cave", HALL)
    taken = vfrc.write("hall.cave.1.save", "someone's file")

    def dig(window):
        window.do("mousemove 120 90 click 3")
        return point_of(window.hear(f"Dug at {POINT}; saved in `hall.cave.2.save`")[1])[0]

    with open_window("hall.cave", *FACING_EAST) as window:
        window.hear(SHOWN)
        wall = window.see(is_lit)
        assert dig(window) == pytest.approx(6, abs=0.1)
        window.see(lambda pixels: change(wall, pixels) > 5)
        window.do("key u")
        window.see(lambda pixels: change(wall, pixels) < 1)
        window.do("key shift+u")
        window.hear("Redid")
        window.do("key Caps_Lock u shift+u Caps_Lock")
        assert [window.hear("^(Undid|Redid|Refused)")[1] for _ in range(2)] == ["Undid", "Redid"]

        recipe.write_text(HALL.replace("(12, 8, 4)", "(12, 10, 4)"))
        window.hear(SHOWN)
        assert dig(window) == pytest.approx(8, abs=0.2)
        window.do("key n")
        seed = window.hear(SHOWN)[1]
        assert dig(window) == pytest.approx(10, abs=0.3)
        window.do("keydown Shift_L click 3 keyup Shift_L")
        window.hear("Filled at")
    with open_window("hall.cave", *FACING_EAST, "--save", "hall.cave.2.save", "--seed", seed) as window:
        window.hear(SHOWN)
        window.do("key u")
        window.hear("Undid")
        assert dig(window) == pytest.approx(12, abs=0.4)
    refused = vfrc.run(
        "view", "hall.cave", "--save", "hall.cave.2.save", status=1, env={"DISPLAY": window.display}
    )
    assert "--carry-over" in refused.stderr
    assert taken.read_text() == "someone's file"


def test_a_reload_that_would_drop_an_edit_is_refused(vfrc, open_window):
    recipe = vfrc.write("hall.cave", HALL)
    vfrc.run("edit", recipe, "--save", "dug", stdin='{"op": "dig", "at": [6, 0, 2], "radius": 8}\n')
    saved = (vfrc.folder / "dug").read_bytes()
    with open_window("hall.cave", *FACING_EAST, "--save", "dug") as window:
        window.hear(SHOWN)
        recipe.write_text(HALL.replace("50 cm", "5 cm"))  # at which that dig is too large
        window.hear("1 of the edits in `dug`")
        window.see(shows_error)
    assert (vfrc.folder / "dug").read_bytes() == saved


@pytest.mark.parametrize("is_replaced, wall", [(False, 6), (True, 8)])
def test_no_edit_goes_to_a_save_that_has_lost_its_name(vfrc, open_window, is_replaced, wall):
    recipe = vfrc.write("hall.cave", HALL)
    save = vfrc.folder / "hall.cave.1.save"
    with open_window("hall.cave", *FACING_EAST) as window:
        window.hear(SHOWN)
        window.do("mousemove 120 90 click 3")
        window.hear("Dug at")
        saved = save.read_bytes()
        save.rename(save.with_name("kept.save"))
        if is_replaced:
            save.write_bytes(saved)
        for edit in ("click 3", "key u"):
            window.do(edit)
            assert "moved, deleted or replaced" in window.hear("^(Nothing was changed|Dug|Undid).*")[0]
        recipe.write_text(HALL)
        window.hear(SHOWN)
        window.do("click 3")
        assert point_of(window.hear(f"Dug at {POINT}")[1])[0] == pytest.approx(wall, abs=0.2)
    answer = vfrc.run("query", recipe, "--save", save, stdin=f"{wall + 1} 0 2\n")
    assert answer.stdout.startswith("air")


def test_a_saved_recipe_is_shown_and_a_broken_one_leaves_the_last(vfrc, open_window):
    main = 'cave 1\nimport "parts/hall.cave"\n'
    recipe, part = vfrc.write("main.cave", main), vfrc.write("parts/hall.cave", HALL)
    pillar = "fill { shape: sphere((3, 0, 2) m, 1 m) }\n"
    with open_window("main.cave", *FACING_EAST) as window:
        bare_triangles = window.hear(SHOWN)[2]
        bare, camera = window.see(is_lit), window.camera()

        vfrc.write("parts/draft", HALL + pillar).rename(part)
        assert "kernels" in window.hear(SHOWN).string
        window.see(lambda pixels: change(bare, pixels) > 10)

        faults = {
            pillar.replace("1 m", "1"): r"main.cave:3:\d+",
            'require 1 m > 2 m else "too small"\n': "too small",
            'import "later.cave"\n': "cannot read",
        }
        for line, message in faults.items():
            recipe.write_text(main + line)
            window.hear(message)
            window.hear("Kept the last good cave")
            assert change(bare, window.see(shows_error)) > 10
        vfrc.write("later.cave", "cave 1\nlet spare = 1 m\n")
        assert "kernels" not in window.hear(SHOWN).string
        window.see(lambda pixels: not shows_error(pixels))

        part.write_text(HALL)
        assert window.hear(SHOWN)[2] == bare_triangles
        window.see(lambda pixels: change(bare, pixels) < 1)
        assert np.array_equal(window.camera(), camera)


def test_bad_input_is_explained(vfrc, display):
    vfrc.write("hall.cave", HALL)
    vfrc.write("broken.cave", HALL + "chamber {")
    notes = vfrc.write("notes.txt", "This is no save.")

    def refusal(*arguments, status=1, name=display):
        return vfrc.run("view", *arguments, status=status, env={"DISPLAY": name}).stderr

    assert re.search("there is no display.*`vfrc render`", refusal("hall.cave", name=""))
    assert "broken.cave:4:" in refusal("broken.cave")
    assert "cannot read `missing.cave`" in refusal("missing.cave")
    assert "no place called `attic`" in refusal("hall.cave", "--at", "attic")
    assert "notes.txt" in refusal("hall.cave", "--save", "notes.txt")
    assert notes.read_text() == "This is no save."
    assert "jit or interp" in refusal("hall.cave", "--backend", "reference", status=2)


def test_other_commands_need_no_window_library(vfrc):
    libraries = subprocess.run(["ldd", vfrc.program], capture_output=True, text=True, check=True).stdout
    assert "libc.so" in libraries and not re.search("glfw|libX11|libGL|epoxy", libraries)
