"""Input at a limit is taken, and input past it is refused, within 1 GB and 5 s.

The large inputs are large enough that work which grew with their square would run past those caps.
"""

import ctypes
import json
import os

import pytest

from capped import CappedVfrc, is_sanitized
from lsp_client import Client, Refusal
from scenes import carve, recipe

slow = pytest.mark.slow
MB = 1 << 20
BALL = carve("sphere((0, 0, 0) m, 1 m)")
INTERPRETED = "--backend", "interp", "--workers", 1


@pytest.fixture
def vfrc(vfrc):
    return CappedVfrc(vfrc.program, vfrc.folder, vfrc.cache)


@pytest.fixture
def client(vfrc):
    client = Client(vfrc)
    with client.process:
        try:
            client.initialize()
            yield client
            client.shut_down()
        finally:
            client.process.kill()


def cases(table):
    """A name that starts with `!` is a slow test's."""
    return [
        pytest.param(*row, id=name.lstrip("!"), marks=[slow] * (name[0] == "!"))
        for name, row in table.items()
    ]


def lines(pattern, count):
    return "\n".join(pattern.replace("#", str(n)) for n in range(count))


def listed(pattern, count):
    return lines(pattern, count).replace("\n", ", ")


def refusal(vfrc, command, path, *options):
    (error,) = vfrc.json(command, path, *INTERPRETED, *options, status=1)["diagnostics"]
    assert error["code"] in ("E0303", "E0014"), error
    return error["message"]


def kinds(count, value="length(p) - 1 m"):
    return lines(f"shape s#(p: point) {{ {value} }}\n{carve('s#')}", count)


def noises(count):
    return f"length(p) - 1 m + sum([noise(p / 1 m, key) for key in 1 .. {count}]) * 1 mm"


def chain_of_calls(count):
    return "\n".join(
        ["fn f0() { 1 }", *(f"fn f{n + 1}() {{ f{n}() }}" for n in range(count)), f"let a = f{count}()"]
    )


def spheres(count, step):
    return f"for n in 1 .. {count} {{ {carve(f'sphere({step}, 1 m)')} }}"


# What makes a recipe of a size, a size that passes, one that does not, and the words for that.
LIMITS = {
    "name": (lambda n: f"let {'a' * n} = 1", 4096, 4097, "4096 bytes"),
    "text": (lambda n: f'let a = "{"a" * (n - 2)}"', 4096, 4097, "4096 bytes"),
    "brackets": (lambda n: f"let a = {'(' * n}1{')' * n}", 100, 101, "too deeply"),
    "levels": (lambda n: "let a = 1" + " + 1" * (n - 1), 500, 501, "too deeply"),
    "calls": (chain_of_calls, 300, 500, "too deeply"),
    "parameters": (lambda n: f"fn f({listed('a#', n)}) {{ 1 }}", 256, 257, "256 parameters"),
    "loop": (lambda n: f"require sum([k for k in 1 .. {n}]) > 0", 10**6, 10**6 + 1, "1000000 items"),
    "materials": (lambda n: lines("material m# {}", n), 254, 255, "254 materials"),
    "kinds of shape": (kinds, 1000, 1001, "1000 kinds"),
    "parts of a shape": (
        lambda n: carve(f"union([sphere(east * k * 1 m, 1 m) for k in 1 .. {n}])"),
        200,
        2000,
        "too many parts",
    ),
    "noises in a shape": (lambda n: kinds(1, noises(n)), 101, 900, "too many parts"),
    "noises that do not vary with the point": (
        lambda n: "param key: number = 1\n"
        + kinds(1, f"length(p) - 1 m + sum([noise((k, 0.5, 0.5), key) for k in 1 .. {n}]) * 1 mm"),
        300,
        5000,
        "too many parts",
    ),
    "!all shapes": (lambda n: kinds(n, noises(40)), 20, 1000, "operations in all"),
    "!shapes": (
        lambda n: spheres(n, "east * n * 3 m") + f"\n{BALL}" * (n > 999_999),
        999_999,
        10**6,
        "1000000 shapes",
    ),
    "!steps": (
        lambda n: f"for a in 1 .. {n} {{ for b in 1 .. 100000 {{ require a < a + b }} }}",
        100,
        10**6,
        "steps",
    ),
    "!written list": (lambda n: f"let a = [{'1,' * n}]", 10**6, 30 * 10**6, "850 MB"),
}


@pytest.mark.parametrize("make, within, past, words", cases(LIMITS))
def test_a_recipe_at_and_past_a_limit(vfrc, make, within, past, words):
    assert (
        vfrc.json("check", vfrc.write("within.cave", recipe(make(within))), *INTERPRETED)["diagnostics"] == []
    )
    assert words in refusal(vfrc, "check", vfrc.write("past.cave", recipe(make(past))))


