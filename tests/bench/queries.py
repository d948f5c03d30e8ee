"""Queries

Each query is a call of its own through the C interface, from a walker's height in a chamber or a passage.
Rays go in random directions. Times are means of 2,000 at a spot that has had as many, unless they say
otherwise.
"""

from collections.abc import Iterator

from figures import Figure
from harness import Bench, example

# The name, where the program reports it, and the target.
ROWS = (
    ("Ray of 10 m", "ray_10_m_us", "next", 5),
    ("Ray of 50 m", "ray_50_m_us", "next", 5),
    ("Ray of 10 m, the first 2,000 at a spot", "ray_10_m_us", "first", 5),
    ("Ray of 50 m, the first 2,000 at a spot", "ray_50_m_us", "first", 5),
    ("The very first ray of 10 m, median", "cold_ray_us", "median", None),
    ("The very first ray of 10 m, worst", "cold_ray_us", "worst", None),
    ("Ground below", "ground_us", "next", None),
    ("A walker's sweep of 1 m", "sweep_us", "next", None),
    ("A walker's contact with relief", "contact_us", "next", None),
    ("One point", "point_us", "next", None),
    ("A walker's first fall, once the place is laid out, median", "cold_fall_us", "median", None),
    ("A walker's first fall, once the place is laid out, worst", "cold_fall_us", "worst", None),
    ("The same in a new cave, with any district's layout, median", "new_cave_fall_us", "median", 1000),
    ("The same in a new cave, with any district's layout, worst", "new_cave_fall_us", "worst", 1000),
)


def measure(bench: Bench) -> Iterator[Figure]:
    for name in ("endless", "showcase"):
        module = bench.compile(example(name))
        compiled, interpreted = (bench.program("queries", module, kernels=each) for each in ("jit", "interp"))
        for row, key, statistic, most in ROWS:
            time = compiled[key][statistic]
            yield Figure(row, "µs", time, case=f"`{name}`", at_most=most)
            slowness = interpreted[key][statistic] / time
            yield Figure(
                row, "×", slowness, case=f"`{name}` interpreted", at_most=None if statistic == "worst" else 3
            )
