"""Plugs and vaults, and the example level that a host plays."""

import json
import re
import subprocess

import pytest

from caves import BEDS, INTERPRETED
from mesh_measures import pieces_of
from runner import REPOSITORY

ENDS = "from: spot((0, 0, 0) m), to: spot((24, 6, -5) m)"
TOMB = "vault tomb { at: (12, 0, 0) m, heading: 30 deg }", "let start = spot((0, 0, 0) m)"
WAY = "passage { from: start, to: tomb }"


@pytest.mark.parametrize("section", ["tube", "canyon", "keyhole(5 m)", "bedding_slot"])
def test_a_plug_cuts_a_winding_passage_and_its_route_in_two(cave, section):
    way = f"passage way {{ {ENDS}, section: {section}, taper: 1.5 }}", "route { through: [way.from, way.to] }"
    mesh = cave(BEDS, *way, "plug { across: way, along: 0.6, thickness: 10 cm }").mesh("--cell", "50cm")
    halves = pieces_of(mesh)[:2]
    assert sorted(half.positions[:, 0].mean() > 13 for half in halves) == [False, True]
    assert len(halves[1].triangles) > len(mesh.triangles) / 4


def test_no_dig_breaks_into_a_vault(cave):
    site = cave(*TOMB, WAY, "route { through: [start, tomb] }")
    dig = json.dumps({"op": "dig", "at": [12, 0, 2], "radius": 8})
    site.vfrc.run("edit", site.path, "--save", "dug.save", *INTERPRETED, stdin=dig)
    column = [(12, 0, z) for z in (-4.5, -0.5, 2, 4.5, 6)]
    assert site.answers(column, "--save", "dug.save").tolist() == ["air", "basalt", "air", "basalt", "air"]


def test_a_passage_to_a_vault_needs_a_route(cave):
    words, place = cave(*TOMB, WAY).refusal()
    assert "lead a `route`" in words and place.startswith("vault tomb")


def test_the_example_host_plays_the_example_level(vfrc):
    vfrc.run("emit", REPOSITORY / "examples/barrow.cave", "-o", "barrow.vfr")
    command = [vfrc.program.with_name("quest"), vfrc.folder / "barrow.vfr"]
    story = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    through_the_plug, at_the_walls = story.split("arrived in `tomb`, with 1 of 4 loot in reach\n")
    assert re.fullmatch(r"(dug (?!0\.0)[\d.]+ m3 of silt\n)+", through_the_plug)
    assert at_the_walls == "dug 0.0 m3 of basalt\n" * 2
