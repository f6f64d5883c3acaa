"""Values that a compiler would keep in registers, or lay out for vectors, though the source has them in memory."""

from . import indices, memory
from .code import Code, Level, statement
from .expressions import condition, convert, expression, scalar_types
from .groups import target
from .runs import absorb, run_length


def updated_in_loop(scope):
    """A loop updates cells of the work-item's own, in global memory, perhaps only on some paths."""
    rng, program = scope.rng, scope.program
    element, length = rng.choice(["uint", "uint", "uchar", "ulong"]), run_length(scope, [1, 3, 8, 19])
    (width, height, _), items = program.geometry.extent, program.geometry.items
    fields, k = rng.choice([1, 1, 2, 4]), program.fresh("k")
    sums = memory.add_buffer(program, "records", element, items * fields)
    size = indices.uniform_number(scope, length)
    subscript, count = rng.choice(
        [
            (f"i * {size} + {k}", items * length),
            (f"{k} * w + x", width * length),
            (f"y * {size} + {size} - 1 - {k}", height * length),
            (f"({k} + i) / 2", items + length),
        ]
    )
    term = f"{memory.add_buffer(program, 'in', element, count, 'const ')}[{subscript}]"
    terms = [term] * 4 + [f"{sums}[i * {fields} + {k} % {fields}]"]
    terms += [f"tile[(lid + {k}) % size]"] * 3 * scope.reads_tile
    cells = [f"{sums}[i * {fields} + {field}]" for field in range(fields)]
    guards = ["", "", f"if (({term} + i) % 3 == 0) ", f"if ({k} == i % 23) ", f"if ({term} > {cells[0]}) "]
    updates = [f"{rng.choice(guards)}{cell} = {rng.choice([cell, cell, k])} * 3 + {rng.choice(terms)};" for cell in cells]
    updates.insert(rng.randrange(fields + 1), f"if (({term} ^ i) % 11 == 0) break;" * (rng.random() < 0.2))
    body = "\n".join(updates)
    loop = f"for ({program.index_type} {k} = 0; {k} < {size}; {k}++) {{\n{body}\n}}"
    if rng.random() < 0.3:
        return statement(f"if $ {{\n{loop}\n}}", condition(scope, Level.ITEM, 0))
    return statement(loop)


def binned(scope):
    """A loop reads a buffer and adds to bins in another, which may be deferred once the two are known to lie apart."""
    program, rng = scope.program, scope.rng
    count, k = rng.choice([1, 5, 2000]), program.fresh("k")
    bins = memory.add_buffer(program, "records", "uint", count)
    source = memory.add_buffer(program, "in", "uint", program.geometry.items + 3, "const ")
    addition = f"atomic_add({bins} + {source}[i + {k}] % {count}, i + {k});"
    return statement(f"for (uint {k} = 0; {k} < a % 4; {k}++)\n{addition}")


def private_vectors(scope):
    """A private array of vectors, written whole and by components."""
    rng = scope.rng
    kind, length = rng.choice(["uint", "uchar", "ulong"]), rng.choice([2, 3, 3, 4, 8])
    variable, end = target(scope, Level.ITEM), indices.uniform_number(scope, 3)
    places = [Code(expression(scope, "uint", rng.choice(list(Level)), 0), " % 3") for _ in range(2)]
    lines = ["{", "uint seed = $;", f"{kind}{length} points[3];"]
    lines += [f"for (int t = 0; t < {end}; t++) {{", f"points[t] = ({kind}{length})(seed + t);"]
    lines += [f"points[t].s{rng.randrange(length)} = i;", "}", "points[$] += points[a % 3] >> 1;"]
    lines += [f"{kind}{length} point = points[$];", f"{variable} += point.s0 * 3 + point.s{length - 1};", "}"]
    return statement("\n".join(lines), expression(scope, "uint", Level.ITEM, 0), *places)


