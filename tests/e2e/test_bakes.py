"""`vfrc emit -o FOLDER/` and `vfrc index`."""

import json
import os
import random
import shutil
import signal
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from bakes import HALL, Bake, files_of, judge_glbs
from mesh_audit import assert_sound, audit, weld
from mesh_files import glb_chunks, read_glb
from mesh_measures import extent, reach
from runner import REPOSITORY, Vfrc
from scenes import AT_CREASES, LOPSIDED, SPHERE, recipe

GRID = 2.0**-11  # metres
ENDLESS = recipe(
    "world { cell: 40 cm }",
    "for x in regions_east(40 m) {",
    "  for y in regions_north(40 m) {",
    "    let middle = (x * 40 m + 9 m, y * 40 m + 9 m, 0 m)",
    "    carve { shape: ellipsoid(middle, radii: (random(11 m .. 13 m), 12 m, 4 m)) }",
    "    pool { at: middle - up * 3 m, level: -2 m, reach: 16 m }",
    "    marker { at: middle }",
    "  }",
    "}",
)


@pytest.fixture(scope="module")
def hall(tmp_path_factory, shared_cache):
    """A runner in a folder that has hall.vfr, and its bake by one process in whole/."""
    program = Path(os.environ.get("VFRC", REPOSITORY / "build/bin/vfrc")).resolve()
    vfrc = Vfrc(program, tmp_path_factory.mktemp("hall"), shared_cache)
    vfrc.run("emit", vfrc.write("hall.cave", HALL), "-o", "hall.vfr")
    vfrc.run("emit", "hall.vfr", "-o", "whole/", "--levels", 3, "--workers", 3)
    return vfrc


@pytest.fixture
def sphere(vfrc):
    """A runner whose folder has a small bake in out/."""
    vfrc.run("emit", SPHERE, "-o", "out/")
    return vfrc


def open_edges(mesh):
    """How many edges lack an opposite, once vertices are welded by position."""
    corners = weld(mesh.positions)[mesh.triangles]
    start, end = corners.ravel(), corners[:, [1, 2, 0]].ravel()
    edges = np.unique(
        np.minimum(start, end) * len(mesh.positions) + np.maximum(start, end), return_inverse=True
    )[1]
    return np.count_nonzero(np.bincount(edges, np.sign(end - start)))


