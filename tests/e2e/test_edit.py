"""vfrc edit, and --save on the other commands."""

import json
import re
import resource
import subprocess

import numpy as np
import pytest

from mesh_audit import assert_sound
from route_scenes import straight
from scenes import SPHERE

DIG = '{"op": "dig", "at": [11, 0, 0], "radius": 2}'
MINE = """cave 1
carve room { shape: sphere((0, 0, 0) m, 4 m) }
deposit { material: calcite, shape: box((6, 0, 0) m, (1.1, 1.1, 1.1) m) }
brush pick { shape: capsule((0, 0, 0) m, (1, 0, 0) m, 30 cm) }
marker torch { at: (0, 0, -4) m }
"""


def lines(*edits):
    return "".join(json.dumps(edit) + "\n" for edit in edits)


def edit(vfrc, recipe, text, *options, **settings):
    output = vfrc.run("edit", recipe, "--save", "cave.save", *options, stdin=text, **settings).stdout
    return [json.loads(line) for line in output.splitlines()]


def ask(vfrc, recipe, points, *options):
    return vfrc.run("query", recipe, "--save", "cave.save", *options, stdin=points).stdout.splitlines()


def test_each_field_and_each_answer(vfrc):
    recipe = vfrc.write("mine.cave", MINE)
    ore = {"op": "dig", "at": [6, 0, 0], "radius": 2, "only": ["calcite"], "id": 7}
    answers = edit(
        vfrc,
        recipe,
        lines(
            {**ore, "dry_run": True},
            {**ore, "refuse_clipping": True},
            ore,
            ore,
            {"op": "dig", "at": [0, 4, 0], "to": [0, 9, 0], "radius": 1, "revision": 1},
            {
                "op": "fill",
                "at": [0, 0, 0],
                "size": [2.1, 1.1, 1.1],
                "turn": [0, 0, 1, 1],
                "material": "calcite",
            },
            {"op": "dig", "at": [-9, 0, 0], "brush": "pick", "scale": 2, "spare": ["calcite"]},
            {"op": "dig", "at": [0, 0, -4], "shape": "blast", "radius": 1.5, "material": None},
            {"op": "undo", "revision": 99},
        ),
    )
    assert [(answer["result"], answer.get("reason")) for answer in answers] == [
        ("clipped", "material"),
        ("refused", "material"),
        ("clipped", "material"),
        ("refused", "duplicate"),
        *[("applied", None)] * 4,
        ("refused", "too_early"),
    ]
    assert answers[0]["removed"] == answers[2]["removed"] == {"calcite": 125 / 64}
    assert answers[5]["added"] == {"calcite": 9 * 25 / 64}
    assert [debris["kind"] for debris in answers[7]["debris"]] == ["marker"]
    points = "6 0 0\n6 1 0\n0 9 0\n0 1 0\n1 0 0\n-7 0 0\n"
    assert ask(vfrc, recipe, points) == ["air", "rock", "air", "rock calcite", "air", "air"]

    # What can be undone and redone outlasts the run.
    undone = edit(
        vfrc, recipe, lines({"op": "undo", "target": answers[4]["id"]}, {"op": "undo", "target": 7})
    )
    assert undone[0]["target"] == answers[4]["id"] and undone[1]["added"] == {"calcite": 125 / 64}
    assert ask(vfrc, recipe, "6 0 0\n0 9 0\n") == ["rock calcite", "rock"]
    assert edit(vfrc, recipe, lines({"op": "redo"}, {"op": "redo"}))[1]["hash"] == answers[-1]["hash"]


def test_every_command_and_back_end_sees_the_save(vfrc):
    edit(vfrc, SPHERE, DIG + '\n{"op": "dig", "at": [12, 12, 0], "radius": 3, "shape": "blast"}')
    vfrc.run("emit", SPHERE, "-o", "sphere.vfr")
    mesh = vfrc.mesh("sphere.vfr", "--save", "cave.save")
    assert_sound(mesh)
    assert 14 < mesh.positions[:, 0].max() <= 15
    hashes = {
        vfrc.json("bench", SPHERE, "--save", "cave.save", "--backend", back_end)["hash"]
        for back_end in ("jit", "interp", "reference")
    }
    assert len(hashes) == 1 and vfrc.json("bench", SPHERE)["hash"] not in hashes
    assert vfrc.json("check", SPHERE, "--save", "cave.save")["save"]["revision"] == 2


