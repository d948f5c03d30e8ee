"""Times `vfrc lsp` on a recipe of 2,000 lines, from sending an edit or a question to having its answer."""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))

from lsp_client import Client  # noqa: E402
from runner import REPOSITORY, Vfrc  # noqa: E402

LINES = 2000
ROUNDS = 30
TARGET_MS = 20
SECTIONS = ("tube(width: 3 m)", "canyon(width: 2.4 m, height: 5 m)", "keyhole(width: 3.5 m)")
FORMS = ("dome", "rift", "breakdown", "bedding_room")


def long_recipe() -> str:
    """A chain of chambers with passages, formations and routes, one declaration to a line."""
    lines = [
        "cave 1",
        "bedding beds { dip: 5 deg }",
        "chamber room0 { at: (0, 0, 0) m, size: (16, 12, 6) m }",
    ]
    for index in range(1, LINES):
        room, before, form = f"room{index}", f"room{index - 1}", FORMS[index % 4]
        lines += [
            f"chamber {room} {{ at: {before}.at + (40, 6, -1) m, size: (18, 14, 7) m, form: {form} }}",
            f"passage way{index} {{ from: {before}, to: {room}, section: {SECTIONS[index % 3]} }}",
            f"stalactites {{ in: {room}, spacing: 1.5 m, length: 20 cm .. 2 m }}",
            f"rubble {{ in: way{index} }}",
            f"route walk{index} {{ through: [{before}, {room}], max_grade: 20 deg }}",
        ]
    return "\n".join(lines[:LINES]) + "\n"


def processor_ms(client: Client) -> float:
    """Of the thread that answers. Unlike the clock, this holds on a busy machine."""
    return int(Path(f"/proc/{client.process.pid}/schedstat").read_text().split()[0]) / 1e6


def report(client: Client, name: str, action: Callable[[], object]) -> float:
    times, processor_start = [], processor_ms(client)
    for _ in range(ROUNDS):
        start = time.perf_counter()
        action()
        times.append(1e3 * (time.perf_counter() - start))
    median, processor = statistics.median(times), (processor_ms(client) - processor_start) / ROUNDS
    print(f"{name:<26}{median:6.1f} ms median, {min(times):5.1f} least; processor {processor:5.1f} ms")
    return median


def measure(client: Client) -> float:
    text = long_recipe()
    uri, cursor = client.open(text), text.rindex("room")

    def edit(new_text: str, errors: int) -> None:
        client.change(uri, f"{new_text} // edit {client.versions[uri]}")
        if len(client.diagnostics(uri)) != errors:
            raise SystemExit(f"expected {errors} diagnostics, but got {client.diagnostics(uri)}")

    medians = [
        report(client, "diagnostics, one mistake", lambda: edit(text + "rubble { in: nowhere }", 1)),
        report(client, "diagnostics, none", lambda: edit(text, 0)),
    ]
    report(client, "hover", lambda: client.ask("hover", uri, cursor))
    report(client, "completion", lambda: client.ask("completion", uri, cursor))
    report(client, "rename", lambda: client.ask("rename", uri, cursor, newName="last"))
    return max(medians)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vfrc", type=Path, default=REPOSITORY / "build/bin/vfrc")
    with tempfile.TemporaryDirectory(prefix="vfr-bench-") as folder:
        client = Client(Vfrc(parser.parse_args().vfrc.resolve(), Path(folder), Path(folder)))
        client.initialize()
        median = measure(client)
        client.shut_down()
    print(
        f"Diagnostics: {median:.1f} ms against {TARGET_MS} ms: {'met' if median <= TARGET_MS else 'missed'}"
    )


if __name__ == "__main__":
    main()
