"""Times `vfrc view`, from saving a moved chamber in the showcase to its new meshes."""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))

from runner import REPOSITORY, Vfrc  # noqa: E402
from window import Window, view, virtual_display  # noqa: E402

TARGET_MS = 200
CHAMBER = "chamber hall { at: (34, 14, -30) m"
SHOWN = r"in (\d+) ms \(compile (\d+), layout (\d+), first meshes (\d+)\); all (\d+) triangles in (\d+) ms"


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
    assert found[1], f"moving the chamber gave: {found.string}"
    first, compiling, layout, meshing, triangles, whole = map(float, found.groups())
    # The viewer's own clock starts only when it hears of the save.
    unseen = elapsed - whole
    return {
        "noticing, ms": unseen,
        "compiling, ms": compiling,
        "layout, ms": layout,
        "those two, CPU ms": reloader_processor_ms(window) - processor_start,
        "meshing and upload, ms": meshing,
        "new meshes, ms": unseen + first,
        "full detail, ms": elapsed,
        "triangles": triangles,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vfrc", type=Path, default=REPOSITORY / "build/bin/vfrc")
    parser.add_argument("--size", default="1280x720", help="of the window, which sets the detail")
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    showcase = (REPOSITORY / "examples/showcase.cave").read_text(encoding="utf-8")
    assert CHAMBER in showcase
    rounds = []
    with tempfile.TemporaryDirectory() as folder, virtual_display(options.size) as display:
        vfrc = Vfrc(options.vfrc.resolve(), Path(folder), REPOSITORY / "build/bench/cache")
        recipe = vfrc.write("showcase.cave", showcase)
        with view(vfrc, display, recipe, "--at", "hall", "--size", options.size) as window:
            window.hear("^Seed")
            for index in range(options.rounds):
                window.wait_for_frames()
                moved = CHAMBER.replace("34", f"{34.25 + index / 4}")
                rounds.append(reload(window, recipe, showcase.replace(CHAMBER, moved)))
    print(f"{'':24}{'median':>10}{'least':>10}")
    for name in rounds[0]:
        values = [figures[name] for figures in rounds]
        print(f"{name:24}{statistics.median(values):10.0f}{min(values):10.0f}")
    is_met = statistics.median(figures["new meshes, ms"] for figures in rounds) <= TARGET_MS
    print(f"The target of {TARGET_MS} ms for new meshes is {'met' if is_met else 'missed'}.")


if __name__ == "__main__":
    main()
