"""Pictures, judged by their pixels and by what `query` says of the camera."""

import os
import shutil

import numpy as np
import pytest
from PIL import Image

from judges import gltf_complaints
from mesh_files import glb_chunks
from runner import Vfrc

BALL = "cave 1\ncarve { shape: sphere(at: (0, 0, 0) m, radius: 10 m) }\n"

ROOMS = """cave 1
world rooms { seed: 1, cell: 50 cm }
material red_rock { colour: rgb(200, 40, 30), accent: rgb(210, 50, 40) }
deposit { material: red_rock, shape: box(at: (30, 0, 0) m, size: (30, 40, 40) m) }
chamber grotto { at: (-25, 0, 0) m, size: (14, 12, 6) m }
chamber salle_é { at: (30, 0, -3) m, size: (20, 16, 9) m, sediment: red_rock }
passage way { from: grotto, to: salle_é }
"""

# An L, which no mirror or turn maps onto itself, and whose upright is lower than its foot.
ELL = """cave 1
world ell { cell: 50 cm }
carve { shape: box(at: (120.1, 204.1, 3.1) m, size: (40, 8, 6) m) }
carve { shape: box(at: (103.1, 215.1, 1.6) m, size: (6, 30, 3) m) }
"""

# A tunnel with a hole to the sky at one end, and one with none.
TUNNELS = """cave 1
world tunnels { cell: 50 cm, bounds: (-16, -16, -16) m .. (80, 32, 16) m }
terrain ground { hills: 0 m }
carve { shape: capsule(from: (0, 0, -8) m, to: (70, 0, -8) m, radius: 3 m) }
carve { shape: capsule(from: (0, 0, -8) m, to: (0, 0, 4) m, radius: 4 m) }
carve { shape: capsule(from: (0, 20, -5) m, to: (70, 20, -5) m, radius: 3 m) }
"""


def render(vfrc, text, *options, size="160x90"):
    """The picture as rows of red, green and blue, and its panels."""
    vfrc.write("in.cave", text)
    report = vfrc.json("render", "in.cave", "-o", "out.png", "--size", size, *options)
    with Image.open(vfrc.folder / "out.png") as image:
        assert image.format == "PNG" and "{}x{}".format(*image.size) == size
        return np.asarray(image.convert("RGB"), float), report["panels"]


def part(pixels, panel):
    left, top, width, height = panel["box"]
    return pixels[top : top + height, left : left + width]


def redness(pixels):
    return pixels[..., 0] / (pixels[..., 1] + 10)


def medium_at(vfrc, *points):
    lines = "".join("{} {} {}\n".format(*point) for point in points)
    return [line.split()[0] for line in vfrc.run("query", "in.cave", stdin=lines).stdout.splitlines()]


def assert_well_exposed(pixels):
    dark, middle, bright = np.percentile(pixels.mean(axis=2), [5, 50, 95])
    assert 25 < middle < 190 and bright - dark > 20


@pytest.mark.parametrize("text", [BALL, ROOMS])
def test_the_camera_stands_on_a_floor_and_sees_something(vfrc, text):
    pixels, [panel] = render(vfrc, text)
    assert_well_exposed(pixels)
    eye = np.array(panel["camera"])
    assert medium_at(vfrc, eye, eye - (0, 0, 1.4), eye - (0, 0, 1.9)) == ["air", "air", "rock"]


def test_in_a_shaft_the_camera_looks_up(vfrc):
    _, [panel] = render(vfrc, "cave 1\ncarve { shape: capsule((0, 0, 0) m, (0, 0, 40) m, 2 m) }")
    assert panel["look"][2] - panel["camera"][2] > 7


def test_a_picture_is_the_same_each_time_and_for_any_number_of_workers(vfrc):
    assert (render(vfrc, ROOMS, "--workers", 1)[0] == render(vfrc, ROOMS, "--workers", 3)[0]).all()


def test_a_named_place_is_shown_in_its_own_material(vfrc):
    grey, [west] = render(vfrc, ROOMS, "--at", "grotto")
    red, [east] = render(vfrc, ROOMS, "--at", "salle_é")
    assert abs(west["camera"][0] + 25) < 10 and abs(east["camera"][0] - 30) < 13
    assert np.median(redness(grey)) < 1.4 and np.median(redness(red)) > 1.8


