"""vfrc query: its answers, and the ways in which people write points."""

import numpy as np
import pytest

from scenes import SPHERE, VARIED

ANSWERS = "air\nrock\nair\n"


def query(vfrc, content, *options, status=0):
    with vfrc.write("points.txt", content).open("rb") as points:
        with vfrc.start("query", SPHERE, *options, stdin=points) as process:
            stdout, stderr = process.communicate()
    assert process.returncode == status, stderr
    return stdout, stderr


def answers_for(vfrc, recipe, points, *options):
    lines = "".join(f"{x} {y} {z}\n" for x, y, z in points.tolist())
    return np.array(vfrc.run("query", recipe, *options, stdin=lines).stdout.split())


def test_many_points_against_geometry(vfrc):
    points = np.random.default_rng(1).uniform(-12, 12, (20000, 3))
    distances = np.linalg.norm(points, axis=1)
    is_clear = abs(distances - 10) > 1e-5
    assert (answers_for(vfrc, SPHERE, points) == np.where(distances < 10, "air", "rock"))[is_clear].all()


@pytest.mark.parametrize("back_end", ["jit", "interp", "reference"])
def test_each_vertex_lies_between_air_and_rock(vfrc, back_end):
    path = vfrc.write("cave.cave", VARIED)
    steps = vfrc.mesh(path, "--backend", "interp").positions[::5] * 4
    vfrc.run("emit", path, "-o", "cave.vfr")
    low, high = (
        answers_for(vfrc, "cave.vfr", end(steps) / 4, "--backend", back_end) for end in (np.floor, np.ceil)
    )
    assert len(low) == len(steps) and (low != high).all()


def test_one_point_at_a_time(vfrc):
    with vfrc.start("query", SPHERE) as process:
        for line, answer in ("0 0 0", "air"), ("0 0 11", "rock"):
            print(line, file=process.stdin, flush=True)
            assert process.stdout.readline() == f"{answer}\n"
    assert process.returncode == 0


@pytest.mark.parametrize(
    "content",
    [
        "0 0 9.5\n0 -10.5 0\n1 2 3\n",
        "0 0 9.5\r\n0 -10.5 0\r\n1 2 3\r\n",
        "0 0 9.5\r0 -10.5 0\r1 2 3\r",
        "\ufeff0 0 9.5\n0 -10.5 0\n1 2 3",
        "\n  0\t0\t9.5 \n\n \t\n0   -10.5   0\n+1 2. .3e1\n\n",
        "0,0,9.5\n0, -10.5, 0\n1 , 2 , 3\n",
        '0;0;9.5;\n;;;\n"0","-10.5","0"\n,,\n1,2,3,\n',
        "0\u00a00\u00a09.5\u00a0\n0 -10.5 0\n1 2 3\n\x1a",
    ],
)
def test_ways_to_write_points(vfrc, content):
    assert query(vfrc, content) == (ANSWERS, "")


def test_json(vfrc):
    assert vfrc.json("query", SPHERE, stdin="0 0 0\n0 0 11\n")["answers"] == ["air", "rock"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "line, column, words",
    [
        ("1 2", 4, "three numbers"),
        ("1 2 3 4", 7, "has more"),
        ("x y z", 1, "three numbers"),
        ("1m 2m 3m", 1, "in metres"),
        ('"1,5","2","3"', 1, "decimal comma"),
        ("1,5 2 3", 7, "decimal comma"),
        ("1,5 2", 6, "decimal comma"),
        ("1,5\t2,5\t3,5", 6, "decimal comma"),
        ("1,5;2;3", 1, "decimal comma"),
        ("0 \u22125 0", 3, "minus"),
        ("0 nan 0", 3, "must be a number"),
        ("0 0 1e9", 5, "67,108 km"),
    ],
)
def test_a_wrong_line_is_located(vfrc, line, column, words, line_end):
    stdout, stderr = query(vfrc, line_end.join(["0 0 0", "", line, "0 0 0"]), "--backend", "interp", status=1)
    assert stdout == "air\n" and f"<stdin>:3:{column}\n" in stderr and words in stderr


@pytest.mark.parametrize(
    "content, words",
    [("0 0 0\n".encode("utf-16"), "UTF-16"), ("1" * 100000, "too long")],
    ids=["UTF-16", "long"],
)
def test_input_that_is_not_lines_of_text(vfrc, content, words):
    assert words in query(vfrc, content, status=1)[1]


def test_an_endless_world_at_any_point(vfrc):
    recipe = vfrc.write(
        "beads.cave",
        "cave 1\nfor x in regions_east(32 m) { for y in regions_north(32 m) {\n"
        "  carve { shape: sphere((x, y, 0) * 32 m, 7 m) }\n} }\n",
    )
    random = np.random.default_rng(1)
    offsets = random.uniform(-8, 8, (600, 3))
    beads = random.integers(-200000, 200000, (600, 3)) * [32, 32, 0]
    expected = np.where(np.linalg.norm(offsets, axis=1) < 7, "air", "rock")
    assert (answers_for(vfrc, recipe, beads + offsets, "--backend", "interp") == expected).all()
