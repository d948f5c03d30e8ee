"""Chambers of each form, their floors, pillars, shelves and slabs, and shafts."""

import numpy as np
import pytest

from caves import BEDS, HALL, JOINTS, assert_whole
from mesh_measures import UP, extent, floor_heights, grid, lattice_and_thin, reach

SIZES = {"dome": (20, 14, 8), "bedding_room": (22, 16, 3), "rift": (6, 22, 12), "breakdown": (22, 18, 9)}


@pytest.mark.parametrize("form", SIZES)
def test_at_is_the_middle_of_the_floor_and_size_the_extent(cave, form):
    at, size = np.array([3, -5, 2.1]), np.array(SIZES[form])
    site = cave(BEDS, JOINTS, f"chamber {{ at: (3, -5, 2.1) m, size: {SIZES[form]} m, form: {form} }}")
    for seed in range(4):
        mesh = site.mesh("--seed", seed)
        assert_whole(mesh)
        low, high = extent(lattice_and_thin(mesh)[0])
        assert floor_heights(mesh, at + UP) == pytest.approx([2.1], abs=0.01) and low[2] > 2.09
        assert (abs((high - low) / size - 1) < 0.15).all(), (high - low) / size
        assert (abs((high + low) / 2 - at)[:2] < 0.1 * size[:2]).all()


def test_heading_turns_a_chamber(cave):
    mesh = cave("chamber { at: (0, 0, 0) m, size: (6, 30, 6) m, heading: 60 deg }").mesh()
    along = np.linalg.eigh(np.cov(mesh.positions[:, :2].T))[1][:, 1]
    assert np.degrees(np.arctan(along[0] / along[1])) == pytest.approx(60, abs=5)


@pytest.mark.parametrize("size", [(1, 1, 1), (2.5, 2, 2), (30, 24, 1)])
def test_small_and_low_chambers(cave, size):
    mesh = cave(BEDS, JOINTS, f"chamber {{ at: (0, 0, 0) m, size: {size} m }}").mesh("--cell", "0.125m")
    assert_whole(mesh, cell=0.125, creased=0.05)
    assert np.allclose(np.diff(extent(mesh), axis=0), size, rtol=0.2), extent(mesh)


def test_a_vast_chamber_takes_the_default_dressing(cave):
    site = cave(
        "chamber hall { at: (0, 0, 0) m, size: (400, 300, 90) m, form: breakdown }",
        "stalactites { in: hall }",
    )
    assert site.is_air([(0, 0, 40), (0, 0, -1), (0, 0, 110)]).tolist() == [True, False, False]


def test_overlapping_chambers_are_one(cave):
    assert_whole(cave(BEDS, HALL, "chamber { at: (11, 3, -1) m, size: (18, 14, 6) m }").mesh())


@pytest.mark.parametrize("relief", [0, 0.8])
def test_banks_only_rise_and_keep_within_the_floor_relief(cave, relief):
    mesh = cave(f"chamber {{ at: (0, 0, 0.1) m, size: (40, 40, 9) m, floor_relief: {relief} m }}").mesh()
    rise = floor_heights(mesh, grid(np.arange(-7, 8), np.arange(-7, 8), 2)) - 0.1
    assert rise.min() > -0.005 and relief / 2 - 0.005 <= rise.max() <= relief + 0.005


@pytest.mark.parametrize("pillars", [0, 3])
def test_pillars_join_the_floor_and_the_roof(cave, pillars):
    mesh = cave(f"chamber {{ at: (0, 0, 0) m, size: (36, 30, 7) m, pillars: {pillars} }}").mesh()
    assert_whole(mesh)
    # Each pillar is a handle, by Euler's formula.
    vertices = len(np.unique(mesh.positions, axis=0))
    assert 1 - (vertices - len(mesh.triangles) / 2) / 2 == pillars


def test_a_shelf_is_level_at_its_height(cave):
    def level_vertices(shelves):
        mesh = cave(f"chamber {{ at: (0, 0, 0) m, size: (24, 20, 10) m, shelves: {shelves} }}").mesh()
        return np.count_nonzero((mesh.normals[:, 2] > 0.8) & (abs(mesh.positions[:, 2] - 2.6) < 0.25))

    assert level_vertices("[2.6 m]") > 300 > 10 * level_vertices("[]")


def test_slabs_lie_on_the_floor_of_a_breakdown(cave):
    def covered(slabs):
        form = f"form: breakdown(slabs: {slabs}), floor_relief: 0 m"
        mesh = cave(f"chamber {{ at: (0, 0, 0) m, size: (30, 26, 12) m, {form} }}").mesh()
        assert_whole(mesh)
        return (floor_heights(mesh, grid(np.arange(-5, 5, 0.5), np.arange(-5, 5, 0.5), 4)) > 0.2).mean()

    assert covered(0) == 0 and 0.15 < covered(0.4) < 0.6


def test_a_shaft_goes_straight_down_to_its_depth(cave):
    shaft = "shaft pit { from: hall, depth: 15 m, radius: 2 m, offset: (3, 0) m }"
    mesh = cave(BEDS, HALL, shaft, "spot end { at: (25, 0, -15) m }", "passage { from: pit, to: end }").mesh()
    assert_whole(mesh)
    assert floor_heights(mesh, grid([2, 3, 4], [-1, 0, 1], 1)) == pytest.approx([-15] * 9, abs=0.03)
    for way in (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0):
        assert reach(mesh, grid(3, 0, np.arange(-6, -2, 0.25)), way).mean() == pytest.approx(2, abs=0.45)


def sharpest_turn(mesh, height):
    """In degrees, between the normals of a triangle's corners near a pit's axis and this height."""
    is_near = (np.hypot(*mesh.positions[:, :2].T) < 3.6) & (abs(mesh.positions[:, 2] - height) < 1)
    normals = mesh.normals[mesh.triangles[is_near[mesh.triangles].all(axis=1)]]
    return np.degrees(np.arccos((normals * normals[:, [1, 2, 0]]).sum(axis=2).min()))


def test_a_shaft_has_no_sharp_edge_for_the_lattice_to_saw(cave):
    crypt = "chamber crypt { at: (0, 0, -16) m, size: (24, 24, 6) m, form: bedding_room(relief: smooth) }"
    top = "chamber hall { at: (0, 0, 0.1) m, size: (24, 24, 8) m, floor_relief: 0 m }"
    rounded, sharp = (
        cave(top, crypt, f"shaft {{ from: hall, depth: 16.1 m, relief: smooth{into} }}").mesh()
        for into in (", into: crypt", "")
    )
    assert max(sharpest_turn(rounded, 0), sharpest_turn(rounded, -10)) < 55 < sharpest_turn(sharp, -10)
