"""Meshes are sound and have the volumes that geometry gives, in the places where meshers go wrong."""

import itertools
from math import pi

import numpy as np
import pytest

from mesh_audit import assert_sound, audit
from mesh_files import read_mesh
from scenes import AT_CREASES, LOPSIDED, OWN_SHAPE, SPHERE, carve, fill, recipe


def ball(radius):
    return 4 / 3 * pi * radius**3


def mesh_as_the_reference_does(vfrc, text, *options):
    """The reference skips nothing, so the same hash shows that no bound or span dropped any surface."""
    path = vfrc.write("scene.cave", text)
    emitted = vfrc.json("emit", path, "-o", "mesh.ply", *options)
    assert emitted["hash"] == vfrc.json("bench", path, "--backend", "reference", *options)["hash"]
    return read_mesh(vfrc.folder / "mesh.ply")


@pytest.mark.parametrize(
    "example, options, volume",
    [
        (SPHERE, [], 4188.79),
        (OWN_SHAPE, [], 631.65),
        (OWN_SHAPE, ["-D", "tube=3m"], 2 * pi**2 * 8 * 3**2),
    ],
)
def test_stated_volume(vfrc, example, options, volume):
    result = assert_sound(vfrc.mesh(example, *options))
    assert (result.air_volume, result.pieces) == (pytest.approx(volume, rel=0.005), 1)


BALL = "sphere((0, 0, 0) m, 5 m)"
CUBE = "box((0, 0, 0) m, (8, 8, 8) m)"
LENS = 2 * pi * 2**2 * (3 * 5 - 2) / 3  # where two balls of 5 m overlap, 6 m apart

# Statements, the volume of air, and the number of separate surfaces.
SCENES = {
    "ellipsoid": ([carve("ellipsoid((0.1, 0.2, 0.3) m, (8, 5, 3) m)")], 4 / 3 * pi * 8 * 5 * 3, 1),
    "capsule": ([carve("capsule((-3, -4, 0) m, (3, 4, 0) m, 3 m)")], ball(3) + pi * 3**2 * 10, 1),
    "box on the lattice": ([carve(CUBE)], 512, 1),
    "box between lattice planes": ([carve("box((0.1, 0.1, 0.1) m, (8, 8, 8) m)")], 512, 1),
    "box on tile borders": ([carve("box((4, 4, 4) m, (8, 8, 8) m)")], 512, 1),
    "box through lattice diagonals": ([carve(f"rotate({CUBE}, 45 deg)")], 512, 1),
    "floor on the lattice": ([carve(BALL), fill("half_space((0, 0, 0) m)")], ball(5) / 2, 1),
    "floor cut from a shape": ([carve(f"subtract({BALL}, half_space((0, 0, 0) m))")], ball(5) / 2, 1),
    "tangent spheres": ([carve(BALL), carve("sphere((10, 0, 0) m, 5 m)")], 2 * ball(5), 2),
    "overlapping spheres": ([carve(BALL), carve("sphere((6, 0, 0) m, 5 m)")], 2 * ball(5) - LENS, 1),
    "coincident spheres": ([carve(BALL)] * 3, ball(5), 1),
    "boxes that share an edge": ([carve(CUBE), carve(f"move({CUBE}, (8, 8, 0) m)")], 1024, 2),
    "boxes that share a floor": ([carve(CUBE), carve(f"move({CUBE}, (4, 0, 0) m)")], 768, 1),
    "sphere tangent to a box": ([carve(CUBE), carve("sphere((0, 0, 0) m, 4 m)")], 512, 1),
    "fill in a carve": ([carve(BALL), fill("sphere((1, 0, 0) m, 2 m)")], ball(5) - ball(2), 2),
    "fill flush with a carve": ([carve(CUBE), fill("box((0, 0, -2) m, (8, 8, 4) m)")], 256, 1),
    "fill across a carve": ([carve(BALL), fill("sphere((6, 0, 0) m, 5 m)")], ball(5) - LENS, 1),
    "value times 1000": (["shape steep(p: point) { (length(p) - 5 m) * 1000 }", carve("steep")], ball(5), 1),
    "value over 1000": (["shape flat(p: point) { (length(p) - 5 m) / 1000 }", carve("flat")], ball(5), 1),
    "quadric": (["shape own(p: point) { (dot(p, p) - 25 m2) / 1 m }", carve("own")], ball(5), 1),
    "NaN above a plane": (
        ["shape root(p: point) { length(p) - 5 m + 0 * sqrt((0.125 m - p.z) * 1 m) }", carve("root")],
        ball(5) / 2 + pi * (25 * 0.125 - 0.125**3 / 3),
        1,
    ),
    "infinite at a lattice point": (
        ["shape well(p: point) { 5 m - 25 m2 / length(p) }", carve(f"intersect([well, {CUBE}])")],
        ball(5) - 6 * pi * (3 * 5 - 1) / 3,
        1,
    ),
}


