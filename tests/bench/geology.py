"""Measures the showcase, networks and routes, beside handwritten.c with three octaves of relief."""

import tempfile
from pathlib import Path

import make_scene
from measure import Results, run

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
ROUTE_EXAMPLES = ("mirror_hall", "river_cave", "joint_maze")
NO_TILES = "0,0,9000,1,1,9001"  # a region in which there is nothing to mesh, so that only layout is timed


def measure_geology(seed: int, rounds: int, vfrc: Path, peers: Path) -> Results:
    def bench(recipe: Path, *options: object) -> list[object]:
        return [vfrc, "bench", recipe, "--seed", seed, "--workers", 1, "--runs", 2, "--json", *options]

    best: Results = {}
    with tempfile.TemporaryDirectory(prefix="vfr-bench-") as name:
        folder, showcase, endless = Path(name), EXAMPLES / "showcase.cave", EXAMPLES / "endless.cave"
        (folder / "scene.txt").write_text(make_scene.as_list(make_scene.build(seed, 1)))
        (folder / "wide.cave").write_text("cave 1\nnetwork { within: (0, 0, -90) m .. (1500, 1200, 0) m }\n")
        jobs: dict[str, list[object]] = {
            "showcase cold": bench(showcase, "--region", NO_TILES, "--no-cache"),
            "handwritten rough": [peers / "handwritten", folder / "scene.txt", 3],
            "showcase": bench(showcase),
            "showcase fine": bench(showcase, "--cell", "12.5cm", "--runs", 1),
            "network layout": bench(folder / "wide.cave", "--region", NO_TILES),
            "endless near": bench(endless, "--region", "0,0,-80,383,383,100", "--cell", "50cm"),
            "endless far": bench(endless, "--region", "1000032,0,-80,1000415,383,100", "--cell", "50cm"),
        }
        for example in ROUTE_EXAMPLES:
            check: list[object] = [vfrc, "check", EXAMPLES / f"{example}.cave", "--seed", seed]
            jobs[f"route {example}"] = check + ["--backend", "jit", "--workers", 1, "--json"]
        for _ in range(rounds):
            for job, command in jobs.items():
                result = run(command, folder / "cache")
                kept = best.setdefault(job, result)
                kept.update({key: min(kept[key], result[key]) for key in result if key.endswith("_ms")})
    return best
