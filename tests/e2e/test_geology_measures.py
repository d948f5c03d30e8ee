"""The instruments of the geology tests, on shapes whose answers are known."""

import numpy as np
import pytest

from caves import assert_whole
from mesh_measures import UP, crossings, extent, floor_heights, reach, strays
from scenes import carve, fill

ROOM = carve("box((0, 0, 2.1) m, (8.2, 6.2, 4) m)")


def test_rays_and_extents(cave):
    mesh = cave(ROOM, fill("box((2, 0, 2.1) m, (1.2, 1.2, 1) m)")).mesh()
    assert np.allclose(extent(mesh), [(-4.1, -3.1, 0.1), (4.1, 3.1, 4.1)], atol=1e-3)
    assert np.allclose(crossings(mesh, (2, 0, -1), UP)[0], [1.1, 2.6, 3.6, 5.1], atol=1e-3)
    assert np.allclose(reach(mesh, [(0, 0, 1), (9, 9, 1)], (3, 4, 0)), [3.1 * 5 / 4, np.inf], atol=1e-3)
    assert np.allclose(floor_heights(mesh, [(0, 0, 3), (2, 0, 3)]), [0.1, 2.6], atol=1e-3)


@pytest.mark.parametrize("stray, at", [(fill, [1, 1, 2]), (carve, [6, 1, 2])], ids=["crumb", "bubble"])
def test_a_stray_piece_is_found(cave, stray, at):
    assert_whole(cave(ROOM).mesh())
    mesh = cave(ROOM, stray(f"sphere({tuple(at)} m, 10 cm)")).mesh()
    assert strays(mesh) == [(8, at)]
    with pytest.raises(AssertionError):
        assert_whole(mesh)
