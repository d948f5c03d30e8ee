"""Negative controls: each audit passes a sound mesh, and fails one that is broken in its way."""

import itertools

import numpy as np
import pytest

from mesh_audit import assert_sound, audit, components
from mesh_files import join, mesh_of

BACKWARD = "triangles that face away from their normals"


def bubble(centre=(0, 0, 0)):
    """An octahedron of air, with no vertex shared between its triangles."""
    octants = [np.diag(signs)[:: -np.prod(signs)] for signs in itertools.product((1, -1), repeat=3)]
    corners = np.concatenate(octants)
    return mesh_of(corners + centre, -corners, np.arange(24))


def part_of(mesh, keep):
    rows = mesh.triangles[keep].ravel()
    return mesh_of(mesh.positions[rows], mesh.normals[rows], np.arange(len(rows)))


@pytest.mark.parametrize("centre", [(0, 0, 0), (6e6, -6e6, 0.25)])
def test_a_sound_mesh_is_measured(centre):
    result = assert_sound(bubble(centre))
    assert (result.vertices, result.pieces) == (6, 1)
    assert result.air_volume == pytest.approx(4 / 3)
    assert result.area == pytest.approx(4 * np.sqrt(3))


def test_zeros_of_either_sign_weld():
    mesh = bubble()
    mesh.positions[0][mesh.positions[0] == 0] = -0.0
    assert assert_sound(mesh).vertices == 6


def test_a_hole_is_open():
    holed = part_of(bubble(), slice(1, None))
    assert audit(holed).faults == {"open edges": 3}
    with pytest.raises(AssertionError, match="open edges"):
        assert_sound(holed)


def test_a_crack_of_one_bit_is_open():
    mesh = bubble((5, 5, 5))
    mesh.positions[0, 0] = np.nextafter(mesh.positions[0, 0], 9)
    assert audit(mesh).faults == {"open edges": 4}


def test_edges_may_be_open_only_on_the_bounds():
    upper_half = part_of(bubble(), slice(0, None, 2))
    assert audit(upper_half, bounds=[(-2, -2, 0), (2, 2, 2)]).faults == {}
    assert audit(upper_half, bounds=[(-1, -1, -1), (1, 1, 1)]).faults == {"open edges": 4}


def test_a_shared_edge_is_not_manifold():
    assert audit(join([bubble(), bubble((1, 1, 0))])).faults == {"edges of more than two triangles": 1}


def test_a_shared_vertex_is_not_manifold():
    assert audit(join([bubble(), bubble((2, 0, 0))])).faults == {"pinched vertices": 1}


def test_one_flipped_triangle_is_found():
    mesh = bubble()
    mesh.triangles[0] = mesh.triangles[0, ::-1]
    assert audit(mesh).faults == {"edges wound the same way twice": 3, BACKWARD: 1}


def test_a_mesh_turned_inside_out_has_negative_volume():
    mesh = bubble()
    mesh.triangles = mesh.triangles[:, ::-1]
    assert audit(mesh).air_volume == pytest.approx(-4 / 3)
    assert audit(mesh).faults == {BACKWARD: 8}


def test_a_flat_triangle_is_found():
    mesh = bubble()
    mesh.positions[mesh.positions[:, 2] == 1] = (0.5, 0.5, 0)
    assert audit(mesh).faults["zero-area triangles"] == 1


def test_only_the_stated_share_of_normals_may_face_backward():
    mesh = bubble()
    mesh.normals[:3] *= -1
    assert audit(mesh, backward_share=0.1).faults == {BACKWARD: 1}
    assert audit(mesh, backward_share=0.2).faults == {}


def test_bad_vertices_are_found():
    mesh = join([bubble(), mesh_of([9, 9, 9], [0, 0, 1.001], [])])
    assert audit(mesh).faults == {"normals not of unit length": 1, "unused vertices": 1}
    mesh.normals[0, 0] = np.nan
    with pytest.raises(AssertionError, match="not finite"):
        audit(mesh)


def test_an_empty_mesh_does_not_pass():
    with pytest.raises(AssertionError, match="empty"):
        assert_sound(join([]))


def test_pieces_are_counted():
    result = assert_sound(join([bubble((3 * k, 0, 0)) for k in range(3)]))
    assert result.pieces == 3
    assert result.air_volume == pytest.approx(4)


def test_long_shuffled_chains_are_joined():
    chains = np.random.default_rng(1).permutation(3000).reshape(3, -1)
    labels = components(3000, chains[:, 1:].ravel(), chains[:, :-1].ravel())
    assert (labels[chains] == chains.min(axis=1, keepdims=True)).all()
