"""A recipe in a test's folder, and the ways in which a test of geology looks at it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mesh_audit import assert_sound
from mesh_files import Floats, Mesh, glb_chunks
from mesh_measures import lattice_and_thin, strays
from runner import Vfrc

# A small recipe is interpreted sooner than it is compiled, and to the same bits.
INTERPRETED = "--backend", "interp"

BEDS = "bedding { dip: 6 deg, strike: 40 deg }"
JOINTS = "joint_set { strike: 70 deg, spacing: 3 m }"
HALL = "chamber hall { at: (0, 0, 0) m, size: (20, 16, 8) m }"


@dataclass
class Mark:
    name: str
    kind: str
    tag: str
    id: str
    at: Floats


@dataclass
class Cave:
    vfrc: Vfrc
    path: Path

    def mesh(self, *options: object, ending: str = "ply") -> Mesh:
        return self.vfrc.mesh(self.path, *INTERPRETED, *options, ending=ending)

    def answers(self, points: ArrayLike, *options: object) -> NDArray[np.str_]:
        """`air`, `water`, `rock`, or the name of the rock's material."""
        lines = "".join(f"{x} {y} {z}\n" for x, y, z in np.atleast_2d(np.asarray(points)).tolist())
        printed = self.vfrc.run("query", self.path, *INTERPRETED, *options, stdin=lines).stdout
        return np.array([line.removeprefix("rock ").split()[0] for line in printed.splitlines()])

    def is_air(self, points: ArrayLike, *options: object) -> NDArray[np.bool_]:
        return np.array(self.answers(points, *options) == "air")

    def glb(self, *options: object) -> tuple[Any, bytes]:
        self.vfrc.run("emit", self.path, "-o", "cave.glb", *INTERPRETED, *options)
        return glb_chunks(self.vfrc.folder / "cave.glb")

    def marks(self, kind: str) -> list[Mark]:
        return [
            Mark(node["name"], kind, extras["tag"], extras["id"], np.array([x, -z, y]))
            for node in self.glb()[0]["nodes"]
            for extras, (x, y, z) in [(node.get("extras", {}), node.get("translation", (0, 0, 0)))]
            if extras.get("kind") == kind
        ]

    def refusal(self) -> tuple[str, str]:
        """The one error's words, and the text that it points at."""
        (found,) = self.vfrc.json("check", self.path, status=1)["diagnostics"]
        line = self.path.read_text().splitlines()[found["line"] - 1]
        return f"{found['message']} {found.get('hint', '')}", line[found["column"] - 1 :]


def assert_whole(
    mesh: Mesh, pieces: int = 1, cell: float = 0.25, bounds: ArrayLike | None = None, creased: float = 0.02
) -> None:
    """The lattice's mesh is closed, with no crumb of rock and no bubble of air.

    The share `creased` of its triangles may face away from their normals, as at the cut end of a shell.
    """
    lattice, _ = lattice_and_thin(mesh, cell)
    assert_sound(lattice, bounds, creased)
    found = strays(lattice, pieces)
    assert not found, found
