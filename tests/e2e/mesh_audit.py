"""Judges a mesh after welding its vertices by exact position, with no tolerance.

Corner 3t + k is corner k of triangle t. It also names the half-edge that leaves it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mesh_files import Floats, Integers, Mesh


@dataclass
class Audit:
    vertices: int  # after welding
    pieces: int
    area: float
    air_volume: float  # positive around a cave, negative around a boulder
    faults: dict[str, int]  # how many of each kind, leaving out the kinds that do not occur


def weld(positions: Floats) -> Integers:
    """Numbers the rows so that equal ones get equal numbers."""
    order = np.lexsort(positions.T)
    numbers = np.zeros(len(order), np.int64)
    numbers[order[1:]] = np.cumsum((positions[order[1:]] != positions[order[:-1]]).any(axis=1))
    return numbers


def components(count: int, first: Integers, second: Integers) -> Integers:
    """Labels each of `count` nodes with the least node that the given links join it to."""
    labels = np.arange(count)
    while (labels[first] != labels[second]).any():
        ends = labels[first], labels[second]
        np.minimum.at(labels, np.maximum(*ends), np.minimum(*ends))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def topology_faults(welded: Integers, on_walls: Integers) -> dict[str, int]:
    """Takes each corner's welded vertex, and a bit for each wall of the bounds that it lies on."""
    corner = np.arange(len(welded))
    following = corner - corner % 3 + (corner + 1) % 3
    rising = welded < welded[following]
    low, high = np.where(rising, corner, following), np.where(rising, following, corner)
    _, example, edge, uses = np.unique(
        welded[low] * len(welded) + welded[high], return_index=True, return_inverse=True, return_counts=True
    )
    inside = (on_walls[low[example]] & on_walls[high[example]]) == 0

    # Corners at one vertex that shared edges join make a fan, and a manifold vertex has one fan.
    order = np.argsort(edge)
    shared = edge[order[1:]] == edge[order[:-1]]
    this, other = order[1:][shared], order[:-1][shared]
    fans = components(len(welded), np.append(low[this], high[this]), np.append(low[other], high[other]))
    return {
        "open edges": np.count_nonzero((uses == 1) & inside),
        "edges of more than two triangles": np.count_nonzero(uses > 2),
        "edges wound the same way twice": np.count_nonzero((uses == 2) & (np.bincount(edge, rising) != 1)),
        "pinched vertices": np.count_nonzero(np.bincount(welded[fans == corner]) > 1),
    }


def audit(mesh: Mesh, bounds: ArrayLike | None = None, backward_share: float = 0) -> Audit:
    """Edges may be open on the walls of `bounds`, a low and a high corner.

    At a crease a triangle can face away from its vertices' normals; `backward_share` of them may.
    """
    assert len(mesh.triangles), "the mesh is empty"
    assert np.isfinite(mesh.positions).all() and np.isfinite(mesh.normals).all(), "a number is not finite"
    used = mesh.triangles.ravel()
    _, welded = np.unique(weld(mesh.positions)[used], return_inverse=True)
    walls = np.full((2, 3), np.nan) if bounds is None else np.asarray(bounds)
    on_walls = (mesh.positions[:, None] == walls).reshape(-1, 6) @ (1 << np.arange(6))

    a, b, c = (mesh.positions[mesh.triangles[:, k]] for k in range(3))
    crosses = np.cross(b - a, c - a)
    facing = (crosses * mesh.normals[mesh.triangles].sum(axis=1)).sum(axis=1)
    backward = np.count_nonzero((facing <= 0) & crosses.any(axis=1))
    faults = topology_faults(welded, on_walls[used]) | {
        "zero-area triangles": np.count_nonzero(~crosses.any(axis=1)),
        "triangles that face away from their normals": backward * (backward > backward_share * len(a)),
        "normals not of unit length": np.count_nonzero(abs(np.linalg.norm(mesh.normals, axis=1) - 1) > 1e-4),
        "unused vertices": np.count_nonzero(np.bincount(used, minlength=len(mesh.positions)) == 0),
    }
    pieces = components(welded.max() + 1, np.repeat(welded[::3], 3), welded)
    return Audit(
        vertices=len(pieces),
        pieces=len(np.unique(pieces)),
        area=float(np.linalg.norm(crosses, axis=1).sum() / 2),
        air_volume=float(-((a - a[0]) * crosses).sum() / 6),
        faults={kind: count for kind, count in faults.items() if count},
    )


def assert_sound(mesh: Mesh, bounds: ArrayLike | None = None, backward_share: float = 0) -> Audit:
    result = audit(mesh, bounds, backward_share)
    assert not result.faults, result.faults
    return result
