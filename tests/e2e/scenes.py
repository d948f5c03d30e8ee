"""Recipes that several tests use. They hold only plain shapes, so the standard library's forms can change."""

from runner import REPOSITORY

EXAMPLES = sorted((REPOSITORY / "examples").glob("*.cave"))
SPHERE = REPOSITORY / "examples/sphere.cave"
OWN_SHAPE = REPOSITORY / "examples/own_shape.cave"

# Where shapes meet in a crease, a triangle can face away from its vertices' normals.
AT_CREASES = 0.002

# It has no symmetry, crosses tile borders on each axis, and reaches from (-9, -4, -3) to (14, 11, 6).
LOPSIDED = """cave 1
// A hall with a pier, and a ramp up to a side room.
param at: point = (0, 0, 0) m
carve hall { shape: ellipsoid(at - (2, 0, 0) m, radii: (7, 4, 3) m) }
carve ramp { shape: capsule(from: at, to: at + (11, 8, 4) m, radius: 1.2 m) }
carve room { shape: box(at + (12, 9, 4.5) m, size: (4, 4, 3) m) }
fill pier { shape: capsule(at + (-5, 1, -4) m, at + (-4.5, 0.5, 4) m, radius: 70 cm) }
"""

# Every kind of operation that a shape can hold, and the seed.
VARIED = """cave 1
world { seed: 3 }
shape lumpy(p: point, at: point, radius: length, key: number) {
  let q = p - at
  let ribs = sin(q.z / 40 cm) * cos(q.x / 90 cm) * 15 cm
  let step = if q.y > 1 m { 30 cm } else { fraction(q.x / 2 m) * 20 cm }
  length(q) - radius + ribs + step + noise(q / 1.5 m, key) * 40 cm
}
for n in 0 .. 2 {
  carve { shape: lumpy(bearing(n * 100 deg) * 6 m, radius: random(3 m .. 4 m), key: random()) }
}
carve { shape: rotate(box((0, 0, 0) m, (15, 2, 3) m), angle: 25 deg, axis: (1, 2, 3)) }
fill { shape: blend(sphere((0, 6, -3) m, 1.5 m), capsule((0, 6, 0) m, (1, 6, 4) m, 50 cm), radius: 2 m) }
"""


def recipe(*statements: str) -> str:
    return "".join(f"{line}\n" for line in ("cave 1", *statements))


def carve(shape: str) -> str:
    return f"carve {{ shape: {shape} }}"


def fill(shape: str) -> str:
    return f"fill {{ shape: {shape} }}"
