"""`vfrc fmt`: what it writes, and that it loses nothing."""

import random
import re
import resource

import pytest

from runner import REPOSITORY

RECIPES = sorted([*REPOSITORY.glob("examples/*.cave"), *REPOSITORY.glob("stdlib/*.cave")])
TOKEN = re.compile(r'//[^\n]*\n|"(?:\\.|[^"\\])*"|\d+(?:\.\d+)?(?:e-?\d+)?|\w+|[<>=!]=|\.\.|\S|\n')
MESSY = "// Höhle \ncave 1\ncarve   höhle{shape:sphere(at:(0,0,0)m,radius:2m)}\n"
TIDY = "// Höhle\ncave 1\ncarve höhle { shape: sphere(at: (0, 0, 0) m, radius: 2 m) }\n"


def formatted(vfrc, text):
    return vfrc.run("fmt", "-", stdin=text).stdout


@pytest.mark.parametrize(
    "before, after",
    [
        ("let a=-1+ - b*c ^ - 2", "let a = -1 + -b * c^-2"),
        ("let a=1m..2cm", "let a = 1 m .. 2 cm"),
        ("let a = f (x) [ 0 ] . y", "let a = f(x)[0].y"),
        ("let a = 1 .x", "let a = 1 .x"),
        ("let a=not(b)and[1]==[ ]", "let a = not (b) and [1] == []"),
        ("let a = [i for i in(1..3)if(i>1)]", "let a = [i for i in (1 .. 3) if (i > 1)]"),
        ('let a = "x  ,//y"', 'let a = "x  ,//y"'),
        ("world{ \n }", "world {}"),
        ("a b { x: 1, y: 2, }", "a b { x: 1, y: 2 }"),
        ("a b { x: 1\ny: 2 }", "a b {\n  x: 1\n  y: 2\n}"),
        ("a b\n{\n\n\tx: 1,\n\n\n\ty: 2, z: 3,\n\n}", "a b {\n  x: 1\n\n  y: 2, z: 3\n}"),
        ("a b { x: 1\n, y: 2 }", "a b {\n  x: 1\n  y: 2\n}"),
        ("let a = f(\n1,\n2 // two\n)", "let a = f(\n  1,\n  2, // two\n)"),
        ("let a = f(1, 2,\n)", "let a = f(1, 2)"),
        ("let a = (\n1 + 2)", "let a = (\n  1 + 2\n)"),
        ("let a = [\ni\nfor i in b\nif c\nand d]", "let a = [\n  i\n  for i in b\n  if c\n    and d\n]"),
        ("let a = 1\n- 2\n\n+ 3", "let a = 1\n  - 2\n  + 3"),
        ("fn f(x) {\nlet y = x\n-y\n}", "fn f(x) {\n  let y = x\n  -y\n}"),
        ("if a\nand b {\nc {}\n}\nelse {\nd {}\n}", "if a\n  and b {\n  c {}\n} else {\n  d {}\n}"),
        ('require a\nelse "b"', 'require a\n  else "b"'),
        ("a b {   // one\n// two\nx: 1\n\n// three\n\n}", "a b { // one\n  // two\n  x: 1\n\n  // three\n}"),
        ("a b // one\n{ x: 1 }\n\n\n// two\t", "a b // one\n  { x: 1 }\n\n// two"),
        ("a b { if : 1, shape : c . for }", "a b { if: 1, shape: c.for }"),
    ],
)
def test_style(vfrc, before, after):
    assert formatted(vfrc, f"\n\ncave  1 {before}") == f"cave 1\n{after}\n"
    assert formatted(vfrc, f"cave 1\n{after}\n") == f"cave 1\n{after}\n"


def disturb(text, seed):
    """Changes spaces everywhere, and adds line ends and comments where they separate nothing."""
    choose, out, brackets = random.Random(seed).choice, [], []
    tokens = TOKEN.findall(text)
    for index, token in enumerate(tokens):
        if token in "([{":
            brackets.append(token)
        elif token in ")]}":
            brackets.pop()
        gaps = [" ", " ", " ", "  ", "\t"]
        if token in ("{", ",", "=", "*") or (brackets and brackets[-1] != "{"):
            gaps += ["\n", "\n\n\n", f" // note {index}\n", f"\n// note {index}\n"]
        # At the start of a line, a space after `-` would change its meaning.
        keeps_place = token == "-" and tokens[index - 1].endswith("\n")
        out.append(token + ("" if keeps_place else choose(gaps)))
    return "".join(out)


