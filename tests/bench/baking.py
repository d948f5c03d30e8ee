"""Bakes

Each world is written by one worker, from a `.vfr` whose kernels are cached. With its levels and collision, a
bake has about 2.3 times the triangles of one file.
"""

import shutil
from collections.abc import Iterator
from functools import partial

from figures import Figure, tenfold
from harness import Bench, Result, example, require

SMALL, LARGE = "`endless`, 128 m square", "`endless`, 384 m square"
WORLDS: dict[str, tuple[str, list[str]]] = {
    "`first_cave`": ("first_cave", []),
    "`showcase`": ("showcase", []),
    SMALL: ("endless", ["--region", "1,1,-127,127,127,127"]),
    LARGE: ("endless", ["--region", "1,1,-127,383,383,127"]),
}
RERUN = "A rerun of that"
WAYS = {
    "One `.glb`": ["out.glb"],
    "A bake": ["out/"],
    "A bake with `--compress`": ["out/", "--compress"],
    RERUN: ["out/", "--compress"],
}


def measure(bench: Bench) -> Iterator[Figure]:
    bakes: dict[str, Result] = {}
    for world, (name, options) in WORLDS.items():
        module, figure = bench.compile(example(name)), partial(Figure, case=world)
        results = {}
        for way, output in WAYS.items():
            if way != RERUN:
                shutil.rmtree(bench.folder / "out", ignore_errors=True)
            results[way] = bench.vfrc(
                "emit", module, "-o", *output, *options, "--seed", bench.seed, "--workers", 1
            )
        require(len({result["hash"] for result in results.values()}) == 1, f"the hashes of {world} differ")
        bakes[world] = results["A bake"]
        yield figure("Triangles", "million", bakes[world]["triangles"] / 1e6)
        for way, result in results.items():
            yield figure(way, "s", result["process_cpu_ms"] / 1000)
            if way != RERUN:
                size = result.get("bytes") or (bench.folder / "out.glb").stat().st_size
                yield figure(f"{way}, on disk", "MB", size / 1e6)
        yield figure("Peak memory of a bake", "MB", bakes[world]["peak_mb"])
    growth = bakes[LARGE]["triangles"] / bakes[SMALL]["triangles"]
    yield from tenfold("A bake of `endless`", bakes[SMALL], bakes[LARGE], growth)
