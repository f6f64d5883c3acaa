"""Assignments, control flow and helper functions."""

from dataclasses import replace

from . import indices, memory, runs
from .aliasing import aliasing_weights
from .atomics import atomic_weights
from .chains import chain_weights
from .code import Code, Level, fill, statement
from .divisions import discarded_division
from .expressions import (
    FLOATS,
    VECTORS,
    array_element,
    condition,
    convert,
    expression,
    guard,
    split_vector,
)
from .gotos import goto_graph
from .groups import cooperation_weights, target
from .images import image_weights
from .owners import owner_weights
from .registers import register_weights
from .scope import Loop, Scope, Variable
from .structs import struct_weights
from .swizzles import swizzle_weights

MAX_DEPTH = 3
# Stands for the kernel's parameters in each helper's signature, and for its arguments in each call.
PARAMETERS, ARGUMENTS = "%parameters", "%arguments"


def block(scope, length=None):
    length = length or scope.rng.randint(1, 3)
    statements = [any_statement(scope)]
    while len(statements) < length and scope.program.statements_left > 0:
        statements.append(any_statement(scope))
    return Code(*statements)


def any_statement(scope):
    program, features = scope.program, scope.features
    program.statements_left -= 1
    may_nest = scope.depth < MAX_DEPTH and program.statements_left > 0
    weights = {
        assignment: 8,
        store: 4,
        guarded_division: 1,
        runs.fields: 1.5 * program.has_room,
        runs.row_walk: 1.5 * program.has_room,
        runs.transposed_copy: 1.5 * (program.has_room and program.geometry.extent[1] > 1),
        branch: 7 * may_nest,
        repeated_branch: 2 * may_nest,
        switch: 1 * may_nest,
        loop: 7 * (may_nest and len(scope.loops) < 2),
        strided_loop: 1 * (may_nest and not scope.loops and program.has_room),
        grid_stride_loop: 1.5 * (may_nest and not scope.loops),
        jump: (8 if scope.loops or features.early_returns else 1)
        * (scope.depth > 0 or features.early_returns),
        array_store: 8 * (scope.array_length > 0),
        shared_write: 2 * (features.extras and program.has_room),
        call: 2 * (features.extras and may_nest and not scope.in_helper),
        tangle: 20 * (features.gotos and scope.depth < MAX_DEPTH and len(scope.loops) < 2),
        discarded_division: 10
        * (features.undefined_divisions and program.has_room and not scope.in_helper),
    }
    families = [cooperation_weights, aliasing_weights, atomic_weights, chain_weights, image_weights]
    for more in [*families, owner_weights, register_weights, struct_weights, swizzle_weights]:
        weights |= more(scope)
    return scope.pick(weights)(scope)


def choose_level(scope, most=Level.ITEM):
    weights = {Level.GROUP: 2, Level.SUB_GROUP: 2 * (scope.features.sub_group_size > 0)}
    weights[Level.ITEM] = 3 * scope.features.divergence
    return min(scope.pick(weights), most)


def assignment(scope):
    rng = scope.rng
    variable = rng.choice([each for each in scope.variables if each.level >= scope.control])
    level = Level.GROUP if rng.random() < 0.2 else variable.level
    place, kind = variable.name, variable.type
    if kind in VECTORS and rng.random() < 0.3:
        kind, lanes = split_vector(kind)
        place = fill(f"{place}[$ % {lanes}]", expression(scope, "uint", level, 0))
    operator = rng.choice(["=", "+=", "+=", "-="])
    return statement(f"$ {operator} $;", place, expression(scope, kind, level))


def store(scope):
    output = memory.choose_output(scope)
    value = expression(scope, output.element, Level.ITEM, 1)
    return statement(f"{output.cell(scope)} {scope.rng.choice(['=', '=', '+='])} $;", value)


def guarded_division(scope):
    divisor = expression(scope, "uint", scope.rng.choice([Level.GROUP, Level.ITEM]), 1)
    kind = scope.rng.choice(["uint", "ulong"])
    division = f"if (divisor != 0) {target(scope, Level.ITEM)} += $ / divisor;"
    dividend = expression(scope, kind, Level.ITEM, 0)
    return statement(f"{{\n{kind} divisor = $ % 4;\n{division}\n}}", divisor, dividend)


def array_store(scope):
    if scope.rng.random() < 0.25:
        return statement(
            scope.rng.choice(["backup = record;", "record = backup;", "chosen = own;"])
        )
    value = expression(scope, "uint", Level.ITEM, 1)
    return statement(f"$ {scope.rng.choice(['=', '+='])} $;", array_element(scope), value)