def test_a_protected_route_outlasts_10000_edits(vfrc):
    recipe = vfrc.write("route.cave", straight())
    random = np.random.default_rng(1)
    edits = [
        {
            "op": "dig" if random.random() < 0.6 else "fill",
            "shape": "blast" if random.random() < 0.2 else "sphere",
            "at": random.uniform((-16, -1.5, -1), (16, 1.5, 2.5)).tolist(),
            "radius": random.uniform(0.2, 1.2),
        }
        for _ in range(10000)
    ]
    answers = edit(vfrc, recipe, lines(*edits))
    assert sum(answer.get("reason") == "protected" for answer in answers) > 5000
    assert vfrc.json("check", recipe, "--save", "cave.save")["routes"][0]["ok"]

    (vfrc.folder / "cave.save").unlink()
    recipe = vfrc.write("route.cave", straight(fields="protected: false"))
    edit(vfrc, recipe, lines(*edits[:100]))
    assert "route `main` fails" in vfrc.run("check", recipe, "--save", "cave.save", status=1).stderr
    vfrc.run("emit", recipe, "--save", "cave.save", "-o", "cave.ply")


@pytest.mark.parametrize(
    "text", [f"\ufeff{DIG}\r\n\r\n{DIG}\r\n", f"\n \t\n  {DIG} \r{DIG}", f"\ufeff{DIG}\n\ufeff{DIG}\n\x1a"]
)
def test_lines_as_people_save_them(vfrc, text):
    answers = edit(vfrc, SPHERE, text, "--backend", "interp")
    (vfrc.folder / "cave.save").unlink()
    assert answers == edit(vfrc, SPHERE, f"{DIG}\n{DIG}\n", "--backend", "interp") and len(answers) == 2


@pytest.mark.parametrize(
    "line, message",
    [
        ('{"op": "dig", "at": [0, 0, 0], "radius": NaN}', "2:42"),
        ('{"op": "dig", "at": [0, 0, 0], "radius": -2}', "at least 0.01"),
        ('{"op": "dig", "at": [0, 0, 0], "radius": 1e999}', "256 cells"),
        ('{"op": "dig", "at": [0, 0, 0], "radius": "2"}', "no quotes"),
        ('{"op": "dig", "at": [0, 0], "radius": 2}', "three numbers"),
        ('{"op": "dig", "at": [0, 0, 0], "raduis": 2}', "did you mean `radius`"),
        ('{"op": "dig", "at": [0, 0, 0]}', "sphere needs `radius`"),
        ('{"op": "dig", "at": [0, 0, 0], "radius": 1, "radius": 2}', "twice"),
        ('{"op": "dig", "at": [0, 0, 0], "radius": 1, "material": "x"}', "dig takes no `material`"),
        ('{"op": "fill", "at": [0, 0, 0], "radius": 1, "material": "gold"}', "no material `gold`"),
        ('{"op": "undo", "id": 1.5}', "whole number"),
        ('{"op": "drill"}', '"dig", "fill"'),
        ('{"op": "dig", "at": [0, 0', "whole JSON object"),
        (DIG + DIG, "one edit"),
    ],
)
def test_a_wrong_line_ends_the_run_and_changes_nothing(vfrc, line, message):
    text = f"{DIG}\n{line}\n{DIG}\n"
    run = vfrc.run("edit", SPHERE, "--save", "cave.save", "--backend", "interp", stdin=text, status=1)
    assert "<stdin>:2:" in run.stderr and message in run.stderr
    assert vfrc.json("check", SPHERE, "--save", "cave.save")["save"]["hash"] == json.loads(run.stdout)["hash"]


def test_a_save_that_is_not_this_caves_is_left_alone(vfrc):
    edit(vfrc, SPHERE, DIG)
    save, recipe = vfrc.folder / "cave.save", vfrc.write("mine.cave", MINE)
    saved = save.read_bytes()
    for arguments, message in [
        ((recipe,), "--carry-over"),
        ((SPHERE, "--seed", 99), "seed"),
        ((SPHERE, "--cell", "50cm"), "cell of 0.25 m"),
    ]:
        assert message in vfrc.run("edit", *arguments, "--save", save, stdin=DIG, status=1).stderr
    assert "not a save" in vfrc.run("edit", recipe, "--save", recipe, stdin=DIG, status=1).stderr
    assert "missing.save" in vfrc.run("check", SPHERE, "--save", "missing.save", status=1).stderr
    vfrc.run("emit", SPHERE, "--save", save, "-o", "a.ply", "--depfile", save, status=1)
    for arguments in [("edit",), ("check", "--carry-over"), ("emit", "--save", save, "-o", "a.vfr")]:
        vfrc.run(*arguments, SPHERE, status=2)
    assert ask(vfrc, recipe, "11 0 0\n", "--carry-over", "--cell", "50cm") == ["air"]
    assert save.read_bytes() == saved and recipe.read_text() == MINE

    assert vfrc.json("edit", recipe, "--save", save, "--carry-over")["save"]["carried_over"]
    assert ask(vfrc, recipe, "11 0 0\n") == ["air"]


