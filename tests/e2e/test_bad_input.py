"""Files as people save them give the same cave, and what is wrong gets a located error."""

import os
import unicodedata

import pytest

from scenes import OWN_SHAPE, SPHERE, carve, recipe


def with_one_comment(path):
    """So that the lines keep their numbers when an example's heading grows."""
    return "// An example.\ncave 1" + path.read_text().split("\ncave 1", 1)[1]


CLEAN = with_one_comment(OWN_SHAPE)
SAVED = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(" ", "\t"),
    "no final newline": CLEAN.rstrip(),
    "final comment without a newline": CLEAN + "// the end",
    "blank lines and trailing spaces": "\n \n" + CLEAN.replace("\n", " \t\n\n"),
    "no-break spaces": CLEAN.replace(" m", "\u00a0m"),
    "accents": CLEAN.replace("\n", " // Höhle, “jaskinia” 洞\n") + 'let label = "Miętusia"\n',
    "accents in two forms": CLEAN.replace("tube:", "tubé:").replace(
        "tube)", unicodedata.normalize("NFD", "tubé)")
    ),
    "Latin-1 in a comment": ("// Höhle\n" + CLEAN).encode("latin-1"),
}


def geometry_hash(vfrc, path):
    result = vfrc.json("bench", path, "--backend", "interp", "--cell", "1m")
    assert result["triangles"] and not result["diagnostics"]
    return result["hash"]


def the_error(vfrc, content, *options):
    """The one error of a failed emit, which stderr and the JSON must put in the same place."""
    vfrc.write("bad.cave", content)
    (error,) = vfrc.json("emit", "bad.cave", "-o", "bad.glb", *options, status=1)["diagnostics"]
    place = f"{error['file']}:{error['line']}:{error['column']}"
    text = vfrc.run("emit", "bad.cave", "-o", "bad.glb", *options, status=1).stderr
    assert text.startswith(f"error[{error['code']}]: {error['message']}\n") and f"--> {place}\n" in text
    assert len(text) < 1000 and not (vfrc.folder / "bad.glb").exists()
    return error["code"], place, error["message"]


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it(vfrc, name):
    expected = geometry_hash(vfrc, OWN_SHAPE)
    assert geometry_hash(vfrc, vfrc.write("saved.cave", SAVED[name])) == expected
    assert geometry_hash(vfrc, vfrc.write("outer.cave", recipe('import "saved.cave"'))) == expected


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_are_counted_the_same(vfrc, start, line_end):
    text = start + recipe("", "// é", "\tlet a = b").replace("\n", line_end)
    assert the_error(vfrc, text)[1] == "bad.cave:4:10"


def test_accents_and_spaces_in_paths(vfrc):
    vfrc.write("mes grottes/pièces/anneau é.cave", CLEAN)
    path = vfrc.write("mes grottes/Höhle 洞.cave", recipe('import "pièces/anneau é.cave"'))
    result = vfrc.json("emit", path, "-o", "mes grottes/Höhle 洞.obj", "--cell", "1m")
    assert result["hash"] == geometry_hash(vfrc, OWN_SHAPE) and path.with_suffix(".obj").exists()


def test_a_recipe_from_a_pipe(vfrc):
    assert vfrc.json("check", "/dev/stdin", stdin=CLEAN)["shapes"] == 1


def doubling(kind, body):
    return [f"{kind} level{n + 1}(x) {{ {body.format(f'level{n}')} }}" for n in range(60)]


HUGE = carve("sphere((0, 0, 0) m, 5 km)")

