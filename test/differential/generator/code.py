"""Source text as a tree whose nodes know what could safely take their place."""

from enum import IntEnum


class Level(IntEnum):
    """The widest set of work-items that is sure to agree on a value or a path."""

    GROUP = 0
    SUB_GROUP = 1
    ITEM = 2


class Code:
    def __init__(self, *parts, simpler=()):
        self.parts = list(parts)
        self.simpler = list(simpler)

    def __str__(self):
        return "".join(map(str, self.parts))

    def children(self):
        return [part for part in self.parts if isinstance(part, Code)]


def fill(template, *holes, simpler=()):
    """Puts one of `holes` at each `$` of the template."""
    first, *pieces = template.split("$")
    parts = [part for pair in zip(holes, pieces, strict=True) for part in pair]
    return Code(first, *parts, simpler=simpler)


def statement(template, *holes, simpler=()):
    """Whole lines, which may be removed together."""
    return fill(template + "\n", *holes, simpler=["", *simpler])


def indented(text):
    lines, depth = [], 0
    for line in text.splitlines():
        depth -= line.startswith("}")
        lines.append("  " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(lines)
