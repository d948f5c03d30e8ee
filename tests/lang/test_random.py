"""Random numbers depend on the seed, the feature and the field, and on nothing else."""

import re

import pytest

PRELUDE = """cave 1
group die(value: number = random(), shown: bool = false) {
  require not shown else "{value}"
}
"""


def drawn(vfrc, text, *options):
    """The value of the first die that is shown, as its failed requirement prints it."""
    recipe = vfrc.write("dice.cave", PRELUDE + text.replace("SHOWN", "shown: true"))
    (diagnostic,) = vfrc.json("check", recipe, *options, status=1)["diagnostics"]
    assert re.fullmatch(r"0\.\d+", diagnostic["message"]), diagnostic
    return diagnostic["message"]


def test_the_numbers_are_fixed(vfrc):
    """A change here gives every saved seed another world."""
    assert drawn(vfrc, "die a { SHOWN }") == "0.51536"
    assert drawn(vfrc, "for n in 3 .. 3 { die { SHOWN } }", "--seed", 42) == "0.977996"
    assert drawn(vfrc, "die { value: hash(1, 2), SHOWN }") == "0.290495"


@pytest.mark.parametrize(
    "before, after",
    [
        ("die a { SHOWN }", "die b {}\nlet c = random()\ndie {}\ndie a { SHOWN }"),
        ("die a { SHOWN }", "if true { die a { SHOWN } }"),
        ("die a { SHOWN }", 'die renamed { id: "a", SHOWN }'),
        ("die a { SHOWN }", "die a { value: random(), SHOWN }"),
        ("die { SHOWN }", "die b {}\ngroup other() {}\nother {}\nif true { die {} }\ndie { SHOWN }"),
        ("for n in 3 .. 3 { die { SHOWN } }", "for n in -2 .. 9 { die { shown: n == 3 } }"),
        ("for n in [7] { die { SHOWN } }", "for n in [8, 9] { die { SHOWN } }"),
        ("world { seed: 5 }\ndie a { SHOWN }", "die a { SHOWN }\nworld { seed: 5, cell: 1 m }"),
    ],
)
def test_an_edit_leaves_the_rest_as_it_was(vfrc, before, after):
    assert drawn(vfrc, before) == drawn(vfrc, after)


def test_each_feature_has_its_own_numbers(vfrc):
    holder = "group holder() { die a { SHOWN } }\n"
    texts = [
        "die a { SHOWN }",
        "die b { SHOWN }",
        "die a { SHOWN }\nworld { seed: 1 }",
        "die { SHOWN }",
        "die {}\ndie { SHOWN }",
        "if true { die { SHOWN } }",
        "if true { die {} }\nif true { die { SHOWN } }",
        "for n in 1 .. 1 { die { SHOWN } }",
        "for n in 2 .. 2 { die { SHOWN } }",
        "for n in 1 .. 1 { die {} }\nfor n in 1 .. 1 { die { SHOWN } }",
        "if true { for n in 1 .. 1 { die { SHOWN } } }",
        holder + "holder first {}",
        holder + "holder second {}",
    ]
    assert len({drawn(vfrc, text) for text in texts}) == len(texts)


def test_the_seed_option_replaces_the_recipes(vfrc):
    text = "die a {{ SHOWN }}\nworld {{ seed: {} }}"
    assert drawn(vfrc, text.format(1), "--seed", 5) == drawn(vfrc, text.format(5))
