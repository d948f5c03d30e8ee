"""Pictures

These are single runs of `vfrc render` on the showcase at 1280x720, with kernels cached. Times are summed over
threads, and include the rasteriser's if it is Mesa's software one.
"""

from collections.abc import Iterator

from figures import Figure
from harness import Bench, example

VIEWS = ("inside", "outside", "plan", "section", "passage --at gorge")


def measure(bench: Bench) -> Iterator[Figure]:
    module = bench.compile(example("showcase"))
    for view in VIEWS:
        result = bench.vfrc("render", module, "-o", "out.png", "--seed", bench.seed, "--view", *view.split())
        yield Figure(f"`--view {view}`", "s", result["process_cpu_ms"] / 1000, case="Time")
        yield Figure(f"`--view {view}`", "MB", result["peak_mb"], case="Peak memory")
