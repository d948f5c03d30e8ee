"""Other programs accept the files, and see the cave the right way round."""

import numpy as np
import pytest

from judges import gltf_complaints, read_with_assimp
from mesh_audit import audit
from mesh_files import from_y_up, read_mesh
from scenes import LOPSIDED


@pytest.mark.parametrize("at", ["(0, 0, 0) m", "(-6000, 6000, 1) km"])
def test_the_validator_has_no_complaint(vfrc, at):
    vfrc.run("emit", vfrc.write("cave.cave", LOPSIDED), "-o", "cave.glb", "-D", f"at={at}")
    assert gltf_complaints(vfrc.folder / "cave.glb") == []


@pytest.mark.parametrize("ending", ["glb", "obj", "ply", "stl"])
def test_assimp_reads_a_lopsided_cave_the_right_way_round(vfrc, ending):
    output = vfrc.folder / f"cave.{ending}"
    reported = vfrc.json("emit", vfrc.write("cave.cave", LOPSIDED), "-o", output)
    theirs, ours = read_with_assimp(output), read_mesh(output)
    if ending == "glb":
        theirs = from_y_up(theirs)
    corners = theirs.positions.min(axis=0), theirs.positions.max(axis=0)
    assert np.allclose(corners, [(-9, -4, -3), (14, 11, 6)], rtol=0, atol=0.01)
    assert len(theirs.triangles) == len(ours.triangles) == reported["triangles"]
    assert ending == "stl" or len(ours.positions) == reported["vertices"]
    assert 0 < audit(theirs).air_volume == pytest.approx(audit(ours).air_volume, rel=1e-5)
