"""Edits

These are in the showcase, through the C interface, with no disk. Publishing is timed by the clock, from
`vfr_edit` to the transaction, on two workers of which the caller is one. Those edits hit rock in sight of an
eye in the gallery, where most tiles are finer than the cell. Steady digging is 100 digs a second, for ten
seconds or, with `--long`, ten minutes.

Accepting includes volumes, debris, water and compaction. Miners tunnel on from the walls with digs of 1 m
radius, so the same rock is dug more and more densely. The slowest digs set off a compaction, move water, or
pass close by thin formations.
"""

from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from harness import Bench, example

GALLERY, ITS_SEED = (-28.7, -13, -12.7), 3


def measure_publishing(bench: Bench, module: Path) -> Iterator[Figure]:
    times = bench.program("stream", module, "edits", *GALLERY, 600 if bench.is_long else 10, seed=ITS_SEED)
    for name, key, most in (
        ("Publishing a dig 1 m across", "dig_ms", 1),
        ("Publishing a blast 10 m across", "blast_ms", 11),
        ("Steady digging, the first tenth", "first_tenth_ms", None),
        ("Steady digging, the last tenth", "last_tenth_ms", None),
    ):
        yield Figure(name, "ms", times[key]["median"], case="Median", at_most=most)
        yield Figure(name, "ms", times[key]["95th"], case="95th percentile")
    slowing = times["last_tenth_ms"]["median"] / times["first_tenth_ms"]["median"] if bench.is_long else None
    yield Figure("Steady digs a second", "", times["digs_a_second"])
    yield Figure("The last of ten minutes against the first", "×", slowing, at_most=1)


def measure_mining(bench: Bench, module: Path) -> Iterator[Figure]:
    times = bench.program("edits", module)
    for case, statistic in (("Median", "median"), ("Mean", "mean")):
        for count in (10_000, 60_000, 100_000):
            name = f"Accepting a dig, in the 10,000 up to the {count:,}th"
            yield Figure(name, "µs", times[f"accept_{count}_us"][statistic], case=case, at_most=50)
        for radius in (5, 10):
            time = times[f"blast_{radius}_us"][statistic] / 1000
            yield Figure(f"Accepting a blast of radius {radius} m", "ms", time, case=case)
        for count in (10_000, 100_000):
            time = times[f"tile_{count}_us"][statistic]
            yield Figure(f"Meshing a dug tile, in the 10,000 up to the {count:,}th", "µs", time, case=case)
    for name, unit, key, most in (
        ("Making the cave and opening its save", "ms", "open_{}_ms", 2),
        ("The same with the whole view within 100 m", "ms", "view_{}_ms", 2),
        ("Writing a snapshot", "ms", "snapshot_{}_ms", None),
        ("A snapshot's size", "MB", "snapshot_{}_mb", None),
    ):
        few, many = times[key.format(1000)], times[key.format(100_000)]
        yield Figure(name, unit, few, case="1,000 edits")
        yield Figure(name, unit, many, case="100,000 edits")
        yield Figure(name, "×", many / few, case="Growth", at_most=most)


def measure(bench: Bench) -> Iterator[Figure]:
    module = bench.compile(example("showcase"))
    yield from measure_publishing(bench, module)
    yield from measure_mining(bench, module)
