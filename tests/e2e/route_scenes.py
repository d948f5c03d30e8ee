"""Recipes with a straight, level route along X at a height of zero, and things to put in its way."""

# The walls and the roof are far from the route, so that only what a test adds comes near it.
STRAIGHT = """cave 1
spot west {{ at: (-15, 0, 0) m }}
spot east_end {{ at: (15, 0, 0) m }}
passage way {{ from: west, to: east_end, section: tube(width: 4 m, height: 3.5 m), meander: 0 m }}
route main {{ through: [west, east_end], max_grade: 15 deg{fields} }}
"""


def straight(more: str = "", fields: str = "") -> str:
    return STRAIGHT.format(fields=fields and ", " + fields) + more + "\n"


def without_route(more: str = "") -> str:
    return "".join(line for line in straight(more).splitlines(True) if not line.startswith("route "))


def across(start: float, end: float, bottom: float, top: float) -> str:
    """A box that spans the passage from wall to wall."""
    return f"box(({(start + end) / 2}, 0, {(bottom + top) / 2}) m, ({end - start}, 12, {top - bottom}) m)"


def rock(shape: str) -> str:
    """Placed after the route's guards, which therefore cannot keep it out."""
    return f"place({shape}, 9)\n"


def air(shape: str) -> str:
    return f"place({shape}, 8)\n"


def ramp(degrees: float, top: float) -> str:
    """Rises eastward from x = 2 m to a platform, which runs to the route's end."""
    slope = f"half_space((2, 0, 0) m, (-sin({degrees} deg), 0, cos({degrees} deg)))"
    return rock(f"intersect([{slope}, {across(1, 20, -1, top)}])")


HIGH_STEP = rock(across(2.1, 20, -1, 0.5))
LOW_STEP = rock(across(2.1, 20, -1, 0.2))
LINTEL = rock(across(2.1, 3.1, 1.4, 5))
HOLE = air(across(2.1, 3.6, -3, 0.1))