def test_a_killed_writer_and_a_full_disk_lose_no_answer(vfrc):
    with vfrc.start("edit", SPHERE, "--save", "cave.save") as writer:
        writer.stdin.write(f"{DIG}\n" * 500)
        writer.stdin.flush()
        answered = [json.loads(writer.stdout.readline())["revision"] for _ in range(70)][-1]
        assert "another writer" in vfrc.run("edit", SPHERE, "--save", "cave.save", status=1).stderr
        writer.kill()
    assert vfrc.json("check", SPHERE, "--save", "cave.save")["save"]["revision"] >= answered

    limit = (vfrc.folder / "cave.save").stat().st_size + 200
    answers = edit(
        vfrc,
        SPHERE,
        f"{DIG}\n" * 3000,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert vfrc.json("check", SPHERE, "--save", "cave.save")["save"]["revision"] == answers[-1]["revision"]


def test_a_dig_is_not_acknowledged_once_its_save_is_deleted(vfrc):
    with vfrc.start("edit", SPHERE, "--save", "cave.save") as writer:
        writer.stdin.write(f"{DIG}\n")
        writer.stdin.flush()
        assert json.loads(writer.stdout.readline())["revision"] == 1
        (vfrc.folder / "cave.save").unlink()
        answers, errors = writer.communicate(f"{DIG}\n")
    assert (writer.returncode, answers) == (1, "") and "No such file" in errors


def test_the_server_and_its_clients_agree(vfrc):
    vfrc.run("emit", SPHERE, "-o", "sphere.vfr")
    command = [vfrc.program.with_name("loopback"), vfrc.folder / "sphere.vfr"]
    output = subprocess.run(command, check=True, capture_output=True, text=True, timeout=300).stdout
    first, second, server = sorted(re.findall(r"(.+): revision 40, hash (\w+), mined (\S+)", output))
    assert first[1] == second[1] == server[1]
    assert (
        float(first[2]) + float(second[2]) == pytest.approx(float(server[2]), abs=0.002)
        and float(server[2]) > 9
    )


@pytest.mark.parametrize(
    "fields",
    [
        "profile: cascade(1.5 m, 3 m, 0.3), widest: 2.9 m, girth: 1.2 m",
        "profile: stone(60 cm, 0.3), widest: 2.8 m, girth: 60 cm",
        "profile: curtain(1.1 m, 3 m, 0.3), widest: 2.4 m, girth: 60 cm, lean: 3.5",
        "profile: dripstone(5 mm, 3 m, 0.5, (0, 0), 0.1, 0.1, 0.3), widest: 5 cm",
    ],
    ids=["flowstone", "stone", "drapery", "straw"],
)
def test_a_dig_breaks_a_formation_only_if_it_reaches_it(vfrc, fields):
    recipe = vfrc.write(
        "formation.cave",
        "cave 1\ncarve room { shape: sphere((0, 0, 0) m, 9 m) }\n"
        f"formation {{ root: (-0.5, -1, 1) m, tip: (0.5, 1, -1) m, detail: 2 cm, {fields} }}\n",
    )
    random, mesh = np.random.default_rng(1), vfrc.mesh(recipe)
    corners = mesh.positions[mesh.triangles]
    corners = corners[np.linalg.norm(corners[:, 0], axis=1) < 8]
    # The flat ends have no vertices of their own.
    long = corners[np.ptp(corners, axis=1).max(axis=1) > 0.2]
    skin = np.vstack([corners[:, 0], *(random.dirichlet((1, 1, 1), 200) @ long)])
    spots = random.uniform(-2.5, 2.5, (200, 3))
    kinds = vfrc.run("query", recipe, stdin="".join(f"{x} {y} {z}\n" for x, y, z in spots)).stdout
    in_air = spots[np.array(kinds.splitlines()) == "air"]
    gaps = [(spot, np.linalg.norm(skin - spot, axis=1).min()) for spot in in_air]
    for beyond, broken in (-0.03, 0), (0.05, 1):
        digs = [
            {"op": "dig", "at": spot.tolist(), "radius": gap + beyond, "dry_run": True}
            for spot, gap in gaps
            if gap > 0.2
        ]
        assert [len(answer["debris"]) for answer in edit(vfrc, recipe, lines(*digs))] == [broken] * len(digs)
        assert len(digs) > 100
