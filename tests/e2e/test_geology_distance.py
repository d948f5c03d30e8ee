"""What is left of the geology from afar: on coarse lattices, and in a distant layout."""

import numpy as np
import pytest

from caves import BEDS, JOINTS
from mesh_audit import audit, weld
from mesh_measures import DOWN, crossings, grid, pieces_of

SKY = "world { bounds: (-96, -96, -32) m .. (96, 96, 96) m }\nsky {}"
STAIRS = """
entrance top { at: (25, 0, 44) m, sight: 100 m }
entrance foot { at: (-24, 6, 0) m, sight: 100 m }
coil { from: top, to: foot, around: (0, 0) m, shell: true, sight: 100 m }
"""


def handles(mesh):
    """The genus of one closed surface."""
    vertices = weld(mesh.positions)[mesh.triangles]
    return 1 - (len(np.unique(vertices)) - len(vertices) / 2) / 2


@pytest.mark.parametrize("cell", [0.5, 1, 2, 4, 8])
def test_a_thin_sheet_is_one_piece_with_no_holes_at_any_offset(cave, cell):
    """Sixteen sheets, each a sixteenth of a cell further off the lattice than the last."""
    apart = 4 * max(cell, 2) + cell / 16
    side = 10 * max(cell, 2)
    world = f"world {{ bounds: (-96, -96, -640) m .. (96, 96, 32) m, cell: {cell} m }}"
    fields = f"size: ({side}, {side}) m, thickness: 30 cm, layers: 16, spacing: {apart} m"
    sheets = f"sheet {{ at: (0, 0, 0) m, {fields} }}"
    mesh = cave(world, "sky {}", sheets).mesh()
    assert audit(mesh, backward_share=1).faults == {}
    assert [handles(piece) for piece in pieces_of(mesh)] == [0] * 16
    faces = np.array(crossings(mesh, grid([0.1], [0.1], 31), DOWN))[0]
    assert np.allclose(faces[1::2] - faces[::2], cell, rtol=0.15)


@pytest.mark.parametrize("cell", [1, 2])
def test_a_shell_has_no_holes_on_a_coarse_lattice(cave, cell):
    ends = "from: spot((-30, -11, 3) m), to: spot((30, 14, 21) m)"
    mesh = cave(SKY, BEDS, JOINTS, f"passage {{ {ends}, section: tube(width: 6 m), shell: true }}")
    (shell,) = pieces_of(mesh.mesh("--cell", f"{cell}m"))
    assert handles(shell) == 1  # the way through


@pytest.mark.parametrize("cell", [1, 2, 4, 8])
def test_a_distant_coil_is_one_piece(cave, cell):
    mesh = cave(SKY, STAIRS).mesh("--distant", "--cell", f"{cell}m")
    assert audit(mesh, backward_share=1).faults == {}
    largest = max(pieces_of(mesh), key=lambda piece: len(piece.triangles))
    assert len(largest.triangles) > 0.99 * len(mesh.triangles)
    assert largest.positions[largest.triangles][..., 2].max() > 44


@pytest.mark.parametrize("ends", ["from: top, to: foot", "from: foot, to: top"])
def test_a_distant_coil_follows_the_shell_within_about_a_metre(cave, ends):
    stairs = cave(SKY, BEDS, JOINTS, STAIRS.replace("from: top, to: foot", ends))
    far = stairs.mesh("--distant", "--cell", "1m")
    away = np.minimum(*(np.linalg.norm(far.positions - at, axis=1) for at in [(25, 0, 44), (-24, 6, 0)])) > 8
    at, out = far.positions[away][::9], far.normals[away][::9]
    assert len(at) > 400
    heights = np.arange(1.5, -1.6, -0.1)
    is_air = stairs.is_air((at[:, None] + out[:, None] * heights[:, None]).reshape(-1, 3))
    errors = abs(heights[is_air.reshape(len(at), -1).argmin(axis=1)])
    assert errors.max() < 1.05 and np.percentile(errors, 95) < 0.65
    assert (
        stairs.vfrc.json("bench", stairs.path, "--distant", "--cell", "4m", "--backend", "interp")["shapes"]
        < 12
    )


def test_a_cave_mouth_is_left_in_a_distant_sinkhole(cave):
    world = cave(
        "world { bounds: (-48, -48, -48) m .. (64, 64, 16) m }",
        "terrain ground { hills: 0 m }",
        "sinkhole pit { in: ground, near: (26, 0) m, radius: 7 m, depth: 8 m }",
        "coil { from: pit, to: spot((40, 40, -36) m), around: (0, 0) m, sight: 100 m }",
    )
    mesh = world.mesh("--distant", "--cell", "1m")
    assert len(pieces_of(mesh)) == 1 and mesh.positions[:, 2].min() > -10
    mouth = mesh.positions[
        (mesh.positions[:, 2] < -4) & (np.hypot(*(mesh.positions[:, :2] - (26, 0)).T) > 10)
    ]
    assert len(mouth) > 10 and world.is_air(mouth.mean(axis=0)).all()


def test_soil_covers_as_much_from_afar(cave):
    ground = cave("world { bounds: (-128, -128, -32) m .. (128, 128, 32) m }", "terrain {}")

    def turf_share(cell):
        document, _ = ground.glb("--cell", cell)
        counts = {material["name"]: 0 for material in document["materials"]}
        for primitive in (each for mesh in document["meshes"] for each in mesh["primitives"]):
            name = document["materials"][primitive["material"]]["name"]
            counts[name] += document["accessors"][primitive["indices"]]["count"]
        return counts.get("turf", 0) / sum(counts.values())

    assert turf_share("1m") > 0.6 and turf_share("8m") > 0.5
