"""Measures vfrc beside OpenVDB and a hand-written mesher, and prints each figure by its target.

Times are CPU time on one thread unless they say otherwise, and the best of all rounds. A target is
met when every seed meets it. Only ratios from one run mean anything, so run it on a quiet machine.
"""

import argparse
import json
import math
import os
import re
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Iterator

from geology import ROUTE_EXAMPLES, measure_geology
from measure import SCALES, Results, measure

BUILD = Path(__file__).resolve().parents[2] / "build"


@dataclass
class Figure:
    name: str
    at_least: float | None = None
    at_most: float | None = None
    values: list[float] = field(default_factory=list)  # one for each seed

    def met(self) -> bool:
        return all((self.at_least or 0) <= value <= (self.at_most or math.inf) for value in self.values)

    def verdict(self) -> str:
        if not self.at_least and not self.at_most:
            return ""
        target = f"at least {self.at_least:g}" if self.at_least else f"at most {self.at_most:g}"
        return f"{target:<14}{'met' if self.met() else 'MISSED'}"


def figures(seeds: list[Results]) -> Iterator[Figure]:
    def each(job: str, key: str = "mesh_cpu_ms") -> list[float]:
        return [results[job][key] for results in seeds]

    def over(tops: list[float], bottoms: list[float]) -> list[float]:
        return [top / bottom for top, bottom in zip(tops, bottoms)]

    def evaluations(job: str) -> list[float]:
        return over(each(job, "field_evaluations"), each(job, "vertices"))

    for scale in SCALES:
        at, warm, cold, large = f"Scale {scale}:", f"warm {scale}", f"cold {scale}", scale == 10
        ours = each(warm)
        openvdb = each(f"openvdb {scale}", "total_cpu_ms")
        handwritten = each(f"handwritten {scale}", "warm_cpu_ms")
        process = each(cold, "process_cpu_ms")
        cold_gain = over(each(f"openvdb cold {scale}", "process_cpu_ms"), process)
        worker_gain = over(each(warm, "mesh_wall_ms"), each(f"two workers {scale}", "mesh_wall_ms"))
        yield Figure(f"{at} million triangles", values=[count / 1e6 for count in each(warm, "triangles")])
        yield Figure(f"{at} warm meshing, ms", values=ours)
        yield Figure(f"{at} OpenVDB, ms", values=openvdb)
        yield Figure(f"{at} handwritten.c, ms", values=handwritten)
        yield Figure(f"{at} times as fast as OpenVDB", at_least=4, values=over(openvdb, ours))
        yield Figure(f"{at} times the time of handwritten.c", at_most=1.5, values=over(ours, handwritten))
        yield Figure(f"{at} cold process, ms", values=process)
        yield Figure(
            f"{at} cold, times as fast as OpenVDB", at_least=2.5 if large else None, values=cold_gain
        )
        yield Figure(f"{at} two workers against one, wall", at_least=1.8, values=worker_gain)
        yield Figure(f"{at} evaluations a vertex", at_most=4, values=evaluations(warm))
        yield Figure(f"{at} cold compile, ms", at_most=150, values=each(cold, "compile_cpu_ms"))
        yield Figure(f"{at} cached compile, ms", at_most=10, values=each(warm, "compile_cpu_ms"))
    yield Figure("Own quadric: evaluations a vertex", at_most=4, values=evaluations("quadric 1"))
    yield Figure("Own quadric: warm meshing, ms", values=each("quadric 1"))
    # Ten times the chambers is only roughly ten times the wall, so the cost is given both ways.
    times = over(each("warm 10"), each("warm 1"))
    triangles = over(each("warm 10", "triangles"), each("warm 1", "triangles"))
    tenfold = [10 * ratio for ratio in over(times, triangles)]
    yield Figure("Scale 10 against scale 1, triangles", values=triangles)
    yield Figure("Scale 10 against scale 1, time", at_most=12, values=times)
    yield Figure("Ten times the triangles, time", at_most=12, values=tenfold)
    yield Figure("Emit at scale 10, peak MB", at_most=200, values=each("emit 10", "peak_mb"))
    yield Figure("Emit at scale 10, all threads, ms", values=each("emit 10", "process_cpu_ms"))
    yield Figure("Interpreter against JIT, time", values=over(each("interpreter 1"), each("warm 1")))

    def cost(job: str, key: str = "mesh_cpu_ms") -> list[float]:
        return [1e6 * ratio for ratio in over(each(job, key), each(job, "triangles"))]

    rough = cost("handwritten rough", "warm_cpu_ms")
    yield Figure("Showcase: million triangles", values=[n / 1e6 for n in each("showcase", "triangles")])
    yield Figure("Showcase: ns a triangle", values=cost("showcase"))
    yield Figure("handwritten.c, 3 octaves: ns a triangle", values=rough)
    yield Figure("Showcase: times that", at_most=4, values=over(cost("showcase"), rough))
    yield Figure("Showcase: evaluations a vertex", at_most=10, values=evaluations("showcase"))
    yield Figure(
        "Showcase: half the cell, time", at_most=5, values=over(each("showcase fine"), each("showcase"))
    )
    yield Figure("Showcase: layout alone, ms", values=each("showcase cold"))
    yield Figure("Showcase: cold compile, ms", values=each("showcase cold", "compile_cpu_ms"))
    yield Figure("Showcase: cached compile, ms", values=each("showcase fine", "compile_cpu_ms"))
    per_shape = over(each("network layout"), each("network layout", "shapes"))
    yield Figure("Network: ms to lay out 50,000 shapes", at_most=60, values=[50_000 * ms for ms in per_shape])
    yield Figure(
        "Endless: cost 1,000 km out, against near",
        at_most=1.1,
        values=over(cost("endless far"), cost("endless near")),
    )
    for example in ROUTE_EXAMPLES:
        job = f"route {example}"
        kilometres = [
            sum(route["length"] for route in routes) / 1000
            for routes in (results[job]["routes"] for results in seeds)
        ]
        yield Figure(
            f"Route of {example}, ms a km", at_most=100, values=over(each(job, "route_cpu_ms"), kilometres)
        )


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else os.uname().machine}, {len(os.sched_getaffinity(0))} cores"


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[11, 12, 13], help="of the scenes")
    parser.add_argument("--rounds", type=int, default=3, help="how often each program takes its turn")
    parser.add_argument("--vfrc", type=Path, default=BUILD / "bin/vfrc", help="the program to measure")
    parser.add_argument("--output", type=Path, default=BUILD / "bench/results.json", help="for the JSON")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    measured = []
    for seed in options.seeds:
        print(f"Measuring seed {seed}", file=sys.stderr)
        arguments = seed, options.rounds, options.vfrc.resolve(), BUILD / "bench"
        measured.append(measure(*arguments) | measure_geology(*arguments))
    table, machine = list(figures(measured)), describe_machine()

    print(f"{machine}; best of {options.rounds} rounds\n")
    print(" " * 42 + "".join(f"{f'seed {seed}':>10}" for seed in options.seeds) + "   target")
    for figure in table:
        values = "".join(f"{value:10.2f}" for value in figure.values)
        print(f"{figure.name:<42}{values}   {figure.verdict()}".rstrip())
    report = {
        "machine": machine,
        "seeds": options.seeds,
        "rounds": options.rounds,
        "figures": [asdict(figure) | {"met": figure.met() if figure.verdict() else None} for figure in table],
        "measurements": measured,
    }
    options.output.write_text(json.dumps(report, indent=2) + "\n")
    print(f"\nTargets missed: {sum(not figure.met() for figure in table)}. The JSON is in {options.output}")


if __name__ == "__main__":
    main()
