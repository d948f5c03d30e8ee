"""The manual page, the shells' completions and the library's reference, in the programs that read them."""

import os
import pty
import re
import select
import subprocess

import pytest

from runner import HANG_SECONDS, REPOSITORY


def test_the_manual_page_has_every_command_and_option(vfrc):
    page = vfrc.run("manual").stdout
    lint = subprocess.run(["mandoc", "-Tlint", "-Wwarning"], input=page, text=True, capture_output=True)
    # A date would make each build differ.
    assert [line for line in lint.stdout.splitlines() if "missing date" not in line] == []
    shown = subprocess.run(["mandoc", "-Tascii"], input=page, text=True, capture_output=True).stdout
    sections = re.split(r"\n   vfrc (?=[a-z]+\b)", re.sub(".\b", "", shown).split("\nCOMMANDS")[1])[1:]
    commands = re.findall(r"^  ([a-z]+)  ", vfrc.run("--help").stdout, re.MULTILINE)
    assert [section.split()[0] for section in sections] == commands
    for command, section in zip(commands, sections):
        pattern = r"^ +(?:-\w, )?(--[a-z-]+)"
        options = set(re.findall(pattern, vfrc.run(command, "--help").stdout, re.MULTILINE)) - {"--help"}
        assert options <= set(re.findall(pattern, section, re.MULTILINE))


SHELLS = {
    "bash": ("bash --norc", "source completions"),
    "zsh": ("zsh -f", "autoload compinit; compinit -D -u; source ./completions"),
    "fish": ("fish --no-config --private", "source completions; set fish_autosuggestion_enabled 0"),
}
TYPED = {
    "ren": "render",
    "emit --back": "emit --backend",
    "emit --backend int": "emit --backend interp",
    "render --view=pl": "render --view=plan",
    "check my": "check my cave.cave",
    "emit -o my": "emit -o my cave.cave",
    "emit --seed my": "emit --seed my",
    "fmt --ch": "fmt --check",
    "check --ch": "check --ch",
    "completions z": "completions zsh",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_a_tab_completes(vfrc, shell, tmp_path_factory):
    """A stand-in for vfrc says what it was given."""
    command, load = SHELLS[shell]
    home = tmp_path_factory.mktemp("home")
    vfrc.write("completions", vfrc.run("completions", shell).stdout)
    vfrc.write("my cave.cave", "")
    vfrc.write("bin/vfrc", '#!/bin/sh\necho "<<$*>>"\n').chmod(0o755)
    environment = {"PATH": f"{vfrc.folder}/bin:/usr/bin:/bin", "HOME": str(home), "TERM": "xterm"}
    # Fish's own completions from manual pages would be made in the background.
    (home / ".local/share/fish/generated_completions").mkdir(parents=True)
    terminal, other_end = pty.openpty()
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), other_end)

    def given_after(keys):
        os.write(terminal, keys.encode())
        shown = b""
        while not (given := re.search(b"<<(.*)>>", shown)):
            assert select.select([terminal], [], [], HANG_SECONDS)[0], shown
            shown += os.read(terminal, 4096)
        return given[1].decode().rstrip("=")

    with subprocess.Popen(
        ["setsid", "-c", *command.split()], cwd=vfrc.folder, env=environment, **ends
    ) as process:
        try:
            given_after(f"{load}; vfrc ready\n")
            assert {typed: given_after(f"vfrc {typed}\t\n") for typed in TYPED} == TYPED
        finally:
            process.kill()
            os.close(terminal)
            os.close(other_end)


def test_completions_need_a_known_shell(vfrc):
    for arguments in [(), ("csh",)]:
        assert "bash, zsh or fish" in vfrc.run("completions", *arguments, status=2).stderr


def test_the_reference_has_what_recipes_use_and_no_helpers(vfrc):
    reference = vfrc.run("doc").stdout
    library = "".join(path.read_text(encoding="utf-8") for path in sorted(REPOSITORY.glob("stdlib/*.cave")))
    declaration = r"^(?!cave 1)[a-z_]+ (\w+)"
    names = re.findall(declaration, library, re.MULTILINE)
    public = set((REPOSITORY / "stdlib/public.txt").read_text().split("\n", 1)[1].split())
    assert re.findall(r"^### `(\w+)`", reference, re.MULTILINE) == [name for name in names if name in public]
    assert public <= set(names) and "chamber" in public and "chamber_void" not in public
    assert re.findall(r"^## (.+)", reference, re.MULTILINE) == re.findall(
        r"^- \[(\w+)", reference, re.MULTILINE
    )
    for comment, name in re.findall(r"^// (.+)\n[a-z_]+ (\w+)", library, re.MULTILINE):
        assert name not in public or comment in reference.replace("\\", "")

    manuals = "".join(path.read_text(encoding="utf-8") for path in REPOSITORY.glob("docs/*.md"))
    examples = [path.read_text(encoding="utf-8") for path in REPOSITORY.glob("examples/*.cave")]
    for text in examples + re.findall(r"```cave\n(.*?)```", manuals, re.DOTALL):
        used = set(re.findall(r"^\w+|\w+(?=\()", text, re.MULTILINE)) - set(
            re.findall(declaration, text, re.MULTILINE)
        )
        assert used & set(names) <= public


def test_one_name(vfrc):
    assert vfrc.run("doc", "box").stdout == (
        "### `box`\n\n```vfr_cave\nshape box(p: point, at: point, size: vector)\n```\n\n"
        "`at` is its centre, and `size` its full extent.\n"
    )
    assert "Smooth noise" in vfrc.run("doc", "noise").stdout
    assert "did you mean `chamber`?" in vfrc.run("doc", "chambre", status=1).stderr


def test_the_tutorial_shows_real_messages_and_pictures(vfrc):
    page = (REPOSITORY / "docs/tutorial.md").read_text(encoding="utf-8")
    recipes = re.findall(r"```cave\n(.*?)```", page, re.DOTALL)
    vfrc.run("fmt", "--check", *(vfrc.write(f"{index}.cave", text) for index, text in enumerate(recipes)))
    vfrc.write("mine.cave", recipes[1].replace("15 deg", "15"))
    assert f"```text\n{vfrc.run('check', 'mine.cave', status=1).stderr}```" in page
    made = [
        f"images/tutorial_{name}.jpg" for name in re.findall(r"^vfrc render .* -o (\w+)", page, re.MULTILINE)
    ]
    made.append("images/barrow.jpg")
    assert re.findall(r"^!\[.*\]\((.*)\)", page, re.MULTILINE) == made
    assert len(made) > 1 and all((REPOSITORY / "docs" / path).exists() for path in made)
