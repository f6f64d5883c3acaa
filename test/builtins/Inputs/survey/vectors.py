"""The functions that take a vector as a whole, and those that load and store one."""

import math
import re
from fractions import Fraction

from .case import ITEMS
from .numbers import INF, NAN, NUMBERS, Near


def dot(p, q):
    return sum(x * y for x, y in zip(p, q, strict=True))


def cross(t, r, p, q):
    parts = [Near(p[j] * q[k] - p[k] * q[j], 0) for j, k in ((1, 2), (2, 0), (0, 1))]
    return parts + [0.0] * (len(p) - 3)


def near(t, value):
    rounded = t.round(value)
    return Near(rounded, 3 * t.ulp(rounded)) if math.isfinite(rounded) else rounded


def length(t, r, p):
    return [NAN if any(map(math.isnan, p)) else near(t, math.hypot(*p))]


def distance(t, r, p, q):
    return length(t, r, [t.round(x - y) for x, y in zip(p, q, strict=True)])


def normalize(t, r, p):
    if any(map(math.isnan, p)) or not any(p):
        return [NAN] * len(p) if any(p) else p
    if INF in map(abs, p):
        p = [math.copysign(math.isinf(x), x) for x in p]
    largest = Fraction(max(map(abs, p)))
    p = [float(Fraction(x) / largest) for x in p]
    return [near(t, x / math.hypot(*p)) for x in p]


def packed_dot(signs):
    def reference(t, r, p, q, total=(0,)):
        bytes_of = [NUMBERS["char" if sign == "s" else "uchar"] for sign in signs]
        p, q = (
            [byte.wrap(word[0] >> shift) for shift in (0, 8, 16, 24)]
            for byte, word in zip(bytes_of, (p, q), strict=True)
        )
        return [r.saturate(dot(p, q) + total[0])]

    return reference


# A reference takes the first parameter's type, the result's type and each argument as a list.
REFERENCES = {
    "dot": lambda t, r, p, q: [Near(dot(p, q), 0)],
    "dot_acc_sat": lambda t, r, p, q, total: [r.saturate(dot(p, q) + total[0])],
    "cross": cross,
    "length": length,
    "distance": distance,
    "normalize": normalize,
    "any": lambda t, r, p: [any(x < 0 for x in p)],
    "all": lambda t, r, p: [all(x < 0 for x in p)],
    "shuffle": lambda t, r, p, mask: [p[index % len(p)] for index in mask],
    "shuffle2": lambda t, r, p, q, mask: [(p + q)[index % (2 * len(p))] for index in mask],
}


def build_function(case):
    declaration = case.declaration
    name, kinds = declaration.name, declaration.parameters
    packed = re.search(r"4x8packed_(..)", name)
    reference = packed_dot(packed[1]) if packed else REFERENCES.get(name.removeprefix("fast_"))
    if not reference:
        return False
    is_tame = kinds[0].number.is_float and (name in ("dot", "cross") or name.startswith("fast_"))
    inputs = [
        case.rows(kind, case.tame(kind.number) if is_tame else kind.number.edges) for kind in kinds
    ]
    first = kinds[0].number
    if name in ("any", "all"):
        inputs[0][:2] = [[-1] * kinds[0].length, [1] * kinds[0].length]
    elif name in ("length", "normalize"):
        sizes = [0.0, 5 * first.ulp(0.0), first.smallest_normal, first.round(first.highest / 3)]
        inputs[0][:4] = [[size] * kinds[0].length for size in sizes]
        # Squares that only just overflow, beside an element whose share is subnormal.
        huge = first.round(1.1 * math.sqrt(first.highest))
        tiny = first.round(huge * first.smallest_normal / 777)
        inputs[0][4] = [huge, tiny, -tiny, tiny][: kinds[0].length]
    results = [
        reference(first, declaration.result.number, *rows) for rows in zip(*inputs, strict=True)
    ]
    arguments = [case.each(kind, rows) for kind, rows in zip(kinds, inputs, strict=True)]
    case.body = f"{case.output(declaration.result, results)} = {case.call(*arguments)};"
    return True


def build_access(case):
    declaration = case.declaration
    if not (found := re.fullmatch(r"v(load|store)(a?)(?:_half)?\d*(?:_(rt.))?", declaration.name)):
        return False
    direction, is_aligned, mode = found.groups()
    kind = declaration.result if direction == "load" else declaration.parameters[0]
    pointer = declaration.parameters[-1]
    space, stored = "constant" if pointer.space == "constant" else "global", pointer.number
    # Without the promise of alignment, the data start one element into their buffer.
    gap, lead = [55] * (kind.length == 3 and bool(is_aligned)), [] if is_aligned else [55]

    def in_memory(rows):
        return lead + [value for row in rows for value in row + gap] + [55]

    if direction == "load":
        rows = case.rows(kind, stored.edges)
        address = f"{case.array(stored, in_memory(rows), space=space)} + {len(lead)}"
        case.body = f"{case.output(kind, rows)} = {case.call('i', address)};"
        return True
    rows = case.rows(kind, kind.number.edges)
    rounded = [
        [stored.round(x, mode or "rte") if stored.is_float else x for x in row] for row in rows
    ]
    array = case.array(stored, in_memory([[55] * kind.length] * ITEMS), in_memory(rounded))
    case.body = case.call(case.each(kind, rows), "i", f"{array} + {len(lead)}") + ";"
    return True
