"""Geology

`examples/showcase.cave` is laid out and meshed whole, beside `handwritten.c` with three octaves of relief.
Most of its layout is the probes that root formations.
"""

from collections.abc import Iterator

import peers
from figures import Figure, ns_a_triangle
from harness import NO_TILES, Bench, example, require


def measure(bench: Bench) -> Iterator[Figure]:
    showcase, cache = example("showcase"), bench.folder / "cache"
    cold = bench.mesh(showcase, *NO_TILES, cache=cache)
    for seed in bench.seeds:
        whole = bench.mesh(showcase, "--seed", seed, "--runs", 2, cache=cache)
        layout = bench.mesh(showcase, "--seed", seed, *NO_TILES, cache=cache)
        fine = bench.mesh(showcase, "--seed", seed, "--cell", "12.5cm", cache=cache)
        interpreted = bench.mesh(showcase, "--seed", seed, "--backend", "interp")
        require(interpreted["hash"] == whole["hash"], f"the back ends differ with seed {seed}")
        rough, time = peers.rough_ns_a_triangle(bench, seed), whole["mesh_cpu_ms"]
        yield Figure("Triangles", "million", whole["triangles"] / 1e6)
        yield Figure("Time a triangle, with layout", "ns", ns_a_triangle(whole))
        yield Figure("The same for `handwritten.c`", "ns", rough)
        yield Figure("Time against `handwritten.c`'s", "×", ns_a_triangle(whole) / rough, at_most=4)
        yield Figure("Layout alone", "ms", layout["mesh_cpu_ms"])
        yield Figure(
            "Field evaluations a vertex", "", whole["field_evaluations"] / whole["vertices"], at_most=10
        )
        yield Figure("Time at half the cell", "×", fine["mesh_cpu_ms"] / time, at_most=5)
        yield Figure(
            "The interpreter's time against the JIT's", "×", interpreted["mesh_cpu_ms"] / time, at_most=3
        )
        yield Figure("Cached compile", "ms", whole["compile_cpu_ms"])
    yield Figure("Cold compile", "s", cold["compile_cpu_ms"] / 1000)
    yield Figure("Kernels", "", cold["kernels_compiled"])