def words(text):
    return [token.strip() for token in TOKEN.findall(text) if token not in (",", "\n")]


@pytest.mark.parametrize("seed", range(3))
def test_any_layout_keeps_its_words_and_comments_and_settles_at_once(vfrc, seed):
    texts = {
        vfrc.write(f"{path.parent.name}/{path.name}", text): text
        for path in RECIPES
        for text in [disturb(path.read_text(encoding="utf-8"), seed)]
    }
    assert vfrc.run("fmt", "--check", *list(texts)[:3], status=1).stderr.count("E0020") == 3
    vfrc.run("fmt", *texts)
    vfrc.run("fmt", "--check", *texts)
    for path, text in texts.items():
        assert words(path.read_text(encoding="utf-8")) == words(text)


def test_the_geometry_stays(vfrc):
    original = REPOSITORY / "examples/own_shape.cave"
    copy = vfrc.write("copy.cave", disturb(original.read_text(encoding="utf-8"), 1))
    vfrc.run("fmt", copy)
    options = ("--cell", "1m", "--backend", "interp")
    before, after = (vfrc.json("bench", path, *options) for path in (original, copy))
    assert before["triangles"] > 0 and before["hash"] == after["hash"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("ö", "o\u0308"),
    ],
    ids=["plain", "windows", "returns", "decomposed"],
)
def test_a_file_stays_as_it_was_saved(vfrc, save):
    path = vfrc.write("a.cave", save(MESSY))
    vfrc.run("fmt", path)
    assert path.read_bytes() == save(TIDY).encode()
    vfrc.run("fmt", "--check", path)


def test_check_points_at_the_first_change_and_writes_nothing(vfrc):
    text = TIDY.replace("2 m", "2m")
    path = vfrc.write("a.cave", text)
    assert "a.cave:3:55" in vfrc.run("fmt", "--check", "a.cave", status=1).stderr
    assert path.read_text(encoding="utf-8") == text


@pytest.mark.parametrize("before", [TIDY.replace("2 m", "2m"), TIDY.replace("2 m", "2    m")])
def test_hard_links_stay_one_file(vfrc, before):
    (other := vfrc.folder / "b.cave").hardlink_to(vfrc.write("a.cave", before))
    vfrc.run("fmt", "a.cave")
    assert other.read_text(encoding="utf-8") == TIDY and other.stat().st_nlink == 2


def test_a_linked_file_that_cannot_grow_is_left_as_it_was(vfrc):
    path = vfrc.write("a.cave", before := b"cave 1\nlet a=[1,2,3,4]\n")
    (vfrc.folder / "b.cave").hardlink_to(path)
    room = len(before) + 2, len(before) + 2
    vfrc.run("fmt", path, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, room))
    assert path.read_bytes() == before


def test_one_file_full_of_errors_does_not_stop_the_next(vfrc):
    vfrc.write("a.cave", "cave 1\n" + "let = 1\n" * 200)
    path = vfrc.write("b.cave", TIDY.replace("2 m", "2m"))
    vfrc.run("fmt", "a.cave", "b.cave", status=1)
    assert path.read_text(encoding="utf-8") == TIDY


def test_a_formatted_file_is_not_touched(vfrc):
    path = vfrc.write("a.cave", TIDY)
    before = path.stat()
    vfrc.run("fmt", path)
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize(
    "content, words",
    [
        (b"cave 1\nlet  a = (1\n", "never closed"),
        (b"cave 1\nlet  a = 2,5 m\n", "decimal comma"),
        (b"cave 1\n# note\nlet  a = 1\n", "a comment starts with"),
        (MESSY.encode("utf-16"), "UTF-16"),
        (b"cave 1\nlet  a = 1\0let b = 2", "zero byte"),
        (b"", "empty"),
    ],
)
def test_a_file_that_does_not_parse_is_left_and_the_others_are_done(vfrc, content, words):
    broken, other = vfrc.write("broken.cave", content), vfrc.write("other.cave", MESSY)
    assert words in vfrc.run("fmt", broken, other, status=1).stderr
    assert broken.read_bytes() == content and other.read_text(encoding="utf-8") == TIDY


def test_bad_input(vfrc):
    assert "needs a recipe" in vfrc.run("fmt", status=2).stderr
    assert "cannot read `none.cave`" in vfrc.run("fmt", "none.cave", status=1).stderr
    assert "directory" in vfrc.run("fmt", ".", status=1).stderr
    result = vfrc.run("fmt", "-", stdin="cave 1\nlet a = (", status=1)
    assert result.stdout == "" and "stdin:2:9" in result.stderr
