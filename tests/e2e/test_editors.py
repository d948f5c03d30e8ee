"""The editors' set-ups, in the editors' own tools. `./dev test` installs those."""

import json
import os
import re
import shutil
import subprocess
import zipfile

import pytest

from runner import HANG_SECONDS, LEAK_OPTIONS, REPOSITORY

EDITORS = REPOSITORY / "editors"


def tool(name):
    """CI has every tool, and so skips nothing."""
    path = REPOSITORY / "build/editor-tools/bin" / name
    if not path.exists() and not os.environ.get("CI"):
        pytest.skip(f"`./dev test` installs {name} from conda-forge, which needs micromamba on the path")
    return path


def run(vfrc, *command, folder=None):
    homes = {f"XDG_{kind}_HOME": str(vfrc.folder / kind) for kind in ("CACHE", "CONFIG", "DATA", "STATE")}
    own = {"VFRC": str(vfrc.program), "VFR_CACHE": str(vfrc.cache), "LSAN_OPTIONS": LEAK_OPTIONS}
    result = subprocess.run(
        list(map(str, command)),
        cwd=folder or vfrc.folder,
        env={**os.environ, **homes, **own},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=HANG_SECONDS,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def test_the_tree_sitter_grammar_is_generated_and_passes_its_corpus(vfrc):
    copy = shutil.copytree(EDITORS / "tree-sitter", vfrc.folder / "grammar")
    run(vfrc, tool("tree-sitter"), "generate", "--abi", "14", "--js-runtime", "node", folder=copy)
    for name in ("parser.c", "grammar.json", "node-types.json"):
        is_current = (copy / "src" / name).read_bytes() == (EDITORS / "tree-sitter/src" / name).read_bytes()
        assert is_current, f"{name} is stale; run ./dev editors"
    assert "assertions" in run(vfrc, tool("tree-sitter"), "test", folder=copy)


def test_neovim(vfrc):
    vfrc.write("other.cave", "# another product's file\n")
    recipe = vfrc.write(
        "a.cave",
        "// 😀\r\ncave 1\r\nchamber höhle {\r\n  at: (0, 0, 0) m\r\n  size: (12,10,600) cm\r\n}\r\n"
        'let notes = ["😀", höhel.floor]\r\n',
    )
    session = REPOSITORY / "tests/editors/neovim_session.lua"
    start = vfrc.write("init.lua", f"vim.opt.runtimepath:append([[{EDITORS / 'neovim'}]])")
    seen = json.loads(run(vfrc, tool("nvim"), "--headless", "-u", start, "-l", session))
    assert seen.pop("other_filetype") != "vfr_cave"
    assert seen == {
        "filetype": "vfr_cave",
        "highlights": {
            "// ": "comment",
            "chamber": "type",
            "höhle {": "label",
            "size": "property",
            "12": "constant.numeric",
            "cm": "type.builtin",
        },
        "folds": [0, 1],
        "diagnostic": ["E0101", "höhel"],
        "completes": {"höhle": "chamber"},
        "definition": ["group chamber(", True],
    }
    assert recipe.read_bytes().decode() == (
        '// 😀\r\ncave 1\r\nchamber hall {\r\n  id: "höhle"\r\n  at: (0, 0, 0) m\r\n'
        '  size: (12, 10, 600) cm\r\n}\r\nlet notes = ["😀", hall.floor]\r\n'
    )


def test_the_vs_code_extension_is_packaged_and_passes_its_tests(vfrc):
    package = vfrc.folder / "vfr.vsix"
    run(vfrc, "npm", "run", "package", "--", "--out", package, folder=EDITORS / "vscode")
    run(vfrc, "npm", "test", folder=EDITORS / "vscode")
    with zipfile.ZipFile(package) as archive:
        manifest = json.loads(archive.read("extension/package.json"))
        parts = manifest["contributes"]
        paths = [each["path"] for each in parts["grammars"] + parts["snippets"]]
        for path in [manifest["main"], parts["languages"][0]["configuration"], *paths]:
            assert archive.read(os.path.normpath(f"extension/{path}"))


def test_each_snippet_compiles(vfrc):
    for name, snippet in json.loads((EDITORS / "vscode/snippets.json").read_text()).items():
        text = "\n".join(snippet["body"]).replace("$0", "")
        text = re.sub(r"\$\{\d\|(\w+).*?\|\}", r"\1", text)
        text = re.sub(r"\$\{\d:((?:\\\}|[^}])*)\}", r"\1", text).replace("\\}", "}")
        vfrc.run(
            "check", vfrc.write(f"{name}.cave", text if text.startswith("cave 1") else f"cave 1\n{text}")
        )
