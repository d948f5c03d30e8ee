"""Pins the exact text of some diagnostics: each snapshots/NAME.txt is what checking NAME.cave prints.

After a deliberate change, write one again from that folder with `vfrc check NAME.cave 2>NAME.txt`.
"""

from pathlib import Path

import pytest

FOLDER = Path(__file__).with_name("snapshots")


@pytest.mark.parametrize("snapshot", sorted(FOLDER.glob("*.txt")), ids=lambda path: path.stem)
def test_snapshot(vfrc, snapshot):
    result = vfrc.run("check", f"{snapshot.stem}.cave", cwd=FOLDER, status=1)
    assert (result.stdout, result.stderr) == ("", snapshot.read_text(encoding="utf-8"))


def test_json_holds_the_same_data(vfrc):
    first, second = vfrc.json("check", "notes.cave", cwd=FOLDER, status=1)["diagnostics"][:2]
    place = {"file": "notes.cave", "column": 5, "end_column": 10}
    assert first == {
        "severity": "error",
        "code": "E0102",
        "message": "`depth` is declared twice",
        **place,
        "line": 3,
        "end_line": 3,
        "note": {"message": "it is first declared here", **place, "line": 2, "end_line": 2},
    }
    assert (second["hint"], second["replacement"]) == ("did you mean `depth`?", "depth")