def test_text_of_all_files(vfrc):
    part = vfrc.write("part.cave", "cave 1\nlet a = 1 //")
    path = vfrc.write("whole.cave", recipe('import "part.cave"'))
    os.truncate(part, 64 * MB - path.stat().st_size + 1)
    assert "64 MB" in vfrc.run("check", path, status=1).stderr


@slow
def test_64_mb_of_text(vfrc):
    vfrc.run("check", vfrc.write("large.cave", recipe(BALL).ljust(64 * MB, "\n")), *INTERPRETED)


def importer(vfrc, files):
    for n in range(files - 1):
        vfrc.write(f"parts/{n}.cave", recipe(f"let a{n} = 1"))
    return recipe(lines('import "parts/#.cave"', files - 1))


def test_files(vfrc, client):
    within, past = importer(vfrc, 1000), importer(vfrc, 1001)
    vfrc.run("check", vfrc.write("within.cave", within), *INTERPRETED)
    assert "1000 files" in refusal(vfrc, "check", vfrc.write("past.cave", past))
    assert client.diagnostics(uri := client.open(within)) == []
    client.change(uri, past)
    assert ["1000 files" in each["message"] for each in client.diagnostics(uri)] == [True]


def test_shapes_in_one_tile(vfrc):
    vfrc.run(
        "emit",
        vfrc.write("a.cave", recipe("param count: number = 1", spheres("count", "(4, 4, 4) m"))),
        "-o",
        "a.vfr",
    )
    for path in "a.cave", "a.vfr":
        assert vfrc.json("bench", path, *INTERPRETED, "-D", "count=4096", "--cell", "1m")["triangles"]
        assert "limit is 4096" in refusal(vfrc, "bench", path, "-D", "count=4097", "--cell", "1m")


# What a host may set when it loads a .vfr, and the words for too much of it.
LOADED = {
    "loop": ("require count([k for k in 1 .. size]) > 0", 10**6 + 1, "1000000 items"),
    "steps": ("for a in 1 .. size { for b in 1 .. size { require a < a + b } }", 10**6, "steps"),
    "triangles": (carve("sphere((0, 0, 0) m, size * 1 m)"), 5000, "triangles"),
    "!lists": (
        "require count([[k for k in a .. size] for a in 1 .. size][size - 1]) > 0",
        10**6,
        "laying out",
    ),
    "!pools": (
        "for n in 2 .. size { add_pool(east * n * 9 m, 0 m, 2 m, limestone.index, [], -1) }",
        10002,
        "10000 pools",
    ),
}


@pytest.mark.parametrize("text, size, words", cases(LOADED))
def test_a_vfr_past_a_limit(vfrc, text, size, words):
    vfrc.run("emit", vfrc.write("a.cave", recipe("param size: number = 1", text, BALL)), "-o", "a.vfr")
    assert words in refusal(vfrc, "bench", "a.vfr", "-D", f"size={size}")


