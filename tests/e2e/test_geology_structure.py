"""Beds, folds, faults and joints, in the materials and in the walls."""

import numpy as np
import pytest

from caves import assert_whole
from mesh_measures import UP, crossings, grid, reach

STEP = 0.01
EVEN = "layers: [layer(limestone, 2 m, 0.9), layer(shale, 1 m, 0.1)]"
# A well with upright walls, on which only the rock's structure shows.
WELL = (
    "shape well(p: point) { max(length(p.xy) - 10 m, abs(p.z) - 8 m) }",
    "carve { shape: bedded(well, terracing: 0, blockiness: 0) }",
)


def normal_of(strike, dip):
    toward, dip = np.radians(strike + 90), np.radians(dip)
    return np.array([np.sin(toward) * np.sin(dip), np.cos(toward) * np.sin(dip), np.cos(dip)])


def ring(bearings):
    return np.column_stack([np.sin(np.radians(bearings)), np.cos(np.radians(bearings)), 0 * bearings])


def soft_bed_middles(mesh, bearings):
    """Points on the well's wall halfway across each recess."""
    heights = np.arange(-6.5, 6.5, 0.02)
    points = []
    for outward in ring(bearings):
        depths = reach(mesh, grid(0, 0, heights), outward)
        is_deep = depths > (depths.min() + depths.max()) / 2
        edges = np.flatnonzero(np.diff(is_deep))[int(is_deep[0]) :]
        points += [
            outward * (depths.min() + depths.max()) / 2 + np.multiply(UP, heights[pair].mean())
            for pair in zip_pairs(edges)
        ]
    return np.array(points)


