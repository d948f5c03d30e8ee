"""Random layout programs give what Python gives, to the bit, however they are inlined, merged or moved."""

import math
import random
from collections import namedtuple

import pytest

Spot = namedtuple("Spot", "size at parts")
PRELUDE = """cave 1
record spot(size: number, at: (number, number), parts: [number]) {}
"""
KINDS = {
    "number": "number",
    "pair": "(number, number)",
    "numbers": "[number]",
    "spot": "spot",
    "spots": "[spot]",
}
LIST_OF = {"number": "numbers", "spot": "spots"}


def total(terms):
    """Python's own `sum` may round better."""
    result = 0.0
    for term in terms:
        result += term
    return result


HELPERS = {
    "Spot": Spot,
    "total": total,
    "floor": lambda x: float(math.floor(x)),
    "sqrt": math.sqrt,
    "wholes": lambda low, high: [float(n) for n in range(math.ceil(low), math.floor(high) + 1)],
    "scaled": lambda pair, by: (pair[0] * by, pair[1] * by),
    "added": lambda a, b: (a[0] + b[0], a[1] + b[1]),
}


class Writer:
    """Makes each expression twice: for a recipe, and for Python."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = []
        self.count = 0

    def new_name(self):
        self.count += 1
        return f"v{self.count}"

    def fill(self, cave, python, kinds, names, depth):
        parts = [self.expression(kind, names, depth - 1) for kind in kinds]
        return cave.format(*(part[0] for part in parts)), python.format(*(part[1] for part in parts))

    def leaf(self, kind, names):
        known = [name for name, its_kind in names if its_kind == kind]
        if known and (kind != "number" or self.random.random() < 0.8):
            return (self.random.choice(known),) * 2
        return (f"({self.random.choice([0.0, 1.0, -1.0, 2.0, 0.5, 3.0, 0.3, -2.7])})",) * 2

    def condition(self, names, depth):
        form = self.random.choice(
            ["{} < {}", "{} >= {}", "not {} == {}", "{} < {} and {} > 0", "{} <= {} or {} < 1"]
        )
        return self.fill(form, form, ["number"] * form.count("{}"), names, depth)

    def comprehension(self, item, names, depth):
        cave = python = ""
        for _ in range(self.random.choice([1, 1, 2])):
            name, kind = self.new_name(), self.random.choice(["number", "number", "spot", None])
            if kind:
                source = self.expression(LIST_OF[kind], names, depth - 2)
            else:
                ends = (
                    "clamp({}, -1.5, 1) .. clamp({}, -2, 2.5)",
                    "wholes(min(max({}, -1.5), 1), min(max({}, -2), 2.5))",
                )
                source = self.fill(*ends, ["number"] * 2, names, 1)
            names = names + [(name, kind or "number")] * 3
            cave, python = f"{cave} for {name} in {source[0]}", f"{python} for {name} in {source[1]}"
            if self.random.random() < 0.3:
                test = self.condition(names, 2)
                cave, python = f"{cave} if {test[0]}", f"{python} if {test[1]}"
        value = self.expression(item, names, depth - 1)
        return f"[{value[0]}{cave}]", f"[{value[1]}{python}]"

    FORMS = {
        "number": [
            *((f"({{}} {sign} {{}})",) * 2 + ("number", "number") for sign in "+-*+-*"),
            ("({} / (abs({}) + 1))", "({} / (abs({}) + 1))", "number", "number"),
            ("({} * 0.7 + 2)", "({} * 0.7 + 2)", "number"),
            ("(-{})", "(-{})", "number"),
            ("sqrt(abs({}))", "sqrt(abs({}))", "number"),
            ("floor({})", "floor({})", "number"),
            ("min({}, {})", "min({}, {})", "number", "number"),
            ("({}).y", "({})[1]", "pair"),
            ("({}).size", "({}).size", "spot"),
            ("sum({})", "total({})", "numbers"),
            ("count({})", "float(len({}))", "spots"),
            ("max([-9] + {})", "max([-9.0] + {})", "numbers"),
            (
                "({} + [4, 5])[floor(clamp({}, 0, 1))]",
                "({} + [4.0, 5.0])[int(min(max({}, 0), 1))]",
                "numbers",
                "number",
            ),
        ],
        "pair": [
            ("({}, {})", "({}, {})", "number", "number"),
            ("({} * {})", "scaled({}, {})", "pair", "number"),
            ("({} + {})", "added({}, {})", "pair", "pair"),
            ("({}).at", "({}).at", "spot"),
        ],
        "numbers": [("({} + {})", "({} + {})", "numbers", "numbers"), ("({}).parts", "({}).parts", "spot")],
        "spot": [("spot({}, {}, [n for n in {} if true])", "Spot({}, {}, {})", "number", "pair", "numbers")],
        "spots": [("({} + [{}])", "({} + [{}])", "spots", "spot")],
    }

    def expression(self, kind, names, depth):
        choice = self.random.random()
        callable_here = [name for name, result in self.functions if result == kind]
        if depth <= 0 or choice < 0.1:
            return self.leaf(kind, names)
        if choice < 0.22:
            test = self.condition(names, depth - 1)
            yes, no = (self.expression(kind, names, depth - 1) for _ in range(2))
            return (
                f"(if {test[0]} {{ {yes[0]} }} else {{ {no[0]} }})",
                f"({yes[1]} if {test[1]} else {no[1]})",
            )
        if choice < 0.3 and callable_here:
            call = self.random.choice(callable_here) + "({}, {}, {}, {}, {})"
            return self.fill(call, call, KINDS, names, min(depth, 2))
        if choice < 0.7 and kind in ("numbers", "spots"):
            return self.comprehension(kind[:-1], names, depth)
        cave, python, *kinds = self.random.choice(self.FORMS[kind])
        return self.fill(cave, python, kinds, names, depth)

    def function(self, result):
        name, names = self.new_name(), [(f"a_{kind}", kind) for kind in KINDS]
        cave = [f"fn {name}({', '.join(f'a_{kind}: {spelling}' for kind, spelling in KINDS.items())}) {{"]
        python = [f"def {name}({', '.join(name for name, _ in names)}):"]
        depth = self.random.choice([2, 3, 4])
        for _ in range(self.random.randrange(4)):
            let, kind = self.new_name(), self.random.choice(list(KINDS))
            value = self.expression(kind, names, depth)
            cave.append(f"  let {let} = {value[0]}")
            python.append(f"  {let} = {value[1]}")
            names += [(let, kind)] * 2
        value = self.expression(result, names, depth)
        self.functions.append((name, result))
        return "\n".join(cave + [f"  {value[0]}", "}\n"]), "\n".join(python + [f"  return {value[1]}\n"])


VALUES = (
    """let some = [n * 0.6 for n in 1 .. 3 if n != 2]
