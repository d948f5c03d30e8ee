"""The readers and judges, on one triangle that is written out here in each format."""

import json
import struct

import pytest

from judges import gltf_complaints, read_with_assimp
from mesh_files import from_y_up, read_mesh

CORNERS = [[1, 2, 3], [5, 2, 3], [1, 8, 3]]


def floats(*numbers):
    return struct.pack(f"<{len(numbers)}f", *numbers)


def glb(normal=(0, 1, 0)):
    binary = floats(0, 0, 0, 4, 0, 0, 0, 0, -6) + floats(*normal) * 3 + struct.pack("<3H2x", 0, 1, 2)
    vectors = {"componentType": 5126, "type": "VEC3", "count": 3}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"translation": [1, 0, -2], "children": [1]}, {"translation": [0, 3, 0], "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}]}],
        "accessors": [
            {"bufferView": 0, "min": [0, 0, -6], "max": [4, 0, 0], **vectors},
            {"bufferView": 1, **vectors},
            {"bufferView": 2, "componentType": 5123, "type": "SCALAR", "count": 3},
        ],
        "bufferViews": [
            {"buffer": 0, "byteOffset": offset, "byteLength": size, "target": target}
            for offset, size, target in [(0, 36, 34962), (36, 36, 34962), (72, 6, 34963)]
        ],
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(document).encode().ljust(2048)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def ply():
    properties = "".join(f"property float {name}\n" for name in "x y z nx ny nz".split())
    header = f"ply\nformat binary_little_endian 1.0\nelement vertex 3\n{properties}element face 1\n"
    header += "property list uchar uint vertex_indices\nend_header\n"
    vertices = b"".join(floats(*corner, 0, 0, 1) for corner in CORNERS)
    return header.encode() + vertices + struct.pack("<B3I", 3, 0, 1, 2)


FILES = {
    "glb": glb(),
    "obj": b"o one\nv 1 2 3\nv 5 2 3\nv 1 8 3\n" + b"vn 0 0 1\n" * 3 + b"f 1//1 2//2 3//3\n",
    "ply": ply(),
    "stl": struct.pack("<80xI", 1) + floats(0, 0, 1, *sum(CORNERS, [])) + bytes(2),
}


@pytest.mark.parametrize("ending", FILES)
def test_each_reader_agrees_with_assimp(tmp_path, ending):
    path = tmp_path / f"triangle.{ending}"
    path.write_bytes(FILES[ending])
    judged = read_with_assimp(path)
    for mesh in read_mesh(path), from_y_up(judged) if ending == "glb" else judged:
        assert mesh.positions[mesh.triangles].tolist() == [CORNERS]
        assert mesh.normals.tolist() == [[0, 0, 1]] * 3


@pytest.mark.parametrize("ending", FILES)
def test_a_cut_off_file_is_not_read(tmp_path, ending):
    path = tmp_path / f"triangle.{ending}"
    path.write_bytes(FILES[ending][:-4])
    with pytest.raises((AssertionError, ValueError)):
        read_mesh(path)


def test_the_validator_can_complain(tmp_path):
    path = tmp_path / "triangle.glb"
    path.write_bytes(glb())
    assert gltf_complaints(path) == []
    path.write_bytes(glb(normal=(0, 2, 0)))
    assert "ACCESSOR_VECTOR3_NON_UNIT" in gltf_complaints(path)[0]
