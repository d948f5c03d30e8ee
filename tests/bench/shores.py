"""Shores

The cost of 100 m of shore is the difference between a cave with its water and without, as the best of 5.
Vertices follow the length of the shore alone, and meshing nearly so. Filling is paid once, at layout, and
follows the area of the bed. With five banks, every point evaluates all five and their deposits.
"""

import math
from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from harness import NO_TILES, Bench

TANK = """carve {{ shape: roughen(tank({radius} m, {depth} m), dissolved(20 cm)) }}
shape tank(p: point, radius: length, depth: length) {{
  let q = p - (0, 0, 0) m
  max(length(q.xy) - radius, q.z - 2 m, -q.z - depth)
}}
"""
FOUND = "pool { at: (0, 0, -0.5) m, level: -0.1 m, reach: 100 m }"
HALL = """bedding { dip: 6 deg }
chamber hall { at: (0, 0, 0) m, size: (70, 60, 14) m }
"""
BANKS = "banks: [undercut, steep_fracture, mineral_lip, sediment_apron, shallow_shelf]"

# Each is a cave, and its pool.
SCENES = {
    "Shallow bowl": (
        "carve { shape: ellipsoid((0, 0, 0) m, (40, 40, 2) m) }\n",
        "pool { at: (0, 0, -1.9) m, level: -1.8540496 m }",
    ),
    "Rough tank": (TANK.format(radius=16, depth=2), FOUND),
    "The same, 8 times as deep": (TANK.format(radius=16, depth=16), FOUND),
    "The same, 4 times as wide": (TANK.format(radius=64, depth=2), FOUND),
    "Five banks": (HALL, f"pool {{ in: hall, size: (38, 30) m, {BANKS} }}"),
}


def shore_length(obj: Path) -> float:
    lines = [line.split() for line in obj.read_text().splitlines()]
    points = [[float(word) for word in words[1:]] for words in lines if words[0] == "v"]
    faces = [[int(word.split("/")[0]) - 1 for word in words[1:]] for words in lines if words[0] == "f"]
    sides = {(face[k], face[k - 1]) for face in faces for k in range(3)}
    return math.fsum(math.dist(points[a], points[b]) for a, b in sides if (b, a) not in sides)


def measure(bench: Bench) -> Iterator[Figure]:
    options = ("--seed", bench.seed, "--runs", 5)
    for name, (cave, pool) in SCENES.items():
        wet, dry = bench.write("wet.cave", f"cave 1\n{cave}{pool}\n"), bench.write(
            "dry.cave", f"cave 1\n{cave}"
        )
        bench.vfrc("emit", wet, "--seed", bench.seed, "--part", "water", "-o", "water.obj")
        length = shore_length(bench.folder / "water.obj")
        # Collision has a basin but no shore.
        whole, plain = bench.mesh(wet, *options), bench.mesh(wet, *options, "--part", "collision")
        filled, empty = (bench.mesh(recipe, *options, *NO_TILES) for recipe in (wet, dry))
        vertices, meshing = ((whole[key] - plain[key]) * 100 / length for key in ("vertices", "mesh_cpu_ms"))
        yield Figure(name, "m", length, case="Shore")
        yield Figure(name, "vertices", vertices, case="More", at_most=100_000)
        yield Figure(name, "ms", meshing, case="Meshing", at_most=15)
        yield Figure(
            name, "ms", (filled["mesh_cpu_ms"] - empty["mesh_cpu_ms"]) * 100 / length, case="Filling"
        )
