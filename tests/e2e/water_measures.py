"""Measures of water meshes, and of how they meet the rock."""

import numpy as np
from numpy.typing import ArrayLike

from mesh_audit import assert_sound, weld
from mesh_files import Floats, Mesh


def edge_of(water: Mesh) -> Floats:
    """The sides that only one triangle has, as pairs of points."""
    corners = weld(water.positions)[water.triangles]
    sides = np.stack([corners, np.roll(corners, -1, axis=1)], axis=2).reshape(-1, 2)
    names = sides.min(axis=1) * len(water.positions) + sides.max(axis=1)
    _, which, uses = np.unique(names, return_inverse=True, return_counts=True)
    assert uses.max() <= 2, "more than two of the water's triangles share a side"
    points = water.positions[water.triangles]
    return np.array(
        np.stack([points, np.roll(points, -1, axis=1)], axis=2).reshape(-1, 2, 3)[uses[which] == 1]
    )


def area_of(water: Mesh) -> float:
    a, b, c = (water.positions[water.triangles[:, k]] for k in range(3))
    areas = np.cross(b - a, c - a)[:, 2] / 2
    assert (areas > 0).all(), "some water faces down, or has no area"
    return float(areas.sum())


def strangers(points: Floats, rock: Mesh) -> int:
    """How many of the points are not exactly vertices of the rock."""
    numbers = weld(np.concatenate([points, rock.positions]))
    return int(np.count_nonzero(~np.isin(numbers[: len(points)], numbers[len(points) :])))


def assert_shared_shore(
    rock: Mesh, water: Mesh, bounds: ArrayLike | None = None, creased: float = 0.002
) -> Floats:
    """The rock is closed, and has every vertex of the water's edge, which this returns."""
    assert_sound(rock, bounds, creased)
    assert area_of(water) > 0
    edge = edge_of(water)
    assert len(edge) and strangers(edge.reshape(-1, 3), rock) == 0
    return edge
