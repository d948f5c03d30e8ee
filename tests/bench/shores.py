"""Measures what 100 m of shore costs, as the difference between a cave with its water and without."""

import argparse
import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from measure import run

REPOSITORY = Path(__file__).resolve().parents[2]
MOST_VERTICES, MOST_MS = 100000, 15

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
    "shallow bowl": (
        "carve { shape: ellipsoid((0, 0, 0) m, (40, 40, 2) m) }\n",
        "pool { at: (0, 0, -1.9) m, level: -1.8540496 m }",
    ),
    "rough tank": (TANK.format(radius=16, depth=2), FOUND),
    "the same, 8 times as deep": (TANK.format(radius=16, depth=16), FOUND),
    "the same, 4 times as wide": (TANK.format(radius=64, depth=2), FOUND),
    "five banks": (HALL, f"pool {{ in: hall, size: (38, 30) m, {BANKS} }}"),
}


def shore_length(obj: Path) -> float:
    lines = [line.split() for line in obj.read_text().splitlines()]
    points = np.array([words[1:] for words in lines if words[0] == "v"], float)
    faces = [[int(word.split("/")[0]) - 1 for word in words[1:]] for words in lines if words[0] == "f"]
    sides = {(face[k], face[k - 1]) for face in faces for k in range(3)}
    return math.fsum(math.dist(points[a], points[b]) for a, b in sides if (b, a) not in sides)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vfrc", type=Path, default=REPOSITORY / "build/bin/vfrc")
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    print(f"For 100 m of shore; the targets are {MOST_VERTICES:,} vertices and about {MOST_MS} ms")
    print(f"{'':28}{'shore, m':>10}{'vertices':>10}{'meshing, ms':>13}{'filling, ms':>13}")
    with tempfile.TemporaryDirectory(prefix="vfr-bench-") as name:
        folder = Path(name)
        wet, dry = folder / "wet.cave", folder / "dry.cave"

        def vfrc(*words: object) -> dict[str, Any]:
            return run([options.vfrc, *words, "--workers", 1, "--json"], folder / "cache")

        def bench(recipe: Path, *words: object) -> dict[str, Any]:
            return vfrc("bench", recipe, "--runs", options.runs, *words)

        for title, (cave, pool) in SCENES.items():
            wet.write_text(f"cave 1\n{cave}{pool}\n")
            dry.write_text(f"cave 1\n{cave}")
            vfrc("emit", wet, "--part", "water", "-o", folder / "water.obj")
            scale = 100 / shore_length(folder / "water.obj")
            # Collision has a basin but no shore. A region far away has only the layout, which fills the pool.
            whole, plain = bench(wet), bench(wet, "--part", "collision")
            filled, empty = (bench(recipe, "--region", "0,0,9000,1,1,9001") for recipe in (wet, dry))
            vertices = (whole["vertices"] - plain["vertices"]) * scale
            meshing = (whole["mesh_cpu_ms"] - plain["mesh_cpu_ms"]) * scale
            filling = (filled["mesh_cpu_ms"] - empty["mesh_cpu_ms"]) * scale
            print(f"{title:28}{100 / scale:10.0f}{vertices:10,.0f}{meshing:13.1f}{filling:13.1f}")


if __name__ == "__main__":
    main()
