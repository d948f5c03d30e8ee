"""The programs that vfr is compared with, on the scenes of make_scene.py."""

import functools
from pathlib import Path

import make_scene
from harness import BUILD, Bench, Result, prepare


@functools.cache
def built(peer: str) -> Path:
    prepare("install_packages", "libopenvdb-dev", "libtbb-dev")
    prepare("configure_peers")
    prepare("cmake", "--build", BUILD / "bench", "--target", peer)
    return BUILD / "bench" / peer


def openvdb(bench: Bench, scene: make_scene.Scene, runs: int) -> Result:
    return bench.run(built("openvdb_peer"), bench.write("scene.txt", make_scene.as_list(scene)), runs)


def handwritten(bench: Bench, scene: make_scene.Scene, octaves: int) -> Result:
    return bench.run(built("handwritten"), bench.write("scene.txt", make_scene.as_list(scene)), octaves)


def rough_ns_a_triangle(bench: Bench, seed: int) -> float:
    """The yardstick for caves with relief: handwritten.c with three octaves."""
    result = handwritten(bench, make_scene.build(seed, 1), 3)
    return float(1e6 * result["warm_cpu_ms"] / result["triangles"])
