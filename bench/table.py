"""Prints a Markdown table a row at a time, aligned so that it reads as plain text too."""

from collections.abc import Sequence

FIRST_COLUMN_WIDTH = 22
MIN_COLUMN_WIDTH = 8


class Table:
    def __init__(self, headings: Sequence[str], first_width: int = FIRST_COLUMN_WIDTH) -> None:
        self.widths = [first_width, *(max(len(heading), MIN_COLUMN_WIDTH) for heading in headings[1:])]
        self.lines: list[str] = []
        self.add(headings)
        self.add(["-" * first_width, *("-" * (width - 1) + ":" for width in self.widths[1:])])

    def add(self, cells: Sequence[str]) -> None:
        rest = (cell.rjust(width) for cell, width in zip(cells[1:], self.widths[1:], strict=True))
        self.add_text(f"| {' | '.join([cells[0].ljust(self.widths[0]), *rest])} |")

    def add_text(self, line: str) -> None:
        print(line, flush=True)
        self.lines.append(line)