def shared_write(scope):
    """A write to what other work-items may write too, with the same result in any order."""
    rng, program = scope.rng, scope.program
    operation = rng.choice(["add", "add", "sub", "xor", "or", "min", "max"])
    place, value = (expression(scope, "uint", rng.choice(list(Level)), 0) for _ in range(2))
    match rng.choice(["shared", "shared", "own", "ticket", "single", "flag", "counter"]):
        case "shared":
            cells = memory.add_buffer(program, "cells", "uint", 5)
            return statement(f"atomic_{operation}(&{cells}[$ % 5], $);", place, value)
        case "own":
            cells = memory.add_buffer(program, "cells", "uint", program.geometry.items)
            update = f"atomic_{operation}(&{cells}[i], $)"
            return statement(f"{target(scope, Level.ITEM)} += {update};", value)
        case "ticket":
            cells = memory.add_buffer(program, "cells", "uint", 8)
            ticket = f"atomic_{rng.choice(['add', 'sub'])}(&{cells}[7], {rng.choice('13b')})"
            return statement(f"atomic_inc(&{cells}[{ticket} % 7]);")
        case "single":
            cell = memory.add_buffer(program, "cell", "uint", 1)
            return statement(f"if (i == a % n) *{cell} = $;", value)
        case "counter":
            return statement(f"atomic_add({memory.add_buffer(program, 'counter', 'uint', 1)}, a);")
        case "flag":
            return statement(f"*{memory.add_buffer(program, 'flag', 'uint', 1)} = b;")


def branch(scope):
    level = choose_level(scope)
    if not scope.features.divergence and scope.rng.random() < 0.5:
        level, test = Level.ITEM, guard(scope)
    else:
        test = condition(scope, level)
    arms = [block(scope.nested(level)) for _ in range(scope.rng.choice([1, 1, 2]))]
    template = "if $ {\n$}" + " else {\n$}" * (len(arms) - 1)
    return statement(template, test, *arms, simpler=arms)


def repeated_branch(scope):
    """Tempts an optimiser to copy what lies between two tests of one condition."""
    level = choose_level(scope)
    name, inner = scope.program.fresh("test"), scope.nested(level)
    parts = [store(inner), block(scope.nested(scope.control), 1), store(inner)]
    template = f"{{\nbool {name} = $;\nif ({name}) {{\n$}}\n$if ({name}) {{\n$}}\n}}"
    return statement(template, condition(scope, level, 0), *parts, simpler=parts)


def switch(scope):
    level = choose_level(scope)
    inner = scope.nested(level, has_known_company=False)
    arms = [block(inner, 1) for _ in range(3)]
    first_end = scope.rng.choice(["break;\n", ""])
    template = f"switch ($ % 5) {{\ncase 0:;\n${first_end}case 1: case 3:;\n$break;\ncase 2:;\n$}}"
    return statement(template, expression(scope, "uint", level, 1), *arms, simpler=arms)


