"""Small random caves, each the same for its seed, from the standard library and from a user's shapes."""

import math
import random
from dataclasses import dataclass, field

from scenes import recipe

Triple = tuple[float, float, float]

CELLS = 0.2, 0.25, 0.25, 0.3, 0.37, 0.5, 0.5, 0.7, 1, 1.3, 2
ROCKS = "limestone", "sandstone", "basalt", "shale", "calcite"
BANKS = "steep_fracture", "shallow_shelf", "undercut", "sediment_apron", "mineral_lip"
FORMATIONS = "stalactites", "stalagmites", "columns", "flowstone", "draperies", "rubble"
ARMS = {"fork": (0, 140, 220), "tee": (0, 90, 180), "cross": (0, 80, 180, 260), "confluence": (0, 160, 205)}


@dataclass
class RandomCave:
    text: str
    cell: float
    bounds: tuple[Triple, Triple] | None
    is_far_out: bool
    has_water: bool


@dataclass
class Author:
    """Writes statements. Places are offsets in metres from `origin`, which the recipe declares."""

    chance: random.Random
    lines: list[str] = field(default_factory=list)
    places: list[Triple] = field(default_factory=list)
    floors: list[str] = field(default_factory=list)  # the features that take formations
    has_water: bool = False

    def number(self, low: float, high: float) -> float:
        """Often a round one, as people type, which puts surfaces exactly on the lattice."""
        drawn = self.chance.uniform(low, high)
        rounded = round(drawn * 2) / 2
        return rounded if low <= rounded <= high and self.maybe(0.4) else round(drawn, 3)

    def maybe(self, share: float = 0.5) -> bool:
        return self.chance.random() < share

    def one_of(self, *choices: str) -> str:
        return self.chance.choice(choices)

    def metres(self, low: float, high: float) -> str:
        return f"{self.number(low, high)} m"

    def degrees(self, low: float = 0, high: float = 360) -> str:
        return f"{self.number(low, high)} deg"

    def triple(self, low: float, high: float) -> Triple:
        return self.number(low, high), self.number(low, high), self.number(low, high)

    def near(self, place: Triple, reach: float) -> str:
        return f"origin + {place} m + {self.triple(-reach, reach)} m"

    def some(self, **fields: object) -> list[str]:
        """About half of the fields, so that the defaults are tried too."""
        return [f"{key}: {value}" for key, value in fields.items() if self.maybe(0.45)]

    def declare(self, kind: str, *fields: str) -> str:
        name = f"{kind}_{len(self.lines)}"
        self.lines.append(f"{kind} {name} {{ {', '.join(fields)} }}")
        return name

    def relief(self, deepest: float) -> str:
        kinds = "dissolved", "scallops", "flutes", "fractures", "frozen_folds", "rough"
        first, second = (f"{self.one_of(*kinds)}({self.metres(0.02, deepest / 2)})" for _ in range(2))
        return self.one_of("smooth", first, first, f"layered([{first}, {second}])")

    def texture(self, deepest: float) -> list[str]:
        return self.some(
            terracing=self.number(0, 0.95), blockiness=self.number(0, 0.95), relief=self.relief(deepest)
        )

    def layer(self) -> str:
        rock, least, most = self.one_of(*ROCKS), self.metres(0.2, 1), self.metres(1, 3)
        return f"layer({rock}, {least} .. {most}, {self.number(0, 1)})"

    def structure(self) -> None:
        if self.maybe(0.7):
            layers = ", ".join(self.layer() for _ in range(self.chance.randint(1, 3)))
            fold = f"fold({self.metres(0.2, 2)}, {self.metres(20, 90)}, {self.degrees()})"
            lie = self.some(
                dip=self.degrees(0, 40), strike=self.degrees(), through="origin", folds=f"[{fold}]"
            )
            self.declare("bedding", *lie, *self.some(layers=f"[{layers}]", ledges=self.metres(0, 1.2)))
        for _ in range(self.chance.choice((0, 0, 1, 2))):
            more = self.some(spacing=self.metres(1, 6), dip=self.degrees(60, 90), strength=self.number(0, 1))
            self.declare("joint_set", f"strike: {self.degrees()}", *more)
        if self.maybe(0.3):
            more = self.some(dip=self.degrees(40, 90), throw=self.metres(0, 3), gap=self.metres(0.3, 1.5))
            plane = f"through: {self.near((0, 0, 0), 5)}", f"strike: {self.degrees()}", "reach: (12, 8) m"
            fault = self.declare("fault", *plane, *more)
            if self.maybe():
                self.declare("deposit", "material: calcite", f"shape: vein(along: {fault})")

    def chamber(self, at: Triple, least: float = 7) -> str:
        form = self.one_of("dome", "dome", "bedding_room", "rift", "breakdown")
        size = self.number(least, least + 7), self.number(least, least + 7), self.number(4, 8)
        more = self.some(
            form=f"{form}({', '.join(self.texture(0.6))})",
            heading=self.degrees(),
            floor_relief=self.metres(0, 0.6),
            pillars=int(min(size[:2]) > 10),
            shelves=f"[{self.metres(1, 2.5)}]",
        )
        self.places.append(at)
        self.floors.append(self.declare("chamber", f"at: origin + {at} m", f"size: {size} m", *more))
        return self.floors[-1]

    def place(self, heading: float) -> str:
        """Somewhere that a passage from the origin can reach."""
        run = self.number(18, 26)
        east, north = (round(run * part(math.radians(heading)), 1) for part in (math.sin, math.cos))
        at = east, north, self.number(-3, 3)
        if self.maybe(0.4):
            return self.chamber(at)
        self.places.append(at)
        return self.declare("spot", f"at: origin + {at} m")

    def passage(self, start: str, end: str, *fields: str) -> None:
        kind = self.one_of("tube", "canyon", "keyhole", "bedding_slot")
        height = self.metres(1.2, 2) if kind == "bedding_slot" else self.metres(3, 5)
        section = ", ".join([f"width: {self.metres(2.2, 4)}", f"height: {height}", *self.texture(0.25)])
        more = self.some(
            section=f"{kind}({section})",
            taper=self.number(0.8, 1.3),
            walkable=self.one_of("true", "false"),
            shell=self.one_of("true", "false"),
            detail=self.metres(0, 10),
        )
        self.floors.append(self.declare("passage", f"from: {start}", f"to: {end}", *fields, *more))

    def system(self) -> None:
        heading, plan = self.number(0, 360), self.one_of("room", "way", "way", "junction", "shaft", "pool")
        if plan == "junction":
            family = self.one_of(*ARMS)
            hub = self.declare("junction", "at: origin", f"family: {family}", "radius: 7 m")
            for arm in ARMS[family]:
                self.passage(hub, self.place(heading + arm), "meander: 0 m")
            return
        first = self.chamber((0, 0, 0), least=15 if plan == "pool" else 7)
        if plan == "pool":
            self.has_water = True
            self.places[-1] = 0, 0, 12  # a solid in the pool would rightly be refused
        if plan == "way":
            self.passage(first, self.place(heading), *self.some(meander=self.metres(0, 3)))
        elif plan == "shaft":
            depth = self.number(10, 18)
            more = self.some(radius=self.metres(1, 2.5), into=self.chamber((0, 0, -depth)))
            self.declare("shaft", f"from: {first}", f"depth: {depth} m", *more)
        elif plan == "pool" and self.maybe(0.2):
            self.declare("rimstone", f"in: {first}", "steps: 2", "size: (4, 3) m", f"heading: {heading} deg")
        elif plan == "pool":
            banks = ", ".join(self.chance.sample(BANKS, self.chance.randint(1, 3)))
            marks = f"[{first}.at.z - {self.metres(0.05, 0.25)}]"
            more = self.some(depth=self.metres(0.3, 2), heading=self.degrees(), watermarks=marks)
            self.declare("pool", f"in: {first}", f"banks: [{banks}]", *more)

    def open_air(self) -> None:
        level = f"origin.z + {self.metres(9, 12)}"
        if self.maybe(0.7):
            more = self.some(relief=self.relief(0.6), wavelength=self.metres(25, 90), cover="host_rock")
            ground = self.declare("terrain", f"level: {level}", f"hills: {self.metres(0.2, 3)}", *more)
            if self.maybe(0.4):
                self.declare("sinkhole", f"in: {ground}", "near: origin.xy", "radius: 6 m", "depth: 5 m")
        else:
            self.declare("sky", f"above: {level}")
        at = f"at: {self.near((0, 0, 13), 3)}"
        if self.maybe(0.4):
            self.declare(self.one_of("island", "outcrop"), at, f"size: {self.triple(6, 14)} m")
        elif self.maybe(0.3):
            self.declare("sheet", at, "size: (12, 9) m", *self.some(thickness=self.metres(0.1, 1), layers=2))

    def wobble(self, depth: int) -> str:
        """Any plain number, of the offset `q`. Poles, NaN and jumps are all allowed in a shape."""
        if depth == 0:
            return self.one_of(
                *[f"(q.{axis} / {self.metres(0.3, 4)})" for axis in "xyz"], f"({self.number(-2, 2)})"
            )
        a, b = self.wobble(depth - 1), self.wobble(self.chance.randrange(depth))
        return self.one_of(
            *[f"({a} {operator} {b})" for operator in "+-*"],
            *[f"{function}({a})" for function in ("sin", "cos", "abs", "floor", "fraction")],
            *[f"{function}({a}, {b})" for function in ("min", "max")],
            f"({a} / (q.x / 1 m + {b}))",
            f"sqrt(q.z / 1 m + {a})",
            f"{a}^2",
            f"bounded({a}, -1, {self.number(0, 2)})",
            f"(if {a} < {b} {{ {self.wobble(0)} }} else {{ {b} }})",
            f"noise(q / {self.metres(0.5, 5)} + {a}, {self.chance.randrange(9)})",
            f"(noise(p / {self.metres(0.5, 5)}) * {a})",
            f"hash(floor({a}), 1)",
        )

    def own_shape(self, at: str) -> str:
        body = self.one_of(
            "length(q) - size",
            "length((length(q.xy) - size, q.z)) - size / 3",
            "sum(abs(q)) - size",
            "(dot(q, q) - size * size) / size",
            "rounded_max(length(q.xy) - size, abs(q.z) - size / 2, 30 cm)",
        )
        name, wobble = f"own_{len(self.lines)}", self.wobble(self.chance.randint(1, 3))
        value = self.one_of(
            f"{body} + bounded({wobble}, -1, 1) * {self.metres(0.1, 1)}",
            f"max({body} + {wobble} * {self.metres(0.1, 1)}, length(q) - size * 1.5)",
        )
        self.lines.append(
            f"shape {name}(p: point, at: point, size: length) {{\n  let q = p - at\n  {value}\n}}"
        )
        return f"{name}({at}, {self.metres(1.5, 4)})"

    def solid(self, place: Triple, depth: int) -> str:
        at = self.near(place, 3)
        if depth == 0 and self.maybe():
            return self.own_shape(at)
        if depth == 0:
            return self.one_of(
                f"sphere({at}, {self.metres(0.1, 4)})",
                f"box({at}, {self.triple(0.2, 7)} m)",
                f"ellipsoid({at}, {self.triple(0.3, 5)} m)",
                f"capsule({at}, {self.near(place, 6)}, {self.metres(0.1, 2)})",
            )
        a, b = self.solid(place, depth - 1), self.solid(place, 0)
        return self.one_of(
            f"union([{a}, {b}])",
            f"intersect([{a}, {b}])",
            f"intersect([{a}, half_space({at}, {self.triple(0.1, 1)})])",
            f"subtract({a}, {b})",
            f"blend({a}, {b}, {self.metres(0.2, 3)})",
            f"move({a}, {self.triple(-2, 2)} m)",
            f"rotate({a}, {self.degrees()}, {at}, {self.triple(0.1, 1)})",
            f"bedded({a})",
            f"roughen({a}, {self.relief(0.6)})",
        )

    def solids(self, least: int) -> None:
        for index in range(self.chance.randint(least, least + 2)):
            shape = self.solid(self.chance.choice(self.places or [(0, 0, 0)]), self.chance.randint(0, 2))
            self.declare("carve" if index < least else self.one_of("carve", "fill"), f"shape: {shape}")

    def formations(self) -> None:
        for _ in range(self.chance.choice((0, 0, 1, 2)) if self.floors else 0):
            self.declare(self.one_of(*FORMATIONS), f"in: {self.one_of(*self.floors)}")


