"""`--eye`, and the example host."""

import re
import subprocess

import numpy as np
import pytest

from mesh_audit import audit
from runner import REPOSITORY
from scenes import recipe

CAVERN = recipe(
    "carve { shape: roughen(ellipsoid((0, 0, 0) m, (150, 90, 40) m), rough(60 cm, 9 m)) }",
    "fill { shape: capsule((12, 3, -50) m, (16, 0, 50) m, 3 m) }",
)
VIEW = ("--eye", "0,0,-35", "--error", 16)


def test_a_view_is_one_closed_surface_at_several_levels(vfrc):
    path = vfrc.write("cavern.cave", CAVERN)
    result = vfrc.json("emit", path, "-o", "view.ply", *VIEW)
    assert len(result["levels"]) >= 4
    assert sum(level["triangles"] for level in result["levels"]) == result["triangles"]
    # On a tile's edge the two levels' vertices are joined as they lie, which can stand a sliver on end.
    found = audit(vfrc.mesh(path, *VIEW), backward_share=0.001)
    assert (found.faults, found.pieces) == ({}, 1)
    assert found.air_volume == pytest.approx(4 / 3 * np.pi * 150 * 90 * 40, rel=0.02)


def test_a_view_is_the_same_however_it_is_made(vfrc):
    path = vfrc.write("cavern.cave", CAVERN)
    ways = [
        ("--workers", 1),
        ("--workers", 5),
        ("--backend", "interp"),
        ("--backend", "reference"),
        ("--lanes", 4),
    ]
    files = set()
    for way in ways:
        vfrc.run("emit", path, "-o", "view.glb", *VIEW, *way)
        files.add((vfrc.folder / "view.glb").read_bytes())
    assert len(files) == 1
    whole = vfrc.json("bench", path, *VIEW)
    shards = [vfrc.json("bench", path, *VIEW, "--shard", f"{k}/3") for k in (1, 2, 3)]
    assert sum(int(shard["hash"], 16) for shard in shards) % 2**64 == int(whole["hash"], 16)
    assert all(0 < shard["triangles"] < whole["triangles"] for shard in shards)


def test_distance_and_error_set_the_cost(vfrc):
    path = vfrc.write("cavern.cave", CAVERN)
    usual, shorter, finer = (
        vfrc.json("bench", path, *VIEW, *more) for more in ((), ("--view-distance", "30m"), ("--error", 4))
    )
    assert finer["triangles"] > 2 * usual["triangles"]
    reach = np.linalg.norm(
        vfrc.mesh(path, *VIEW, "--view-distance", 30).positions - (0, 0, -35), axis=1
    ).max()
    assert 30 < reach < 60 and shorter["triangles"] > 0


def test_a_view_of_nothing_is_a_warning(vfrc):
    result = vfrc.json("bench", vfrc.write("cavern.cave", CAVERN), "--eye", "9000,0,0")
    assert result["triangles"] == 0
    assert "view's distance" in result["diagnostics"][0]["message"]


@pytest.mark.parametrize(
    "options, status, words",
    [
        (("--error", 2), 2, "go with --eye"),
        (("--eye", "0,0,nan"), 2, "no value for --eye"),
        (("--eye", "0,0,0", "--error", 0), 2, "no value for --error"),
        (("--eye", "0,0,0", "--view-distance", -5), 2, "no value for --view-distance"),
        (("--eye", "0,0,0", "--part", "collision"), 2, "one level of detail"),
        (("--eye", "0,0,0", "--view-distance", 1e12), 1, "load radius"),
    ],
)
def test_bad_views_are_refused(vfrc, options, status, words):
    assert (
        words
        in vfrc.run("emit", vfrc.write("cavern.cave", CAVERN), "-o", "x.ply", *options, status=status).stderr
    )
    assert not (vfrc.folder / "x.ply").exists()


def test_the_example_host_walks_on_the_ground(vfrc):
    path = vfrc.write("ground.cave", recipe("carve { shape: box((0, 0, 21) m, (20, 400, 40) m) }"))
    vfrc.run("emit", path, "-o", "ground.vfr")
    host = vfrc.program.with_name("walk")
    output = subprocess.run(
        [host, vfrc.folder / "ground.vfr"], capture_output=True, text=True, check=True
    ).stdout
    x, _, z, meshes = map(float, re.findall(r"[\d.]+", output)[:4])
    assert (x, z) == pytest.approx((10 - 0.34, 1 + 0.88), abs=0.1) and meshes > 0
    broken = subprocess.run([host, REPOSITORY / "README.md"], capture_output=True, text=True)
    assert broken.returncode == 1 and "compiled recipe" in broken.stderr


def test_a_camera_in_an_endless_world_sees_to_the_horizon(vfrc):
    grid = "for x in regions_east(96 m) { carve { shape: box((96 * x + 48, 0, 0) m, (97, 12, 8) m) } }"
    picture = vfrc.json(
        "render",
        vfrc.write("row.cave", recipe(grid)),
        "-o",
        "row.png",
        "--camera",
        "0,0,0",
        "--size",
        "64x64",
    )
    view = vfrc.json("bench", "row.cave", "--eye", "0,0,0")
    assert picture["panels"][0]["triangles"] == view["triangles"] > 0


@pytest.mark.parametrize("ending", ["ply", "stl"])
def test_seams_keep_their_area_in_floats(vfrc, ending):
    path = vfrc.write("ball.cave", recipe("carve { shape: sphere((0, 0, 0) m, 200 m) }"))
    assert audit(vfrc.mesh(path, "--eye", "0,0,-197", ending=ending), backward_share=0.005).faults == {}
