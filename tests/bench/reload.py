"""Reloading

The showcase's hall is moved with the camera of `vfrc view` in it, at 1280x720 on a virtual display with the
software rasteriser. These are medians of 3, by the clock from the save. Machine code is kept while only
numbers change. The front end and the layout run whole, and every tile in view is made again: first coarsely,
and then in full.
"""

import statistics
import time
from collections.abc import Iterator
from pathlib import Path

from figures import Figure
from harness import CACHE, VFRC, Bench, example, require
from runner import Vfrc
from window import Window, view, virtual_display

SIZE = "1280x720"
ROUNDS = 3
NEW_MESHES = "New meshes"
CHAMBER = "chamber hall { at: (34, 14, -30) m"
SHOWN = r"in (\d+) ms \(compile (\d+), layout (\d+), first meshes (\d+)\); all \d+ triangles in (\d+) ms"


def reloader_processor_ms(window: Window) -> float:
    """Of the thread that compiles and lays out. Unlike the clock, this holds on a busy machine."""
    threads = Path(f"/proc/{window.process.pid}/task").iterdir()
    named = [thread for thread in threads if (thread / "comm").read_text() == "reloader\n"]
    reloader = min(named, key=lambda thread: int(thread.name))  # the threads that it starts inherit the name
    return int((reloader / "schedstat").read_text().split()[0]) / 1e6


def reload(window: Window, recipe: Path, text: str) -> dict[str, float]:
    processor_start = reloader_processor_ms(window)
    start = time.perf_counter()
    recipe.write_text(text, encoding="utf-8")
    found = window.hear(f"{SHOWN}|Kept the last good cave|kernels and layout")
    elapsed = 1000 * (time.perf_counter() - start)
    require(found[1], f"moving the chamber gave: {found.string}")
    first, compiling, layout, meshing, whole = map(float, found.groups())
    # The viewer's own clock starts only when it hears of the save.
    unseen = elapsed - whole
    return {
        "Noticing the save": unseen,
        "Compiling the recipe": compiling,
        "Loading and layout": layout,
        "Those two, in CPU time": reloader_processor_ms(window) - processor_start,
        "Meshing and upload, coarsely": meshing,
        NEW_MESHES: unseen + first,
        "Full detail": elapsed,
    }


def measure(bench: Bench) -> Iterator[Figure]:
    showcase = example("showcase").read_text(encoding="utf-8")
    require(CHAMBER in showcase, "the showcase's hall has moved")
    recipe, vfrc, rounds = bench.write("showcase.cave", showcase), Vfrc(VFRC, bench.folder, CACHE), []
    with virtual_display(SIZE) as display, view(
        vfrc, display, recipe, "--at", "hall", "--size", SIZE
    ) as window:
        window.hear("^Seed")
        for index in range(ROUNDS):
            window.wait_for_frames()
            moved = CHAMBER.replace("34", f"{34.25 + index / 4}")
            rounds.append(reload(window, recipe, showcase.replace(CHAMBER, moved)))
    for name in rounds[0]:
        median = statistics.median(times[name] for times in rounds)
        yield Figure(name, "ms", median, at_most=200 if name == NEW_MESHES else None)