def grid_stride_loop(scope):
    """It runs at most once if the bound is no more than the global size, and otherwise up to three times."""
    rng, program = scope.rng, scope.program
    axis = rng.randrange(len(program.geometry.global_size))
    size = program.geometry.global_size[axis]
    kind, counter = rng.choice(["int", "uint", "ulong", "long"]), program.fresh("k")
    # An id that wraps to the least `int` would make the loop run millions of times.
    if kind == "int" and any(2**30 < offset < 2**31 for offset in program.geometry.offset):
        kind = "long"
    count = rng.choice([size, size, size - 1, size // 2, size + 1, 3 * size])
    bound = program.add_parameter("count", f"{kind} ", f"{kind}={count}")
    head = f"for ({kind} {counter} = get_global_id({axis}); {counter} < {bound}; {counter} += get_global_size({axis}))"
    update = f"{target(scope, Level.ITEM)} += $ * (uint)({counter} + 1);"
    return statement(f"{head} {update}", expression(scope, "uint", Level.ITEM, 1))


def loop(scope):
    rng, program = scope.rng, scope.program
    level = max(choose_level(scope), scope.control)
    limit = rng.choice([2, 3, 5] if scope.loops else [3, 4, 6, 9, 19, 35])
    counter = program.fresh("k")
    # The bound may be uniform in a loop that work-items leave one by one.
    bound_level = choose_level(scope, most=level)
    start = "0"
    if rng.random() < 0.2:
        start = fill("$ % 3", expression(scope, "uint", bound_level, 0))
    match rng.choice(["constant", "argument", "argument", "computed", "computed"]):
        case "constant":
            end = str(limit)
        case "argument":
            end = program.add_parameter("count", "int ", f"int={rng.choice([0, *[limit] * 7])}")
        case "computed":
            end = fill(f"(int)($ % {limit + 1})", expression(scope, "uint", bound_level, 1))
    loops = (*scope.loops, Loop(counter, limit, level))
    inner = scope.nested(level, loops=loops, has_known_company=False)
    body = block(inner)
    if rng.random() < 0.12:
        return irreducible_loop(scope, inner, body)
    step = rng.choice([1, 1, 1, 2])
    head = f"for ({program.index_type} {counter} = $; {counter} < $; {counter} += {step})"
    return statement(f"{head} {{\n$}}\nafter_{counter}:;", start, end, body)


def irreducible_loop(scope, inner, first_half):
    own = inner.loops[-1]
    k = own.counter
    lines = ["{", f"{scope.program.index_type} {k} = 0;", f"if $ goto inside_{k};"]
    lines += [
        f"for (; {k} < {min(own.limit, 3)}; {k}++) {{",
        f"$inside_{k}:;",
        "$}",
        f"after_{k}:;",
    ]
    test = condition(scope, choose_level(scope, most=own.level))
    return statement("\n".join([*lines, "}"]), test, first_half, block(inner, 1))


def tangle(scope):
    return goto_graph(scope, max(choose_level(scope), scope.control), block)


def strided_loop(scope):
    """The counter starts at an id, so it has a stride while work-items leave one by one."""
    rng, program = scope.rng, scope.program
    width = program.geometry.extent[0]
    own = Loop(program.fresh("k"), 2 * width + rng.randint(1, 20), Level.ITEM)
    k, table = own.counter, memory.add_buffer(program, "in", "uint", own.limit, "const ")
    body = block(scope.nested(Level.ITEM, loops=(own,), has_known_company=False), 1)
    end = indices.uniform_number(scope, own.limit)
    head = f"for ({program.index_type} {k} = x; {k} < {end}; {k} += max((int)w, 8)) {{"
    read = f"{target(scope, Level.ITEM)} += {table}[{k}];"
    return statement(f"{head}\n{read}\n$}}\nafter_{k}:;", body)


def jump(scope):
    exits = [("goto done", scope.leaving)] * scope.may_leave
    if scope.may_leave and not scope.in_helper:
        exits.append(("return", scope.leaving))
    for each in scope.loops:
        exits += [(f"goto after_{each.counter}", each.level)] * 3
    exits += [("continue", each.level) for each in scope.loops[-1:]] * 2
    exits = [(text, level) for text, level in exits if scope.control <= level]
    if not exits:
        return assignment(scope)
    text, most = scope.rng.choice(exits)
    level = most if scope.features.divergence and scope.rng.random() < 0.7 else Level.GROUP
    last_words = assignment(scope.nested(level)) if scope.rng.random() < 0.4 else ""
    return statement(f"if $ {{\n${text};\n}}", condition(scope, level), last_words)


def call(scope):
    """A recursive helper cannot be inlined, so it may not cooperate or use local memory."""
    program, rng = scope.program, scope.rng
    name = program.fresh(f"{program.name}_helper")
    is_recursive = rng.random() < 0.4
    control = Level.ITEM if is_recursive else scope.control
    inner = Scope(program, control=control, leaving=control, depth=1, in_helper=True)
    inner = replace(inner, reads_tile=scope.reads_tile and not is_recursive)
    inner = replace(inner, has_known_company=False, variables=(Variable("v", "uint", Level.ITEM),))
    recursion = (
        f"if (v % 4 != 0) *shared = 3 * {name}({ARGUMENTS}, v % 4 - 1, &v);\n" * is_recursive
    )
    head = f"__attribute__((noinline, cold)) static uint {name}({PARAMETERS}, uint v, uint *shared)"
    template = f"{head} {{\n%ids\n$$done:;\n*shared ^= v;\nreturn v + 1;\n}}\n"
    program.helpers[name] = fill(template, Code(recursion, simpler=[""]), block(inner))
    shared, result = target(scope, Level.ITEM), target(scope, Level.ITEM)
    lines = f"{{\nuint got = {name}({ARGUMENTS}, $, &{shared});\n{result} += got;\n}}"
    return statement(lines, expression(scope, "uint", Level.ITEM, 1))


def fold_into_result(scope, variable):
    element, lanes = split_vector(variable.type)
    parts = [f"{variable.name}.s{lane}" for lane in range(lanes)] if lanes > 1 else [variable.name]
    if element == "ulong":
        parts.append(f"({variable.name} >> 32)")
    values = [
        convert(scope, part, element, "uint") if element in FLOATS else part for part in parts
    ]
    return Code(*(statement("result = result * 33 + $;", value) for value in values))
