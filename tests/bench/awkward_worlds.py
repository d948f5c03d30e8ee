"""Worlds that nobody tuned for. Each takes a scale, 1 or 10, and is at its stated size at 10."""

import json
import math
from dataclasses import dataclass, field
from random import Random
from typing import Callable

ROCK = "cave 1\nbedding { dip: 5 deg, strike: 30 deg }\njoint_set { strike: 75 deg }\n"


@dataclass
class World:
    recipe: str
    options: list[str] = field(default_factory=list)
    count: int = 0  # of its parts, if that is not in proportion to the scale
    edits: str = ""  # lines for `vfrc edit`


def point(*metres: float) -> str:
    return "(" + ", ".join(f"{value:.2f}" for value in metres) + ") m"


def grid(count: int, apart: float) -> list[tuple[float, float]]:
    side = math.ceil(math.sqrt(count))
    return [(index % side * apart, index // side * apart) for index in range(count)]


def crossing(scale: int, random: Random) -> World:
    count, lines = 64 if scale == 10 else 7, []
    for index in range(count):
        turn = math.pi * (index + random.random()) / count
        x, y, z = 40 * math.cos(turn), 40 * math.sin(turn), random.uniform(-18, 18)
        ends = f"from: spot({point(4 + x, 4 + y, 2 + z)}), to: spot({point(4 - x, 4 - y, 2 - z)})"
        lines.append(f"passage {{ {ends}, meander: 0 m }}\n")
    return World(ROCK + "".join(lines), count=count)


def features(scale: int, random: Random) -> World:
    lines = [
        f"carve c{index} {{ shape: sphere({point(x, y, random.uniform(-8, 8))}, "
        f"{random.uniform(0.5, 1.2):.2f} m) }}\n"
        for index, (x, y) in enumerate(grid(10_000 * scale, 2.5))
    ]
    return World("cave 1\n" + "".join(lines))


def long_passage(scale: int, random: Random) -> World:
    turn = random.uniform(0, 2 * math.pi)
    end = point(500 * scale * math.cos(turn), 500 * scale * math.sin(turn), -20 * scale)
    return World(ROCK + f"passage {{ from: spot((0, 0, 0) m), to: spot({end}) }}\n")


def vast_chamber(scale: int, random: Random) -> World:
    size = point(*(side * math.sqrt(scale / 10) for side in (1000, 600, 200)))
    heading = f"{random.uniform(0, 180):.0f} deg"
    return World(
        ROCK + f"chamber {{ at: (0, 0, 0) m, size: {size}, heading: {heading} }}\n", ["--cell", "50cm"]
    )


def fine_cell(scale: int, random: Random) -> World:
    return World(
        ROCK
        + "chamber hall { at: (0, 0, 0) m, size: (24, 18, 9) m }\n"
        + f"passage {{ from: hall, to: spot({point(40, random.uniform(-15, 15), -3)}) }}\n",
        ["--cell", f"{5 * math.sqrt(10 / scale):.1f}cm"],
    )


def gyroid(scale: int, random: Random) -> World:
    return World(
        "cave 1\nshape sponge(p: point, at: point, radius: length) {\n"
        "  let q = (p - at) / 1.7 m\n"
        "  let wave = sin(q.x) * cos(q.y) + sin(q.y) * cos(q.z) + sin(q.z) * cos(q.x)\n"
        "  max((wave + 0.4 * sin(q.x * q.y / 40)) * 1 m, length(p - at) - radius)\n}\n"
        f"carve {{ shape: sponge({point(random.random(), random.random(), 0)}, "
        f"{20 * scale ** (1 / 3):.1f} m) }}\n"
    )


def stalactites(scale: int, random: Random) -> World:
    lines = [
        f"chamber c{index} {{ at: {point(x, y, random.uniform(-5, 5))}, size: (50, 50, 10) m }}\n"
        f"stalactites {{ in: c{index}, spacing: 45 cm, length: 15 cm .. 1.2 m, paired: 0 }}\n"
        for index, (x, y) in enumerate(grid(2 * scale, 60))
    ]
    return World(ROCK + "".join(lines))


def pools(scale: int, random: Random) -> World:
    """Half are designed, and half found."""
    lines = []
    for index, (x, y) in enumerate(grid(50 * scale, 24)):
        z = random.uniform(-5, 5)
        lines.append(
            f"chamber c{index} {{ at: {point(x, y, z)}, size: (12, 10, 4) m }}\n"
            f"pool {{ in: c{index}, banks: [shallow_shelf, undercut] }}\n"
            f"carve {{ shape: ellipsoid({point(x + 12, y + 12, z)}, (3, 2.5, 1.5) m) }}\n"
            f"pool {{ at: {point(x + 12, y + 12, z - 1)}, level: {z - 0.5:.2f} m }}\n"
        )
    return World(ROCK + "".join(lines))


def lace(scale: int, random: Random) -> World:
    side = 30 * (scale / 10) ** (1 / 3)
    digs = [
        {"op": "dig", "at": [random.uniform(0, side) for _ in range(3)], "radius": random.uniform(0.3, 0.7)}
        for _ in range(2000 * scale)
    ]
    return World(
        ROCK + "chamber { at: (0, 0, 0) m, size: (12, 10, 5) m }\n",
        edits="".join(json.dumps(dig) + "\n" for dig in digs),
    )


WORLDS: dict[str, Callable[[int, Random], World]] = {
    "64 passages through one tile": crossing,
    "100,000 features": features,
    "A 5 km passage": long_passage,
    "A 1 km chamber, at 50 cm": vast_chamber,
    "A 5 cm cell": fine_cell,
    "A shape with no polynomial form": gyroid,
    "100,000 stalactites": stalactites,
    "A thousand pools": pools,
    "A region dug to lace, by 20,000 digs": lace,
}