def zip_pairs(items):
    return items[: len(items) // 2 * 2].reshape(-1, 2)


def phase(points, normal, period=3):
    """Where in the cycle of beds some points lie, in metres, and how well they agree, from 0 to 1."""
    mean = np.exp(2j * np.pi * (points @ normal) / period).mean(axis=0)
    return np.angle(mean) / (2 * np.pi) * period % period, abs(mean)


@pytest.mark.parametrize("strike, dip", [(40, 6), (200, 25)])
def test_ledges_dip_as_written(cave, strike, dip):
    site = cave(f"bedding {{ dip: {dip} deg, strike: {strike} deg, {EVEN} }}", *WELL)
    points = soft_bed_middles(site.mesh(), np.arange(0, 360, 30))
    tried = grid(np.arange(0, 360, 1), np.arange(0, 40, 0.25), 0)[:, :2]
    _, agreement = phase(points, normal_of(*tried.T))
    assert (abs(tried[agreement.argmax()] - (strike, dip)) <= (2, 0.5)).all() and agreement.max() > 0.97
    # What recedes is the shale.
    assert set(site.answers(points * (1.05, 1.05, 1))) == {"shale"}


@pytest.mark.parametrize("throw", [0, 1.2, -0.7])
def test_a_fault_shifts_ledges_and_materials_by_its_throw(cave, throw):
    fault = f"fault {{ through: (0, 0, 0) m, strike: 0 deg, dip: 80 deg, throw: {throw} m }}"
    site = cave(f"bedding {{ dip: 10 deg, strike: 40 deg, {EVEN} }}", fault, *WELL)
    mesh, normal = site.mesh(), normal_of(40, 10)
    walls = [soft_bed_middles(mesh, np.arange(30, 160, 30) + side) for side in (0, 180)]
    columns = [grid(x, 0, np.arange(0, 6 / normal[2], STEP)) for x in (20, -20)]
    shales = [column[site.answers(column) == "shale"] for column in columns]
    for (east, west), tolerance in (walls, 0.05), (shales, 0.02):
        sunk = (phase(west, normal)[0] - phase(east, normal)[0] + 1.5) % 3 - 1.5
        assert sunk / normal[2] == pytest.approx(throw, abs=tolerance)


@pytest.mark.parametrize("dip", [0, 35, 90])
def test_thicknesses_fill_their_ranges(cave, dip):
    ranges = {"limestone": (1.2, 2.4), "shale": (0.2, 0.4), "sandstone": (0.5, 0.5)}
    layers = ", ".join(f"layer({rock}, {low} m .. {high} m)" for rock, (low, high) in ranges.items())
    line = np.arange(-150, 150, STEP)[:, None] * normal_of(70, dip)
    rocks = cave(f"bedding {{ dip: {dip} deg, strike: 70 deg, layers: [{layers}] }}").answers(line)
    starts = np.flatnonzero(rocks[1:] != rocks[:-1]) + 1
    order = rocks[starts[:-1]]
    assert "".join(order).count("limestoneshalesandstone") >= len(order) // 3 - 1
    for rock, (low, high) in ranges.items():
        found = np.diff(starts)[order == rock] * STEP
        assert low - 1.1 * STEP <= found.min() <= low + (high - low) / 5
        assert high + 1.1 * STEP >= found.max() >= high - (high - low) / 5


def test_a_fold_has_its_height_and_wavelength(cave):
    site = cave(f"bedding {{ folds: [fold(height: 60 cm, wavelength: 40 m, axis: 0 deg)], {EVEN} }}")
    xs, zs = np.arange(-40, 41, 2.5), np.arange(1, 4, STEP)
    is_shale = (site.answers(grid(xs, 7, zs)) == "shale").reshape(len(xs), -1)
    assert np.allclose(
        [zs[row].mean() for row in is_shale], 2.5 + 0.6 * np.sin(xs / 40 * 2 * np.pi), atol=0.02
    )


def test_steep_beds_leave_a_chamber_whole(cave):
    for dip in 60, 90:
        room = "chamber { at: (0, 0, 0) m, size: (16, 12, 7) m }"
        assert_whole(cave(f"bedding {{ dip: {dip} deg, strike: 25 deg }}", room).mesh())


def test_a_fissure_has_its_gap_and_reach(cave):
    mesh = cave("fault { through: (0, 0, 0) m, strike: 30 deg, gap: 1.2 m, reach: (24, 12) m }").mesh()
    assert_whole(mesh)
    normal = normal_of(30, 70)
    assert np.diff(crossings(mesh, -5 * normal, normal)[0]) == pytest.approx([1.2], abs=0.05)
    assert np.ptp(mesh.positions @ ring(np.array([30]))[0]) == pytest.approx(24, rel=0.05)
    assert np.ptp(mesh.positions @ normal_of(30, 160)) == pytest.approx(12, rel=0.05)


def test_joints_cut_faces_along_their_strike(cave):
    def share_facing(*joints):
        mesh = cave(
            *joints, "carve { shape: bedded(sphere((0, 0, 0) m, 8 m), blockiness: 0.8, limit: 1 m) }"
        ).mesh()
        return (abs(mesh.normals @ normal_of(25, 90)) > 0.9).mean()

    assert share_facing("joint_set { strike: 25 deg }") > 1.8 * share_facing()


def test_joints_steer_a_passage(cave):
    def share_along_joints(*joints):
        ends = "spot a { at: (0, 0, 0) m }", "spot b { at: (0, 120, 0) m }"
        mesh = cave(
            *joints, *ends, "passage { from: a, to: b, meander: 10 m, section: tube(3 m), relief: smooth }"
        ).mesh()
        origins = grid(-30, np.arange(10, 110), 1.2)
        middles = np.array([hits[:2].mean() for hits in crossings(mesh, origins, (1, 0, 0))])
        return (abs(abs(np.degrees(np.arctan(np.diff(middles)))) - 45) < 5).mean()

    joints = (f"joint_set {{ strike: {strike} deg, strength: 0 }}" for strike in (45, 135))
    assert share_along_joints(*joints) > 0.3 and share_along_joints() < 0.1
