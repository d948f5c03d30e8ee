"""Sections, floors, mouths, tapers and shells."""

import numpy as np
import pytest

from caves import BEDS, HALL, JOINTS, assert_whole
from mesh_measures import DOWN, UP, crossings, floor_heights, grid, reach

EAST, WEST = (1, 0, 0), (-1, 0, 0)
ENDS = "spot a { at: (0, 0, 0.1) m }", "spot b { at: (0, 40, 0.1) m }"
SECTIONS = {"tube": (4, 3), "canyon": (2.5, 7), "keyhole": (3.5, 4.5), "bedding_slot": (7, 1.4)}


def straight(section, more=""):
    return *ENDS, f"passage {{ from: a, to: b, section: {section}, meander: 0 m{more} }}"


def widths(mesh, y, heights):
    return np.array(
        [np.ptp(hits) if len(hits) else 0 for hits in crossings(mesh, grid(-20, y, heights), EAST)]
    )


def size_at(mesh, y):
    near = mesh.positions[abs(mesh.positions[:, 1] - y) < 0.01]
    return widths(mesh, y, np.arange(0.15, 8, 0.1)).max(), np.ptp(near[:, 2])


@pytest.mark.parametrize("name", SECTIONS)
def test_a_section_has_its_width_and_height(cave, name):
    section = f"{name}({SECTIONS[name][0]} m, {SECTIONS[name][1]} m)"
    plain, natural = cave(*straight(section, ", relief: smooth")), cave(BEDS, JOINTS, *straight(section))
    mesh = plain.mesh()
    assert np.allclose([size_at(mesh, y) for y in (7, 20, 31)], SECTIONS[name], atol=0.04)
    assert_whole(mesh := natural.mesh())
    assert np.allclose(
        np.mean([size_at(mesh, y) for y in range(4, 37, 4)], axis=0), SECTIONS[name], rtol=0.15
    )


def test_a_keyhole_has_its_slot(cave):
    mesh = cave(*straight("keyhole(4 m, 6 m, slot: 1.4 m)", ", relief: smooth")).mesh()
    assert widths(mesh, 20, [1, 2]) == pytest.approx([1.4, 1.4], abs=0.02)


@pytest.mark.parametrize("taper", [0.25, 2])
def test_a_taper_scales_the_section_evenly(cave, taper):
    mesh = cave(*straight("tube(4 m, 3 m)", f", taper: {taper}, relief: smooth")).mesh()
    for y in 4, 20, 36:
        assert np.allclose(size_at(mesh, y), np.multiply((4, 3), 1 + (taper - 1) * y / 40), atol=0.1)
    assert_whole(cave(BEDS, JOINTS, *straight("tube(4 m, 3 m)", f", taper: {taper}")).mesh())


def test_a_walkable_floor_is_flat_with_a_half_metre_corner(cave):
    mesh = cave(*straight("canyon(4 m, 40 m)", ", relief: smooth")).mesh(
        "--cell", "10cm", "--region", "0,20,0,0,20,0"
    )
    assert floor_heights(mesh, grid(np.arange(0, 1.5, 0.1), 20, 1)) == pytest.approx([0.1] * 15, abs=0.003)
    across = np.array([1.6, 1.7, 1.8, 1.9])
    arc = 0.6 - np.sqrt(0.25 - (across - 1.5) ** 2)
    assert floor_heights(mesh, grid(across, 20, 0.6)) == pytest.approx(arc, abs=0.015)


@pytest.mark.parametrize("walkable, is_flat", [("true", True), ("false", False)])
def test_relief_spares_only_a_walkable_floor(cave, walkable, is_flat):
    mesh = cave(BEDS, JOINTS, *straight("tube(4 m)", f", walkable: {walkable}")).mesh()
    heights = floor_heights(mesh, grid([-0.5, 0, 0.5], np.arange(1, 39, 0.3), 1.5))
    assert (abs(heights - 0.1).max() < 0.005) == is_flat


@pytest.mark.parametrize("section", ["tube", "canyon(3 m)", "keyhole(4 m, slot: 2.6 m)", "bedding_slot"])
def test_a_floor_eases_into_each_mouth_with_no_lip_or_step(cave, section):
    rooms = [
        f"chamber {room} {{ at: {at} m, size: (16, 16, 8) m }}"
        for room, at in (("a", (0, 0, 0)), ("b", (0, 50, -5)))
    ]
    way = f"passage {{ from: a, to: b, section: {section}, meander: 0 m }}"
    mesh = cave(BEDS, JOINTS, *rooms, way).mesh()
    assert_whole(mesh)
    ys = np.arange(0, 50.1, 0.25)
    for x in -0.1, 0.1:
        above = np.column_stack([0 * ys + x, ys, np.interp(ys, (10.5, 39.5), (0.7, -4.3))])
        grades = np.diff(floor_heights(mesh, above)) / 0.25
        assert abs(grades[:32]).max() < 0.01 and abs(grades[-32:]).max() < 0.01
        assert grades[32 + 10] == pytest.approx(-5 / 29 / 2, abs=0.02)
        assert abs(grades[32 + 21 : -32 - 21] + 5 / 29).max() < 0.01
        assert abs(np.diff(grades)).max() < 0.03