@pytest.mark.parametrize("far", [0, 6e6])
def test_a_thing_appears_where_the_camera_says(vfrc, far):
    text = f"""cave 1
        let home = ({far}, {-far}, 0) m
        material ore {{ colour: rgb(230, 20, 20) }}
        carve {{ shape: sphere(at: home, radius: 12 m) }}
        fill {{ shape: sphere(at: home + (3, 8, 2) m, radius: 1 m) }}
        deposit {{ material: ore, shape: sphere(at: home + (3, 8, 2) m, radius: 2 m) }}"""
    pixels, _ = render(vfrc, text, "--camera", f"{far},{-far},0", "--look", f"{far},{5 - far},0")
    rows, columns = np.nonzero(redness(pixels) > 2)
    focal_length = 80 / 0.85
    assert (columns.min() + columns.max() + 1) / 2 == pytest.approx(80 + focal_length * 3 / 8, abs=2.5)
    assert (rows.min() + rows.max() + 1) / 2 == pytest.approx(45 - focal_length * 2 / 8, abs=2.5)


def test_the_grain_is_as_fine_6000_km_out(vfrc):
    def roughness(far):
        text = f"cave 1\ncarve {{ shape: sphere(at: ({far}, {far}, {far}) m, radius: 3 m) }}"
        pixels, _ = render(vfrc, text, "--camera", f"{far},{far},{far}", "--look", f"{far},{far + 1},{far}")
        return np.abs(np.diff(pixels, axis=1)).mean()

    near = roughness(0)
    assert near > 1 and roughness(6_000_000) == pytest.approx(near, rel=0.3)


def test_the_figure_is_there_only_if_asked_for(vfrc):
    view = ("--camera", "101,204,1.7", "--look", "140,204,1.7")
    assert redness(render(vfrc, ELL, *view, size="320x180")[0]).max() < 2
    rows, _ = np.nonzero(redness(render(vfrc, ELL, *view, "--figure", size="320x180")[0]) > 2)
    assert 10 < np.ptp(rows) < 60


def test_daylight_enters_by_a_hole_and_not_through_rock(vfrc):
    def view(text, y, z):
        return render(vfrc, text, "--camera", f"14,{y},{z}", "--look", f"0,{y},{z}")[0]

    at_night = TUNNELS.replace(
        "terrain ground { hills: 0 m }", "carve { shape: half_space((0, 0, 0) m, -up) }"
    )
    assert np.abs(view(TUNNELS, 20, -5) - view(at_night, 20, -5)).mean() < 0.5
    assert np.abs(view(TUNNELS, 0, -8) - view(at_night, 0, -8)).mean() > 5
    sky = render(vfrc, TUNNELS, "--camera", "0,0,-8", "--look", "0,0,9")[0][45, 80]
    assert sky[2] > sky[0] + 15


def test_from_outside_a_cave_is_cut_open_and_all_in_view(vfrc):
    pixels, _ = render(vfrc, ROOMS, "--view", "outside", size="320x180")
    is_lit = pixels.max(axis=2) > 60
    assert not is_lit[[0, -1]].any() and not is_lit[:, [0, -1]].any()
    assert np.ptp(np.nonzero(is_lit)[1]) > 240
    is_red = is_lit & (redness(pixels) > 1.8)
    assert is_red[:, 160:].sum() > 2000 and not is_red[:, :100].any()


def test_ground_with_no_places_is_seen_from_outside_against_the_sky(vfrc):
    pixels, [panel] = render(vfrc, TUNNELS)
    assert medium_at(vfrc, panel["camera"]) == ["air"]
    assert pixels[-1, 0, 2] > pixels[-1, 0, 0] and pixels[40, 80, 2] < pixels[40, 80, 0]


def pixel_of(panel, point, axes):
    right, up = (np.array(point) - panel["camera"])[axes] * panel["pixels_per_metre"]
    return round(panel["box"][3] / 2 - up), round(panel["box"][2] / 2 + right)


def test_the_plan_has_the_cave_where_the_recipe_puts_it(vfrc):
    pixels, [panel] = render(vfrc, ELL, "--view", "plan", size="640x480")

    def darkest(x, y):
        row, column = pixel_of(panel, (x, y, 0), [0, 1])
        return pixels[row - 2 : row + 3, column - 2 : column + 3].mean(axis=2).min()

    assert all(140 < darkest(*floor) < 235 for floor in [(138, 202), (120, 206), (103, 228)])
    assert all(darkest(*rock) > 240 for rock in [(138, 228), (108, 210), (142, 204), (103, 231.5)])
    assert all(darkest(*wall) < 80 for wall in [(140.1, 204), (120, 208.1), (106.1, 220), (103, 230.1)])


