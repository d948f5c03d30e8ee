"""Other people's programs, as independent judges of exported files."""

import json
import subprocess
from pathlib import Path

from mesh_files import Mesh, read_stl


def gltf_complaints(path: Path) -> list[str]:
    """Every error, warning, note and hint of the Khronos validator."""
    script = Path(__file__).with_name("validate_gltf.js")
    report = subprocess.run(["node", script, path], stdout=subprocess.PIPE, check=True).stdout
    return [f"{issue['code']}: {issue['message']}" for issue in json.loads(report)["issues"]["messages"]]


def read_with_assimp(path: Path) -> Mesh:
    """The triangles that Assimp finds, in floats and in the file's own frame: a .glb keeps Y up."""
    converted = path.with_name(path.name + ".assimp.stl")
    subprocess.run(["assimp", "export", path, converted, "-fstlb"], stdout=subprocess.DEVNULL, check=True)
    return read_stl(converted)