def test_a_winding_floor_has_no_step_between_stretches(cave):
    via = np.array([(9, 12, -1), (0, 25, -3), (-12, 20, -3.5)])
    points = ", ".join(f"{tuple(point)} m" for point in via.tolist())
    site = cave(
        BEDS, ENDS[0], "spot b { at: (-25, 30, -6) m }", f"passage {{ from: a, to: b, via: [{points}] }}"
    )
    mesh = site.mesh()
    assert_whole(mesh)
    assert floor_heights(mesh, via + UP) == pytest.approx(via[:, 2], abs=0.1)
    # A step shows as a triangle that is steeper than its corners' normals say.
    corners = mesh.positions[mesh.triangles]
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    is_floor = (mesh.normals[mesh.triangles][:, :, 2] > 0.975).all(axis=1) & (
        np.linalg.norm(faces, axis=1) > 0.01
    )
    tilts = faces[is_floor, 2] / np.linalg.norm(faces[is_floor], axis=1)
    assert is_floor.sum() > 2000 and np.degrees(np.arccos(tilts.min())) < 20


@pytest.mark.parametrize(
    "at", [(0, 1, 0), (0, 9, -1), (0, 24, -12)], ids=["a stub", "within the chamber", "steep"]
)
def test_short_and_steep_passages(cave, at):
    site = cave(BEDS, HALL, f"spot end {{ at: {at} m }}", "passage { from: hall, to: end }")
    mesh = site.mesh()
    assert_whole(mesh)
    assert floor_heights(mesh, np.add(at, UP)) == pytest.approx([at[2]], abs=0.03)


def test_a_mouth_leaves_no_thin_fin(cave):
    # The passage grazes a plain room, so that the rock between them would end in a long knife edge.
    def thinnest(voids):
        place = (
            "group room(at: point) { let size = (12, 12, 9) m\n let heading = 0 deg\n let flare = 0\n"
            " let void = rotate(box(at + (3.2, 5, 3) m, (3, 12, 6) m), -15 deg, at + (1.7, 3, 0) m)\n"
            f" let voids = {voids}\n carve {{ shape: void }} }}"
        )
        way = "passage { from: a, to: b, section: tube(4 m), meander: 0 m, relief: smooth }"
        mesh = cave(place, "room a { at: (0, 0, 0.1) m }", ENDS[1], way).mesh("--cell", "0.125m")
        hits = crossings(mesh, grid(0, np.arange(0, 9, 0.05), 1.6), EAST)
        return np.count_nonzero([len(each) == 3 and each[1] - each[0] < 0.3 for each in hits]) * 0.05

    assert thinnest("[void]") < 0.2 and thinnest("[]") > 0.3


SKY = "sky {}", "world { bounds: (-24, -24, -16) m .. (24, 48, 16) m }"


@pytest.mark.parametrize("name, width, height", [("tube", 4, 3.6), ("tube", 3, 6), ("bedding_slot", 8, 2.4)])
def test_a_shell_is_75_cm_thick_and_open_at_its_ends(cave, name, width, height):
    site = cave(*SKY, *straight(f"{name}({width} m, {height} m)", ", shell: true, relief: smooth"))
    assert_whole(mesh := site.mesh())
    for way in EAST, WEST, UP, DOWN:
        walls = [np.diff(hits) for hits in crossings(mesh, grid(0, np.arange(2, 39), 0.42 * height), way)]
        assert np.allclose(walls, 0.75, atol=0.03), (way, walls[0])
    assert reach(mesh, (0, -9, 1.6), (0, 1, 0)) == np.inf


def test_interiors_win_where_a_coil_crosses_itself(cave):
    via = "[(0, 14, 0) m, (7, 22, 0) m, (15, 15, 0) m, (8, 7, 0) m]"
    way = f"passage {{ from: a, to: b, via: {via}, shell: true }}"
    mesh = cave(*SKY, "spot a { at: (0, -8, 0) m }", "spot b { at: (-14, 6, 0) m }", way).mesh()
    assert_whole(mesh)
    crossing = (-0.9, 5.8, 1.3)
    assert all(reach(mesh, crossing, way) > 4 for way in (EAST, WEST, (0, 1, 0), (0, -1, 0)))
    assert [len(crossings(mesh, crossing, way)[0]) for way in (UP, DOWN)] == [2, 2]