def random_cave(seed: int) -> RandomCave:
    author = Author(random.Random(seed))
    cell = author.chance.choice(CELLS)
    reach = author.chance.choice((0, 0, 40, 3000, 100_000, 6_000_000))
    x, y, z = author.triple(-reach, reach)
    author.structure()
    plain = author.maybe(0.25)
    if not plain:
        author.system()
    author.solids(least=2 if plain else 0)
    author.formations()

    bounds, world = None, [f"seed: {author.chance.randrange(1000)}", f"cell: {cell} m"]
    outdoors = author.maybe(0.25)
    if outdoors:
        author.open_air()
    # The reference evaluates every lattice point, so a fine lattice gets a window on one wall.
    if outdoors or cell < 0.4 or author.maybe(0.15):
        middle = (0, 0, 8) if outdoors else author.chance.choice(author.places or [(0, 0, 0)])
        x0, y0, z0 = (a + b + author.number(-4, 4) for a, b in zip((x, y, z), middle))
        half = min(author.number(20, 30) * cell, 16)
        bounds = (x0 - half, y0 - half, z0 - half), (x0 + half, y0 + half, z0 + half)
        world.append(f"bounds: {bounds[0]} m .. {bounds[1]} m")
    text = recipe(f"world {{ {', '.join(world)} }}", f"let origin = {(x, y, z)} m", *author.lines)
    return RandomCave(text, cell, bounds, is_far_out=reach > 40, has_water=author.has_water)
