"""A mistake in the geology gets one message, at the field to change, that says what to do."""

import pytest

from caves import HALL

END = "spot end { at: (40, 0, 0) m }"


def way(fields):
    return f"passage {{ from: hall, to: end, {fields} }}"


def room(fields):
    return f"chamber {{ at: (0, 60, 0) m, size: (9, 9, 5) m, {fields} }}"


CRYPT = "chamber crypt { at: (0, 0, -22) m, size: (10, 10, 5) m }\n"

# The recipe's last lines, the text that the error points at, and some of its words.
MISTAKES = [
    ("stalactite { in: hall }", "stalactite", "did you mean `stalactites`"),
    (CRYPT + "shaft { from: hall, depth: 10 m, into: crypt }", "crypt }", "from a height of 0 m to -10 m"),
    (CRYPT + "shaft { from: end, depth: 22 m, into: crypt }", "crypt }", "from the middle of the place"),
    (
        way("meander: 0 m")
        + "\nshaft { from: hall, depth: 9 m, radius: 1 m }\nroute { through: [hall, end] }",
        "route",
        "would close the shaft at (0, 0, 0) m",
    ),
    ("passage { from: hall, to: ned }", "ned", "did you mean `end`"),
    ("passage { from: hall, to: (30, 0, 0) m }", "(30, 0, 0) m", "`spot`"),
    ("bedding beds {}\npassage { from: beds, to: end }", "beds", "`from` cannot be a `bedding`"),
    ("passage { from: hall, to: spot((0, 0, -20) m) }", "passage", "use a `shaft`"),
    (
        "passage { from: hall, to: spot((20, 0, -40) m) }",
        "passage",
        "the limit is 60 deg; give it a `max_grade`",
    ),
    (way("via: [(20, 0, 0) m, (20, 2, 0) m]"), "[(20", "its section needs 2.1 m; move the waypoints apart"),
    (way("via: [(20, 0, 0) m, (23, 0, -20) m]"), "[(20", "the limit is 60 deg; move the waypoints apart"),
    (way("relief: rough(2 m)"), "rough", "could close this passage; keep it within 0.743 m"),
    (way("section: tube(relief: rough(2 m))"), "tube", "could close this passage"),
    (way("section: keyhole(slot: 1 m), relief: rough(60 cm)"), "rough", "keep it within 0.24 m"),
    (way("section: dome"), "dome", "no field `width`"),
    (way("taper: 0"), "0 }", "from 0.2 to 5"),
    (room("relief: rough(2 m)"), "rough", "keep it within 1.25 m"),
    (room("form: tube"), "tube", "no field `slabs`"),
    (room("form: dome(terracing: 1)"), "dome", "from 0 up to 1"),
    (room("form: breakdown(slabs: 2)"), "breakdown", "from 0 to 1 of a floor"),
    (room("shelves: [7 m]"), "[7 m]", "measured from the floor"),
    (room("pillars: 1.5"), "1.5", "not 1.5"),
    (room("pillars: 30"), "chamber", "has room for"),
    ("shaft { from: hall, depth: 9 m, offset: (40, 0) m }", "(40", "lessen the offset"),
    ("shaft { from: hall, depth: 9 m, relief: rough(2 m) }", "rough", "keep it within 1 m"),
    ("stalactites { in: end }", "end", "`chamber`"),
    ("stalactites { in: hall, paired: 4 }", "4", "from 0 to 1"),
    ("stalagmites { in: hall, on_joints: -1 }", "-1", "from 0 to 1"),
    ("columns { in: hall, number: 2.5 }", "2.5", "a whole number"),
    ("scatter { in: hall, on: open_air }", "open_air", "`floor`, `wall` or `ceiling`"),
    ("marker { at: (0, 0, -60) m, on: floor }", "marker", "is this point in the air?"),
    ("bedding {}\nbedding {}", "bedding", "list all the layers in one"),
    ("bedding { dip: 120 deg }", "120", "add 180 deg to the strike"),
    ("island { at: (0, 0, 50) m, size: (9, 9, 9) m }", "island", "add a `sky` or a `terrain`"),
    ("sky {}\nsheet { at: (0, 0, 9) m, size: (9, 9) m, layers: 2, spacing: 0 m }", "0 m }", "further apart"),
    (
        "terrain land {}\nsinkhole { in: land, near: (0, 0) m, relief: rough(4 m) }",
        "rough",
        "keep it within 3 m",
    ),
]


@pytest.mark.parametrize("lines, field, remedy", MISTAKES, ids=[lines for lines, _, _ in MISTAKES])
def test_a_mistake_is_located(cave, lines, field, remedy):
    words, place = cave(HALL, END, lines).refusal()
    assert place.startswith(field) and remedy in words, (place, words)


def test_the_depth_that_a_message_offers_is_accepted(cave):
    assert cave(HALL, END, way("relief: rough(0.743 m), meander: 0 m")).is_air((25, 0, 1.2)).all()


def test_too_many_features_in_one_tile(cave):
    site = cave("for n in 1 .. 4200 {", "chamber { at: up * n * 1 mm, size: (3, 3, 3) m }", "}")
    (found,) = site.vfrc.json("bench", site.path, "--backend", "interp", status=1)["diagnostics"]
    assert found["line"] == 3 and "4096" in found["message"]