def struct_copy(scope):
    rng, program = scope.rng, scope.program
    element, length = rng.choice(scalar_types(scope)), run_length(scope, [2, 3, 4, 6, 8])
    kind = f"struct {program.fresh(f'{program.name}_copied')}_"
    program.structs[kind] = f"{{ {element} parts[{length}]; }}"
    source, sink = (
        memory.add_buffer(program, name, element, program.geometry.items * length)
        for name in ("in", "out")
    )
    read, written = rng.choice(["i", "i", "a % n", "i * 7 % n"]), rng.choice(["i", "i", "n - 1 - i"])
    copy = f"((global {kind} *){sink})[{written}] = ((global {kind} *){source})[{read}];"
    check = absorb(scope, target(scope, Level.ITEM), f"{sink}[({written}) * {length} + 1]", element)
    return statement(f"if $ {{\n{copy}\n{check}\n}}", condition(scope, Level.ITEM, 0))


def through_private(scope):
    """A struct is copied to private memory, changed there, and copied on by some work-items."""
    rng, program = scope.rng, scope.program
    element, length = rng.choice(["uchar", "ushort", "uint", "ulong"]), rng.choice([2, 4, 8])
    kind = f"struct {program.fresh(f'{program.name}_packed')}_"
    program.structs[kind] = f"{{ {element} parts[{length}]; }}"
    source, sink = (
        memory.add_buffer(program, name, element, program.geometry.items * length) for name in ("in", "records")
    )
    read, written = rng.choice(["i", "i", "i * 7 % n"]), rng.choice(["i", "n - 1 - i"])
    lines = ["{", f"{kind} packed = ((global {kind} *){source})[{read}];"]
    lines += [f"packed.parts[a % {length}] += packed.parts[b % {length}] * 3;"]
    lines += [f"if $ ((global {kind} *){sink})[{written}] = packed;", "}"]
    return statement("\n".join(lines), condition(scope, Level.ITEM, 0))


def remainder_loop(scope):
    """An index goes on after a loop that work-items may leave at different times."""
    count = scope.program.geometry.items + scope.rng.choice([0, 3, 40, 100])
    source, variable = memory.add_buffer(scope.program, "in", "uint", count, "const "), target(scope, Level.ITEM)
    step = f"(a % 3 + 1) * {count // 5 + 1}"
    lines = ["{", "int at = i;", f"for (; at + {step} < {count}; at += 2 * {step})"]
    lines += [f"{variable} += {source}[at] ^ {source}[at + {step}];"]
    lines += [f"for (; at < {count}; at += {step})", f"{variable} += {source}[at];", "}"]
    return statement("\n".join(lines))


def inexact_math(scope):
    """The results go to memory alone. They need only be near the reference's, but must agree between widths."""
    rng, program = scope.rng, scope.program
    element = rng.choice(["float", "double"])
    # LLVM may vectorise the loop over a work-item's own row.
    length = rng.choice([1, 4, 19, 40]) if program.geometry.items * 40 <= memory.MAX_ELEMENTS else 1
    results = memory.add_buffer(program, "records", element, program.geometry.items * length)
    if "tolerance=1e-5" not in program.settings:
        program.settings.append("tolerance=1e-5")
    formula = rng.choice(["sin(v) * cos(v)", "cos(v * v * v)", "exp(-v / 4000)", "log(v + 1)", "pow(v + 1, ({0})0.3)"])
    value = convert(scope, "((seed + 977 * k) % 40000)", "uint", element)
    lines = ["{", "uint seed = $;", f"for (int k = 0; k < {length}; k++) {{", f"{element} v = {value};"]
    lines += [f"{results}[i * {length} + k] = {formula.format(element)};", "}", "}"]
    return statement("\n".join(lines), expression(scope, "uint", rng.choice(list(Level)), 0))


def register_weights(scope):
    has_room = scope.program.has_room
    return {
        updated_in_loop: 2.5 * has_room,
        private_vectors: 2 * (scope.features.extras and has_room),
        struct_copy: 1 * has_room,
        through_private: 1 * has_room,
        remainder_loop: 0.7 * has_room,
        binned: 0.7 * has_room,
        inexact_math: 10 * (scope.features.math and has_room),
    }
