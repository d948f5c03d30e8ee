"""A few of the random caves of cave_trials.py, and what longer runs of it have found."""

import pytest

from cave_trials import try_cave
from caves import INTERPRETED


@pytest.mark.parametrize("seed", range(1, 7))
def test_a_random_cave_is_the_references_and_is_closed(vfrc, seed):
    assert try_cave(vfrc, seed, ["interp"]) > 0


def test_a_chamber_with_a_shelf_has_an_end(cave):
    room = cave(
        "world { seed: 433 }",
        "bedding {}",
        "chamber { at: (0, 0, 0) m, size: (10.5, 12.653, 6) m, heading: 70.873 deg, shelves: [2.5 m] }",
    )
    assert room.vfrc.json("bench", room.path, *INTERPRETED, "--cell", "1m")["triangles"]
