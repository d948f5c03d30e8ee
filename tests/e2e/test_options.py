"""The command line: help, usage errors, and the options that choose what is meshed."""

import os
import pty
import re
import subprocess
from contextlib import suppress

import numpy as np
import pytest

from mesh_audit import assert_sound
from mesh_files import join
from scenes import LOPSIDED, OWN_SHAPE, SPHERE, VARIED, carve, recipe


def triangles_of(mesh):
    return sorted(map(bytes, mesh.positions[mesh.triangles]))


def test_version(vfrc):
    assert re.fullmatch(r"vfrc \d+\.\d+\.\d+\n", vfrc.run("--version").stdout)


def test_each_command_has_help(vfrc):
    overview = vfrc.run("--help").stdout
    commands = re.findall(r"^  ([a-z]+)  ", overview, re.MULTILINE)
    assert {"check", "emit", "bench", "query", "dump", "explain"} <= set(commands)
    assert vfrc.run(status=2).stderr == overview
    for command in commands:
        text = vfrc.run(command, "--help").stdout
        assert text.startswith(f"usage: vfrc {command} ") and text == vfrc.run("help", command).stdout
    assert "--region" in vfrc.run("emit", "-h").stdout and "--region" not in vfrc.run("check", "-h").stdout


@pytest.mark.parametrize(
    "arguments, words",
    [
        ("emti a.cave", "did you mean `emit`?"),
        ("check", "needs a recipe"),
        ("check a.cave b.cave", "`b.cave` is a second"),
        ("check a.cave --sede 1", "did you mean `--seed`?"),
        ("check a.cave -x", "no option `-x`"),
        ("check a.cave --json=yes", "`--json` takes no value"),
        ("check a.cave --region 0,0,0,1,1,1", "`check` has no option --region"),
        ("emit a.cave", "needs -o FILE"),
        ("emit a.cave -o", "needs a value"),
        ("emit a.cave -o a.fbx", ".glb"),
        ("emit a.cave -o a.vfr --shard 1/2", "whole recipe"),
        ("emit a.cave -o a.vfr --seed 5", "whole recipe"),
        ("emit a.cave -o a.vfr --cell 1m", "whole recipe"),
        ("emit a.cave -o a.o --seed 5", "whole recipe"),
        ("emit a.cave -o a.glsl --region 0,0,0,1,1,1", "whole recipe"),
        ("bench a.cave --seed -1", "whole number"),
        ("bench a.cave --seed 1.5", "whole number"),
        ("bench a.cave --seed 18446744073709551616", "whole number"),
        ("bench a.cave --cell 0.5", "with its unit"),
        ("bench a.cave --cell 0,5m", "decimal comma"),
        ("bench a.cave --cell 2deg", "with its unit"),
        ("bench a.cave --cell 0m", "--cell"),
        ("bench a.cave -D depth", "NAME=VALUE"),
        ("bench a.cave --region 0,0,0,1,1", "X0,Y0,Z0,X1,Y1,Z1"),
        ("bench a.cave --region 0,0,0,1,1,nan", "X0,Y0,Z0,X1,Y1,Z1"),
        ("bench a.cave --shard 0/2", "from 1"),
        ("bench a.cave --shard 3/2", "K/N"),
        ("bench a.cave --workers 0", "from 1 to 256"),
        ("bench a.cave --lanes 12", "4, 8 or 16"),
        ("bench a.cave --runs 0", "from 1"),
        ("bench a.cave --backend gpu", "interp"),
    ],
)
def test_bad_usage(vfrc, arguments, words):
    result = vfrc.run(*arguments.split(), status=2)
    assert words in result.stderr and "--help" in result.stderr and not result.stdout


def test_check_reports_success(vfrc):
    result = vfrc.run("check", SPHERE)
    assert (result.stdout, result.stderr) == ("ok: 1 shape of 1 kind\n", "")
    assert vfrc.json("check", SPHERE).items() >= {"ok": True, "diagnostics": [], "routes": []}.items()


