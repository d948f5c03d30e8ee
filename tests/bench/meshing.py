"""Beside OpenVDB

The job is to go from a list of ellipsoids and capsules, made by `tests/bench/make_scene.py`, to an indexed
mesh in memory at 25 cm. The peers are OpenVDB 10 (a culled SIMD fill, then `volumeToMesh`, with no normals)
and `tests/bench/handwritten.c`, an AVX2 mesher for this scene alone. vfr makes normals, and uses the widest
vectors that there are. Warm times are the best of 5. The run stops if the triangle counts differ by 2%.
"""

from collections.abc import Iterator
from functools import partial

import make_scene
import peers
from figures import MOST_GROWTH, Figure, ns_a_triangle
from harness import Bench, Result, require

WARM_RUNS = 5
WARM = ("--runs", WARM_RUNS)


def run_jobs(bench: Bench, seed: int, scale: int) -> dict[str, Result]:
    scene = make_scene.build(seed, scale)
    recipe = bench.write("scene.cave", make_scene.as_recipe(scene))
    quadric = bench.write("quadric.cave", make_scene.as_recipe(scene, quadric=True))
    cache = bench.folder / f"cache {seed} {scale}"
    jobs = {
        "cold": bench.mesh(recipe, cache=cache),
        "openvdb cold": peers.openvdb(bench, scene, 1),
        "openvdb": peers.openvdb(bench, scene, WARM_RUNS),
        "handwritten": peers.handwritten(bench, scene, 0),
        "warm": bench.mesh(recipe, *WARM, cache=cache),
        "two workers": bench.mesh(recipe, *WARM, "--workers", 2, cache=cache),
        "interpreter": bench.mesh(recipe, *WARM, "--backend", "interp"),
        "quadric": bench.mesh(quadric, *WARM),
        "emit": bench.vfrc("emit", recipe, "-o", "scene.glb", cache=cache),
    }
    # A ratio means nothing unless both sides made the same mesh.
    triangles, expected = jobs["warm"]["triangles"], jobs["warm"]["hash"]
    for job, result in jobs.items():
        count, found = result["triangles"], result.get("hash", expected)
        require(abs(count / triangles - 1) <= 0.02, f"`{job}` made {count} triangles, but vfrc {triangles}")
        require(job == "quadric" or found == expected, f"`{job}` has the hash {found}, not {expected}")
    return jobs


def figures_of(jobs: dict[str, Result], scale: int) -> Iterator[Figure]:
    figure = partial(Figure, case=f"Scale {scale}")
    warm, cold, quadric = jobs["warm"], jobs["cold"], jobs["quadric"]
    ours, openvdb = warm["mesh_cpu_ms"], jobs["openvdb"]["total_cpu_ms"]
    handwritten = jobs["handwritten"]["warm_cpu_ms"]
    yield figure("Triangles", "million", warm["triangles"] / 1e6)
    yield figure("vfr, warm", "ms", ours)
    yield figure("OpenVDB", "ms", openvdb)
    yield figure("`handwritten.c`", "ms", handwritten)
    yield figure("Speed against OpenVDB's", "×", openvdb / ours, at_least=4)
    yield figure("Time against `handwritten.c`'s", "×", ours / handwritten, at_most=1.5)
    yield figure("Whole cold process", "ms", cold["process_cpu_ms"])
    gain = jobs["openvdb cold"]["process_cpu_ms"] / cold["process_cpu_ms"]
    yield figure("Its speed against OpenVDB's", "×", gain, at_least=2.5 if scale == 10 else None)
    yield figure("Field evaluations a vertex", "", warm["field_evaluations"] / warm["vertices"], at_most=4)
    evaluations = quadric["field_evaluations"] / quadric["vertices"]
    yield figure("The same with a recipe's own quadric", "", evaluations, at_most=4)
    yield figure("Time with that quadric", "ms", quadric["mesh_cpu_ms"])
    yield figure("Peak memory of `emit`", "MB", jobs["emit"]["peak_mb"], at_most=200)
    gain = warm["mesh_wall_ms"] / jobs["two workers"]["mesh_wall_ms"]
    yield figure("Speed of two workers against one's, by the clock", "×", gain, at_least=1.8)
    yield figure("Cold compile", "ms", cold["compile_cpu_ms"], at_most=150)
    yield figure("Cached compile, with start-up", "ms", warm["compile_cpu_ms"], at_most=10)
    slowness = jobs["interpreter"]["mesh_cpu_ms"] / ours
    yield figure("The interpreter's time against the JIT's", "×", slowness, at_most=3)


def measure(bench: Bench) -> Iterator[Figure]:
    for seed in bench.seeds:
        small, large = run_jobs(bench, seed, 1), run_jobs(bench, seed, 10)
        yield from figures_of(small, 1)
        yield from figures_of(large, 10)
        # Ten times the chambers is only roughly ten times the wall, so the cost is given both ways.
        growth = large["warm"]["mesh_cpu_ms"] / small["warm"]["mesh_cpu_ms"]
        yield Figure("Time at scale 10 against scale 1", "×", growth, at_most=MOST_GROWTH)
        growth = 10 * ns_a_triangle(large["warm"]) / ns_a_triangle(small["warm"])
        yield Figure("The same for exactly ten times the triangles", "×", growth, at_most=MOST_GROWTH)
