"""Host rock: the ground with its entrances and sinkholes, islands, outcrops and sheets."""

import numpy as np
import pytest

from caves import BEDS, JOINTS, assert_whole
from mesh_audit import audit
from mesh_measures import DOWN, crossings, extent, floor_heights, grid, pieces_of

BOUNDS = [(-24, -24, -24), (24, 24, 24)]
WORLD = "world { bounds: (-24, -24, -24) m .. (24, 24, 24) m }"
MAP = grid(np.arange(-22, 23, 2), np.arange(-22, 23, 2), 23)


@pytest.mark.parametrize("hills", [0, 5])
def test_the_ground_keeps_near_its_level(cave, hills):
    site = cave(WORLD, BEDS, f"terrain {{ level: 3 m, hills: {hills} m, wavelength: 24 m }}")
    assert_whole(mesh := site.mesh(), bounds=BOUNDS)
    heights = floor_heights(mesh, MAP)
    assert abs(heights - 3).max() <= hills + 0.75 and np.ptp(heights) >= hills * 0.8
    assert (site.answers(np.column_stack([MAP[:, :2], heights - 0.15])) == "turf").mean() > 0.6


def test_a_sinkhole_and_an_entrance_open_a_cave_to_the_sky(cave):
    ground = (
        WORLD,
        BEDS,
        "terrain land { hills: 0 m }",
        "chamber room { at: (12, 0, -9) m, size: (12, 10, 5) m }",
    )
    assert_whole(cave(*ground).mesh(), pieces=2, bounds=BOUNDS)
    for opening, floor in (
        ("sinkhole way_in { in: land, near: (-14, 0) m, radius: 7 m, depth: 8 m }", -8),
        ("entrance way_in { at: (-14, 0, -2.5) m }", -2.5),
    ):
        assert_whole(
            mesh := cave(*ground, opening, "passage { from: way_in, to: room }").mesh(), bounds=BOUNDS
        )
        assert floor_heights(mesh, (-14, 0, 20)) == pytest.approx([floor], abs=0.02)


@pytest.mark.parametrize("seed", range(3))
def test_an_island_is_one_rock_of_its_size(cave, seed):
    site = cave(WORLD, BEDS, JOINTS, "sky {}", "island { at: (0, 0, 8) m, size: (30, 22, 18) m }")
    assert_whole(mesh := site.mesh("--seed", seed))
    low, high = extent(mesh)
    assert audit(mesh).air_volume < 0 and high[2] == pytest.approx(8, abs=1)
    assert np.allclose(high - low, (30, 22, 18), rtol=0.15), high - low


def test_an_outcrop_stands_on_the_ground(cave):
    site = cave(
        WORLD, BEDS, JOINTS, "terrain { hills: 0 m }", "outcrop { at: (0, 0, 0) m, size: (24, 20, 9) m }"
    )
    assert_whole(mesh := site.mesh(), bounds=BOUNDS)
    assert extent(mesh)[1, 2] == pytest.approx(9, abs=1)


@pytest.mark.parametrize("thickness", [0.3, 0.8])
def test_sheets_are_whole_and_keep_their_thickness_and_spacing(cave, thickness):
    sheet = (
        f"sheet {{ at: (0, 0, 6) m, size: (26, 20) m, thickness: {thickness} m, layers: 3, spacing: 5 m }}"
    )
    assert_whole(mesh := cave(WORLD, "sky {}", sheet).mesh(), pieces=3)
    faces = 23 - np.array(crossings(mesh, grid([-2, 0, 2], [-2, 0, 2], 23), DOWN))
    thicknesses = faces[:, ::2] - faces[:, 1::2]
    assert thicknesses.min() > thickness - 0.04 and thicknesses.max() < thickness + 0.04
    assert np.allclose(faces[:, ::2], (6, 1, -4), atol=0.6 + thickness / 3)
    for piece in pieces_of(mesh):
        assert np.allclose(np.diff(extent(piece), axis=0)[0, :2], (26, 20), rtol=0.15)