def triangles_of(mesh):
    """Whatever the order of the triangles, and whichever corner each starts at."""
    corners = np.rint(mesh.positions / GRID).astype(np.int64)[mesh.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return sorted(np.hstack([corners.sum(axis=1), normals]).tolist())


def named_faults(vfrc, folder="out"):
    result = vfrc.run("index", folder, "--json", status=1)
    faults = {fault["file"]: fault["fault"] for fault in json.loads(result.stdout)["faults"]}
    assert all(f"{folder}/{file} {fault}\n" in result.stderr for file, fault in faults.items())
    return faults


def test_eight_shards_with_one_killed_and_run_again_give_the_bytes_of_one_process(hall):
    def shard(number):
        return ("emit", "hall.vfr", "-o", "shards/", "--levels", 3, "--shard", f"{number}/8", "--workers", 1)

    folder = hall.folder / "shards"
    with hall.start(*shard(4), "--backend", "reference") as doomed:  # which is slow enough to catch
        while doomed.poll() is None and not any(folder.glob("blocks/*/*.glb")):
            time.sleep(0.001)
        doomed.kill()
    assert doomed.returncode == -signal.SIGKILL and any(folder.glob("blocks/*/*.glb"))
    for other in [hall.start(*shard(number)) for number in (8, 7, 6, 5, 3, 2, 1)]:
        assert other.communicate()[1] == "" and other.returncode == 0
    assert set(named_faults(hall, "shards").values()) == {"is missing"}
    assert not (folder / "index.json").exists()

    assert hall.json(*shard(4))["blocks_made"] == 1
    hall.run("index", "shards")
    assert files_of(folder) == files_of(hall.folder / "whole")


def test_the_finest_level_the_water_and_the_collision_are_those_of_one_file(hall):
    bake = Bake(hall.folder / "whole")
    assert bake.index["geometry"]["hash"] == hall.json("bench", "hall.vfr")["hash"]
    for part, entries in (
        ("rock", bake.level(0)),
        ("water", bake.entries("water")),
        ("collision", bake.entries("collision")),
    ):
        single = hall.mesh("hall.vfr", "--part", part)
        mesh = bake.mesh(entries)
        corners = single.positions[single.triangles]
        slivers = np.count_nonzero(abs(corners - corners[:, [1, 2, 0]]).max(axis=2).min(axis=1) < GRID)
        assert len(single.triangles) - slivers <= len(mesh.triangles) <= len(single.triangles)
        assert abs(extent(mesh) - extent(single)).max() < GRID
        found, expected = audit(mesh), audit(single)
        assert (found.area, found.air_volume) == pytest.approx(
            (expected.area, expected.air_volume), 1e-4, 1e-6
        )
    assert open_edges(bake.mesh(bake.entries("collision"))) == 0
    assert [water["name"] for water in bake.entries("water")] == ["tarn"]


def test_any_mixture_of_levels_is_closed(hall):
    bake, chance = Bake(hall.folder / "whole"), random.Random(1)
    counts = [sum(tile["triangles"] for tile in bake.level(level)) for level in range(3)]
    assert counts[1] < 0.3 * counts[0] and counts[2] < 0.1 * counts[0]
    mixed = [bake.cut(lambda _: chance.random() < 0.5) for _ in range(3)]
    assert {tile["level"] for cut in mixed for tile in cut} == {0, 1, 2}
    for cut in *mixed, bake.level(2):
        assert open_edges(bake.mesh(cut)) == 0
    assert open_edges(bake.mesh(mixed[0][1:])) > 0


def test_the_records_describe_their_files(hall):
    bake = Bake(hall.folder / "whole")
    for tile in bake.tiles.values():
        children = [bake.tiles[child] for child in tile["children"]]
        assert all(
            child["parent"] == tile["id"] and child["level"] == tile["level"] - 1 for child in children
        )
        assert all(child["error"] <= tile["error"] for child in children)
        assert (tile["error"] == 0) == (tile["level"] == 0) == (not children)
        y_up = bake.mesh([tile, *children]).positions[:, [0, 2, 1]] * [1, 1, -1]
        assert (y_up >= tile["bounds"]["min"]).all() and (y_up <= tile["bounds"]["max"]).all()
        assert tile["triangles"] == len(bake.mesh([tile]).triangles)
        assert tile["bytes"] == (bake.folder / tile["file"]).stat().st_size
    kinds = "tiles", "collision", "formations", "water", "markers"
    listed = {
        entry["file"] for entry in [*bake.index["blocks"], *(e for kind in kinds for e in bake.entries(kind))]
    }
    assert listed | {"bake.json", "index.json"} == files_of(bake.folder).keys()


def test_a_tiles_error_covers_most_of_its_surface(hall):
    bake = Bake(hall.folder / "whole")
    for tile in bake.level(2)[:2]:
        coarse = bake.mesh([tile])
        corners = coarse.positions[coarse.triangles[:: len(coarse.triangles) // 40]]
        true = bake.mesh([each for each in bake.level(0) if each["file"].split("/")[1] in tile["file"]])
        distances = []
        for a, b, c in corners:
            if not (normal := np.cross(b - a, c - a)).any():  # three points of a straight border
                continue
            near = replace(
                true, triangles=true.triangles[abs(true.positions[true.triangles[:, 0]] - a).max(axis=1) < 4]
            )
            distances.append(min(reach(near, [(a + b + c) / 3], way)[0] for way in (normal, -normal)))
        assert tile["error"] / 10 < np.quantile(distances, 0.9) < tile["error"]


def test_markers_routes_and_formations_are_each_there_once(hall):
    bake = Bake(hall.folder / "whole")
    hall.run("emit", "hall.vfr", "-o", "single.glb")

    def places(paths):
        nodes = [node for path in paths for node in glb_chunks(path)[0]["nodes"] if "extras" in node]
        nodes = [node for node in nodes if node["extras"]["kind"] != "water"]
        return sorted(json.dumps({**node, "mesh": None}) for node in nodes)

    found = places(bake.folder / entry["file"] for entry in bake.entries("markers"))
    assert found == places([hall.folder / "single.glb"]) and "spawn" in str(found) and "stroll" in str(found)

    formations = [each for entry in bake.entries("formations") for each in bake.load(entry["file"])]
    rock, collision = (audit(bake.mesh(entries)) for entries in (bake.level(0), bake.entries("collision")))
    assert len({each["id"] for each in formations}) == len(formations) == rock.pieces - collision.pieces > 0
    x, up, south = np.array([each["cones"][0][:3] for each in formations]).T
    vertices = bake.mesh(bake.level(0)).positions
    assert max(abs(vertices - at).max(axis=1).min() for at in zip(x, -south, up)) < 0.5


def test_every_file_is_valid_and_another_program_decodes_the_compressed_ones(hall):
    hall.run("emit", "hall.vfr", "-o", "small/", "--levels", 3, "--compress")
    plain, small = (sorted((hall.folder / name).rglob("*.glb")) for name in ("whole", "small"))
    assert judge_glbs(plain) == {"stored": [], "expanded": []}
    report = judge_glbs(small)
    assert {message["code"] for message in report["stored"]} <= {"UNSUPPORTED_EXTENSION", "UNUSED_OBJECT"}
    assert report["expanded"] == []
    assert sum(path.stat().st_size for path in small) < 0.4 * sum(path.stat().st_size for path in plain)
    for before, after in [pair for pair in zip(plain, small) if pair[0].stem != "markers"][::3]:
        exact, decoded = read_glb(before), read_glb(after.with_suffix(".glb.expanded"))
        assert triangles_of(decoded) == triangles_of(exact)
        normals = dict(zip(map(tuple, exact.positions), exact.normals))
        assert abs(np.array([normals[tuple(at)] for at in decoded.positions]) - decoded.normals).max() < 0.03


def test_far_from_the_origin_tiles_still_meet(vfrc):
    far = ("emit", vfrc.write("far.cave", LOPSIDED), "-D", "at=(6000000, -4000000, 3) m", "--levels", 2)
    vfrc.run(*far, "-o", "out/")
    bake = Bake(vfrc.folder / "out")
    assert_sound(bake.mesh(bake.level(0)), backward_share=AT_CREASES)
    assert open_edges(bake.mesh(bake.cut(lambda tile: tile is bake.index["blocks"][0]["root"]))) == 0


def test_an_endless_world_with_a_region_and_a_save(vfrc):
    source = vfrc.write("endless.cave", ENDLESS)
    assert "endless" in vfrc.run("emit", source, "-o", "out/", status=1).stderr
    assert not (vfrc.folder / "out").exists()
    vfrc.run("edit", source, "--save", "dug", stdin='{"op": "dig", "at": [9, 9, 4], "radius": 2}')
    options = (source, "--region", "-5,-5,-7,93,23,7")
    baked = vfrc.json("emit", *options, "--save", "dug", "-o", "out/", "--levels", 2)
    assert baked["hash"] == vfrc.json("bench", *options, "--save", "dug")["hash"]
    assert baked["hash"] != vfrc.json("bench", *options)["hash"]
    bake = Bake(vfrc.folder / "out")
    assert len(bake.entries("water")) == 3 and len(bake.entries("markers")) == 2
    assert open_edges(bake.mesh(bake.level(1))) == open_edges(bake.mesh(bake.level(0)))
    assert "`save`" in vfrc.run("emit", *options, "-o", "out/", "--levels", 2, status=1).stderr


@pytest.mark.parametrize("levels", [1, 2])
def test_what_lies_at_the_edge_of_an_endless_worlds_bounds_is_kept(vfrc, levels):
    # The bounds end on the blocks' faces, at x = 0 and z = 0, and the pool's middle is beyond them.
    text = recipe(
        "world { cell: 50 cm, bounds: (-20, 0, -10) m .. (0, 20, 0) m }",
        "for x in regions_east(40 m) {",
        "  for y in regions_north(40 m) {",
        "    let middle = (x * 40 m + 2 m, y * 40 m + 10 m, -4 m)",
        "    carve { shape: ellipsoid(middle, radii: (9, 6, 3) m) }",
        "    pool { at: middle - up * 2 m, level: -5 m, reach: 12 m }",
        "    marker { at: middle + (-7, 0, 4) m }",
        "  }",
        "}",
    )
    source = vfrc.write("edge.cave", text)
    baked = vfrc.json("emit", source, "-o", "out/", "--levels", levels)
    bake = Bake(vfrc.folder / "out")
    assert len(bake.entries("water")) == 1
    assert baked["hash"] == vfrc.json("bench", source)["hash"]
    assert [entry["bounds"]["max"] for entry in bake.entries("markers")] == [[-5, 0, -10]]


def test_a_rerun_writes_only_what_is_missing_or_cut_short(sphere):
    folder = sphere.folder / "out"
    expected = files_of(folder)
    missing, short, *others = sorted(folder.glob("blocks/*/rock_0_*"))
    missing.unlink()
    short.write_bytes(short.read_bytes()[:100])
    faults = {str(missing.relative_to(folder)): "is missing", str(short.relative_to(folder)): "is damaged"}
    assert named_faults(sphere) == faults
    untouched = {
        path: path.stat().st_ino for path in [*others, *folder.rglob("*.json"), *folder.rglob("coll*")]
    }
    report = sphere.json("emit", SPHERE, "-o", "out/")
    assert (report["blocks_made"], report["blocks_skipped"]) == (2, 6)
    assert files_of(folder) == expected
    assert untouched == {path: path.stat().st_ino for path in untouched}


@pytest.mark.parametrize("pattern", ["blocks/*/rock_1_*", "blocks/*.json", "bake.json"])
def test_a_changed_file_is_named_and_never_replaced(sphere, pattern):
    folder = sphere.folder / "out"
    path = min(folder.glob(pattern))
    path.write_bytes(path.read_bytes().replace(b"0", b"1", 1))
    sphere.write("out/blocks/notes.txt", "mine")
    before = files_of(folder)
    assert named_faults(sphere) == {str(path.relative_to(folder)): "is damaged"}
    assert path.name in sphere.run("emit", SPHERE, "-o", "out/", status=1).stderr
    assert files_of(folder) == before
    path.unlink()
    sphere.run("emit", SPHERE, "-o", "out/")
    assert (folder / "blocks/notes.txt").read_text() == "mine"


@pytest.mark.parametrize(
    "setting, options",
    [
        ("recipe", []),
        ("seed", ["--seed", 9]),
        ("cell", ["--cell", "30cm"]),
        ("compress", ["--compress"]),
        ("levels", ["--levels", 2]),
        ("part", ["--part", "collision"]),
        ("region", ["--region", "-50,-50,-50,50,50,50"]),
    ],
)
def test_a_shard_of_other_settings_is_refused(sphere, setting, options):
    source = sphere.write("other.cave", SPHERE.read_text()) if setting == "recipe" else SPHERE
    before = files_of(sphere.folder / "out")
    assert f"differs in `{setting}`" in sphere.run("emit", source, "-o", "out/", *options, status=1).stderr
    assert files_of(sphere.folder / "out") == before
    sphere.run("emit", source, "-o", "other/", "--shard", "1/8", *options)
    shutil.copytree(sphere.folder / "other/blocks", sphere.folder / "out/blocks", dirs_exist_ok=True)
    assert list(named_faults(sphere).values()) == [f"is from a bake that differs in `{setting}`"]


def test_a_shard_of_another_version_is_refused(sphere, tmp_path_factory):
    version = sphere.run("--version").stdout.split()[1].encode()
    older = tmp_path_factory.mktemp("older") / "vfrc"
    older.write_bytes(
        sphere.program.read_bytes().replace(version + b", numbers", b"9" + version[1:] + b", numbers")
    )
    older.chmod(0o755)
    replace(sphere, program=older).run("emit", SPHERE, "-o", "other/", "--shard", "1/8")
    older.unlink()
    shutil.copytree(sphere.folder / "other/blocks", sphere.folder / "out/blocks", dirs_exist_ok=True)
    assert list(named_faults(sphere).values()) == ["is from a bake that differs in `version`"]


@pytest.mark.parametrize(
    "status, words, options",
    [
        (2, "no --eye", ["-o", "out/", "--eye", "0,0,0"]),
        (2, "--levels goes with", ["-o", "out.glb", "--levels", 2]),
        (2, "--compress goes with", ["-o", "out.ply", "--compress"]),
        (2, "from 1 to 8", ["-o", "out/", "--levels", 9]),
        (1, "fewer --levels", ["-o", "out/", "--levels", 8, "--cell", "2m"]),
        (1, "No such file", ["-o", "no/out/"]),
    ],
)
def test_bad_options_write_nothing(vfrc, status, words, options):
    assert words in vfrc.run("emit", SPHERE, *options, status=status).stderr
    assert not any(vfrc.folder.iterdir())
