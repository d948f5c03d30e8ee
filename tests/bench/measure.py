"""Runs vfrc and its peers in turn on one seed's scenes, and keeps the best of each measurement."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import make_scene

# For each job, what its program reports, with the whole process's `process_cpu_ms` and `peak_mb`.
Results = dict[str, dict[str, Any]]

SCALES = (1, 10)
WARM_RUNS = 5


def run(command: list[object], cache: Path) -> dict[str, Any]:
    arguments = [str(word) for word in command]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, env={**os.environ, "VFR_CACHE": str(cache)}
    ) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"`{' '.join(arguments)}` failed with status {child.returncode}")
    cpu_ms = 1e3 * (usage.ru_utime + usage.ru_stime)
    return {**json.loads(output), "process_cpu_ms": cpu_ms, "peak_mb": usage.ru_maxrss * 1024 / 1e6}


def write_jobs(seed: int, vfrc: Path, peers: Path, folder: Path) -> dict[str, list[object]]:
    """Writes the scenes, and returns the commands with each next to those it is compared with."""

    def bench(recipe: str, workers: int = 1, runs: int = WARM_RUNS) -> list[object]:
        return [vfrc, "bench", folder / recipe, "--workers", workers, "--runs", runs, "--json"]

    jobs = {}
    for scale in SCALES:
        scene, shapes, recipe = make_scene.build(seed, scale), folder / f"{scale}.txt", f"{scale}.cave"
        shapes.write_text(make_scene.as_list(scene))
        (folder / recipe).write_text(make_scene.as_recipe(scene))
        jobs[f"cold {scale}"] = bench(recipe, runs=1)
        jobs[f"openvdb cold {scale}"] = [peers / "openvdb_peer", shapes, 1]
        jobs[f"openvdb {scale}"] = [peers / "openvdb_peer", shapes, WARM_RUNS]
        jobs[f"handwritten {scale}"] = [peers / "handwritten", shapes, 0]
        jobs[f"warm {scale}"] = bench(recipe)
        jobs[f"two workers {scale}"] = bench(recipe, workers=2)
    (folder / "quadric.cave").write_text(make_scene.as_recipe(make_scene.build(seed, 1), quadric=True))
    jobs["emit 10"] = [vfrc, "emit", folder / "10.cave", "-o", folder / "10.glb", "--json"]
    jobs["interpreter 1"] = bench("1.cave") + ["--backend", "interp"]
    jobs["quadric 1"] = bench("quadric.cave")
    return jobs


def check_same_work(results: Results) -> None:
    """A ratio means nothing unless both sides made the same mesh."""
    for job, result in results.items():
        ours = results["warm " + job.split()[-1]]
        if abs(result["triangles"] / ours["triangles"] - 1) > 0.02:
            raise SystemExit(f"`{job}` made {result['triangles']} triangles, but vfrc {ours['triangles']}")
        if "hash" in result and not job.startswith("quadric") and result["hash"] != ours["hash"]:
            raise SystemExit(f"`{job}` has the hash {result['hash']}, not {ours['hash']}")


def measure(seed: int, rounds: int, vfrc: Path, peers: Path) -> Results:
    best: Results = {}
    with tempfile.TemporaryDirectory(prefix="vfr-bench-") as folder:
        jobs = write_jobs(seed, vfrc, peers, Path(folder))
        for _ in range(rounds):
            results = {}
            for job, command in jobs.items():
                # A cold job starts an empty cache, which the jobs after it find filled.
                if job.startswith("cold"):
                    cache = Path(tempfile.mkdtemp(dir=folder))
                results[job] = run(command, cache)
            check_same_work(results)
            for job, result in results.items():
                # Noise only adds time, but memory is judged by its worst.
                kept = best.setdefault(job, result)
                kept.update({key: min(kept[key], result[key]) for key in result if key.endswith("_ms")})
                kept["peak_mb"] = max(kept["peak_mb"], result["peak_mb"])
    return best
