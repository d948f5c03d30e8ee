"""Whole caves: in one piece for any seed, local under change, the same far out, and from `vfrc new`."""

import numpy as np
import pytest

from caves import JOINTS, assert_whole
from mesh_measures import grid, lattice_and_thin, pieces_of
from runner import REPOSITORY
from scenes import AT_CREASES, EXAMPLES

MIRROR_HALL = REPOSITORY / "examples/mirror_hall.cave"
TILE = 8


@pytest.mark.parametrize("seed", [pytest.param(n, marks=[pytest.mark.slow] * (n > 3)) for n in range(1, 101)])
def test_mirror_hall_is_one_closed_cave(vfrc, seed):
    assert_whole(vfrc.mesh(MIRROR_HALL, "--part", "rock", "--seed", seed), creased=AT_CREASES)


def test_a_passage_that_cuts_a_roof_deep_in_its_chamber_leaves_no_crumb(vfrc):
    assert_whole(vfrc.mesh(MIRROR_HALL, "--part", "rock", "--seed", 393))


def test_mirror_hall_has_the_bytes_of_the_reference(vfrc):
    for back_end in "jit", "reference":
        vfrc.run("emit", MIRROR_HALL, "--backend", back_end, "-o", f"{back_end}.glb")
    assert (vfrc.folder / "jit.glb").read_bytes() == (vfrc.folder / "reference.glb").read_bytes()


@pytest.mark.parametrize("cell", [0.5, 1])
def test_mirror_hall_is_whole_at_a_coarse_cell(vfrc, cell):
    assert_whole(vfrc.mesh(MIRROR_HALL, "--part", "rock", "--cell", f"{cell}m"), cell=cell)


def chain(last_at, origin=(0, 0, 0)):
    return (
        f"let origin = {origin} m",
        "bedding { dip: 6 deg, strike: 40 deg, through: origin }",
        "fault { through: origin + (3, 0, 0) m, strike: 20 deg }",
        "chamber first { at: origin, size: (14, 12, 6) m }",
        "chamber second { at: origin + (40, 0, -2) m, size: (14, 12, 6) m }",
        f"chamber last {{ at: origin + {last_at} m, size: (12, 10, 5) m }}",
        "passage { from: first, to: second }",
        "passage { from: second, to: last }",
    )


def test_moving_a_chamber_changes_only_the_tiles_near_it_and_its_passage(cave):
    others = JOINTS, "stalactites { in: first }", "rubble { in: first }"
    before, after = (cave(*chain(at), *others).mesh() for at in ((80, 0, -4), (82, 3, -5)))
    rows = [set(map(tuple, np.hstack([mesh.positions, mesh.normals]).tolist())) for mesh in (before, after)]
    changed = np.array(list(rows[0] ^ rows[1]))[:, :3] // TILE
    assert changed[:, 0].min() >= 40 // TILE - 1 and changed[:, 0].max() >= 82 // TILE
    assert len(rows[0] & rows[1]) > len(rows[0]) / 2


def test_the_same_geology_6000_km_out(cave):
    # Relief, banks and weathering belong to the place, so this has none. All else moves with the cave.
    def plain(origin):
        room = "size: (14, 12, 6) m, relief: smooth, floor_relief: 0 m"
        return cave(
            f"let origin = {origin} m",
            "bedding { dip: 6 deg, strike: 40 deg, through: origin, ledges: 0 m }",
            "fault { through: origin + (3, 0, 0) m, strike: 20 deg }",
            f"chamber first {{ at: origin + up * 10 cm, {room} }}",
            f"chamber second {{ at: origin + (40, 0, -2.1) m, {room} }}",
            "passage { from: first, to: second, relief: smooth }",
        ).mesh()

    out = (6_000_000, -6_000_000, 0)
    near, far = plain((0, 0, 0)), plain(out)
    assert np.array_equal(near.triangles, far.triangles)
    assert abs(far.positions - out - near.positions).max() < 0.001


def test_detail_does_not_decay_6000_km_out(cave):
    def roughness(origin):
        site = cave(*chain((80, 0, -4), origin), JOINTS, "stalactites { in: first }")
        lattice, thin = lattice_and_thin(mesh := site.mesh())
        assert_whole(mesh)
        assert len(pieces_of(thin)) > 20
        assert len(set(site.answers(grid(-20, 0, np.arange(0, 9, 0.05)) + origin))) == 2
        normals = lattice.normals[lattice.triangles]
        return np.linalg.norm(normals[:, 0] - normals[:, 1], axis=1).mean()

    assert roughness((6_000_000, -6_000_000, 0)) == pytest.approx(roughness((0, 0, 0)), rel=0.1)


def test_new_lists_and_copies_every_example(vfrc):
    listed = [line.split()[0] for line in vfrc.run("new").stdout.splitlines() if line.startswith("  ")]
    assert listed == [example.stem for example in EXAMPLES] and {"stone_hollow", "showcase"} <= set(listed)
    for example in EXAMPLES:
        vfrc.run("new", example.stem, "--template", example.stem)
        assert (vfrc.folder / example.name).read_bytes() == example.read_bytes()


def test_new_makes_a_cave_and_overwrites_nothing(vfrc):
    vfrc.run("new", "mine.cave")
    assert vfrc.json("check", "mine.cave")["diagnostics"] == []
    path = vfrc.write("mine.cave", "my work")
    assert "exists already" in vfrc.run("new", "mine.cave", status=1).stderr and path.read_text() == "my work"
    assert "`showcase`" in vfrc.run("new", "other", "--template", "showcas", status=1).stderr
    assert not (vfrc.folder / "other.cave").exists()


def test_the_showcase_has_over_a_million_triangles(vfrc):
    result = vfrc.json("bench", REPOSITORY / "examples/showcase.cave")
    assert result["triangles"] > 1_000_000 and result["field_evaluations"] <= 10 * result["vertices"]
