"""Every recipe in examples/ gives a sound, valid mesh, and the same one from each back end."""

import re

import numpy as np
import pytest

from judges import gltf_complaints
from mesh_audit import assert_sound
from mesh_files import Mesh
from scenes import AT_CREASES, EXAMPLES


def declared_bounds(text):
    found = re.search(r"bounds: \((.*?)\) m \.\. \((.*?)\) m", text)
    return found and np.array([corner.split(",") for corner in found.groups()], float)


def part_of(mesh, chosen):
    used, corners = np.unique(mesh.triangles[chosen], return_inverse=True)
    return Mesh(mesh.positions[used], mesh.normals[used], corners.reshape(-1, 3))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_example(vfrc, example):
    options = example, "--cell", "1m"  # coarse, since the reference is slow
    emitted = vfrc.json("emit", *options, "-o", "cave.glb")
    assert emitted["diagnostics"] == [] and gltf_complaints(vfrc.folder / "cave.glb") == []
    for back_end in "interp", "reference":
        result = vfrc.json("bench", *options, "--backend", back_end)
        assert (result["backend"], result["hash"]) == (back_end, emitted["hash"])

    mesh = vfrc.mesh(example, "--cell", "25cm")
    steps = mesh.positions / 0.25
    on_lattice = ((steps == steps.round()).sum(axis=1) == 2)[mesh.triangles].all(axis=1)
    assert_sound(part_of(mesh, on_lattice), declared_bounds(example.read_text()), AT_CREASES)
    if not on_lattice.all():
        # Thin formations are closed rock. Their caps share their sides' normals, so facing is not judged.
        assert assert_sound(part_of(mesh, ~on_lattice), backward_share=1).air_volume < 0
