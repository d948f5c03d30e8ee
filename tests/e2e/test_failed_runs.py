"""A run that fails says so, and leaves the folder as it was."""

import os
import pty
import resource
import signal

import pytest

from scenes import SPHERE, carve, recipe

ENDINGS = ["glb", "obj", "ply", "stl", "vfr"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def refusal(vfrc, *arguments, **options):
    before = contents(vfrc.folder)
    result = vfrc.run("emit", *arguments, status=1, **options)
    assert contents(vfrc.folder) == before and not result.stdout
    return result.stderr


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("radius, code", [("2 M", "E0204"), ("-2 m", "E0301")])
def test_a_wrong_recipe(vfrc, ending, radius, code):
    path = vfrc.write("wrong.cave", recipe(carve(f"sphere((0, 0, 0) m, {radius})")))
    output, rule = vfrc.write(f"cave.{ending}", "older"), vfrc.write("cave.d", "older")
    assert code in refusal(vfrc, path, "-o", output, "--depfile", rule)


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_full_disk(vfrc, ending):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    output, rule = vfrc.write(f"cave.{ending}", "older"), vfrc.write("cave.d", "older")
    message = refusal(vfrc, SPHERE, "-o", output.name, "--depfile", rule, preexec_fn=limit_files)
    assert output.name in message and "File too large" in message


def test_a_full_standard_output(vfrc):
    with open("/dev/full", "w") as full:
        assert "No space left" in vfrc.run("query", SPHERE, stdin="0 0 0\n", stdout=full, status=1).stderr


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_missing_folder(vfrc, ending):
    message = refusal(vfrc, SPHERE, "-o", f"absent/cave.{ending}", "--depfile", "cave.d")
    assert f"absent/cave.{ending}" in message and "No such file" in message


@pytest.mark.parametrize("ending", ["glb", "vfr"])
def test_a_dependency_file_that_cannot_be_written(vfrc, ending):
    output = vfrc.write(f"cave.{ending}", "older")
    assert "absent/cave.d" in refusal(vfrc, SPHERE, "-o", output, "--depfile", "absent/cave.d")


def test_inputs_are_never_overwritten(vfrc):
    part = vfrc.write("part.cave", SPHERE.read_text())
    path = vfrc.write("cave.cave", recipe('import "part.cave"'))
    vfrc.run("emit", path, "-o", "cave.vfr")
    assert "also reads" in refusal(vfrc, "cave.vfr", "-o", "./cave.vfr")
    for rule in path, part, "cave.glb", "./cave.glb":
        assert "also reads" in refusal(vfrc, path, "-o", "cave.glb", "--depfile", rule)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_an_interrupt(vfrc, stop):
    """The progress bar says when the output is under way."""
    path, output = vfrc.write("large.cave", recipe(carve("sphere((0, 0, 0) m, 300 m)"))), vfrc.write(
        "cave.glb", "older"
    )
    before = contents(vfrc.folder)
    screen, terminal = pty.openpty()

    def allow_interrupts():  # a shell's background jobs ignore them
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with vfrc.start("emit", path, "-o", output, stderr=terminal, preexec_fn=allow_interrupts) as process:
        os.close(terminal)
        assert os.read(screen, 2) == b"\r["
        process.send_signal(stop)
    os.close(screen)
    assert process.returncode == -stop and contents(vfrc.folder) == before
