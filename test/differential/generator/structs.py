"""Structs that a kernel takes by value, and volatile ones that it copies."""

from dataclasses import replace

from . import memory
from .code import Code, Level, fill, statement
from .expressions import expression
from .groups import target


def declare_table(scope):
    """Adds a struct argument. Returns the declaration of `line`, which points into it, and the scope that has both."""
    program = scope.program
    kind = f"struct {program.name}_table"
    program.structs[kind] = "{ uchar tag; uint lines[2][4]; }"
    words = " ".join(f"uint={scope.rng.getrandbits(32)}" for _ in range(8))
    table = program.add_parameter("table", f"{kind} ", f"{{uchar=3 {words}}}")
    choices = memory.add_buffer(program, "in", "uint", program.geometry.items, "const ")
    choice = scope.rng.choice([f"{choices}[i]", f"{choices}[i]", "x", "a"])
    return Code(f"uint *line = {table}.lines[{choice} % 2];\n"), replace(scope, table=table)


def table_statement(scope):
    """A kernel that writes the struct needs a copy for each work-item, so few do."""
    index, value = (expression(scope, "uint", Level.ITEM, 0) for _ in range(2))
    match scope.pick({"move": 3, "copy": 3, "write": 1}):
        case "move":
            return statement(f"line = {scope.table}.lines[$ % 2];", index)
        case "write":
            return statement("line[$ % 4] += $;", index, value)
        case "copy":
            change = statement("copy.lines[1][$ % 4] = $;", index, value) if scope.rng.random() < 0.5 else ""
            read = fill(f"{target(scope, Level.ITEM)} += copy.lines[i % 2][$ % 4];", expression(scope, "uint", Level.ITEM, 0))
            return statement(f"{{\nstruct {scope.program.name}_table copy = {scope.table};\n$$\n}}", Code(change), read)


def declare_words(program):
    kind = f"struct {program.name}_words"
    program.structs[kind] = "{ uint words[3]; }"
    return kind


def volatile_copy(scope):
    """Changes a record of the work-item's own, by way of a private copy."""
    kind = declare_words(scope.program)
    cells = memory.add_buffer(scope.program, "cells", "uint", 3 * scope.program.geometry.items)
    place = f"((volatile global {kind} *){cells})[i]"
    lines = ["{", f"{kind} copy = {place};", "copy.words[$ % 3] += $;", f"{place} = copy;"]
    lines += [f"{target(scope, Level.ITEM)} += copy.words[1];", "}"]
    return statement("\n".join(lines), *(expression(scope, "uint", Level.ITEM, 0) for _ in range(2)))


def struct_weights(scope):
    return {
        table_statement: 4 * bool(scope.table),
        volatile_copy: 8 * (scope.features.volatile_copies and scope.program.has_room),
    }
