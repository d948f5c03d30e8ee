"""Awkward worlds

`tests/bench/awkward_worlds.py` makes each at its stated size and at a tenth of that, and each is laid out and
meshed whole into fresh memory. For a chamber, a cell or a shape, the tenth is of the surface. The viewers
share one stream of `examples/endless.cave`; they stand about 150 m apart, and each sees 200 m at three times
the usual error.

Two grow too fast. A fine cell evaluates every sample within the rock's margin, which is a volume. The
features' mesh is over a gigabyte, and most of their time is the system's, in first touching it.
"""

from collections.abc import Iterator
from operator import itemgetter
from random import Random

from awkward_worlds import WORLDS, World
from figures import Figure, ns_a_triangle, tenfold
from harness import VFRC, Bench, Result, example

MOST_COST = 3  # of a triangle, against the showcase's
FEW_VIEWERS, MANY_VIEWERS = 6, 64


def mesh(bench: Bench, world: World, runs: int) -> Result:
    recipe, save = bench.write("world.cave", world.recipe), bench.folder / "world.save"
    options = ["--seed", bench.seed, *world.options]
    if world.edits:
        save.unlink(missing_ok=True)
        bench.time(VFRC, "edit", recipe, *options, "--save", save, stdin=world.edits)
        options += ["--save", save]
    return min((bench.mesh(recipe, *options) for _ in range(runs)), key=itemgetter("mesh_cpu_ms"))


def measure(bench: Bench) -> Iterator[Figure]:
    showcase = ns_a_triangle(mesh(bench, World(example("showcase").read_text()), 2))

    def row(name: str, small: Result, large: Result, growth: float) -> Iterator[Figure]:
        yield Figure(name, "million", large["triangles"] / 1e6, case="Triangles")
        cost = ns_a_triangle(large) / showcase
        yield Figure(name, "×", cost, case="A triangle against the showcase's", at_most=MOST_COST)
        for figure in tenfold(name, small, large, growth, key="mesh_cpu_ms"):
            if figure.case != "Small":
                yield figure

    for name, make in WORLDS.items():
        tenth, whole = (make(scale, Random(bench.seed)) for scale in (1, 10))
        small, large = mesh(bench, tenth, 3), mesh(bench, whole, 1)
        yield from row(name, small, large, (whole.count or 10) / (tenth.count or 1))

    endless = bench.compile(example("endless"))
    few, many = (bench.program("viewers", endless, count) for count in (FEW_VIEWERS, MANY_VIEWERS))
    yield from row(f"{MANY_VIEWERS} viewers", few, many, MANY_VIEWERS / FEW_VIEWERS)
    yield from tenfold("All of them walk a metre", few, many, MANY_VIEWERS / FEW_VIEWERS, key="step_cpu_ms")
