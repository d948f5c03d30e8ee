"""Streaming

These are 3 km views of `examples/endless.cave` at the default error, each in a fresh process with cached
kernels and two workers. Layout and first touch are included. Each seed, and with `--long` each of 20, has an
eye at the height of the islands, of the surface, of the tunnels and of the shafts. It stands on the route
that is nearest to that height, and flies where no route goes so high. The default error is meant to give
about 2.4 million triangles, in about 64 pages. The slow views have an eye close to rock.

The rest is for the first seed, from the surface. Errors are in pixels along the normals of 30,000 random
triangles, with a pixel never under 2 cm. Polls and teleports are timed by the clock, with both workers busy.
Memory counts as flat if it grows by no more than a tenth.
"""

import math
import statistics
from collections.abc import Iterator
from pathlib import Path

import peers
from figures import Figure, ns_a_triangle
from harness import Bench, example

EYE_HEIGHT = 1.7
LAYERS = {"islands": 60.0, "surface": 1.0, "tunnels": -32.0, "shafts": -62.0}
LONG_SEEDS = 20

Eye = list[float]


def spread(name: str, unit: str, values: list[float], at_most: float | None = None) -> Iterator[Figure]:
    ordered = sorted(values)
    yield Figure(name, unit, statistics.median(ordered), case="Median", at_most=at_most)
    yield Figure(
        name, unit, ordered[math.ceil(0.95 * len(ordered)) - 1], case="95th percentile", at_most=at_most
    )
    yield Figure(name, unit, ordered[-1], case="Worst", at_most=at_most)


def find_eyes(bench: Bench, module: Path, seed: int) -> dict[str, Eye]:
    points: list[Eye] = [at for route in bench.check_routes(module, seed)["routes"] for at in route["path"]]
    feet = {layer: min(points, key=lambda point: abs(point[2] - height)) for layer, height in LAYERS.items()}
    return {
        layer: [x, y, z + EYE_HEIGHT if LAYERS[layer] - z < 30 else LAYERS[layer]]
        for layer, (x, y, z) in feet.items()
    }


def measure_views(bench: Bench, module: Path, eyes: dict[int, dict[str, Eye]]) -> Iterator[Figure]:
    views, against_peer = [], []
    for seed in eyes:
        rough = peers.rough_ns_a_triangle(bench, seed)
        for eye in eyes[seed].values():
            views.append(bench.mesh(module, "--seed", seed, "--workers", 2, "--eye", ",".join(map(str, eye))))
            against_peer.append(ns_a_triangle(views[-1]) / rough)

    def each(key: str, scale: float) -> list[float]:
        return [view[key] * scale for view in views]

    yield from spread("Triangles", "million", each("triangles", 1e-6))
    yield from spread("Meshes, with the spares for edits", "MB", each("mesh_bytes", 1e-6))
    yield from spread("Pages", "", each("pages", 1))
    yield from spread("Time for 2.4 million triangles", "s", [2.4e-3 * ns_a_triangle(v) for v in views], 0.65)
    yield from spread("Time against `handwritten.c`'s with three octaves", "×", against_peer, 6)
    yield from spread("The whole view, by the clock", "s", each("mesh_wall_ms", 1e-3), 1)
    yield from spread("Scratch", "MB", each("scratch_bytes", 1e-6), 24)
    yield Figure("Views", "", len(views))
    yield Figure("The default error", "px", views[0]["error"])


def measure_latency(bench: Bench, module: Path, eye: Eye) -> Iterator[Figure]:
    poll = bench.program("stream", module, "walk", *eye)["poll_ms"]
    yield Figure("A poll, at the 99th percentile", "ms", poll["99th"], at_most=0.2)
    teleports = bench.program("stream", module, "teleports", *eye)
    for key, goal, most in (("sweep_ms", "a sweep's support", 1), ("collision_ms", "the tile underfoot", 5)):
        for case, statistic in (("Median", "median"), ("95th percentile", "95th"), ("Worst", "worst")):
            yield Figure(
                f"From a cold teleport to {goal}", "ms", teleports[key][statistic], case=case, at_most=most
            )


def measure_flight(bench: Bench, module: Path, eye: Eye) -> Iterator[Figure]:
    flight = bench.program("stream", module, "flight", *eye) if bench.is_long else {}
    yield Figure("Peak memory after 20 km of flight", "MB", flight.get("first_peak_mb"))
    growth = flight["last_peak_mb"] / flight["first_peak_mb"] if flight else None
    yield Figure("That after 100 km, against it", "×", growth, at_most=1.1)


def measure_accuracy(bench: Bench, module: Path, eye: Eye) -> Iterator[Figure]:
    usual = bench.program("stream", module, "accuracy", *eye)
    fine = bench.program("stream", module, "accuracy", *eye, 1) if bench.is_long else {}
    for case, audit, most in (("Default error", usual, None), ("`--error 1`", fine, 1)):
        yield Figure("Triangles audited", "million", audit.get("million_triangles"), case=case)
        yield Figure("Median error", "px", audit.get("median"), case=case, at_most=most)
        yield Figure("Error at the 99th percentile", "px", audit.get("99th"), case=case, at_most=most)
        jumps = audit.get("jumps_past_error")
        yield Figure("Points that jump past the error at a swap", "%", jumps, case=case, at_most=most)


def measure(bench: Bench) -> Iterator[Figure]:
    module = bench.compile(example("endless"))
    seeds = range(bench.seed, bench.seed + LONG_SEEDS) if bench.is_long else bench.seeds
    eyes = {seed: find_eyes(bench, module, seed) for seed in seeds}
    yield from measure_views(bench, module, eyes)
    for from_surface in (measure_latency, measure_flight, measure_accuracy):
        yield from from_surface(bench, module, eyes[bench.seed]["surface"])
