"""Lays figures out as Markdown, and puts a part's section in its place in docs/performance.md."""

import re
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from figures import Figure

MARK = "<!-- ./dev bench writes all that follows. -->\n"

Item = TypeVar("Item")


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def cells_of(figures: Iterable[Figure]) -> list[list[Figure]]:
    return grouped(figures, lambda figure: (figure.name, figure.case))


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def with_unit(text: str, unit: str) -> str:
    return f"{text}{unit}" if unit in ("", "×", "%") else f"{text} {unit}"


def show_cell(cell: list[Figure]) -> str:
    values = [figure.value for figure in cell if figure.value is not None]
    if not values:
        return "Not run; needs `--long`"
    text = with_unit("–".join(dict.fromkeys((number(min(values)), number(max(values))))), cell[0].unit)
    return f"{text} **MISSED**" if any(figure.is_missed() for figure in cell) else text


def show_target(figure: Figure) -> str:
    limits = (("At least", figure.at_least), ("At most", figure.at_most))
    return ", ".join(with_unit(f"{side} {at:,g}", figure.unit) for side, at in limits if at is not None)


def show_targets(row: list[list[Figure]]) -> str:
    """Names the cases that a target is for, unless it is for all that have its unit."""
    texts = []
    for alike in grouped((cell[0] for cell in row if show_target(cell[0])), show_target):
        is_for_all = len(alike) == sum(cell[0].unit == alike[0].unit for cell in row)
        cases = "" if is_for_all else f" ({', '.join(figure.case for figure in alike)})"
        texts.append(show_target(alike[0]) + cases)
    return "; ".join(texts).replace("; At", "; at")


def show_tables(figures: list[Figure]) -> str:
    """Rows that have the same cases share a table."""
    rows = grouped(cells_of(figures), lambda cell: cell[0].name)
    tables = []
    for alike in grouped(rows, lambda row: tuple(cell[0].case for cell in row)):
        lines = [["", *(cell[0].case for cell in alike[0]), "Target"]]
        lines += [[row[0][0].name, *map(show_cell, row), show_targets(row)] for row in alike]
        if not any(line[-1] for line in lines[1:]):
            lines = [line[:-1] for line in lines]
        head, *body = (f"| {' | '.join(line)} |".replace("|  |", "| |") for line in lines)
        tables.append("\n".join([head, "|---" * len(lines[0]) + "|", *body]))
    return "\n\n".join(tables)


def with_section(page: str, titles: list[str], title: str, body: str) -> str:
    """The other sections stay as they are, in the order of `titles`."""
    introduction, generated = page.split(MARK)
    pieces = re.split(r"^## (.*)\n", generated, flags=re.MULTILINE)
    bodies = dict(zip(pieces[1::2], pieces[2::2])) | {title: body}
    sections = (f"\n## {each}\n\n{bodies[each].strip()}\n" for each in titles if each in bodies)
    return introduction + MARK + "".join(sections)
