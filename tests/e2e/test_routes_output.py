"""Routes in meshes and pictures, and as Recast judges them on the collision mesh."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from judges import gltf_complaints
from mesh_files import GLTF_LINE_STRIP, glb_chunks
from route_scenes import HIGH_STEP, HOLE, LINTEL, ramp, straight, without_route
from runner import REPOSITORY

INTERPRETED = "--backend", "interp"
HUMAN = 0.34, 1.76, 0.35, 30  # radius, height, step and degrees


def y_up(points):
    return np.array(points)[:, [0, 2, 1]] * [1, 1, -1]


@pytest.fixture(scope="module")
def recast(tmp_path_factory):
    program = tmp_path_factory.mktemp("recast") / "judge"
    source = Path(__file__).with_name("recast_judge.cpp")
    subprocess.run(
        ["g++", source, "-I/usr/include/recastnavigation", "-lRecast", "-lDetour", "-o", program], check=True
    )

    def judge(mesh, start, end):
        points = y_up(np.vstack([start, end, mesh.positions[mesh.triangles.ravel()]]))
        text = " ".join(map(str, [*HUMAN, *points.round(4).ravel().tolist()]))
        return subprocess.run(
            [program], input=text, stdout=subprocess.PIPE, text=True, check=True
        ).stdout.strip()

    return judge


def test_recast_crosses_mirror_hall(vfrc, recast):
    options = REPOSITORY / "examples/mirror_hall.cave", *INTERPRETED
    path = vfrc.json("check", *options)["routes"][0]["path"]
    assert recast(vfrc.mesh(*options, "--part", "collision"), path[0], path[-1]) == "joined"


@pytest.mark.parametrize(
    "fault, verdict",
    [(ramp(12, 0.2), "joined"), (HIGH_STEP, "parted"), (LINTEL, "parted"), (HOLE, "parted")],
    ids=["gentle ramp", "high step", "lintel", "hole"],
)
def test_recast_agrees_about_faults(vfrc, recast, fault, verdict):
    # A broken route is not emitted, so the same passage is meshed with no route declared.
    mesh = vfrc.mesh(vfrc.write("way.cave", without_route(fault)), "--part", "collision", *INTERPRETED)
    assert recast(mesh, (-13, 0, 0), (13, 0, 0.2)) == verdict


@pytest.mark.parametrize("ending", ["glb", "ply", "vfr"])
def test_emit_refuses_a_broken_route(vfrc, ending):
    older = vfrc.write(f"way.{ending}", "older")
    result = vfrc.json("emit", vfrc.write("way.cave", straight(HOLE)), "-o", older, *INTERPRETED, status=1)
    assert [diagnostic["code"] for diagnostic in result["diagnostics"]] == ["E0310"]
    assert older.read_text() == "older" and len(list(vfrc.folder.iterdir())) == 2


@pytest.mark.parametrize("north", [0, 5000000])
def test_the_path_reaches_the_glb(vfrc, north):
    recipe = (
        straight()
        .replace("(-15, 0, 0)", f"(-15, {north}, 0)")
        .replace("(15, 0, 0)", f"(15, {north + 7}, -2)")
    )
    path = vfrc.json("check", vfrc.write("way.cave", recipe))["routes"][0]["path"]
    vfrc.run("emit", "way.cave", "-o", "way.glb", *INTERPRETED)
    assert gltf_complaints(vfrc.folder / "way.glb") == []
    document, buffer = glb_chunks(vfrc.folder / "way.glb")
    (node,) = [node for node in document["nodes"] if node.get("extras") == {"kind": "route"}]
    (strip,) = document["meshes"][node["mesh"]]["primitives"]
    assert (node["name"], strip["mode"]) == ("main", GLTF_LINE_STRIP)
    accessor = document["accessors"][strip["attributes"]["POSITION"]]
    offset = document["bufferViews"][accessor["bufferView"]]["byteOffset"]
    points = np.frombuffer(buffer, "<f4", 3 * accessor["count"], offset).reshape(-1, 3).astype(float)
    assert np.abs(points + node["translation"] - y_up(path)).max() < 1e-4


def test_collision_is_the_rock_without_its_thin_formations(vfrc):
    vfrc.write("bare.cave", straight())
    vfrc.write("grown.cave", straight("stalactites { in: way }"))

    def bench(*options):
        result = vfrc.json("bench", *options, *INTERPRETED)
        return result["triangles"], result["hash"]

    assert bench("grown.cave", "--part", "collision") == bench("bare.cave")
    assert bench("grown.cave", "--part", "rock") == bench("grown.cave") > bench("bare.cave")
    vfrc.run("emit", "bare.cave", "-o", "bare.vfr", "--part", "collision", status=2)


@pytest.mark.parametrize("fault", ["", HOLE], ids=["whole", "broken"])
def test_the_plan_shows_the_route_and_its_fault(vfrc, fault):
    options = "--view", "plan", "--size", "800x400", "-o", "plan.png", *INTERPRETED
    (panel,) = vfrc.json("render", vfrc.write("way.cave", straight(fault)), *options)["panels"]
    red, green, blue = np.asarray(Image.open(vfrc.folder / "plan.png").convert("RGB"), int).transpose(2, 0, 1)

    def eastings(pixels):
        return (np.nonzero(pixels)[1] - 400) / panel["pixels_per_metre"] + panel["camera"][0]

    line, mark = eastings(blue - red > 100), eastings((red - green > 150)[:320])  # above the red figure
    assert (line.min(), line.max()) == pytest.approx((-15, 15), abs=0.5)
    assert abs(mark.mean() - 2.2) < 0.4 if fault else mark.size == 0