@pytest.mark.parametrize("view", ["plan", "section"])
def test_the_scale_bar_is_as_long_as_it_says(vfrc, view):
    pixels, [panel] = render(vfrc, ELL, "--view", view, size="640x480")

    def longest_line(rows):
        edges = np.flatnonzero(np.diff(np.pad(rows.mean(axis=2) < 110, ((0, 0), (1, 1))).ravel()))
        return np.diff(edges)[::2].max()

    bar, wall = longest_line(pixels[-20:]), longest_line(pixels[:-40])
    assert bar / wall == pytest.approx(panel["scale_bar"] / 40, rel=0.025)


def test_the_section_cuts_the_cave_and_stands_a_figure_on_its_floor(vfrc):
    text = "cave 1\ncarve { shape: box(at: (50.1, 9.1, -17.9) m, size: (12, 5, 4) m) }"
    pixels, [panel] = render(vfrc, text, "--view", "section", size="640x480")
    floor, roof = (pixel_of(panel, (50, 0, z), [0, 2])[0] for z in (-19.9, -15.9))
    assert all(pixels[row - 2 : row + 3, 400].mean(axis=1).min() < 80 for row in (floor, roof))
    assert pixels[floor - 30, 400].mean() > pixels[floor + 30, 400].mean() + 15
    rows, _ = np.nonzero(redness(pixels) > 2)
    assert rows.max() == pytest.approx(floor, abs=2)
    assert (np.ptp(rows) + 1) / panel["pixels_per_metre"] == pytest.approx(1.76, abs=0.05)


def test_a_plan_labels_its_chambers_and_shows_its_markers(vfrc):
    pixels, [panel] = render(vfrc, ROOMS + "marker { at: (33, 4, -3) m }\n", "--view", "plan", size="640x360")
    row, column = pixel_of(panel, (-25, 0, 0), [0, 1])
    assert (pixels[row - 8 : row, column - 15 : column + 15].mean(axis=2) < 70).sum() > 20
    assert pixels[pixel_of(panel, (33, 4, -3), [0, 1])] == pytest.approx((255, 191, 25), abs=10)


def test_a_passage_sheet_goes_from_mouth_to_mouth(vfrc):
    pixels, panels = render(vfrc, ROOMS, "--view", "passage", "--at", "way", size="480x240")
    *views, plan = panels
    assert [view["label"][3:] for view in views] == ["mouth", "quarter", "half", "three quarters", "mouth"]
    assert (np.diff([view["camera"][0] for view in views]) > 5).all()
    assert [view["look"][0] > view["camera"][0] for view in views] == [True] * 4 + [False]
    assert medium_at(vfrc, *(view["camera"] for view in views)) == ["air"] * 5
    for view in views:
        assert_well_exposed(part(pixels, view))
    assert plan["pixels_per_metre"] > 1


def test_a_contact_sheet_shows_each_seed(vfrc):
    pixels, panels = render(vfrc, ROOMS, "--seeds", "4..5", size="322x90")
    assert [panel["label"] for panel in panels] == ["seed 4", "seed 5"]
    first, second = (part(pixels, panel)[25:] for panel in panels)
    assert np.abs(first - second).mean() > 5
    assert (second == render(vfrc, ROOMS, "--seed", 5)[0][25:]).all()


def test_only_the_near_part_of_an_endless_world_is_meshed(vfrc):
    text = "cave 1\nshape tube(p: point) { length(p.yz) - 3 m }\ncarve { shape: tube }"
    vfrc.write("in.cave", text)
    assert "--region" in vfrc.run("render", "in.cave", "-o", "out.png", status=1).stderr
    pixels, [wide] = render(vfrc, text, "--cell", "1m", "--camera", "90000,0,0", "--look", "90001,0,0")
    assert_well_exposed(pixels)
    _, [narrow] = render(vfrc, text, "--cell", "1m", "--region", "0,-4,-4,30,4,4")
    assert narrow["triangles"] < 4000 < wide["triangles"] < 5e6