def test_bench_reports_what_emit_makes_and_writes_nothing(vfrc):
    measured = vfrc.json("bench", SPHERE)
    assert not list(vfrc.folder.iterdir())
    emitted = vfrc.json("emit", SPHERE, "-o", "ball.GLB")
    for name in "triangles", "vertices", "hash", "backend":
        assert measured[name] == emitted[name]
    assert re.fullmatch("[0-9a-f]{16}", emitted["hash"]) and emitted["backend"] == "jit"
    assert measured["compile_cpu_ms"] > 0 and measured["mesh_cpu_ms"] > 0
    assert emitted["hash"] in vfrc.run("bench", SPHERE).stdout


def test_field_evaluations_are_counted(vfrc):
    fast, full = (vfrc.json("bench", SPHERE, "--backend", name) for name in ("jit", "reference"))
    assert fast["vertices"] <= fast["field_evaluations"] <= 4 * fast["vertices"]
    assert full["field_evaluations"] > (20 / 0.25) ** 3


def test_a_region_gives_whole_tiles(vfrc):
    path = vfrc.write("cave.cave", LOPSIDED)
    whole = vfrc.mesh(path)
    corners = whole.positions[whole.triangles]
    whole.triangles = whole.triangles[((corners >= (-8, -8, -8)) & (corners <= (0, 0, 0))).all(axis=(1, 2))]
    assert len(whole.triangles) > 500
    for region in "-2,-2,-2,-1,-1,-1", "-1,-2,-1,-2,-1,-2":
        assert triangles_of(vfrc.mesh(path, "--region", region)) == triangles_of(whole)


def test_a_region_of_solid_rock_is_empty(vfrc):
    result = vfrc.json("emit", SPHERE, "-o", "none.glb", "--region", "100,100,100,101,101,101")
    assert (result["triangles"], result["diagnostics"]) == (0, [])


def test_an_endless_world_needs_a_region(vfrc):
    path = vfrc.write("plain.cave", recipe(carve("half_space((0, 0, 1.1) m)")))
    refusal = vfrc.run("bench", path, status=1).stderr
    assert "E0304" in refusal and "plain.cave:2:1" in refusal and "--region" in refusal
    assert vfrc.json("bench", path, "--region", "1,1,1,2,2,2")["triangles"] == 2 * 32 * 32


def test_shards_are_disjoint_and_make_the_whole(vfrc):
    shards = [vfrc.mesh(SPHERE, "--shard", f"{number}/3") for number in (1, 2, 3)]
    assert all(len(shard.triangles) for shard in shards)
    assert triangles_of(join(shards)) == triangles_of(vfrc.mesh(SPHERE))


@pytest.mark.parametrize(
    "option, value, setting", [("--seed", 4, "seed: 4"), ("--cell", "40 cm", "seed: 3, cell: 0.4 m")]
)
def test_an_override_is_the_same_as_an_edit(vfrc, option, value, setting):
    path, edited = vfrc.write("a.cave", VARIED), vfrc.write("b.cave", VARIED.replace("seed: 3", setting))
    vfrc.run("emit", path, "-o", "a.vfr")
    expected = vfrc.json("bench", edited)["hash"]
    assert vfrc.json("bench", path)["hash"] != expected
    assert {vfrc.json("bench", source, option, value)["hash"] for source in (path, "a.vfr")} == {expected}


def test_a_vfr_keeps_the_value_that_it_was_compiled_with(vfrc):
    vfrc.run("emit", OWN_SHAPE, "-o", "ring.vfr", "-D", "tube=1m")
    mesh = vfrc.mesh("ring.vfr")
    assert_sound(mesh)
    assert np.allclose(mesh.positions.max(axis=0), (9, 9, 1), atol=0.01)