let one = spot(1.5, (2, -0.25), some)
let many = [spot(n, (n, 1), [m for m in some if m < n]) for n in 1 .. 2 if n > 0]
""",
    """some = [0.6, 3 * 0.6]
one = Spot(1.5, (2.0, -0.25), some)
many = [Spot(n, (n, 1.0), [m for m in some if m < n]) for n in (1.0, 2.0)]
""",
)


def program(seed):
    writer, world, text = Writer(seed), dict(HELPERS), PRELUDE + VALUES[0]
    exec(VALUES[1], world)
    for result in [*KINDS, "number", "numbers", "spots"] + ["number"] * 8:
        cave, python = writer.function(result)
        exec(python, world)
        text += cave
        for size in (0.4, -1.25) if result == "number" else ():
            call = f"{writer.functions[-1][0]}({size}, (0.75, 3.0), some, one, many)"
            text += f"require {call} == {eval(call, world)!r}\n"
    return text


@pytest.mark.parametrize("seed", range(40))
def test_a_random_program(vfrc, seed):
    vfrc.run("check", vfrc.write("random.cave", program(seed)), "--backend", "interp")


def test_a_wrong_value_would_show(vfrc):
    text = program(0).replace(") == ", ") == 1e6 + ")
    assert "does not hold" in vfrc.run("check", vfrc.write("wrong.cave", text), status=1).stderr
