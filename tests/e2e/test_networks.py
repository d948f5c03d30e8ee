"""Networks that are grown from a few numbers, and endless worlds."""

import statistics

import numpy as np
import pytest

from mesh_audit import audit
from mesh_files import glb_chunks, read_mesh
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


def test_the_two_sides_of_a_hairpin_do_not_cut_each_other(vfrc):
    """With this seed, the route turns back by some 150 degrees."""
    (route,) = vfrc.json("check", REPOSITORY / "examples/river_cave.cave", "--seed", 934)["routes"]
    assert route["margins"]["support"]["value"] < 0.1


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


DRIPPING = """cave 1
endless_network tunnels { openings: 1 }
for x in regions_east(96 m) {
  for y in regions_north(96 m) {
    let heart = heart_of(tunnels.plan, (x, y))
    chamber hall { at: heart.at + (22, 0, 0) m, size: (30, 20, 7) m, form: breakdown, pillars: 1 }
    passage way { from: hall, to: spot(hall.at + (0, 30, -3) m), shell: true }
    scatter { in: hall, on: wall }
    columns { in: hall }
    marker { at: hall.at + (1, 0, 1) m, on: ceiling }
  }
}
"""


def glb_within(vfrc, recipe, region, *options):
    """The triangles of each material, and the markers, of the tiles that touch a box."""
    vfrc.run("emit", recipe, "-o", "part.glb", "--region", ",".join(map(str, region)), *options)
    mesh = read_mesh(vfrc.folder / "part.glb")
    nodes = glb_chunks(vfrc.folder / "part.glb")[0]["nodes"]
    corners = np.concatenate([mesh.positions[mesh.triangles], mesh.normals[mesh.triangles]], axis=2)
    marks = {
        (node["extras"]["id"], *node.get("translation", ()))
        for node in nodes
        if "id" in node.get("extras", {})
    }
    return {each.tobytes() for each in corners}, marks


@pytest.mark.parametrize("text", [ENDLESS.read_text(), DRIPPING], ids=["example", "dripping"])
def test_strips_that_leave_out_the_rest_add_up_to_the_whole(vfrc, text):
    """Each strip ends just within its tiles, so that the layout's margin is all used."""
    recipe = vfrc.write("endless.cave", text)
    options = "--cell", "50cm", "--seed", 3
    whole = glb_within(vfrc, recipe, (0.01, 0, -79, 95.99, 95.99, 63), *options)
    strips = [
        glb_within(vfrc, recipe, (x - 0.01, 0, -79, x + 0.01, 95.99, 63), *options) for x in (16, 48, 80)
    ]
    assert len(whole[0]) > 20_000
    assert set.union(*(triangles for triangles, _ in strips)) == whole[0]


def test_a_strip_holds_the_edges_of_islands_beside_it(vfrc):
    """Tiles are 24.4 m wide, so the last row starts 25.2 m north of the regions' middles."""

    def hash_within(low, high):
        options = "--distant", "--cell", "0.7625m", "--region", f"-9000,{low},50,9000,{high},140"
        found = vfrc.json("bench", ENDLESS, *options)
        assert found["triangles"] > 0
        return int(found["hash"], 16)

    assert (hash_within(73, 73.1) + hash_within(97.5, 97.59)) % 2**64 == hash_within(73, 97.59)


def test_what_is_left_out_changes_no_marker(vfrc):
    """Which markers are chosen at one end of the hall depends on the passages at the other."""
    recipe = vfrc.write(
        "hall.cave",
        """cave 1
        endless_network { level: -90 m }
        chamber hall { at: (0, 0, 0) m, size: (70, 12, 6) m }
        for x in -3 .. -1 { passage { from: spot((x * 9, -20, 0) * 1 m), to: spot((x * 9, 20, 0) * 1 m) } }
        scatter { in: hall, on: wall, spacing: 2 m, most: 20 }
        passage { from: spot((-200, 0, 0) m), to: spot((-180, 0, 0) m), meander: 0 m }
        marker { at: (-190, 0, 1) m, on: floor }
        """,
    )
    whole, west, east = (
        glb_within(vfrc, recipe, (low, -30, -1, high, 30, 7), "--backend", "interp")[1]
        for low, high in ((-40, 40), (-40, 15), (15, 40))
    )
    assert len(east) > 2 and west | east == whole


def test_a_layout_grows_with_its_region_and_a_distant_one_is_small(vfrc):
    def shapes(side, *options):
        region = f"0,0,500,{side},{side},501"
        return vfrc.json("bench", ENDLESS, "--region", region, "--backend", "interp", *options)["shapes"]

    assert shapes(1) < 400 and shapes(64) < 1000 and shapes(512) > 12 * shapes(64)
    assert shapes(512, "--distant") < 200


def test_a_route_through_tunnels_is_no_error_from_afar(vfrc):
    ends = "heart_of(tunnels.plan, (0, 0)), heart_of(tunnels.plan, (1, 0))"
    recipe = vfrc.write(
        "far.cave",
        f"cave 1\nendless_network tunnels {{}}\nsky {{ above: 0 m }}\nroute {{ through: [{ends}] }}\n",
    )
    options = "--region", "0,0,-1,192,96,1", "--backend", "interp", "--cell", "2m"
    near, far = (vfrc.json("bench", recipe, *options, *more)["shapes"] for more in ([], ["--distant"]))
    assert far < 10 and near > 100


def test_an_endless_route_goes_on_from_region_to_region(vfrc):
    routes = vfrc.json("check", ENDLESS)["routes"]
    paths = sorted((route["path"] for route in routes if route["name"] == "tunnels.main"), key=min)
    assert len(paths) >= 4
    for before, after in zip(paths, paths[1:]):
        assert before[-1] == pytest.approx(after[0], abs=1e-6)
        assert before[-1][0] % 96 == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("seed", [281, 423, 754, 838, 841, 923])
def test_a_coil_and_a_tunnel_part_before_their_heights_do(vfrc, seed):
    """With these seeds, a heart lies nearly in line with its region's corner and its western opening."""
    routes = vfrc.json("check", ENDLESS, "--seed", seed, "--backend", "jit")["routes"]
    tunnel, coils = (
        np.concatenate([route["path"][::3] for route in routes if route["name"] == name])
        for name in ("tunnels.main", "climb")
    )
    apart = abs(tunnel[:, None] - coils[abs(coils[:, 1] - 48) < 48])
    heights = apart[..., 2][np.hypot(apart[..., 0], apart[..., 1]) < 2.5]
    assert len(heights) > 0 and not ((heights > 0.15) & (heights < 5)).any()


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
