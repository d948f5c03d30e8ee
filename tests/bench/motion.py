"""Motion

The cave is a bedded chamber 40 m across, under eight patterns that are all evaluated for every point. Queries
are within 3 m of one spot, and their times are given against the same chamber's without motion. The first
cast to come near a brick in a tick moves its vertices, so a cast costs more when few share a tick.
"""

from collections.abc import Iterator

from figures import Figure
from harness import Bench

ROOM = """cave 1
bedding beds { dip: 8 deg, strike: 40 deg }
chamber hall { at: (0, 0, -6) m, size: (40, 34, 16) m }
"""
MOTION = """living { at: (0, 0, 0) m, size: (52, 46, 32) m, amplitude: 15 cm, fade: 5 m, patterns: [
  bulge(at: (-15, 0, 0) m, radius: 14 m, toward: east, period: 4 s),
  bulge(at: (15, 0, 0) m, radius: 14 m, toward: (0.6, 0.3, 0.7), period: 5 s),
  bulge(at: (0, 0, -8) m, radius: 14 m, toward: up, period: 7 s),
  travelling_ridge(at: (0, 0, 0) m, radius: 30 m, toward: up / 2, along: east, wavelength: 6 m, period: 3 s),
  travelling_ridge(at: (0, 0, 0) m, radius: 30 m, toward: north / 2, along: up, wavelength: 7 m, period: 4 s),
  twist(at: (0, 0, 0) m, radius: 30 m, period: 9 s),
  twist(at: (0, 9, 0) m, radius: 20 m, axis: north, period: 8 s),
  breathing(at: (0, 0, 0) m, radii: (45, 40, 30) m)] }
"""
QUERIES = {
    "point": "Point",
    "ray": "Ray of 10 m",
    "ground": "Ground below",
    "sweep": "A walker's sweep of 1 m",
    "contact": "A walker's contact",
}


def measure(bench: Bench) -> Iterator[Figure]:
    still, moving = (
        bench.program("motion", bench.compile(bench.write("hall.cave", text)))
        for text in (ROOM, ROOM + MOTION)
    )
    yield Figure("Positions, normals and velocities of 40,000 vertices", "ms", moving["pose_ms"], at_most=0.5)
    yield Figure("Making the still cave", "ms", still["load_ms"])
    yield Figure("Making the cave that moves, with its proofs", "ms", moving["load_ms"])
    for key, name in QUERIES.items():
        usual = still[f"{key}_1_us"]
        yield Figure(name, "µs", usual, case="Still")
        for count in (256, 16, 1):
            yield Figure(
                name, "×", moving[f"{key}_{count}_us"] / usual, case=f"{count} in each tick", at_most=3
            )
