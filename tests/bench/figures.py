"""What a part of the benchmark yields."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

from harness import Result

MOST_GROWTH = 12  # of time and of memory, for ten times the input


@dataclass(frozen=True)
class Figure:
    """One value. A name is a table's row and a case its column; a cell shows the range of its values."""

    name: str
    unit: str
    value: float | None  # None if it is measured only with --long
    _: KW_ONLY
    case: str = "Measured"
    at_least: float | None = None
    at_most: float | None = None

    def is_missed(self) -> bool:
        if self.value is None:
            return False
        is_low = self.at_least is not None and not self.value >= self.at_least
        return is_low or (self.at_most is not None and not self.value <= self.at_most)


def ns_a_triangle(result: Result, key: str = "mesh_cpu_ms") -> float:
    return float(1e6 * result[key] / result["triangles"])


def tenfold(
    name: str, small: Result, large: Result, growth: float = 10, key: str = "process_cpu_ms"
) -> Iterator[Figure]:
    """The row for a job on two inputs. If one is only roughly ten times the other, `growth` says how many."""
    yield Figure(name, "ms", small[key], case="Small")
    yield Figure(name, "ms", large[key], case="Ten times")
    yield Figure(name, "MB", large["peak_mb"], case="Its peak")
    for case, each in (("Growth in time", key), ("Growth in memory", "peak_mb")):
        yield Figure(name, "×", large[each] / small[each] * 10 / growth, case=case, at_most=MOST_GROWTH)
