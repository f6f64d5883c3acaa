"""Atomics of every width and order, and locks. The results are the same in any order of arrival."""

from . import memory
from .code import Code, Level, statement
from .expressions import expression
from .groups import BARRIER, target, tile_update

FENCE = "mem_fence(CLK_GLOBAL_MEM_FENCE | CLK_LOCAL_MEM_FENCE);"


def c11(rng, name, pointer, *operands, order, kind="uint", space="global"):
    """A call that is at least as strong as `order`."""
    arguments = [f"(volatile {space} atomic_{kind} *)({pointer})", *operands]
    if rng.random() < 0.25:
        return f"atomic_{name}({', '.join(arguments)})"
    arguments.append(f"memory_order_{order}")
    arguments += ["memory_order_relaxed"] * name.startswith("compare")
    arguments.append("memory_scope_device" if space == "global" else "memory_scope_work_group")
    return f"atomic_{name}_explicit({', '.join(arguments)})"


def add_zeros(program, prefix, element, count):
    return program.add_parameter(prefix, f"global {element} *", f"{element}[{count}]=0")


def any_order(rng):
    return rng.choice(["relaxed", "relaxed", "acquire", "release", "acq_rel", "seq_cst"])


def integer_update(scope):
    rng, program = scope.rng, scope.program
    kind, is_own = rng.choice(["uint", "int", "ulong", "ulong", "long"]), rng.random() < 0.3
    operation = rng.choice(["add", "add", "sub", "xor", "or", "and", "min", "max"])
    cells = memory.add_buffer(program, "cells", kind, program.geometry.items + 5)
    cell = f"{cells} + {f'i + {rng.randrange(4)}' if is_own else rng.choice(['at', 'at', 'x + a % 5', 'i / 64 + x % 5'])}"
    if "long" in kind and rng.random() < 0.5:
        call = f"atom_{operation}({cell}, sent)"
    else:
        call = c11(rng, f"fetch_{operation}", cell, "sent", order=any_order(rng), kind=kind)
    if is_own:
        call = f"{target(scope, Level.ITEM)} += (ulong){call} >> {rng.choice([0, 20])}"
    place, value = (expression(scope, "uint", rng.choice(list(Level)), 0) for _ in range(2))
    lines = ["{", "uint at = $ % 5;", f"{kind} sent = $ * 0x100010001ul;", f"{call};", "}"]
    return statement("\n".join(lines), place, value)


def real_update(scope):
    """Adds whole numbers so small that every partial sum is exact."""
    rng = scope.rng
    kind, bits = rng.choice([("float", "uint"), ("double", "ulong")])
    cell = f"{add_zeros(scope.program, 'sums', kind, scope.program.geometry.items + 3)} + {rng.choice(['at', 'at', 'x + a % 3', 'i + 1'])}"
    operation = rng.choice(["add", "add", "sub", "min", "max", "swap"])
    if operation == "swap":
        new = f"as_{bits}(as_{kind}(old) + sent)"
        name = f"compare_exchange_{rng.choice(['weak', 'strong'])}"
        swap = c11(rng, name, cell, "&old", new, order=any_order(rng), kind=bits)
        update = f"{bits} old = 0;\nwhile (!{swap}) {{}}"
    else:
        update = c11(rng, f"fetch_{operation}", cell, "sent", order=any_order(rng), kind=kind) + ";"
    place, value = (expression(scope, "uint", rng.choice(list(Level)), 0) for _ in range(2))
    lines = ["{", "uint at = $ % 3;", f"{kind} sent = (int)($ % 8) - 3;", update, "}"]
    return statement("\n".join(lines), place, value)


def lock_operations(rng, space):
    """An expression that tries to take `lock` and is true if it did, and how to release it."""

    def call(name, *operands, order, kind="uint"):
        return c11(rng, name, "lock", *operands, order=order, kind=kind, space=space)

    if rng.random() < 0.4:
        attempt = rng.choice(["atomic_xchg(lock, 1)", "atomic_cmpxchg(lock, 0, 1)"])
        release = rng.choice(["atomic_xchg(lock, 0);", "atomic_and(lock, 0);"])
        return f"!{attempt}", f"{FENCE}\n{release}"
    if rng.random() < 0.25:
        attempt = call("flag_test_and_set", order="acquire", kind="flag")
        return f"!{attempt}", call("flag_clear", order="release", kind="flag") + ";"
    exchange = call("exchange", "1u", order="acquire")
    attempts = [f"!{exchange}", f"(!{call('load', order='relaxed')} && !{exchange})"]
    attempts.append(f"(idle = 0, {call('compare_exchange_weak', '&idle', '1u', order='acquire')})")
    return rng.choice(attempts), call("store", "0u", order="release") + ";"


def locked_update(scope):
    """Draws a ticket and adds to a sum, by plain accesses under a lock. Who gets which ticket is
    open, so a ticket only chooses a cell to count in."""
    rng, program = scope.rng, scope.program
    space = "local" if scope.may_meet and rng.random() < 0.3 else "global"
    lines = ["{", "uint sent = $;", "uint ticket;", "uint idle;"]
    if space == "local":
        state = program.add_parameter("state", "local uint *", "local[24]")
        lines += [BARRIER, f"for (int t = 0; t < 6; t++) atomic_xchg({state} + t, 0);", BARRIER]
    else:
        state = add_zeros(program, "state", "uint", 6)
    lines.append(
        f"{space} uint *lock = {state}{rng.choice(['', '', ' + a % 2 * 3', ' + i % 2 * 3'])};"
    )

    attempt, release = lock_operations(rng, space)
    section = [FENCE] * ("mem_fence" in release)
    section += ["ticket = lock[1];", "lock[1] = ticket + 1;", "lock[2] += sent;", release]
    if rng.random() < 0.7:
        lines += [f"while (!({attempt})) {{}}", *section]
    else:
        lines += ["for (bool is_done = false; !is_done;) {", f"if ({attempt}) {{", *section]
        lines += ["is_done = true;", "}", "}"]

    pause = ""
    if scope.may_meet:
        pause = tile_update(scope) if rng.random() < 0.3 else statement(BARRIER)
    lines.append(f"$atomic_inc({add_zeros(program, 'drawn', 'uint', 13)} + ticket % 13);")
    if space == "local":
        lines += [BARRIER, f"{target(scope, Level.ITEM)} += lock[2];"]
    value = expression(scope, "uint", Level.ITEM, 1)
    return statement("\n".join([*lines, "}"]), value, Code(pause))


def last_arrival(scope):
    """Whoever counts last reads what all the others stored before they counted."""
    rng, program = scope.rng, scope.program
    shares = memory.add_buffer(program, "shares", "uint", program.geometry.items)
    state = add_zeros(program, "state", "uint", 2)
    count = c11(rng, "fetch_add", state, "1u", order="acq_rel")
    lines = [f"{shares}[i] = $;", f"if ({count} == n - 1) {{"]
    lines += [f"for (int t = 0; t < n; t++) {state}[1] = {state}[1] * 3 + {shares}[t];", "}"]
    return statement("\n".join(lines), expression(scope, "uint", Level.ITEM, 1))


def atomic_weights(scope):
    features = scope.features
    if not scope.program.has_room:
        return {}
    return {
        integer_update: 8 * features.atomics,
        # A helper's loops, within the kernel's, could make a sum too large to be exact.
        real_update: 8 * (features.atomics and not scope.in_helper),
        locked_update: 16 * features.locks,
        last_arrival: 4 * (features.locks and not scope.loops and not scope.in_helper),
    }