@pytest.mark.parametrize(
    "assignment, code, column, words",
    [
        ("tueb=3m", "E0101", 1, "did you mean `tube`?"),
        ("loop=3m", "E0101", 1, "no `param`"),
        ("tube=3", "E0203", 6, "write `3 m`"),
        ("tube=3deg", "E0202", 6, "an angle"),
        ("tube=2,5m", "E0012", 6, "decimal comma"),
        ("tube=3M", "E0204", 7, "`m`"),
        ("tube=", "E0013", 5, "missing"),
        ("tube=tube*2", "E0103", 6, "itself"),
    ],
)
@pytest.mark.parametrize("is_compiled", [False, True])
def test_a_wrong_assignment(vfrc, assignment, code, column, words, is_compiled):
    if is_compiled:
        vfrc.run("emit", OWN_SHAPE, "-o", "ring.vfr")
    text = vfrc.run("check", "ring.vfr" if is_compiled else OWN_SHAPE, "-D", assignment, status=1).stderr
    assert re.findall(r"error\[(\w+)\]", text) == [code] and f"-D:1:{column}" in text and words in text


@pytest.mark.parametrize(
    "stage, pattern",
    [("ir", "sqrt"), ("layout", "place"), ("llvm", r"define .*\n(.*\n)*.*<8 x float>"), ("asm", "sqrt")],
)
def test_dump(vfrc, stage, pattern):
    assert re.search(
        pattern, vfrc.run("dump", OWN_SHAPE, "--stage", stage, "--lanes", 8).stdout, re.IGNORECASE
    )


def test_explain(vfrc):
    assert {vfrc.run("explain", code).stdout[:20] for code in ("E0203", "e203", "203")} == {
        "E0203: a quantity ha"
    }
    assert "no code `E9999`" in vfrc.run("explain", "E9999", status=1).stderr


def on_a_terminal(vfrc, *arguments, status=0, **options):
    """What the command writes to stderr, when that is a terminal."""
    screen, terminal = pty.openpty()
    shown = b""
    with vfrc.start(*arguments, stderr=terminal, **options) as process, open(screen, "rb", 0) as reader:
        os.close(terminal)
        with suppress(OSError):  # how a terminal says that its last writer has gone
            while piece := reader.read(4096):
                shown += piece
    assert process.returncode == status
    return shown.decode()


def test_progress_shows_only_on_a_terminal(vfrc):
    shown = on_a_terminal(vfrc, "emit", SPHERE, "-o", "ball.glb")
    assert re.fullmatch(r"(\r\[#* *\] +\d+% of \d+ tiles)+\r\x1b\[K", shown)
    assert vfrc.run("emit", SPHERE, "-o", "ball.glb").stderr == ""


def test_colour_shows_only_on_a_terminal(vfrc):
    path = vfrc.write("wrong.cave", recipe("let depth = 12M"))
    assert "\x1b[1;31merror" in on_a_terminal(vfrc, "check", path, status=1, env={"NO_COLOR": ""})
    assert "\x1b" not in on_a_terminal(vfrc, "check", path, status=1, env={"NO_COLOR": "1"})
    assert "\x1b" not in vfrc.run("check", path, status=1).stderr


@pytest.mark.parametrize("output", ["cave.glb", "cave.vfr"])
def test_make_follows_the_dependency_file(vfrc, output):
    def make(*options):
        environment = {"PATH": os.environ["PATH"], "VFR_CACHE": str(vfrc.cache), "VFRC": str(vfrc.program)}
        return subprocess.run(["make", "-s", *options], cwd=vfrc.folder, env=environment).returncode

    part = vfrc.write("my parts/#1 $é.cave", recipe("let radius = 2 m"))
    vfrc.write("my parts/all.cave", recipe(f'import "{part.name}"'))
    vfrc.write("cave.cave", recipe('import "my parts/all.cave"', carve("sphere((0, 0, 0) m, radius)")))
    vfrc.write("Makefile", f'{output}:\n\t"$$VFRC" emit cave.cave -o $@ --depfile cave.d\n-include cave.d\n')
    assert (make(), make("--question")) == (0, 0)
    later = (vfrc.folder / output).stat().st_mtime + 1
    os.utime(part, (later, later))
    assert make("--question") == 1

    part.unlink()
    vfrc.write("my parts/all.cave", recipe("let radius = 3 m"))
    assert make() == 0 and "#1" not in (vfrc.folder / "cave.d").read_text()
