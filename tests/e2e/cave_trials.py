"""Tries random caves: each back end must give the reference's bytes, and the mesh must be closed.

To run it for any time: cave_trials.py build/bin/vfrc --minutes 20
"""

import argparse
import collections
import itertools
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from mesh_audit import assert_sound
from mesh_files import Floats, Mesh
from random_caves import RandomCave, random_cave
from runner import Vfrc


def walls(cave: RandomCave, mesh: Mesh) -> Floats | None:
    """The last lattice planes within the bounds, as the mesh's file rounds them."""
    if cave.bounds is None:
        return None
    low, high = np.array(cave.bounds) / cave.cell
    planes = np.array([np.ceil(low - 1e-6), np.floor(high + 1e-6)]) * cave.cell
    nearest = np.take_along_axis(mesh.positions, abs(mesh.positions[:, None] - planes).argmin(axis=0), axis=0)
    return np.where(abs(nearest - planes) < cave.cell / 512, nearest, np.nan)


def try_cave(vfrc: Vfrc, seed: int, back_ends: list[str]) -> int:
    """Gives the number of triangles of rock."""
    cave = random_cave(seed)
    vfrc.run("emit", vfrc.write("random.cave", cave.text), "-o", "random.vfr")
    expected = vfrc.json("emit", "random.vfr", "--backend", "reference", "-o", "reference.glb")["hash"]
    for name in back_ends:
        ways = "--backend", name, "--lanes", 4 << seed % 3, "--workers", 1 + seed % 2
        found = vfrc.json("emit", "random.vfr", *ways, "-o", "fast.glb")["hash"]
        assert found == expected, f"{name} differs from the reference"
        # The file has materials too. Far out, it starts from the middle of the tiles that were searched.
        fast, reference = ((vfrc.folder / f"{way}.glb").read_bytes() for way in ("fast", "reference"))
        assert cave.is_far_out or fast == reference, f"{name} gives another file than the reference"
    # Water has an edge, and its shores have triangles too thin for a file of floats.
    ending = "obj" if cave.has_water else "ply"
    rock = vfrc.mesh("random.vfr", "--backend", back_ends[0], "--part", "rock", ending=ending)
    if len(rock.triangles):
        assert_sound(rock, walls(cave, rock), backward_share=1)  # a user's shape may have any gradient
    return len(rock.triangles)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vfrc", type=Path)
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--keep", type=Path, default=Path("build/random_caves"), help="for failed recipes")
    options = parser.parse_args()
    counts: collections.Counter[str] = collections.Counter()
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        vfrc = Vfrc(options.vfrc.resolve(), Path(folder), cache=Path(folder) / "cache")
        for seed in itertools.count(options.first):
            back_ends = ["jit", "interp"] if seed % 5 == 0 else ["interp"]  # new kernels are slow to compile
            counts.update(back_ends)
            try:
                counts["triangles"] += try_cave(vfrc, seed, back_ends)
            except (AssertionError, subprocess.TimeoutExpired) as fault:
                counts["failed"] += 1
                options.keep.mkdir(parents=True, exist_ok=True)
                (options.keep / f"{seed}.cave").write_text(random_cave(seed).text)
                print(f"{options.keep}/{seed}.cave: {fault}", flush=True)
            if time.monotonic() - start > options.minutes * 60:
                break
    minutes, cpu_minutes = (time.monotonic() - start) / 60, sum(os.times()[:4]) / 60
    print(f"{dict(counts)} in {minutes:.1f} minutes, and {cpu_minutes:.1f} of CPU")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    raise SystemExit(main())
