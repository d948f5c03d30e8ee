"""Compares $PORTED_VFRC, which has no LLVM or OpenGL and may be Windows's, with the usual build."""

import json
import os
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote

import pytest

from bakes import HALL, files_of
from lsp_client import Client
from scenes import EXAMPLES, LOPSIDED, SPHERE

FOLDER = "höhle 洞窟 🦇"
ROOMS = "cave 1\nlet radius = 3 m\n"
IMPORTER = 'cave 1\nimport "räume.cave"\ncarve { shape: sphere((0, 0, 0) m, radius) }\n'


@pytest.fixture
def ported(vfrc):
    return replace(vfrc, program=Path(os.environ["PORTED_VFRC"]))


def on_drive(path):
    """Wine shows the whole file system as Z:."""
    return "Z:" + str(path).replace("/", "\\")


def assert_same_output(ported, vfrc, source, name, *options):
    (ported.folder / "theirs").mkdir(exist_ok=True)
    (ported.folder / "ours").mkdir(exist_ok=True)
    found = ported.json("emit", source, "-o", f"theirs/{name}", *options)
    expected = vfrc.json("emit", source, "-o", f"ours/{name}", *options, "--backend", "interp")
    assert found == expected
    theirs, ours = files_of(ported.folder / "theirs"), files_of(ported.folder / "ours")
    assert ours and [name for name in ours | theirs if ours.get(name) != theirs.get(name)] == []


def test_it_gives_the_same_compiled_recipe_and_bake(ported, vfrc):
    source = ported.write("hall.cave", HALL)
    assert_same_output(ported, vfrc, source, "hall.vfr")
    assert_same_output(ported, vfrc, source, "bake/", "--compress")
    assert ported.json("index", "ours/bake")["ok"]


@pytest.mark.parametrize("ending", ["glb", "obj", "ply", "stl"])
def test_it_gives_the_same_meshes(ported, vfrc, ending):
    assert_same_output(ported, vfrc, ported.write("a.cave", LOPSIDED), f"a.{ending}")


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_on_windows_every_example_compiles_to_the_same_bytes(ported, vfrc, example):
    assert_same_output(ported, vfrc, example, "a.vfr")


@pytest.mark.parametrize(
    "lack, arguments",
    [
        ("LLVM", ["emit", SPHERE, "-o", "a.glb", "--backend", "jit"]),
        ("LLVM", ["emit", SPHERE, "-o", "a.o"]),
        ("LLVM", ["dump", SPHERE, "--stage", "asm"]),
        ("OpenGL", ["render", SPHERE, "-o", "a.png"]),
        ("OpenGL", ["view", SPHERE]),
    ],
)
def test_what_is_absent_is_refused_with_its_reason(ported, lack, arguments):
    assert f"{lack}, and this vfrc was built without it" in ported.run(*arguments, status=1).stderr
    assert not any(ported.folder.iterdir())


def test_names_may_be_any_unicode(ported):
    ported.write(f"{FOLDER}/räume.cave", ROOMS)
    source = ported.write(f"{FOLDER}/ü.cave", IMPORTER.replace("{ shape", "{shape"))
    name = f"{FOLDER}/ü.cave"
    ported.run("fmt", name)
    assert source.read_bytes() == IMPORTER.encode()
    assert f"{FOLDER}/新.cave" in ported.run("new", f"{FOLDER}/新", "--template", "sphere").stdout
    assert "exists already" in ported.run("new", f"{FOLDER}/新", status=1).stderr
    save = ("--save", f"{FOLDER}/ß.save")
    answer = ported.run("edit", name, *save, stdin='{"op": "dig", "at": [4, 0, 0], "radius": 2}\r\n').stdout
    assert json.loads(answer)["result"] == "applied"
    assert ported.run("query", name, *save, stdin="5 0 0\n9 0 0\n").stdout.split()[:2] == ["air", "rock"]
    ported.run("emit", name, *save, "-o", f"{FOLDER}/é/")
    assert {path.name for path in source.parent.iterdir()} == {
        "räume.cave",
        "ü.cave",
        "新.cave",
        "ß.save",
        "é",
    }


def test_standard_streams_carry_bytes(ported):
    text = "cave 1\n// \x1a ü\nlet a = 1\n".encode()
    process = ported.start("fmt", "-")
    process.stdin.buffer.write(text)
    process.stdin.close()
    with process:
        assert process.stdout.buffer.read() == text


def test_an_older_file_gives_way_whole_or_not_at_all(ported):
    older = ported.write("a.stl", "older")
    far = ported.write("far.cave", LOPSIDED)
    ported.run("emit", far, "-o", "a.stl", "-D", "at=(6000000, 0, 0) m", status=1)
    assert files_of(ported.folder) == {"a.stl": b"older", "far.cave": LOPSIDED.encode()}
    ported.run("emit", far, "-o", "a.stl")
    assert older.stat().st_size > 1000 and len(files_of(ported.folder)) == 2


def test_on_windows_paths_have_drives_and_backslashes_and_may_be_long(ported):
    deep = "/".join(["d" * 100] * 3)
    ported.write(f"{deep}/räume.cave", ROOMS)
    source = ported.write(f"{deep}/a.cave", IMPORTER)
    ported.run("emit", on_drive(source), "-o", on_drive(source.parent / "bake") + "\\")
    assert (source.parent / "bake/index.json").exists()
    absolute = on_drive(source.with_name("räume.cave")).replace("\\", "/")
    ported.run("check", on_drive(ported.write("sub/b.cave", IMPORTER.replace("räume.cave", absolute))))
    ported.run("emit", "sub\\b.cave", "-o", "b.vfr")
    assert "also reads" in ported.run("emit", "b.vfr", "-o", "sub\\..\\B.VFR", status=1).stderr


def test_on_windows_the_server_takes_uris_with_drive_letters(ported):
    rooms = ported.write(f"{FOLDER}/räume.cave", ROOMS)
    source = ported.write(f"{FOLDER}/a.cave", "")
    client = Client(ported)
    client.initialize()
    uri = client.open_uri("file:///z%3A" + quote(str(source)), IMPORTER)
    assert client.diagnostics(uri) == []
    assert unquote(client.ask("definition", uri, IMPORTER.index("radius"))[0]["uri"]) == f"file:///Z:{rooms}"
    library = client.ask("definition", uri, IMPORTER.index("sphere"))[0]["uri"]
    assert "shape sphere" in Path(unquote(library).removeprefix("file:///Z:")).read_text()

    # The editor's text of an import counts, however its URI is spelt.
    client.open_uri(
        "file:///Z:" + quote(str(rooms).replace("räume", "RäUME")), ROOMS.replace("radius", "other")
    )
    assert "radius" in client.diagnostics(uri, until=bool)[0]["message"]
    client.shut_down()