def number(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def forged(tables_before, count):
    """A .vfr with a right checksum, in which a table has `count` items and then as many zero bytes."""
    content = b"\x89VFR\r\n\x1a\n" + number(1) + bytes(1 + tables_before) + number(count) + bytes(count)
    checksum = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    checksum.restype = ctypes.c_uint64
    return content + checksum(content, ctypes.c_size_t(len(content))).to_bytes(8, "big")


FORGED = {
    "kernels": (6, 1001, "1000 kinds"),
    "kernels that would take gigabytes": (6, 8 * MB, "256 MB"),
    "params that would": (4, 8 * MB, "256 MB"),
    "!texts that would": (0, 30 * MB, "256 MB"),
}


@pytest.mark.parametrize("tables_before, count, words", cases(FORGED))
def test_a_forged_vfr(vfrc, tables_before, count, words):
    assert words in refusal(vfrc, "check", vfrc.write("a.vfr", forged(tables_before, count)))


def test_the_size_of_a_vfr(vfrc):
    os.truncate(vfrc.write("a.vfr", forged(0, 0)), 256 * MB + 1)
    assert "256 MB" in vfrc.run("check", "a.vfr", status=1).stderr


def test_the_size_of_an_edit(vfrc):
    def dig(length, status):
        edit = {"op": "dig", "shape": "box", "at": [0, 0, 0], "size": [length, 1, 1]}
        return vfrc.run(
            "edit", "a.cave", "--save", "a.save", *INTERPRETED, stdin=json.dumps(edit), status=status
        )

    vfrc.write("a.cave", recipe("world { cell: 1 m }", BALL))
    dig(255, status=0)
    assert "256 cells" in dig(257, status=1).stderr


def test_the_size_of_a_survey(vfrc):
    vfrc.write("tools/dump3d", f"#!/bin/sh\ntruncate -s {128 * MB + 1} /dev/stdout\n").chmod(0o700)
    path = {"PATH": f"{vfrc.folder / 'tools'}:{os.environ['PATH']}"}
    assert "128 MB" in vfrc.run("import", vfrc.write("a.3d", ""), "-o", "a.cave", env=path, status=1).stderr


def passages(count):
    ends = lines("spot s# { at: (#, 0, 0) m * 20 }", count + 1)
    return "\n".join([ends, *(f"passage p{n} {{ from: s{n}, to: s{n + 1} }}" for n in range(count))])


def members(count):
    return f"group g() {{\n{lines('let a# = #', count)}\n}}\ng one {{}}\n{lines('let b# = one.a#', count)}"


def assortment(count):
    patterns = "fn f#(x) { x + # }", "param c#: number = f#(1)", "for k in 1 .. 2 { require k < # + 3 }"
    return "\n".join(
        [members(count), f"let d = [{listed('#', count)}]", *(lines(each, count) for each in patterns)]
    )


# What makes a recipe of a size, and the most bytes that each item may take to compile.
LARGE = {
    "carves": (lambda n: lines("carve c# { shape: sphere((#, 0, 0) m, 1 m) }", n), 4500),
    "chambers": (lambda n: lines("chamber c# { at: (#, 0, 0) m, size: (14, 12, 6) m }", n), 7500),
    "passages": (lambda n: passages(n // 2), 6000),
    "the rest": (lambda n: assortment(n // 2), 8000),
}


@slow
@pytest.mark.parametrize("make, most_for_each", cases(LARGE))
def test_100000_compile_in_proportion(vfrc, make, most_for_each):
    small, large = (vfrc.write(f"{count}.cave", recipe(make(count))) for count in (10_000, 100_000))
    peaks = [vfrc.peak_memory("dump", path) for path in (small, large)]
    assert is_sanitized(vfrc.program) or peaks[1] < min(12 * peaks[0], 100_000 * most_for_each), peaks
    vfrc.run("fmt", large)


def test_many_mistakes_among_many_names(vfrc):
    text = recipe(lines("let name# = 1", 50_000), lines("let other# = nam#e", 50_000))
    assert vfrc.run("check", vfrc.write("a.cave", text), status=1).stderr.endswith("after 50 errors.\n")


@slow
def test_formatting_that_would_multiply_a_file(vfrc):
    path = vfrc.write("a.cave", text := recipe("let a = " + "[\n" * 99 + "1,\n" * 4 * 10**6 + "]" * 99))
    assert "850 MB" in vfrc.run("fmt", path, status=1).stderr and path.read_text() == text


@pytest.mark.parametrize(
    "make, words",
    cases(
        {
            "text": (lambda: BALL.ljust(16 * MB), "16 MB of text in an editor"),
            "memory": (lambda: f"let a = [{'1,' * 7 * 10**6}]", "too large to check in an editor"),
        }
    ),
)
def test_an_editor_past_its_limits(client, make, words):
    (error,) = client.diagnostics(uri := client.open(recipe(make())))
    assert words in error["message"] and client.ask("formatting", uri) == []
    with pytest.raises(Refusal, match=words):
        client.ask("completion", uri, 8)


def test_an_editor_is_told_of_a_limit_of_the_layout(client):
    (error,) = client.diagnostics(client.open(recipe(LIMITS["loop"][0](10**6 + 1))), until=len)
    assert "1000000 items" in error["message"]


def test_a_message_that_is_too_long_is_passed_over(client):
    client.send_bytes(b"Content-Length: %d\r\n\r\n" % (64 * MB + 1))
    assert "64 MB" in client.response()["error"]["message"]


def test_an_editor_on_a_long_line(client):
    text = recipe("let é = 1", f"let a = [{listed('é', 50_000)}]")
    found = client.ask("documentHighlight", client.open(text), text.index("é"))
    assert len(found) == 50_001 and found[-1]["range"]["end"]["character"] == len(text.splitlines()[-1]) - 1


def test_an_editor_among_many_names(client):
    uri, cursor = client.open_marked(recipe(members(15_000), "let c = b499|9 + one.a49"))
    assert client.diagnostics(uri) == []
    for place, label in (cursor, "b4999"), (cursor + 11, "a499"):
        offered = client.ask("completion", uri, place)
        assert offered["isIncomplete"] and label in [item["label"] for item in offered["items"]]
    assert len(client.ask("rename", uri, cursor, newName="other")["changes"][uri]) == 2
