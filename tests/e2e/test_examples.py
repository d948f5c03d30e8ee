"""Every recipe in examples/ gives a sound, valid mesh, and the same one from each back end."""

import re

import numpy as np
import pytest

from judges import gltf_complaints
from mesh_audit import assert_sound
from mesh_files import read_mesh
from mesh_measures import lattice_and_thin
from scenes import AT_CREASES, EXAMPLES

every_example = pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)


def declared_bounds(text):
    found = re.search(r"bounds: \((.*?)\) m \.\. \((.*?)\) m", text)
    return found and np.array([corner.split(",") for corner in found.groups()], float)


def source_and_bounds(example):
    text = example.read_text(encoding="utf-8")
    if "--region" in text:  # an endless world, which is open at the borders of these tiles
        return [example, "--region", "-31,-31,-63,31,31,31"], [(-32, -32, -64), (32, 32, 32)]
    return [example], declared_bounds(text)


@pytest.mark.slow
@every_example
def test_the_mesh_is_sound(vfrc, example):
    source, bounds = source_and_bounds(example)
    assert vfrc.json("emit", *source, "--cell", "25cm", "-o", "cave.glb")["diagnostics"] == []
    assert gltf_complaints(vfrc.folder / "cave.glb") == []
    if "pool " in example.read_text(encoding="utf-8"):  # water has an edge, and so is not closed
        vfrc.run("emit", *source, "--cell", "25cm", "--part", "rock", "-o", "cave.glb")
    lattice, thin = lattice_and_thin(read_mesh(vfrc.folder / "cave.glb"))
    assert_sound(lattice, bounds, AT_CREASES)
    if len(thin.triangles):
        # Thin formations are closed rock. Their caps share their sides' normals, so facing is not judged.
        assert assert_sound(thin, backward_share=1).air_volume < 0


@every_example
def test_every_back_end_gives_one_mesh(vfrc, example):
    source, _ = source_and_bounds(example)
    for_back_end = (*source, "--cell", "1m", "--backend")  # coarse, since the reference is slow
    results = {name: vfrc.json("bench", *for_back_end, name) for name in ("jit", "interp", "reference")}
    assert [result["backend"] for result in results.values()] == list(results)
    assert len({result["hash"] for result in results.values()}) == 1
