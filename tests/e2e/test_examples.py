"""Every recipe in examples/ gives a sound, valid mesh, and the same one from each back end."""

import re

import numpy as np
import pytest

from judges import gltf_complaints
from mesh_audit import assert_sound
from mesh_files import Mesh, read_mesh
from scenes import AT_CREASES, EXAMPLES


def declared_bounds(text):
    found = re.search(r"bounds: \((.*?)\) m \.\. \((.*?)\) m", text)
    return found and np.array([corner.split(",") for corner in found.groups()], float)


def part_of(mesh, chosen):
    used, corners = np.unique(mesh.triangles[chosen], return_inverse=True)
    return Mesh(mesh.positions[used], mesh.normals[used], corners.reshape(-1, 3))


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_example(vfrc, example):
    text = example.read_text(encoding="utf-8")
    source, bounds = [example], declared_bounds(text)
    if "--region" in text:  # an endless world, which is open at the borders of these tiles
        source += ["--region", "-31,-31,-63,31,31,31"]
        bounds = [(-32, -32, -64), (32, 32, 32)]
    for_back_end = (*source, "--cell", "1m", "--backend")  # coarse, since the reference is slow
    results = {name: vfrc.json("bench", *for_back_end, name) for name in ("jit", "interp", "reference")}
    assert [result["backend"] for result in results.values()] == list(results)
    assert len({result["hash"] for result in results.values()}) == 1

    assert vfrc.json("emit", *source, "--cell", "25cm", "-o", "cave.glb")["diagnostics"] == []
    assert gltf_complaints(vfrc.folder / "cave.glb") == []
    mesh = read_mesh(vfrc.folder / "cave.glb")
    steps = mesh.positions / 0.25
    on_lattice = ((steps == steps.round()).sum(axis=1) == 2)[mesh.triangles].all(axis=1)
    assert_sound(part_of(mesh, on_lattice), bounds, AT_CREASES)
    if not on_lattice.all():
        # Thin formations are closed rock. Their caps share their sides' normals, so facing is not judged.
        assert assert_sound(part_of(mesh, ~on_lattice), backward_share=1).air_volume < 0
