"""Statements that are right only if what Clang says about aliasing is kept within its scope."""

from . import indices, memory
from .code import Code, Level, statement
from .expressions import expression
from .groups import BARRIER, target
from .runs import absorb, run_length

# Clears the exponent's top bit, which leaves a finite float, and often a subnormal one.
FINITE = "0xBF87FFFFu"


def restrict_helper(scope, space, element):
    """Its pointers must differ within a call. One call's source may be another's destination."""
    program = scope.program
    name = program.fresh(f"{program.name}_step")
    body = scope.rng.choice(
        ["*to = *from + by;"] * 3 + ["*to += *from - by;", "*to = by;\n*to += *from;"]
    )
    pointers = f"{space} {element} *restrict to, {space} const {element} *restrict from"
    program.helpers[name] = Code(f"static void {name}({pointers}, {element} by) {{\n{body}\n}}\n")
    return name


def restrict_calls(scope):
    """Walks along a row of the work-item's own, or to and fro between two of its cells."""
    rng, program = scope.rng, scope.program
    element = rng.choice(["uint", "uint", "uchar", "ulong", "float"])
    is_private = rng.random() < 0.2
    length = run_length(scope, [6, 12] if scope.loops else [12, 40, 70, 140])
    step = restrict_helper(scope, "private" if is_private else "global", element)
    if is_private:
        row = f"{element} row[{length}] = {{({element})(char)i, 2}};"
    else:
        rows = memory.add_buffer(program, "rows", element, program.geometry.items * length)
        row = f"global {element} *row = {rows} + i * {length};"
    distance = rng.randint(1, min(2, length - 1))
    gap = program.add_parameter("gap", "int ", f"int={distance}")
    end = indices.uniform_number(scope, length - distance)
    calls = rng.choice(
        [
            *[f"{step}(row + t + {gap}, row + t, by);"] * 3,
            f"{step}(row + {end} - 1 - t, row + {end} - 1 - t + {gap}, by);",
            f"{step}(row + t % 2 * {gap}, row + (t + 1) % 2 * {gap}, by);",
            f"{step}(row + {gap}, row, by);\n{step}(row, row + {distance}, by);",
        ]
    )
    lines = ["{", row, f"{element} by = $;", f"for (int t = 0; t < {end}; t++) {{", calls, "}"]
    lines += [absorb(scope, target(scope, Level.ITEM), f"row[i % {length}]", element), "}"]
    return statement("\n".join(lines), expression(scope, element, Level.ITEM, 0))


def add_local_memory(program, bytes_per_item):
    """It has no declared type, so each store may give it another."""
    size = bytes_per_item * program.geometry.group_size
    return program.add_parameter("memory", "local ulong *", f"local[{size}]")


def restrict_exchange(scope):
    """Two halves of local memory swap roles at each barrier."""
    step, space = restrict_helper(scope, "local", "uint"), add_local_memory(scope.program, 8)
    lines = [
        "{",
        f"local uint *halves = (local uint *){space};",
        BARRIER,
        "halves[lid] = halves[size + lid] = $;",
        f"for (int t = 0; t < {indices.uniform_number(scope, 3)}; t++) {{",
        BARRIER,
        f"{step}(halves + (t + 1) % 2 * size + lid, halves + t % 2 * size + (lid + 1) % size, t);",
        "}",
        f"{target(scope, Level.ITEM)} += halves[size + lid];",
        "}",
    ]
    return statement("\n".join(lines), expression(scope, "uint", Level.ITEM, 0))


def retyped_local(scope):
    """The same local memory holds one type after another."""
    rng, space = scope.rng, add_local_memory(scope.program, 8)
    stretches = []
    for element in rng.sample(["uint", "float", "ushort", "ulong", "double"], rng.randint(2, 3)):
        view = f"((local {element} *){space})"
        place = rng.choice(["lid", "size - 1 - lid", "(lid + 1) % size", "0"])
        read = absorb(scope, target(scope, Level.ITEM), f"{view}[{place}]", element)
        value = expression(scope, element, Level.ITEM, 0)
        stretches.append(statement(f"{BARRIER}\n{view}[lid] = $;\n{BARRIER}\n{read}", value))
    return Code(*stretches)


def punned_private(scope):
    """Writes words, changes one element as another type, and reads one as a third."""
    rng, variable = scope.rng, target(scope, Level.ITEM)
    counts = {"uchar": 16, "ushort": 8, "uint": 4, "ulong": 2, "float": 4}
    written, read = rng.choice(list(counts)), rng.choice(["uchar", "ushort", "uint", "ulong"])
    pause = statement(BARRIER) if scope.may_meet else ""

    def place(element):
        return Code(expression(scope, "uint", rng.choice(list(Level)), 0), f" % {counts[element]}")

    def array(element):
        return f"{element} {element}s[{counts[element]}];"

    words = f"{{seed & {FINITE}, b & {FINITE}, i, 5}}"
    change = f"* 0.75f + {rng.choice('01')}" if written == "float" else "/ 3 + 7"
    if rng.random() < 0.5:
        members = " ".join(map(array, dict.fromkeys(["uint", written, read])))
        lines = [f"union {{ {members} }} both = {{{words}}};"]
        lines += [f"$both.{written}s[at] = both.{written}s[at] {change};"]
        lines += [f"${variable} += both.{read}s[$];"]
    else:
        lines = [f"uint words[4] = {words};", f"{written} first[{counts[written]}];"]
        lines += [f"{read} second[{counts[read]}];", "__builtin_memcpy(first, words, 16);"]
        lines += [f"$first[at] = first[at] {change};", "__builtin_memcpy(second, first, 16);"]
        lines += [f"${variable} += second[$];"]
    template = "\n".join(["{", "uint seed = $;", "uint at = $;", *lines, "}"])
    seed = expression(scope, "uint", Level.ITEM, 1)
    return statement(template, seed, place(written), Code(pause), pause, place(read))


def punned_value(scope):
    """Does arithmetic on a word's bits as a float, and takes the result's bits."""
    cast = scope.rng.choice(
        [
            f"as_uint(as_float($ & {FINITE}) * 0.75f)",
            f"as_uint2((double)as_float($ & {FINITE})).y",
            f"as_ushort4(as_float2((uint2)($, b) & {FINITE}).yx * 3).z",
            "as_uchar8(as_double((ulong)$ << 21) * 0.5).s5",
        ]
    )
    value = expression(scope, "uint", Level.ITEM, 1)
    return statement(f"{target(scope, Level.ITEM)} += {cast};", value)


def aliasing_weights(scope):
    features, has_room = scope.features, scope.program.has_room
    # Only the kernel's own calls bring a helper into its text.
    has_restrict = features.restrict and has_room and not scope.in_helper
    # A work-item that has returned would leave its cells unwritten.
    all_meet = scope.may_meet and not features.early_returns
    return {
        restrict_calls: 14 * has_restrict,
        restrict_exchange: 8 * (has_restrict and all_meet),
        retyped_local: 12 * (features.punning and has_room and all_meet),
        punned_private: 8 * features.punning,
        punned_value: 4 * features.punning,
    }
