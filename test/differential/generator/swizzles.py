"""Vectors of every length, whose elements are picked, converted and assigned through swizzles."""

from . import memory
from .code import Level, statement
from .expressions import INTEGERS, expression
from .groups import target
from .runs import absorb

LENGTHS = [2, 3, 3, 4, 4, 8, 16]
REALS = ["float", "double"]
INPUT_LENGTH = 29


def swizzle(rng, lanes, count, may_repeat):
    """What follows the dot, to pick `count` of `lanes` elements."""
    if lanes == 2 * count and rng.random() < 0.5:
        return rng.choice(["lo", "hi", "even", "odd"])
    among = range(rng.choice([lanes, lanes, 2]))
    picked = rng.choices(among, k=count) if may_repeat else rng.sample(range(lanes), count)
    if lanes <= 4 and rng.random() < 0.5:
        return "".join("xyzw"[lane] for lane in picked)
    return "s" + "".join(f"{lane:x}" for lane in picked)


def shuffled_vectors(scope):
    rng, program = scope.rng, scope.program
    source, element = rng.choice(INTEGERS + REALS), rng.choice(INTEGERS + REALS)
    # A float may not fit an integer.
    element = rng.choice(REALS) if source in REALS else element
    source = source.removeprefix("u") if rng.random() < 0.5 else source
    first, second = rng.choice(LENGTHS), rng.choice(LENGTHS)

    def picked(count):
        return f"__builtin_convertvector(from.{swizzle(rng, first, count, True)}, {element}{count})"

    def assignment(place, make_value):
        count = rng.choice([length for length in LENGTHS if length <= second])
        return f"{place}.{swizzle(rng, second, count, False)} {rng.choice(['=', '+=', '-='])} {make_value(count)};"

    inputs = memory.add_buffer(program, "in", f"{source}{first}", INPUT_LENGTH, "const ")
    lines = ["{", f"{source}{first} from = {inputs}[$ % {INPUT_LENGTH}];", f"{element}{second} to = {picked(second)};"]
    lines += [assignment("to", picked) for _ in range(rng.randint(1, 2))]
    if rng.random() < 0.5 and second * program.geometry.items <= memory.MAX_ELEMENTS:
        cells = memory.add_buffer(program, "cells", f"{element}{second}", program.geometry.items)
        lines.append(assignment(f"{cells}[i]", lambda count: f"to.{swizzle(rng, second, count, True)}"))
    for _ in range(2):
        lines.append(absorb(scope, target(scope, Level.ITEM), f"to.{swizzle(rng, second, 1, True)}", element))
    return statement("\n".join([*lines, "}"]), expression(scope, "uint", Level.ITEM, 0))


def packed_words(scope):
    """Vectors of 32 bits, whose elements mostly get the same operations."""
    rng, program = scope.rng, scope.program
    element, lanes = rng.choice([("uchar", 4), ("char", 4), ("ushort", 2), ("short", 2)])
    kind, items = f"{element}{lanes}", program.geometry.items
    inputs = memory.add_buffer(program, "in", kind, items + 2, "const ")

    def value(depth):
        if depth == 0:
            load = f"{inputs}[{rng.choice(['i', 'i + 1', 'i + 2', 'a % 2', 'n - 1 - i'])}]"
            constant = f"({kind})({', '.join(str(rng.randrange(128)) for _ in range(lanes))})"
            return rng.choice([load] * 7 + [constant, constant, f"{load}.{swizzle(rng, lanes, lanes, True)}"])
        left, right = value(depth - 1), value(rng.randrange(depth))
        if rng.random() < 0.5:
            # Clang 19 wants the operands in one address space, which the casts remove.
            name = rng.choice(["min", "max", "add_sat", "sub_sat"])
            return f"__builtin_elementwise_{name}(({kind}){left}, ({kind}){right})"
        return f"({left} {rng.choice('+-*&|^')} {right})"

    cells = memory.add_buffer(program, "cells", kind, items)
    return statement(f"{cells}[i] = {value(rng.randint(1, 3))};")


def swizzle_weights(scope):
    is_possible = scope.features.swizzles and scope.program.has_room
    return {shuffled_vectors: 12 * is_possible, packed_words: 5 * is_possible}
