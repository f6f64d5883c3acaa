"""Statements that touch a run of neighbouring elements for each work-item.

Neighbouring work-items are then far apart, so a vectoriser merges and transposes these accesses.
"""

from . import indices, memory
from .code import Level, statement
from .expressions import condition, convert, expression, scalar_types
from .groups import target


def absorb(scope, variable, value, element):
    """Depends on the order of the values."""
    return f"{variable} = {variable} * 3 + {convert(scope, value, element, 'uint')};"


def run_length(scope, choices):
    most = memory.MAX_ELEMENTS // scope.program.geometry.items
    return scope.rng.choice([length for length in choices if length <= most] or [2])


def fields(scope):
    """Reads and writes the fields of the work-item's own record, some twice and some never."""
    rng, program = scope.rng, scope.program
    element, length = rng.choice(scalar_types(scope)), run_length(scope, [2, 3, 4, 5, 6, 8, 9, 16])
    order = rng.choice([range(length), range(length)[::-1], rng.choices(range(length), k=4)])
    order = order[: rng.choice([2, 3, length, length, length])]
    count = (program.geometry.items - 1) * length + max(order) + 1
    name = memory.add_buffer(program, "records", element, count)
    own = rng.choice(["i", "i", "i", "(n - 1 - i)", "((z * w + x) * h + y)"])
    variable, writing = target(scope, Level.ITEM), rng.choice([0, 0, 0.5, 1, 1])
    lines = []
    for field in order:
        place = f"{name}[{own} * {length} + {field}]"
        if rng.random() < writing:
            lines.append(statement(f"{place} = $;", expression(scope, element, Level.ITEM, 0)))
        else:
            lines.append(statement(absorb(scope, variable, place, element)))
    if rng.random() < 0.4:
        # The compiler cannot tell which field this is, so no other access may move past it.
        field = program.add_parameter("field", "int ", f"int={rng.choice(order)}")
        place = f"{name}[{own} * {length} + {field}]"
        access = (
            f"{place} = ({element})7;" if writing < 1 else absorb(scope, variable, place, element)
        )
        lines.insert(rng.randint(1, len(lines) - 1), statement(access))
    return statement("{\n" + "$" * len(lines) + "}", *lines)


def row_walk(scope):
    """A short loop along a row of the work-item's own, or one that it shares in x or in y."""
    rng, program = scope.rng, scope.program
    element, length = rng.choice(scalar_types(scope)), run_length(scope, [3, 8, 11, 16, 19, 35])
    width, height, _ = program.geometry.extent
    row, rows = rng.choice([*[("i", program.geometry.items)] * 3, ("x", width), ("y", height)])
    name = memory.add_buffer(program, "rows", element, rows * length)
    k, size = program.fresh("k"), indices.uniform_number(scope, length)
    place, variable = f"{name}[{row} * {size} + {k}]", target(scope, Level.ITEM)
    body = absorb(scope, variable, place, element)
    if row == "i" and rng.random() < 0.25:
        body += f"\n{place} = {convert(scope, variable, 'uint', element)};"
    head = f"for ({program.index_type} {k} = {rng.choice('0001')}; {k} < {size}; {k}++)"
    return statement(f"{head} {{\n{body}\n}}")


def transposed_copy(scope):
    """One side is contiguous in x, and the other in y."""
    rng, program = scope.rng, scope.program
    element, items = rng.choice(scalar_types(scope)), program.geometry.items
    source, sink = (memory.add_buffer(program, name, element, items) for name in ("in", "out"))
    read, written = rng.sample(["i", "(z * w + x) * h + y"], 2)
    copy = f"{sink}[{written}] = {source}[{read}];"
    if rng.random() < 0.6:
        return statement(copy)
    test = condition(scope, Level.ITEM, 0) if rng.random() < 0.5 else "(x % 3 != 1)"
    return statement(f"if $ {copy}", test)
