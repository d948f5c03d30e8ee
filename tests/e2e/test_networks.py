"""Networks that are grown from a few numbers, and endless worlds."""

import statistics

import numpy as np
import pytest

from mesh_audit import audit
from runner import REPOSITORY

ENDLESS = REPOSITORY / "examples/endless.cave"
PATTERNS = ["branchwork", "joint_maze", "anastomotic", "spongework", "ramiform"]
# The least and the most of 34 surveyed networks, from Collon et al. (2017).
REAL_CAVES = {
    "tortuosity": (1.12, 1.54),
    "orientation_entropy": (0.746, 0.997),
    "branch_length": (8.5, 332),
    "degree": (1.75, 2.57),
    "degree_correlation": (-0.56, -0.15),
}


def network(fields="", rock="", half=(60, 45)):
    x, y = half
    return f"cave 1\n{rock}\nnetwork grown {{ within: (-{x}, -{y}, -24) m .. ({x}, {y}, 0) m, {fields} }}\n"


def route_of(report):
    (route,) = report["routes"]
    assert route["ok"]
    return np.array(route["path"])


def test_a_default_network_has_the_statistics_of_a_real_cave(vfrc):
    recipe = vfrc.write("default.cave", network(half=(230, 170)))
    found = [vfrc.json("check", recipe, "--seed", seed)["network"] for seed in range(1, 6)]
    for name, (least, most) in REAL_CAVES.items():
        assert least <= statistics.median(each[name] for each in found) <= most, name
    assert len({each["length"] for each in found}) == len(found)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_pattern_is_one_cave_with_a_route_from_side_to_side(vfrc, pattern):
    report = vfrc.json("check", vfrc.write("grown.cave", network(f"pattern: {pattern}", half=(75, 55))))
    path = route_of(report)
    assert report["network"]["parts"] == 1
    assert path[0, 0] < -30 and path[-1, 0] > 30
    if pattern not in ("branchwork", "ramiform"):
        assert report["network"]["loops"] >= 1


def test_a_maze_runs_along_its_joints(vfrc):
    joints = "joint_set { strike: 35 deg }\njoint_set { strike: 115 deg }"
    path = route_of(vfrc.json("check", vfrc.write("maze.cave", network("pattern: joint_maze", joints))))
    east, north = np.diff(path[:, :2], axis=0).T
    bearings = np.degrees(np.arctan2(east, north)) % 180
    assert np.mean(np.minimum(abs(bearings - 35), abs(bearings - 115)) < 6) > 0.9


def test_a_network_joins_what_it_includes(vfrc):
    hall = "chamber hall { at: (0, 30, -18) m, size: (20, 16, 7) m }"
    recipe = vfrc.write("grown.cave", network("include: [hall]", hall, half=(75, 55)))
    recipe.write_text(recipe.read_text() + "route visit { through: [grown.way_in, hall] }\n")
    visit = next(route for route in vfrc.json("check", recipe)["routes"] if route["name"] == "visit")
    assert visit["ok"] and visit["path"][-1] == pytest.approx([0, 30, -18])


def test_formations_grow_in_a_networks_chambers(vfrc):
    bare = vfrc.json("check", vfrc.write("bare.cave", network()))
    dripping = vfrc.json("check", vfrc.write("dripping.cave", network() + "stalactites { in: grown }\n"))
    assert dripping["shapes"] > bare["shapes"] + 10
    assert np.array_equal(route_of(dripping), route_of(bare))


def test_a_box_too_small_for_a_network_says_what_it_needs(vfrc):
    failure = vfrc.json("check", vfrc.write("small.cave", network(half=(20, 20))), status=1)
    assert "85 m wide" in failure["diagnostics"][0]["message"]


def test_an_endless_world_needs_a_region(vfrc):
    assert "--region" in vfrc.run("emit", ENDLESS, "-o", "all.glb", status=1).stderr


@pytest.mark.parametrize("east", [0, 1_000_000])
def test_a_region_is_the_same_whichever_others_are_made(vfrc, east):
    """The wider box lays out other regions too, and its mesh must hold every triangle of the narrow one."""

    def triangles(low, high):
        mesh = vfrc.mesh(ENDLESS, "--cell", "1m", "--region", f"{east + low},1,-63,{east + high},95,-17")
        return {corners.tobytes() for corners in mesh.positions[mesh.triangles].astype(np.float64)}

    narrow, wide = triangles(70, 120), triangles(-200, 400)
    assert len(narrow) > 1000 and len(wide) > 3 * len(narrow)
    assert narrow <= wide


def test_an_endless_route_goes_on_from_region_to_region(vfrc):
    routes = vfrc.json("check", ENDLESS)["routes"]
    paths = sorted((route["path"] for route in routes if route["name"] == "tunnels.main"), key=min)
    assert len(paths) >= 4
    for before, after in zip(paths, paths[1:]):
        assert before[-1] == pytest.approx(after[0], abs=1e-6)
        assert before[-1][0] % 96 == pytest.approx(0, abs=1e-6)


def test_queries_lay_out_what_they_need(vfrc):
    recipe = vfrc.write("endless.cave", "cave 1\nendless_network {}\n")
    vertices = vfrc.mesh(recipe, "--cell", "1m", "--region", "5000,5000,-60,5100,5100,0")
    picked = slice(None, None, len(vertices.positions) // 40)
    answers = {}
    for side, word in ((0.3, "air"), (-0.3, "rock")):
        points = vertices.positions[picked] + side * vertices.normals[picked]
        lines = "0 0 500\n" + "".join(f"{x} {y} {z}\n" for x, y, z in points)
        answers[word] = vfrc.run("query", recipe, "--cell", "1m", stdin=lines).stdout.splitlines()[1:]
    for word, lines in answers.items():
        assert np.mean([line.startswith(word) for line in lines]) > 0.9


def test_bounds_cut_an_endless_world_into_a_sound_mesh(vfrc):
    box = [[-96, -96, -64], [96, 96, 0]]
    world = "world cut { bounds: (-96, -96, -64) m .. (96, 96, 0) m, cell: 50 cm }"
    mesh = vfrc.mesh(vfrc.write("cut.cave", f"cave 1\n{world}\nendless_network {{}}\n"))
    assert audit(mesh, box, backward_share=0.01).faults == {}
