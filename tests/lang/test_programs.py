"""Runs each .cave program under this folder against the expectations in its comments.

    let depth = 12M
    //            ^ E0204 words    an error at that column of the code above, with these words in its text
    // <- E0003 words              the same, at column 1
    // query 1 2 3: air            the answer for a point, from every back end
    // kernels: 2                  how many kernels it compiles to
    // options: -D depth=3m        added to each command

No other diagnostic is allowed, and a program's own `require`s check its values. Files whose names start
with `_` are there to be imported.
"""

import re
import shlex
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent
PROGRAMS = sorted(path for path in FOLDER.glob("*/[!_]*.cave") if path.parent.name != "snapshots")


def expected_errors(text):
    """The words of each error, by its line, column and code."""
    errors = {}
    code_line = 0
    for number, line in enumerate(text.splitlines(), 1):
        if mark := re.fullmatch(r"// *(\^|<-) (E\d{4}) (.+)", line):
            errors[code_line, mark.start(1) + 1 if mark[1] == "^" else 1, mark[2]] = mark[3]
        else:
            code_line = number
    return errors


def comments(pattern, text):
    return re.findall(f"^// {pattern}$", text, re.MULTILINE)


def check_program(vfrc, program):
    text = program.read_text(encoding="utf-8")
    errors, queries = expected_errors(text), comments("query (.+): (.+)", text)
    options = shlex.split(" ".join(comments("options: (.+)", text)))
    kernels = comments(r"kernels: (\d+)", text)
    assert errors or queries or kernels or re.search(r"^ *require ", text, re.MULTILINE), "it expects nothing"

    result = vfrc.json("check", program, *options, status=1 if errors else 0)
    found = [
        ((each["line"], each["column"], each["code"]), f"{each['message']}: {each.get('hint', '')}")
        for each in result["diagnostics"]
    ]
    assert [place for place, _ in found] == sorted(errors), str(found)
    assert not [(errors[place], words) for place, words in found if errors[place] not in words]
    if kernels:
        assert result["kernels"] == int(kernels[0])
    for back_end in ("jit", "interp", "reference") if queries else ():
        points = "".join(f"{point}\n" for point, _ in queries)
        answers = vfrc.run("query", program, "--backend", back_end, *options, stdin=points).stdout
        assert [line.split()[0] for line in answers.splitlines()] == [answer for _, answer in queries]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_program(vfrc, program):
    check_program(vfrc, program)


@pytest.mark.parametrize(
    "body",
    [
        "let a = 1",
        "require 1 == 2",
        "let a = b\n//     ^ E0101 `b`",
        "let a = b\n//      ^ E0102 `b`",
        "let a = b\n//      ^ E0101 `c`",
        "let a = b + c\n//      ^ E0101 `b`",
        "let a = 1\n// query 0 0 0: air",
        "let a = 1\n// kernels: 1",
    ],
)
def test_a_wrong_expectation_fails(vfrc, body):
    with pytest.raises(AssertionError):
        check_program(vfrc, vfrc.write("wrong.cave", f"cave 1\n{body}\n"))
