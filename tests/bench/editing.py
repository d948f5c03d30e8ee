"""Language server

`vfrc lsp` has a recipe open that is a chain of chambers with passages, formations and routes. Times are the
mean of 10, on the thread that answers, from an edit or a question to its answer.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from figures import MOST_GROWTH, Figure
from harness import CACHE, VFRC, Bench, require
from lsp_client import Client
from runner import Vfrc

FEW_LINES, LINES = 200, 2000
ROUNDS = 10
PEAK = "Peak memory"
SECTIONS = ("tube(width: 3 m)", "canyon(width: 2.4 m, height: 5 m)", "keyhole(width: 3.5 m)")
FORMS = ("dome", "rift", "breakdown", "bedding_room")


def long_recipe(count: int) -> str:
    """A chain of chambers with passages, formations and routes, one declaration to a line."""
    lines = [
        "cave 1",
        "bedding beds { dip: 5 deg }",
        "chamber room0 { at: (0, 0, 0) m, size: (16, 12, 6) m }",
    ]
    for index in range(1, count):
        room, before, form = f"room{index}", f"room{index - 1}", FORMS[index % 4]
        lines += [
            f"chamber {room} {{ at: {before}.at + (40, 6, -1) m, size: (18, 14, 7) m, form: {form} }}",
            f"passage way{index} {{ from: {before}, to: {room}, section: {SECTIONS[index % 3]} }}",
            f"stalactites {{ in: {room}, spacing: 1.5 m, length: 20 cm .. 2 m }}",
            f"rubble {{ in: way{index} }}",
            f"route walk{index} {{ through: [{before}, {room}], max_grade: 20 deg }}",
        ]
    return "\n".join(lines[:count]) + "\n"


def processor_ms(client: Client) -> float:
    """Of the thread that answers. Unlike the clock, this holds on a busy machine."""
    return int(Path(f"/proc/{client.process.pid}/schedstat").read_text().split()[0]) / 1e6


def mean_ms(client: Client, action: Callable[[], object]) -> float:
    start = processor_ms(client)
    for _ in range(ROUNDS):
        action()
    return (processor_ms(client) - start) / ROUNDS


def time_answers(client: Client, text: str) -> dict[str, float]:
    uri, cursor = client.open(text), text.rindex("room")

    def edit(new_text: str, errors: int) -> None:
        client.change(uri, f"{new_text} // edit {client.versions[uri]}")
        require(len(client.diagnostics(uri)) == errors, f"the diagnostics are {client.diagnostics(uri)}")

    actions: dict[str, Callable[[], object]] = {
        "Diagnostics, with one mistake": lambda: edit(text + "rubble { in: nowhere }", 1),
        "Diagnostics, with none": lambda: edit(text, 0),
        "Hover": lambda: client.ask("hover", uri, cursor),
        "Completion": lambda: client.ask("completion", uri, cursor),
        "Definition": lambda: client.ask("definition", uri, cursor),
        "References": lambda: client.ask("references", uri, cursor, context={"includeDeclaration": True}),
        "Highlights": lambda: client.ask("documentHighlight", uri, cursor),
        "Rename": lambda: client.ask("rename", uri, cursor, newName="last"),
        "Symbols": lambda: client.ask("documentSymbol", uri),
        "Formatting": lambda: client.ask("formatting", uri, options={"tabSize": 2, "insertSpaces": True}),
    }
    client.diagnostics(uri)
    return {name: mean_ms(client, action) for name, action in actions.items()}


def serve(bench: Bench, lines: int) -> dict[str, float]:
    client = Client(Vfrc(VFRC, bench.folder, CACHE))
    try:
        client.initialize()
        times = time_answers(client, long_recipe(lines))
        (peak,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{client.process.pid}/status").read_text())
        client.shut_down()
    finally:
        client.process.kill()
    return times | {PEAK: int(peak) * 1024 / 1e6}


def measure(bench: Bench) -> Iterator[Figure]:
    small, large = serve(bench, FEW_LINES), serve(bench, LINES)
    for name in small:
        unit, most = "MB" if name == PEAK else "ms", 20 if name.startswith("Diagnostics") else None
        yield Figure(name, unit, small[name], case=f"{FEW_LINES} lines", at_most=most)
        yield Figure(name, unit, large[name], case=f"{LINES:,} lines", at_most=most)
        yield Figure(name, "×", large[name] / small[name], case="Growth", at_most=MOST_GROWTH)