@pytest.mark.parametrize("name", SCENES)
def test_scene(vfrc, name):
    statements, volume, pieces = SCENES[name]
    result = assert_sound(mesh_as_the_reference_does(vfrc, recipe(*statements)), backward_share=AT_CREASES)
    assert (result.air_volume, result.pieces) == (pytest.approx(volume, rel=0.01), pieces)


def test_a_wide_blend_reaches_past_both_shapes(vfrc):
    text = recipe(carve("blend(sphere((-5, 0, 0) m, 2 m), sphere((5, 0, 0) m, 2 m), radius: 40 m)"))
    mesh = mesh_as_the_reference_does(vfrc, text)
    assert assert_sound(mesh).pieces == 1
    # Midway the two values are equal, and the blend takes 10 m off them.
    assert mesh.positions[:, 2].max() == pytest.approx((12**2 - 5**2) ** 0.5, abs=0.01)


@pytest.mark.parametrize("scale", [1000, 0.02])
def test_a_scaled_world_is_the_same_world(vfrc, scale):
    """A cell of 100 m is the largest, and one of 5 mm the least."""
    cell = 0.1 if scale > 1 else 0.25
    shape = "sphere((0.3, 0.1, -0.2) m * {0}, 3 m * {0})"
    small = mesh_as_the_reference_does(vfrc, recipe(carve(shape.format(1))), "--cell", f"{cell}m")
    large = mesh_as_the_reference_does(vfrc, recipe(carve(shape.format(scale))), "--cell", f"{cell * scale}m")
    assert assert_sound(large).air_volume == pytest.approx(audit(small).air_volume * scale**3, rel=1e-4)


@pytest.mark.parametrize("cell", ["10cm", "17cm", "30cm", "0.3333m"])
def test_cells_that_are_no_power_of_two(vfrc, cell):
    text = recipe(carve("sphere((0, 0, 0) m, 9 m)"), fill("half_space((0, 0, -3) m)"))
    result = assert_sound(mesh_as_the_reference_does(vfrc, text, "--cell", cell))
    assert result.air_volume == pytest.approx(ball(9) - pi * 6**2 * (3 * 9 - 6) / 3, rel=0.005)


OCTANTS = list(itertools.product((-37.25, 37.25), repeat=3))


@pytest.mark.parametrize("at", [*OCTANTS, (6e6, 0, 0), (-6e6, 6e6, -6e6)], ids=str)
def test_the_same_cave_anywhere(vfrc, at):
    home = vfrc.mesh(vfrc.write("home.cave", LOPSIDED), "--backend", "interp")
    moved = mesh_as_the_reference_does(vfrc, LOPSIDED, "-D", f"at={at} m")
    expected, found = audit(home), assert_sound(moved, backward_share=AT_CREASES)
    assert (len(moved.triangles), found.vertices) == (len(home.triangles), expected.vertices)
    assert (found.air_volume, found.area) == pytest.approx((expected.air_volume, expected.area), rel=1e-6)
    assert np.allclose(moved.positions.min(axis=0) - at, home.positions.min(axis=0), rtol=0, atol=1e-5)


@pytest.mark.parametrize("ending", ["glb", "obj", "ply"])
@pytest.mark.parametrize("cell", ["25cm", "30cm"])
def test_formats_keep_the_detail_far_out(vfrc, ending, cell):
    centre = np.array([6e6, -6e6, 1000.1])
    path = vfrc.write("far.cave", recipe(carve(f"sphere({tuple(centre.tolist())} m, 5 m)")))
    mesh = vfrc.mesh(path, "--cell", cell, ending=ending)
    assert_sound(mesh)
    assert abs(np.linalg.norm(mesh.positions - centre, axis=1) - 5).max() < 0.002


def test_stl_is_refused_far_out(vfrc):
    path = vfrc.write("far.cave", recipe(carve("sphere((6000, 0, 0) km, 5 m)")))
    assert ".ply" in vfrc.run("emit", path, "-o", "far.stl", status=1).stderr
    assert not (vfrc.folder / "far.stl").exists()


def test_normals_point_into_the_air(vfrc):
    mesh = vfrc.mesh(SPHERE)
    assert abs(mesh.normals + mesh.positions / 10).max() < 0.002


def test_vertices_lie_on_the_lattice_of_the_cell(vfrc):
    steps = vfrc.mesh(vfrc.write("cave.cave", LOPSIDED), "--cell", "50cm").positions / 0.5
    assert ((steps == steps.round()).sum(axis=1) == 2).all()


def test_bounds_cut_without_a_cap(vfrc):
    text = recipe("world { bounds: (-3.1, -2, -9) m .. (9.2, 5, 9) m }", carve("half_space((0, 0, 0.1) m)"))
    mesh = mesh_as_the_reference_does(vfrc, text)
    assert assert_sound(mesh, bounds=[(-3, -2, -9), (9, 5, 9)]).area == pytest.approx(12 * 7)
    assert "open edges" in audit(mesh).faults
