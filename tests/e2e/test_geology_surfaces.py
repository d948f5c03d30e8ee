"""Relief, finishes, deposits and markers."""

import numpy as np
import pytest

from caves import BEDS, HALL
from judges import gltf_complaints
from mesh_measures import grid, reach
from scenes import carve

RELIEFS = "rough", "scallops", "flutes", "fractures", "frozen_folds", "dissolved", "wild"
WILD = "shape wild(p: point, depth: length) { noise(p / 2 m) * 5 m }"


def displacements(cave, relief, cell):
    """Of a wall that faces west, toward the air."""
    world = "world { bounds: (-2, -6, -6) m .. (2, 6, 6) m }"
    site = cave(world, WILD, carve(f"roughen(half_space((0.03, 0, 0) m, east), {relief})"))
    return 0.03 - site.mesh("--cell", f"{cell}m").positions[:, 0]


@pytest.mark.parametrize("name", RELIEFS)
def test_a_relief_uses_its_depth_and_keeps_within_it(cave, name):
    moved = displacements(cave, f"{name}(depth: 20 cm)", 0.1)
    assert abs(moved).max() <= 0.202 and np.ptp(moved) > 0.12


@pytest.mark.parametrize(
    "relief",
    [
        "scallops(4 cm, size: 40 cm)",
        "flutes(4 cm, width: 40 cm)",
        "fractures(4 cm, size: 40 cm)",
        "frozen_folds(4 cm, wavelength: 40 cm)",
        "rough(4 cm, 40 cm, octaves: 1)",
    ],
)
def test_fine_relief_is_smooth_until_the_cell_can_carry_it(cave, relief):
    assert (
        displacements(cave, relief, 0.25).std() < 1e-4 and displacements(cave, relief, 0.0625).std() > 0.008
    )


def test_a_passage_clamps_any_relief_to_its_depth(cave):
    ends = "spot a { at: (0, 0, 0) m }", "spot b { at: (0, 30, 0) m }"
    way = "passage { from: a, to: b, section: tube(4 m, 4 m), meander: 0 m, relief: wild(30 cm) }"
    walls = reach(cave(WILD, *ends, way).mesh(), grid(0, np.arange(1, 29, 0.25), 1.68), (1, 0, 0))
    assert 0.28 < walls.max() - 2 < 0.32 and 0.28 < 2 - walls.min() < 0.32


def geometry(site):
    mesh = site.mesh()
    return mesh.positions.tobytes(), mesh.normals.tobytes(), mesh.triangles.tobytes()


def materials_of(site):
    return {each["name"]: each["pbrMetallicRoughness"] for each in site.glb()[0]["materials"]}


def test_each_finish_has_its_own_material_and_the_same_geometry(cave):
    sites = {
        rock: cave(f"world {{ rock: {rock} }}", HALL)
        for rock in ("limestone", "sandstone", "basalt", "shale")
    }
    assert len({geometry(site) for site in sites.values()}) == 1
    assert len({str(materials_of(site)[rock]) for rock, site in sites.items()}) == 4
    assert [site.answers((0, 0, 20))[0] for site in sites.values()] == list(sites)
    assert geometry(cave("world { seed: 1 }", HALL)) != geometry(sites["shale"])


def colours_of(site):
    """Each vertex's position and normal, and its colour times its material's."""
    document, buffer = site.glb()

    def array(index, kind, width):
        accessor = document["accessors"][index]
        start = document["bufferViews"][accessor["bufferView"]]["byteOffset"]
        return np.frombuffer(buffer, kind, accessor["count"] * width, start).reshape(-1, width)

    rows = [
        (
            array(names["POSITION"], "<f4", 3) + node.get("translation", 0),
            array(names["NORMAL"], "<f4", 3),
            (array(names["COLOR_0"], "u1", 4) / 255 * base["baseColorFactor"])[:, :3],
        )
        for node in document["nodes"]
        if "mesh" in node
        for primitive in document["meshes"][node["mesh"]]["primitives"]
        for names, base in [
            (primitive["attributes"], document["materials"][primitive["material"]]["pbrMetallicRoughness"])
        ]
    ]
    return [np.concatenate(column) for column in zip(*rows)]


def finished(cave, fields):
    material = f"material mine {{ like: limestone, {fields} }}"
    return cave("world { rock: mine }", material, carve("sphere((0, 0, 0) m, 9 m)"))


def test_moss_grows_on_what_faces_up(cave):
    for moss, expected in (0, False), (0.9, True):
        _, normals, colours = colours_of(finished(cave, f"moss: {moss}"))
        is_green = colours[:, 1] > colours[:, 0]
        assert (is_green[normals[:, 1] > 0.9].mean() > 0.5) == expected and not is_green[
            normals[:, 1] < -0.2
        ].any()


