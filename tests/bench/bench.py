"""Measures speed and memory, and shows each figure beside its target.

It writes build/bench/results.json, and the tables of the parts that it ran in docs/performance.md.
Run it on a quiet machine. It fails if a part does, but not for a missed target.
"""

import argparse
import importlib
import json
import os
import random
import re
import sys
import tempfile
import time
import traceback
from dataclasses import asdict
from pathlib import Path
from typing import Any

from figures import Figure
from harness import BUILD, REPOSITORY, Bench, Failure
from tables import cells_of, show_cell, show_tables, show_target, with_section

# Each is a module with `measure(bench)`, which yields figures. Its docstring is a title, and then the method.
PARTS = (
    "meshing",
    "geology",
    "networks",
    "awkward",
    "streaming",
    "queries",
    "digging",
    "shores",
    "motion",
    "hosts",
    "csharp",
    "web",
    "commands",
    "baking",
    "pictures",
    "editing",
    "reload",
)
PAGE = REPOSITORY / "docs/performance.md"
RESULTS = BUILD / "bench/results.json"
SEED_COUNT = 2


def title_and_method(part: str) -> tuple[str, str]:
    title, method = str(importlib.import_module(part).__doc__).strip().split("\n\n", 1)
    return title, method


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{len(os.sched_getaffinity(0))} cores of {model[1] if model else os.uname().machine}"


def run_part(part: str, seeds: list[int], is_long: bool) -> tuple[list[Figure], str | None]:
    """Gives the figures that the part yielded, and why it stopped if it failed."""
    figures = []
    try:
        with tempfile.TemporaryDirectory(prefix="vfr-bench-") as folder:
            for figure in importlib.import_module(part).measure(Bench(seeds, is_long, Path(folder))):
                figures.append(figure)
    except Failure as failure:
        return figures, str(failure)
    except Exception:
        return figures, traceback.format_exc()
    return figures, None


def as_json(cell: list[Figure]) -> dict[str, Any]:
    fields = {key: value for key, value in asdict(cell[0]).items() if key != "value"}
    values = [figure.value for figure in cell if figure.value is not None]
    return fields | {"values": values, "missed": any(figure.is_missed() for figure in cell)}


def record(part: str, result: dict[str, Any]) -> None:
    results = json.loads(RESULTS.read_text()) if RESULTS.exists() else {}
    results[part] = result
    RESULTS.parent.mkdir(parents=True, exist_ok=True)
    RESULTS.write_text(
        json.dumps({each: results[each] for each in PARTS if each in results}, indent=2) + "\n"
    )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"all unless set: {', '.join(PARTS)}")
    parser.add_argument("--seeds", metavar="A,B...", help=f"{SEED_COUNT} are drawn afresh unless set")
    parser.add_argument("--long", action="store_true", help="add the runs that take minutes each")
    parser.add_argument("--keep-docs", action="store_true", help="leave docs/performance.md as it is")
    options = parser.parse_args()
    for part in set(options.parts) - set(PARTS):
        parser.error(f"there is no part `{part}`; they are {', '.join(PARTS)}")
    if options.seeds is None:
        options.seeds = ",".join(map(str, random.sample(range(1, 100_000), SEED_COUNT)))
    if not re.fullmatch(r"[0-9]+(,[0-9]+)*", options.seeds):
        parser.error("--seeds takes whole numbers, as in --seeds 11,12,13")
    return options


def main() -> int:
    options, machine = parse_options(), describe_machine()
    seeds = [int(seed) for seed in options.seeds.split(",")]
    titles = [title_and_method(part)[0] for part in PARTS]
    misses, failures = [], []
    for part in options.parts or PARTS:
        title, method = title_and_method(part)
        command = f"./dev bench {part} --seeds {options.seeds}{' --long' * options.long}"
        print(f"## {title}: {command}\n", flush=True)
        start = time.monotonic()
        figures, failure = run_part(part, seeds, options.long)
        seconds, cells, tables = round(time.monotonic() - start), cells_of(figures), show_tables(figures)
        print(f"{tables}\n\n{f'FAILED: {failure}' if failure else f'That took {seconds} s.'}\n", flush=True)

        run = {"command": command, "machine": machine, "seeds": seeds, "seconds": seconds, "failure": failure}
        record(part, run | {"figures": [as_json(cell) for cell in cells]})
        misses += [(part, cell) for cell in cells if any(figure.is_missed() for figure in cell)]
        if failure:
            failures.append(part)
        elif not options.keep_docs:
            body = f"{method}\n\n{tables}\n\nFrom `{command}`, on {machine}."
            PAGE.write_text(with_section(PAGE.read_text("utf-8"), titles, title, body), "utf-8")

    for part, cell in misses:
        print(f"{part}: {cell[0].name} ({cell[0].case}): {show_cell(cell)}. {show_target(cell[0])}")
    print(f"Targets missed: {len(misses)}. The JSON is in {RESULTS}")
    if failures:
        print(f"error: these parts failed, and keep their old tables: {', '.join(failures)}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
