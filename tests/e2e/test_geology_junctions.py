"""Each family joins what it states, and refuses the rest by naming the limit and a family that fits."""

import numpy as np
import pytest

from caves import BEDS, JOINTS, assert_whole
from mesh_measures import floor_heights, reach


def toward(bearing):
    return np.array([np.sin(np.radians(bearing)), np.cos(np.radians(bearing)), 0])


def junction(family, bearings, first_width=3, radius=6, shaft=False):
    lines = [f"junction here {{ at: (0, 0, 0.1) m, family: {family}, radius: {radius} m }}"]
    for index, bearing in enumerate(bearings):
        end = f"spot(bearing({bearing} deg) * 22 m + up * {index % 3 - 1} * 2 m)"
        width = 3 if index else first_width
        lines += [f"passage {{ from: here, to: {end}, section: tube({width} m), meander: 0 m }}"]
    return lines + ["shaft { from: here, depth: 9 m, radius: 1.2 m, offset: (0, -3) m }"] * shaft


ACCEPTED = {
    "fork": [(0, 150, 210), (0, 165, 195), (0, 115, 240)],
    "tee": [(0, 90, 180), (0, 55, 150)],
    "cross": [(0, 90, 180, 270), (0, 50, 140, 220)],
    "confluence": [(0, 140, 180, 220), (0, 110, 150, 200, 250)],
    "shaft_head": [(0,), (0, 70, 290)],
}


@pytest.mark.parametrize(
    "family, bearings", [(name, each) for name in ACCEPTED for each in ACCEPTED[name]], ids=str
)
def test_a_junction_has_no_wall_inside_and_no_step(cave, family, bearings):
    mesh = cave(BEDS, JOINTS, *junction(family, bearings, radius=6.5, shaft=family == "shaft_head")).mesh()
    assert_whole(mesh)
    for way in map(toward, bearings):
        points = np.arange(0, 6, 0.2)[:, None] * way + (0, 0, 1.3)
        assert abs(floor_heights(mesh, points) - 0.1).max() < 0.005
        assert reach(mesh, [(0, 0, 0.5), (0, 0, 1.8)], way).min() > 6.5


@pytest.mark.parametrize(
    "family, bearings, options, limit, fitting",
    [
        ("fork", (0, 180), {}, "at least 3 passages, but this has 2", "chamber"),
        ("fork", (0, 90, 180, 270), {}, "at most 3 passages, but this has 4", "cross"),
        ("fork", (0, 166, 195), {"radius": 9}, "30 deg to 120 deg apart, but these are 29 deg", "confluence"),
        ("fork", (0, 90, 180), {}, "120 deg to 175 deg, but this is 180 deg", "tee"),
        ("fork", (0, 150, 210), {"first_width": 9}, "up to 2.5 times, but these by 3", "confluence"),
        ("fork", (0, 150, 210), {"shaft": True}, "0 shafts, but this has 1", "shaft_head"),
        ("tee", (0, 110, 235), {}, "55 deg to 105 deg apart, but these are 110 deg", "fork"),
        ("cross", (0, 90, 180), {}, "at least 4 passages", "tee"),
        ("cross", (0, 140, 180, 220), {}, "50 deg to 90 deg apart, but these are 40 deg", "confluence"),
        ("confluence", (0, 90, 180, 270), {}, "20 deg to 75 deg apart, but these are 90 deg", "cross"),
        ("confluence", range(0, 360, 60), {}, "at most 5 passages", "chamber"),
        ("shaft_head", (0, 150, 210), {}, "1 shafts, but this has 0", "fork"),
    ],
)
def test_a_refusal_names_the_limit_and_a_family_that_fits(cave, family, bearings, options, limit, fitting):
    words, place = cave(*junction(family, bearings, **options)).refusal()
    assert limit in words and f"a `{fitting}` would fit" in words and place.startswith("junction here")
    if fitting != "chamber":
        assert cave(*junction(fitting, bearings, **{**options, "radius": 12})).is_air((0, 0, 1)).all()


def test_three_arms_at_even_angles_are_a_fork(cave):
    assert cave(*junction("fork", (0, 120, 240))).is_air((0, 0, 1)).all()


def test_the_radius_that_is_asked_for_will_do(cave):
    words, _ = cave(*junction("fork", (0, 165, 195), radius=4)).refusal()
    assert "`radius: 6.2 m`" in words
    assert cave(*junction("fork", (0, 165, 195), radius=6.2)).is_air((0, 0, 1)).all()