def test_wetness_and_roughness_reach_the_glb(cave):
    dry, wet = (finished(cave, f"roughness: 0.9, wetness: {wetness}") for wetness in (0, 1))
    assert materials_of(dry)["mine"]["roughnessFactor"] == pytest.approx(0.9, abs=0.01)
    assert materials_of(wet)["mine"]["roughnessFactor"] < 0.6 and geometry(dry) == geometry(wet)


def test_a_pattern_is_continuous_across_tiles(cave):
    positions, _, colours = colours_of(finished(cave, "pattern: mottled(2 m)"))
    order = np.lexsort(positions.T)
    is_repeat = (np.diff(positions[order], axis=0) == 0).all(axis=1)
    assert is_repeat.sum() > 500 and colours.std(axis=0).min() > 0.02
    assert abs(np.diff(colours[order], axis=0)[is_repeat]).max() < 0.005


@pytest.mark.parametrize(
    "shape, least, most",
    [
        ("vein(along: slip, thickness: 1 m)", 0.08, 0.17),
        ("pockets(within: sphere((0, 0, 0) m, 40 m), richness: 0.5)", 0.05, 0.3),
        ("box((0, 0, 0) m, (4, 60, 60) m)", 0.49, 0.51),
    ],
)
def test_a_deposit_changes_the_material_and_not_the_geometry(cave, shape, least, most):
    rock = BEDS, HALL, "fault slip { through: (0, 0, 0) m, strike: 0 deg, dip: 90 deg }"
    ore = "material gold { colour: rgb(230, 190, 40) }", f"deposit {{ material: gold, shape: {shape} }}"
    before, after = cave(*rock), cave(*rock, *ore)
    assert geometry(before) == geometry(after)
    assert "gold" not in materials_of(before) and "gold" in materials_of(after)
    assert gltf_complaints(after.vfrc.folder / "cave.glb") == []
    points = grid(np.arange(-3.95, 4, 0.1), np.arange(-20, 20, 2), np.arange(-20, -2, 2))
    assert least < (after.answers(points) == "gold").mean() < most
    assert after.is_air((0, 0, 2)).all()


WAY = "spot end { at: (40, 0, -2) m }", "passage way { from: hall, to: end }"


@pytest.mark.parametrize("place", ["hall", "way"])
@pytest.mark.parametrize(
    "surface, normal_z", [("floor", (0.6, 1)), ("wall", (-0.6, 0.8)), ("ceiling", (-1, -0.4))]
)
def test_scattered_markers_are_on_their_surface_and_apart(cave, place, surface, normal_z):
    site = cave(BEDS, HALL, *WAY, f'scatter {{ in: {place}, on: {surface}, spacing: 3 m, tag: "loot" }}')
    marks, mesh = site.marks("marker"), site.mesh()
    points = np.array([mark.at for mark in marks])
    assert len({mark.id for mark in marks}) == len(marks) >= 5 and {mark.tag for mark in marks} == {"loot"}
    assert np.sort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1].min() >= 3
    for point in points:
        nearest = np.linalg.norm(mesh.positions - point, axis=1).argmin()
        assert abs((point - mesh.positions[nearest]) @ mesh.normals[nearest]) < 0.06
        assert normal_z[0] - 0.2 <= mesh.normals[nearest, 2] <= normal_z[1] + 0.2


def test_a_marker_settles_on_the_nearest_surface_or_stays_put(cave):
    room = carve("box((0, 0, 2) m, (20, 20, 4) m)")
    markers = [
        f"marker {on}_mark {{ at: (8, 1, 1) m, on: {on} }}" for on in ("floor", "ceiling", "wall", "open_air")
    ]
    found = {mark.name: mark.at for mark in cave(room, *markers).marks("marker")}
    assert np.allclose(
        [found[f"{on}_mark"] for on in ("floor", "ceiling", "open_air")], grid(8, 1, [0, 4, 1]), atol=0.02
    )
    assert np.allclose(found["wall_mark"], (10, 1, 1.5), atol=(0.02, 0.6, 0.6))


def test_markers_keep_their_ids_when_other_things_change(cave):
    def markers(*others, most=1000):
        site = cave(
            *others, HALL, f"scatter finds {{ in: hall, most: {most} }}", "marker start { at: (0, 0, 1) m }"
        )
        return {mark.id: tuple(mark.at) for mark in site.marks("marker")}

    alone = markers()
    crowded = markers("chamber other { at: (60, 0, 0) m, size: (9, 9, 5) m }", "scatter { in: other }")
    assert len(alone) > 5 and alone.items() < crowded.items()
    assert len(few := markers(most=3)) == 4 and few.items() < alone.items()


def test_the_glb_has_a_node_for_each_chamber_and_mouth(cave):
    site = cave(HALL, *WAY)
    assert [(mark.name, mark.at.tolist()) for mark in site.marks("chamber")] == [("hall", [0, 0, 0])]
    mouths = {mark.name: mark.at for mark in site.marks("mouth")}
    assert np.allclose([mouths["way.from"], mouths["way.to"]], [(10, 0, 0), (40, 0, -2)], atol=0.05)
