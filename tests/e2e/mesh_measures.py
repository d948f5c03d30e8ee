"""Measures a mesh as a surveyor would: by its separate pieces, and by rays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mesh_audit import components, weld
from mesh_files import Floats, Mesh

UP, DOWN = (0, 0, 1), (0, 0, -1)


def part_of(mesh: Mesh, chosen: NDArray[np.bool_]) -> Mesh:
    used, corners = np.unique(mesh.triangles[chosen], return_inverse=True)
    return Mesh(mesh.positions[used], mesh.normals[used], corners.reshape(-1, 3))


def piece_labels(mesh: Mesh) -> NDArray[np.int64]:
    """One for each triangle, and equal where triangles are connected."""
    welded = weld(mesh.positions)[mesh.triangles]
    labels = components(len(mesh.positions), np.repeat(welded[:, 0], 2), welded[:, 1:].ravel())
    return np.array(labels[welded[:, 0]])


def lattice_and_thin(mesh: Mesh, cell: float = 0.25) -> tuple[Mesh, Mesh]:
    """The pieces with a triangle on the lattice, shores and all; and the rest, the thin formations."""
    steps = mesh.positions / cell
    on_lattice = ((steps == steps.round()).sum(axis=1) == 2)[mesh.triangles].all(axis=1)
    if not on_lattice.all():
        labels = piece_labels(mesh)
        on_lattice = np.isin(labels, labels[on_lattice])
    return part_of(mesh, on_lattice), part_of(mesh, ~on_lattice)


def pieces_of(mesh: Mesh) -> list[Mesh]:
    """From the most triangles to the fewest."""
    labels = piece_labels(mesh)
    pieces = [part_of(mesh, labels == label) for label in np.unique(labels)]
    return sorted(pieces, key=lambda piece: -len(piece.triangles))


def strays(mesh: Mesh, expected: int = 1) -> list[tuple[int, list[float]]]:
    """The size and the place of each piece beyond the expected ones: crumbs and bubbles."""
    pieces = pieces_of(mesh)
    assert len(pieces) >= expected
    return [
        (len(piece.triangles), piece.positions.mean(axis=0).round(1).tolist()) for piece in pieces[expected:]
    ]


def extent(mesh: Mesh) -> Floats:
    """The low corner and the high one."""
    return np.array([mesh.positions.min(axis=0), mesh.positions.max(axis=0)])


def crossings(mesh: Mesh, origins: ArrayLike, direction: ArrayLike) -> list[Floats]:
    """For each of some parallel rays, the distances at which it meets the mesh, nearest first."""
    ahead = np.array(direction, float) / np.linalg.norm(direction)
    aside = np.cross(ahead, np.eye(3)[abs(ahead).argmin()])
    aside /= np.linalg.norm(aside)
    frame = np.column_stack([aside, np.cross(ahead, aside), ahead])
    corners = (mesh.positions @ frame)[mesh.triangles]
    corners = corners[corners[:, :, 0].min(axis=1).argsort()]
    low, high = corners.min(axis=1), corners.max(axis=1)
    lefts, widest = low[:, 0].copy(), (high - low)[:, 0].max()
    found = []
    # The nudge keeps rays off the lattice's planes, where edges lie.
    for origin in np.atleast_2d(np.asarray(origins)) @ frame + (1.3e-6, 0.7e-6, 0):
        band = slice(*np.searchsorted(lefts, (origin[0] - widest, origin[0])))
        near = corners[band][(low[band, 1] <= origin[1]) & (high[band, 1] >= origin[1])] - origin
        after, before = near[:, [1, 2, 0]], near[:, [2, 0, 1]]
        weights = after[..., 0] * before[..., 1] - after[..., 1] * before[..., 0]
        hit = (weights > 0).all(axis=1) | (weights < 0).all(axis=1)
        distances = (weights[hit] * near[hit, :, 2]).sum(axis=1) / weights[hit].sum(axis=1)
        found.append(np.sort(distances[distances > 0]))
    return found


def reach(mesh: Mesh, origins: ArrayLike, direction: ArrayLike) -> Floats:
    """How far each ray goes before it meets the mesh, if it does."""
    return np.array([each[0] if len(each) else np.inf for each in crossings(mesh, origins, direction)])


def floor_heights(mesh: Mesh, points: ArrayLike) -> Floats:
    """Of what lies below each point."""
    heights: Floats = np.atleast_2d(np.asarray(points))[:, 2] - reach(mesh, points, DOWN)
    return heights


def grid(xs: ArrayLike, ys: ArrayLike, zs: ArrayLike) -> Floats:
    """Every point with these coordinates; Z changes fastest."""
    return np.array(np.meshgrid(xs, ys, zs, indexing="ij"), float).reshape(3, -1).T
