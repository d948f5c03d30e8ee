"""What a part of the benchmark is given: seeds, a folder, and ways to build and time programs."""

import json
import os
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = REPOSITORY / "build"
VFRC = BUILD / "bin/vfrc"
CACHE = Path(os.environ.get("VFR_CACHE") or BUILD / "bench/cache").resolve()

# A region with nothing to mesh, so that only layout is timed.
NO_TILES = ("--region", "0,0,9000,1,1,9001")

# What a program reports, with the whole process's `process_cpu_ms` and `peak_mb`.
Result = dict[str, Any]


class Failure(Exception):
    pass


def require(condition: object, message: str) -> None:
    if not condition:
        raise Failure(message)


def example(name: str) -> Path:
    return REPOSITORY / f"examples/{name}.cave"


def prepare(*command: object) -> None:
    """Runs a command that is not timed, which may be one of the functions in ./dev."""
    words = [str(word) for word in command]
    shell = ["bash", "-c", 'source ./dev && "$@"', "bash", *words]
    done = subprocess.run(shell, cwd=REPOSITORY, stdout=subprocess.PIPE, text=True)
    require(done.returncode == 0, f"`{shlex.join(words)}` failed:\n{done.stdout}")


def build(target: str) -> None:
    prepare("cmake", "--build", BUILD, "--target", target)


@dataclass
class Bench:
    seeds: list[int]
    is_long: bool
    folder: Path  # empty at first, and where programs run

    @property
    def seed(self) -> int:
        """For what is too slow to measure with each seed."""
        return self.seeds[0]

    def write(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def time(self, *command: object, stdin: str = "", cache: Path = CACHE, most_status: int = 0) -> Result:
        """Gives what the program prints as `output`."""
        words = [str(word) for word in command]
        peak = self.folder / "peak"
        # A child of this process would inherit its peak memory, so GNU time stands between them.
        timed = ["/usr/bin/time", "--quiet", "--format=%M", f"--output={peak}", *words]
        environment = {**os.environ, "VFR_CACHE": str(cache)}
        with self.write("stdin", stdin).open() as lines, subprocess.Popen(
            timed, stdin=lines, stdout=subprocess.PIPE, text=True, cwd=self.folder, env=environment
        ) as child:
            assert child.stdout
            output = child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        failure = f"`{shlex.join(words)}` ended with status {child.returncode}: {output[-1000:]}"
        require(0 <= child.returncode <= most_status, failure)
        cpu_ms = 1e3 * (usage.ru_utime + usage.ru_stime)
        return {"output": output, "process_cpu_ms": cpu_ms, "peak_mb": int(peak.read_text()) * 1024 / 1e6}

    def run(self, *command: object, **options: Any) -> Result:
        """For a program that prints one JSON object."""
        result = self.time(*command, **options)
        return {**json.loads(result.pop("output")), **result}

    def vfrc(self, *arguments: object, **options: Any) -> Result:
        return self.run(VFRC, *arguments, "--json", **options)

    def mesh(self, recipe: Path, *arguments: object, **options: Any) -> Result:
        """`vfrc bench`, on one thread unless the arguments say otherwise."""
        return self.vfrc("bench", recipe, "--workers", 1, *arguments, **options)

    def compile(self, recipe: Path) -> Path:
        """Makes a .vfr, and leaves its kernels in the cache."""
        module = self.folder / f"{recipe.stem}.vfr"
        self.vfrc("emit", recipe, "-o", module)
        self.vfrc("bench", module, *NO_TILES)
        return module

    def program(
        self, name: str, module: Path, *arguments: object, kernels: object = "jit", seed: int | None = None
    ) -> Result:
        """Builds and runs one of tests/timing, whose timing.h describes the arguments."""
        build(f"time_{name}")
        return self.run(
            BUILD / f"bin/time_{name}", module, kernels, self.seed if seed is None else seed, *arguments
        )

    def check_routes(self, recipe: Path, seed: int) -> Result:
        """A route need not hold for every seed, and takes as long to verify if it does not."""
        result = self.vfrc("check", recipe, "--seed", seed, "--backend", "jit", "--workers", 1, most_status=1)
        require(
            result.get("routes"), f"{recipe.name} has no routes with seed {seed}: {result['diagnostics']}"
        )
        return result
