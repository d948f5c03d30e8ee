"""Commands

Each is a whole process with kernels cached, and its time is summed over threads. Exports, the best of 3, and
pictures are of the scenes beside OpenVDB at scales 1 and 10, and their growth is scaled to exactly ten times
the triangles. The other rows name their small input. Recipes are the language server's chain of chambers, and
a survey is a random branching walk.
"""

import json
import random
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

import make_scene
from editing import long_recipe
from figures import Figure, tenfold
from harness import NO_TILES, VFRC, Bench, Result

EXPORTS = ("out.glb", "out.glb --compress", "out.obj", "out.ply", "out.stl", "out.vfr")
POINTS, DIGS, LEGS, LINES, ROUTE_LINES = 20_000, 500, 2000, 2000, 25


def random_point(draw: random.Random, scene: make_scene.Scene) -> list[float]:
    """In or near a chamber."""
    centre, radii = draw.choice(scene.chambers)
    return [round(middle + draw.uniform(-radius, radius), 3) for middle, radius in zip(centre, radii)]


def survey(draw: random.Random, legs: int) -> str:
    lines = ["*fix 0 0 0 0"]
    for station in range(1, legs + 1):
        start = station - 1 if draw.random() < 0.9 else draw.randrange(station)
        tape, compass, clino = draw.uniform(3, 12), draw.uniform(0, 359), draw.uniform(-30, 30)
        lines.append(f"{start} {station} {tape:.2f} {compass:.1f} {clino:.1f}")
    return "\n".join(lines) + "\n"


def export(bench: Bench, recipe: Path, output: str, *options: str) -> Result:
    """The best of 3, as the kernel's cost for writing a file varies with what else it has yet to write."""
    results = []
    for _ in range(3):
        results.append(bench.vfrc("emit", recipe, "-o", output, *options))
        (bench.folder / output).unlink()
    return min(results, key=itemgetter("process_cpu_ms"))


def run_on_scenes(bench: Bench, scale: int) -> dict[str, Result]:
    recipe = bench.write("scene.cave", make_scene.as_recipe(make_scene.build(bench.seed, scale)))
    bench.compile(recipe)
    jobs = {f"`emit -o {way}`": export(bench, recipe, *way.split()) for way in EXPORTS}
    for view in ("inside", "plan"):
        jobs[f"`render --view {view}`"] = bench.vfrc("render", recipe, "-o", "out.png", "--view", view)
    return jobs


def run_on_lines(bench: Bench, scale: int) -> dict[str, Result]:
    draw, scene = random.Random(bench.seed), make_scene.build(bench.seed, 10)
    module = bench.compile(bench.write("scene.cave", make_scene.as_recipe(scene)))
    points = "".join(make_scene.plain(tuple(random_point(draw, scene))) + "\n" for _ in range(POINTS * scale))
    edits = [{"op": "dig", "at": random_point(draw, scene), "radius": 1} for _ in range(DIGS * scale)]
    save = ("--save", f"{scale}.save")
    long = bench.write("long.cave", long_recipe(LINES * scale))
    walked = bench.write("walked.cave", long_recipe(ROUTE_LINES * scale))
    bench.mesh(walked, *NO_TILES)
    legs = bench.write("legs.svx", survey(draw, LEGS * scale))
    return {
        f"`query` of {POINTS:,} points": bench.time(VFRC, "query", module, stdin=points),
        f"`edit` with {DIGS} digs, each saved": bench.time(
            VFRC, "edit", module, *save, stdin="".join(json.dumps(edit) + "\n" for edit in edits)
        ),
        "Opening that save, for one `query`": bench.time(VFRC, "query", module, *save, stdin="0 0 0\n"),
        f"`fmt` of {LINES:,} lines": bench.time(VFRC, "fmt", long),
        f"`emit -o out.vfr` of {ROUTE_LINES} lines, with their routes": bench.vfrc(
            "emit", walked, "-o", "out.vfr"
        ),
        f"`check` of {ROUTE_LINES} lines, with their routes": bench.check_routes(walked, bench.seed),
        f"`import` of {LEGS:,} legs, with Survex's time": bench.vfrc("import", legs, "-o", "legs.cave"),
        "`check` of that recipe": bench.vfrc("check", "legs.cave"),
    }


def measure(bench: Bench) -> Iterator[Figure]:
    small, large = run_on_scenes(bench, 1), run_on_scenes(bench, 10)
    growth = large["`emit -o out.glb`"]["triangles"] / small["`emit -o out.glb`"]["triangles"]
    for name in small:
        yield from tenfold(name, small[name], large[name], growth)
    small, large = run_on_lines(bench, 1), run_on_lines(bench, 10)
    for name in small:
        yield from tenfold(name, small[name], large[name])