@pytest.mark.parametrize(
    "options, status, words",
    [
        (["--at", "groto"], 1, "no place called `groto`; did you mean `grotto`?"),
        (["--at", ""], 1, "no place called"),
        (["--camera", "0,50,0"], 1, "the camera at 0,50,0 is in rock"),
        (["--look", "0,500,0"], 1, "no air for the camera"),
        (["--view", "passage", "--at", "grotto"], 1, "`grotto` is not a passage"),
        (["--region", "500,0,0,501,1,1"], 1, "nothing to draw"),
        (["--seeds", "1..64", "--size", "64x64"], 1, "64 views do not fit"),
        (["--view", "passage"], 2, "needs --at"),
        (["--view", "top"], 2, "no value for --view"),
        (["--view", "plan", "--camera", "0,0,0"], 2, "only with --view inside or outside"),
        (["--camera", "1,2"], 2, "no value for --camera"),
        (["--camera", "1,2,nan"], 2, "no value for --camera"),
        (["--camera", "1,2,3", "--look", "1,2,3"], 2, "away from --camera"),
        (["--size", "0x100"], 2, "from 64 to 4096"),
        (["--size", "100000x100"], 2, "from 64 to 4096"),
        (["--seeds", "5..2"], 2, "no value for --seeds"),
        (["--seeds", "1..65"], 2, "at most 64"),
        (["--seeds", "1..2", "--seed", "3"], 2, "not both"),
        (["-o", "out.jpg"], 2, ".png"),
    ],
)
def test_a_bad_request_says_why_and_keeps_the_older_picture(vfrc, options, status, words):
    vfrc.write("in.cave", ROOMS)
    older = vfrc.write("out.png", "older")
    assert words in vfrc.run("render", "in.cave", "-o", older, *options, status=status).stderr
    assert older.read_text() == "older" and sorted(os.listdir(vfrc.folder)) == ["in.cave", "out.png"]


def test_without_opengl_only_the_perspective_views_fail(vfrc):
    vfrc.write("in.cave", BALL)
    no_drivers = {"__EGL_VENDOR_LIBRARY_FILENAMES": str(vfrc.folder / "none.json")}
    command = ("render", "in.cave", "-o", "out.png", "--size", "160x90")
    assert "needs OpenGL 3.3" in vfrc.run(*command, env=no_drivers, status=1).stderr
    vfrc.run(*command, "--view", "plan", env=no_drivers)


def test_without_the_module_only_pictures_fail(vfrc):
    vfrc.write("in.cave", BALL)
    alone = Vfrc(shutil.copy(vfrc.program, vfrc.folder), vfrc.folder, vfrc.cache)
    assert "VFR_BUILD_PICTURES" in alone.run("render", "in.cave", "-o", "out.png", status=1).stderr
    assert alone.json("emit", "in.cave", "-o", "out.glb")["triangles"] > 0


def test_a_glb_names_its_materials_and_places(vfrc):
    vfrc.write("in.cave", ROOMS)
    vfrc.run("emit", "in.cave", "-o", "out.glb")
    document, _ = glb_chunks(vfrc.folder / "out.glb")
    colours = {
        each["name"]: each["pbrMetallicRoughness"]["baseColorFactor"] for each in document["materials"]
    }
    assert "silt" in colours and colours["red_rock"][0] > 5 * colours["red_rock"][1]
    nodes = {node["name"]: node for node in document["nodes"]}
    assert nodes["salle_é"]["translation"] == [30, -3, 0] and nodes["salle_é"]["extras"]["kind"] == "chamber"
    assert nodes["way.from"]["extras"]["kind"] == nodes["way.to"]["extras"]["kind"] == "mouth"
    assert gltf_complaints(vfrc.folder / "out.glb") == []


def test_water_mirrors_the_cave(cave):
    room = (
        "material red { colour: rgb(255, 0, 0), accent: rgb(255, 0, 0) }",
        "carve { shape: box(at: (0, 0, 0) m, size: (6, 16, 4) m) }",
        "fill { shape: box(at: (0, 8, 0.8) m, size: (7, 1, 1.2) m), material: red }",
    )
    reds = []
    for recipe in cave(*room), cave(*room, "pool { at: (0, 0, -1) m, level: -0.5 m }"):
        view = "--camera", "0,0,0", "--look", "0,7.5,-0.5", "--size", "128x128", "--backend", "interp"
        recipe.vfrc.run("render", recipe.path, "-o", "room.png", *view)
        # The band is from 0.7 m to 1.9 m above the water, so its image is as far below the middle.
        below = np.asarray(Image.open(recipe.vfrc.folder / "room.png").convert("RGB"), float)[72:78, 54:74]
        reds.append(below[..., 0].mean() / below[..., 1].mean())
    assert reds[1] > 1.3 * reds[0]
