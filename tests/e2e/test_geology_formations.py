"""Formations are closed, rooted in the rock, placed by their rules and seen by queries."""

import numpy as np
import pytest

from caves import BEDS, JOINTS
from mesh_audit import assert_sound, audit
from mesh_files import READERS
from mesh_measures import extent, lattice_and_thin, pieces_of, reach

ROOM = BEDS, "chamber hall { at: (0, 0, 0) m, size: (24, 20, 8) m }"
KINDS = {
    "stalactites": "paired: 0",
    "stalagmites": "spacing: 1.5 m, on_joints: 0",
    "columns": "number: 4",
    "flowstone": "number: 3",
    "draperies": "number: 10",
    "rubble": "spacing: 1.5 m",
}


def formations_of(site, *options):
    return pieces_of(lattice_and_thin(site.mesh(*options))[1])


def end_rings(piece):
    """The vertices round the root and the tip. A formation's last two are the middles of its caps."""
    caps = len(piece.positions) - 2, len(piece.positions) - 1
    return [piece.positions[np.unique(piece.triangles[(piece.triangles == cap).any(axis=1)])] for cap in caps]


def exposed(bare, rings, *options):
    """For each ring, the share of it that is in the air of the cave with no formations."""
    is_air = bare.is_air(np.concatenate(rings), *options)
    return np.array([part.mean() for part in np.split(is_air, np.cumsum([len(ring) for ring in rings])[:-1])])


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_formations_are_closed_rooted_and_seen_by_queries(cave, kind, seed):
    options = "--seed", seed
    bare, site = cave(*ROOM, JOINTS), cave(*ROOM, JOINTS, f"{kind} {{ in: hall, {KINDS[kind]} }}")
    pieces = formations_of(site, *options)
    assert len(pieces) >= 3
    for piece in pieces:
        assert assert_sound(piece, backward_share=1).air_volume < 0
    shown = exposed(bare, [piece.positions for piece in pieces], *options)
    assert shown.max() < 1 and (shown > 0).mean() > 0.95
    roots, tips = (exposed(bare, rings, *options) for rings in zip(*map(end_rings, pieces)))
    if kind != "rubble":
        assert roots.max() == 0, roots
    if kind in ("columns", "flowstone"):
        assert tips.max() == 0, tips

    sides = [slice(0, -1 - len(end_rings(piece)[1]), 7) for piece in pieces]
    skin = np.concatenate([piece.positions[side] for piece, side in zip(pieces, sides)])
    outward = np.concatenate([piece.normals[side] for piece, side in zip(pieces, sides)])
    is_open = bare.is_air(skin + outward * 0.02, *options) & bare.is_air(skin - outward * 0.0005, *options)
    assert site.is_air(skin + outward * 0.02, *options)[is_open].mean() > 0.9
    assert site.is_air(skin - outward * 0.0005, *options)[is_open].mean() < 0.03


def test_a_floating_formation_is_caught(cave):
    spike = "profile: dripstone(10 cm, 1 m, 0.1, (1, 0), 0.1, 0.2, 0), widest: 50 cm"
    (piece,) = formations_of(cave(*ROOM, f"formation {{ {spike}, root: (0, 0, 3) m, tip: (0, 0, 2) m }}"))
    assert exposed(cave(*ROOM), end_rings(piece)).tolist() == [1, 1]


@pytest.mark.parametrize("ending", READERS)
def test_no_format_has_a_zero_area_triangle(cave, ending):
    room = "chamber hall { at: (300, -200, 40) m, size: (16, 13, 7) m }"
    mesh = cave(BEDS, room, *(f"{kind} {{ in: hall }}" for kind in KINDS)).mesh(ending=ending)
    found = audit(mesh, backward_share=1)
    assert found.pieces > 50 and found.faults == {}


def tips_of(pieces):
    """Of those that hang, and of those that stand."""
    roots, tips = np.array([piece.positions[-2:] for piece in pieces]).transpose(1, 0, 2)
    return tips[tips[:, 2] < roots[:, 2]], tips[tips[:, 2] > roots[:, 2]]


@pytest.mark.parametrize("on_joints, least, most", [(1, 1, 1), (0, 0, 0.2)])
def test_stalactites_hang_under_joints(cave, on_joints, least, most):
    drips = f"stalactites {{ in: hall, paired: 0, on_joints: {on_joints} }}"
    hanging, standing = tips_of(
        formations_of(cave(*ROOM, "joint_set { strike: 30 deg, spacing: 2 m }", drips))
    )
    across = hanging[:, :2] @ (np.cos(np.radians(30)), -np.sin(np.radians(30)))
    assert len(hanging) > 50 and len(standing) == 0
    assert least <= (abs((across + 1) % 2 - 1) < 0.16).mean() <= most


@pytest.mark.parametrize("paired", [0.3, 1])
def test_stalagmites_stand_under_their_stalactites(cave, paired):
    site = cave(*ROOM, f"stalactites {{ in: hall, spacing: 70 cm, paired: {paired} }}")
    hanging, standing = tips_of(formations_of(site))
    apart = np.linalg.norm(standing[:, None, :2] - hanging[None, :, :2], axis=2)
    assert apart.min(axis=1).max() < 0.08 and (hanging[apart.argmin(axis=1), 2] > standing[:, 2]).all()
    assert len(standing) / len(hanging) == pytest.approx(paired, rel=0.25)


def test_nothing_hangs_from_the_open_sky(cave):
    ground = "world { bounds: (-16, -16, -8) m .. (16, 16, 8) m }", "terrain { level: 5.5 m, hills: 0 m }"
    pieces = formations_of(cave(*ground, *ROOM, "stalactites { in: hall }"))
    assert len(pieces) > 10 and max(extent(piece)[1, 2] for piece in pieces) < 6.3


def test_formations_leave_the_way_through_a_passage_clear(cave):
    ends = "spot a { at: (0, 0, 0) m }", "spot b { at: (0, 40, 0) m }"
    way = "passage way { from: a, to: b, section: tube(5 m), meander: 0 m }"
    mesh = cave(
        BEDS, *ends, way, "stalactites { in: way, spacing: 50 cm, paired: 1 }", "columns { in: way }"
    ).mesh()
    assert len(pieces_of(mesh)) > 100
    assert reach(mesh, [(x, 0, z) for x in (-0.34, 0, 0.34) for z in (0.2, 1, 1.76)], (0, 1, 0)).min() > 40
