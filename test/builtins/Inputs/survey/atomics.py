"""What each atomic function returns and leaves behind. Each work-item has its own object."""

import operator
import re

from .case import ITEMS

# Each takes the old value and the operands, and gives the new value.
UPDATES = {
    "add": operator.add,
    "sub": operator.sub,
    "min": min,
    "max": max,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "inc": lambda old: old + 1,
    "dec": lambda old: old - 1,
    "load": lambda old: old,
    "flag_test_and_set": lambda old: 1,
    "flag_clear": lambda old: 0,
    **dict.fromkeys(("init", "store", "xchg", "exchange"), lambda old, new: new),
    **dict.fromkeys(
        ("cmpxchg", "compare_exchange_strong", "compare_exchange_weak"),
        lambda old, expected, new: new if old == expected else old,
    ),
}
ORDERS = ["relaxed", "acquire", "release", "acq_rel", "seq_cst"]


def staged(kind, cell, place):
    """The statements before, the pointer and the statements after, to use `cell` in `kind`'s space."""
    name = kind.number.name
    if kind.space not in ("local", "private"):
        return "", f"({kind.text})&{cell}", ""
    copy = f"((local {name} *)own)[{place}]" if kind.space == "local" else f"copy{place}"
    declared = "" if kind.space == "local" else name
    return f"{declared} {copy} = {cell};", f"({kind.text})&{copy}", f"{cell} = {copy};"


def build(case):
    declaration = case.declaration
    found = re.fullmatch(r"atom(?:ic)?_(?:fetch_)?(\w+?)(?:_explicit)?", declaration.name)
    if not found or found[1] not in UPDATES:
        return False
    name, (target, *rest) = found[1], declaration.parameters
    number, kinds = target.number, [kind for kind in rest if kind.number]
    values = [0, 1] if "flag" in name else case.tame(number) if number.is_float else number.edges
    old = case.rows(target, values)
    inputs = [case.rows(kind, values) for kind in kinds]
    if len(kinds) == 2:
        inputs[0][::2] = old[::2]
    new = [[UPDATES[name](*(row[0] for row in rows))] for rows in zip(old, *inputs, strict=True)]
    new = new if number.is_float else [[number.wrap(value)] for [value] in new]

    before, pointer, after = staged(target, case.each(target, old, new), 0)
    arguments, results = [pointer], old
    for kind, rows in zip(kinds, inputs, strict=True):
        if kind.space:
            results = [[rows[item] == old[item]] for item in range(ITEMS)]
            first, pointer, last = staged(kind, case.each(kind, rows, old), 1)
            before, after = before + first, after + last
            arguments.append(pointer)
        else:
            rows = rows if number.is_float else [[kind.number.wrap(value)] for [value] in rows]
            arguments.append(case.each(kind, rows))
    for kind in rest[len(kinds) :]:
        is_order = kind.base == "memory_order"
        arguments.append(
            f"memory_order_{case.random.choice(ORDERS)}" if is_order else "memory_scope_device"
        )
    assignment = (
        ""
        if declaration.result.base == "void"
        else f"{case.output(declaration.result, results)} = "
    )
    case.body, case.in_groups = f"{before} {assignment}{case.call(*arguments)}; {after}", True
    return True