# The file, and the error's code, place and words.
REFUSED = {
    "empty": ("", "E0003", "1:1", "empty"),
    "only a byte-order mark": ("\ufeff", "E0003", "1:1", "empty"),
    "only comments": ("// soon\n", "E0003", "2:1", "empty"),
    "cut off": (with_one_comment(SPHERE)[:-12], "E0013", "10:27", "never closed"),
    "no features": (recipe("world {}"), "E0305", "2:1", "nothing to mesh"),
    "UTF-16": (CLEAN.encode("utf-16"), "E0002", "1:1", "UTF-16"),
    "UTF-16 without a mark": (CLEAN.encode("utf-16-le"), "E0002", "1:1", "UTF-16"),
    "big-endian UTF-16": (CLEAN.encode("utf-16-be"), "E0002", "1:1", "UTF-16"),
    "Latin-1 in a name": (recipe("let höhe = 2 m").encode("latin-1"), "E0002", "2:6", "Latin-1"),
    "Latin-1 in a text": (recipe('let a = "Höhle"').encode("latin-1"), "E0002", "2:9", "Latin-1"),
    "zeros after a crash": (CLEAN.encode() + bytes(99), "E0002", "18:1", "zero byte"),
    "curly quotes": (recipe("import “part.cave”"), "E0010", "2:8", "curly quotes"),
    "decimal comma": (CLEAN.replace("= 2 m", "= 2,5 m"), "E0012", "4:22", "decimal comma"),
    "12M": (CLEAN.replace("= 2 m", "= 12M"), "E0204", "4:24", "no unit called `M`"),
    "NaN": (CLEAN.replace("= 2 m", "= 0 m / 0"), "E0302", "4:22", "NaN"),
    "negative radius": (recipe(carve("sphere((0, 0, 0) m, -2 m)")), "E0301", "2:36", "above zero"),
    "round brackets": (recipe("let a = " + "(" * 100000 + "1" + ")" * 100000), "E0014", "2:109", "deeply"),
    "square brackets": (recipe("let a = " + "[" * 100000), "E0014", "2:109", "deeply"),
    "braces": (recipe("if true {" * 100000 + "}" * 100000), "E0014", "2:909", "deeply"),
    "signs": (recipe("let a = " + "-" * 100000 + "1"), "E0014", "2:", "deeply"),
    "a long sum": (recipe("let a = 1" + " + 1" * 100000), "E0014", "2:", "deeply"),
    "a long chain of calls": (
        recipe("fn f0() { 1 }", *(f"fn f{n + 1}() {{ f{n}() }}" for n in range(5000)), "let a = f5000()"),
        "E0303",
        "",
        "too deeply",
    ),
    "calls that double": (
        recipe("fn level0(x) { x }", *doubling("fn", "{0}(x) + {0}(x)"), "let a = level60(1)"),
        "E0303",
        "",
        "too many steps",
    ),
    "features that double": (
        recipe(
            f"group level0(x) {{ {HUGE} }}",
            *doubling("group", "{0} {{ x: x }}\n{0} {{ x: x }}"),
            "level60 { x: 1 }",
        ),
        "E0303",
        "",
        "too many",
    ),
    "billions of triangles": (recipe(HUGE), "E0303", "2:1", "triangles"),
    "past the edge of the world": (
        recipe(carve("sphere((67108, 0, 0) km, 1 km)")),
        "E0304",
        "2:1",
        "67,108 km",
    ),
    "wholly past the edge": (
        recipe(carve("sphere((0, -90000, 0) km, 5 m)"), carve("sphere((0, 0, 0) m, 5 m)")),
        "E0304",
        "2:1",
        "67,108 km",
    ),
    "a crowded tile": (
        recipe(f"for n in 1 .. 5000 {{ {carve('sphere(up * n * 1 mm, 1 m)')} }}"),
        "E0303",
        "2:22",
        "4096",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused(vfrc, name):
    content, code, place, words = REFUSED[name]
    found = the_error(vfrc, content)
    assert found[0] == code and found[1].startswith(f"bad.cave:{place}") and words in found[2], found


def test_a_cell_that_gives_billions_of_triangles(vfrc):
    code, _, message = the_error(vfrc, recipe(carve("sphere((0, 0, 0) m, 100 m)")), "--cell", "5mm")
    assert code == "E0303" and "triangles" in message


def test_an_import_cycle(vfrc):
    vfrc.write("parts/second.cave", recipe("", 'import "../bad.cave"'))
    assert the_error(vfrc, recipe('import "parts/second.cave"', HUGE))[:2] == (
        "E0004",
        "parts/second.cave:3:8",
    )


def test_imports_nested_too_deeply(vfrc):
    for number in range(101):
        vfrc.write(f"{number}.cave", recipe(f'import "{number + 1}.cave"'))
    assert the_error(vfrc, recipe('import "0.cave"'))[:2] == ("E0303", "98.cave:2:8")


@pytest.mark.parametrize(
    "path, cause", [("absent.cave", "No such file"), (".", "Is a directory"), ("large.cave", "64 MB")]
)
def test_a_recipe_that_cannot_be_read(vfrc, path, cause):
    os.truncate(vfrc.write("large.cave", CLEAN), (64 << 20) + 1)
    (error,) = vfrc.json("check", path, status=1)["diagnostics"]
    assert error["code"] == "E0001" and f"`{path}`" in error["message"] and cause in error["message"]


def test_a_mesh_is_not_a_recipe(vfrc):
    vfrc.run("emit", SPHERE, "-o", "ball.glb")
    assert "not a text file" in the_error(vfrc, (vfrc.folder / "ball.glb").read_bytes())[2]


def test_a_damaged_vfr(vfrc):
    vfrc.run("emit", SPHERE, "-o", "ball.vfr")
    whole = (vfrc.folder / "ball.vfr").read_bytes()
    for damaged in b"", whole[:3], whole[:20], whole[:-1], whole[:300] + b"?" + whole[301:], CLEAN.encode():
        (error,) = vfrc.json("check", vfrc.write("bad.vfr", damaged), status=1)["diagnostics"]
        assert error["code"] == "E0401" and "bad.vfr" in error["message"]


def test_a_world_without_surface_gets_a_warning(vfrc):
    path = vfrc.write("tiny.cave", recipe(carve("sphere((10, 10, 10) cm, 1 cm)")))
    (warning,) = vfrc.json("emit", path, "-o", "tiny.glb")["diagnostics"]
    assert (warning["severity"], warning["code"]) == ("warning", "E0305")


def test_errors_stop_at_fifty(vfrc):
    path = vfrc.write("bad.cave", recipe(*(f"let a{n} = 12M" for n in range(1000))))
    text = vfrc.run("check", path, status=1).stderr
    assert text.count("error[E0204]") == 50 and text.endswith("Stopped after 50 errors.\n")


def test_a_recipe_cannot_send_control_codes_to_the_terminal(vfrc):
    text = vfrc.run(
        "check", vfrc.write("bad.cave", recipe('require false else "\x1b[2J\x9b"')), status=1
    ).stderr
    assert "\ufffd[2J\ufffd" in text and not {"\x1b", "\x9b"} & set(text)


def test_every_prefix_passes_or_gets_a_located_error(vfrc):
    statuses = set()
    for length in range(len(CLEAN) + 1):
        vfrc.write("cut.cave", CLEAN[:length])
        with vfrc.start("check", "cut.cave") as process:
            _, stderr = process.communicate()
        statuses.add(process.returncode)
        assert (process.returncode, "--> cut.cave:" in stderr) in [(0, False), (1, True)], (length, stderr)
    assert statuses == {0, 1}


def test_large_recipes_are_accepted(vfrc):
    """The chain is far longer than any stack could follow, and runs against the order of the text."""
    chain = (f"let at{n} = at{n + 1} + east * 3 m\n" + carve(f"sphere(at{n}, 1 m)") for n in range(20000))
    text = recipe(*chain, "let at20000 = (0, 0, 0) m", "require at0.x == 60 km")
    text += f"require sum([{', '.join(['1'] * 100000)}]) == 100000"
    assert vfrc.json("check", vfrc.write("large.cave", text))["shapes"] == 20000


def test_a_long_chain_in_a_group_is_accepted(vfrc):
    chain = (f"let at{n} = at{n + 1} + 1 m" for n in range(5000))
    text = recipe(
        "group row(at5000: length) {", *chain, "}", "row long { at5000: 1 m }", "require long.at0 == 5001 m"
    )
    assert vfrc.json("check", vfrc.write("large.cave", text))["diagnostics"] == []
