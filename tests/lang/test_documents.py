"""The examples in the documents and in `vfrc explain` are compiled, so they cannot go stale."""

import re
import textwrap

import pytest

from runner import REPOSITORY

PAGES = sorted(REPOSITORY.glob("**/*.md"))
BLOCKS = {
    f"{page.relative_to(REPOSITORY)}:{text.count(chr(10), 0, block.start()) + 1}": textwrap.dedent(block[1])
    for page in PAGES
    if not re.search(r"^build|node_modules", str(page.relative_to(REPOSITORY)))
    for text in [page.read_text(encoding="utf-8")]
    for block in re.finditer(r"^ *```cave\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL)
}


def diagnostics_of(vfrc, text, status):
    """A fragment may leave out its first line."""
    recipe = text if re.search("^cave 1$", text, re.MULTILINE) else f"cave 1\n{text}"
    result = vfrc.json("check", vfrc.write("example.cave", recipe), status=status)
    return [diagnostic["code"] for diagnostic in result["diagnostics"]]


def test_the_specification_has_examples():
    assert sum(place.startswith("SPEC.md:") for place in BLOCKS) >= 4


@pytest.mark.parametrize("place", BLOCKS)
def test_example_in_a_document(vfrc, place):
    assert diagnostics_of(vfrc, BLOCKS[place], status=0) == []


def test_examples_in_explanations(vfrc):
    titles = vfrc.run("explain").stdout.splitlines()
    headings = []
    for title in titles:
        code = title.split(":")[0]
        explanation = vfrc.run("explain", code).stdout
        assert explanation.startswith(f"{title}\n\n")
        for heading, text in re.findall(r"^(Wrong|Right):\n((?:    .*\n)+)", explanation, re.MULTILINE):
            expected = [code] if heading == "Wrong" else []
            assert diagnostics_of(vfrc, textwrap.dedent(text), status=len(expected)) == expected
            headings.append(heading)
    assert len(set(titles)) == len(titles) and min(headings.count("Wrong"), headings.count("Right")) >= 15
