"""Each work-item waits for a value from an earlier one, and then publishes its own.

Places are worked out from the global ids and constants, so a kernel need not read its group.
"""

import math

from . import indices, memory
from .atomics import FENCE, add_zeros, c11
from .code import Code, Level, statement
from .expressions import expression
from .groups import BARRIER, target
from .structs import declare_words

# A wait of this many tries cannot run out before the harness calls it a hang.
ENDLESS = 2**40


def linear(parts, sizes):
    return f"(({parts[2]}) * {sizes[1]} + {parts[1]}) * {sizes[0]} + {parts[0]}"


def split(number, sizes):
    return [f"{number} / {math.prod(sizes[:axis])} % {sizes[axis]}" for axis in range(3)]


def choose_source(scope, in_own_group):
    """Declares `source`, the `i` of the work-item to wait for. Also returns who has one."""
    rng, geometry = scope.rng, scope.program.geometry
    sizes = (*geometry.local_size, 1, 1)[:3]
    counts = [whole // part for whole, part in zip(geometry.extent, sizes, strict=True)]
    group = linear([f"{name} / {size}" for name, size in zip("xyz", sizes, strict=True)], counts)
    member = linear([f"{name} % {size}" for name, size in zip("xyz", sizes, strict=True)], sizes)
    last = geometry.group_size - 1
    if in_own_group:
        test, other_group = "member > 0", "group"
        other_member = rng.choice(["member - 1", "member - 1", "member / 2", "0"])
    else:
        back = rng.choice([1, 1, 1, max(counts[0] - 1, 1), counts[0]])
        test, other_group = f"group >= {back}", rng.choice([*[f"group - {back}"] * 4, "0"])
        other_member = rng.choice([f"{last}", f"{last}", f"{last} - member", "member"])
    groups, members = split(f"({other_group})", counts), split(f"({other_member})", sizes)
    place = zip(groups, sizes, members, strict=True)
    source = linear([f"{g} * {size} + {m}" for g, size, m in place], geometry.extent)
    return [f"int group = {group};", f"int member = {member};", f"int source = {source};"], test


def copied_flag_operations(scope):
    """The flag is one word of a volatile struct, all of which a poll copies."""
    program = scope.program
    kind, name = declare_words(program), program.fresh(f"{program.name}_poll")
    flags = add_zeros(program, "flags", "uint", 3 * program.geometry.items)
    records = f"((volatile global {kind} *){flags})"
    head = f"static uint {name}(volatile global {kind} *record, uint word)"
    program.helpers[name] = Code(f"{head} {{\n{kind} copy = *record;\nreturn copy.words[word];\n}}\n")
    return f"{name}({records} + source, b % 3)", f"{FENCE}\n{records}[i].words[b % 3] = sent;"


def flag_operations(scope):
    """An expression that reads the source's flag, and a statement that sets our own to `sent`."""
    rng, program = scope.rng, scope.program
    if rng.random() < 0.2:
        return copied_flag_operations(scope)
    flags = add_zeros(program, "flags", "uint", program.geometry.items)
    match rng.choice(["c11", "c11", "legacy", "legacy", "volatile"]):
        case "c11":
            poll = c11(rng, "load", "@", order="acquire")
            publish = c11(rng, "store", f"{flags} + i", "sent", order="release") + ";"
        case "legacy":
            poll = rng.choice(["atomic_add(@, 0)", "atomic_or(@, 0)", "atomic_cmpxchg(@, 0, 0)"])
            publish = f"{FENCE}\natomic_{rng.choice(['xchg', 'add', 'max'])}({flags} + i, sent);"
        case "volatile":
            poll = "*(volatile global uint *)(@)"
            publish = f"{FENCE}\n((volatile global uint *){flags})[i] = sent;"
    if rng.random() < 0.2:
        name = program.fresh(f"{program.name}_poll")
        head = f"__attribute__((noinline, cold)) static uint {name}(global uint *flag)"
        program.helpers[name] = Code(f"{head} {{\nreturn {poll.replace('@', 'flag')};\n}}\n")
        poll = f"{name}(@)"
    return poll.replace("@", f"{flags} + source"), publish


def polling_loop(scope, poll, in_own_group):
    rng, program = scope.rng, scope.program
    bodies = [f"if ((seen = {poll})) break;"] * 2
    match rng.choice(["unbounded", "long", "short", "short"]):
        case "unbounded":
            return rng.choice(
                [f"while (!(seen = {poll})) {{}}", f"while (!{poll}) {{}}\nseen = {poll};"]
            )
        case "long":
            tries = program.add_parameter("tries", "long ", f"long={ENDLESS}")
        case "short":
            tries = indices.uniform_number(scope, rng.choice([2, 5, 100]))
            bodies += [f"if (!seen) seen = {poll};", f"seen |= {poll};"]
            # Another thread's group might take longer than that.
            program.settings += ["threads=1"] * (not in_own_group)
    more = rng.choice(["", "", " && !seen"])
    return f"for (long t = 0; t < {tries}{more}; t++) {rng.choice(bodies)}"


def relay(scope):
    """Every work-item must get here, exactly once."""
    rng, program = scope.rng, scope.program
    in_own_group = program.geometry.group_size > 1 and rng.random() < 0.3
    program.settings.append("order=linear")
    declarations, has_source = choose_source(scope, in_own_group)
    poll, publish = flag_operations(scope)
    lines = ["{", *declarations, "uint seen = 0;", f"if ({has_source}) {{"]
    lines.append(polling_loop(scope, poll, in_own_group))
    if rng.random() < 0.5:
        notes = memory.add_buffer(program, "notes", "uint", program.geometry.items)
        lines += [FENCE] * ("mem_fence" in publish) + [f"if (seen) seen += {notes}[source];"]
        publish = f"{notes}[i] = sent * 5;\n{publish}"
    pause = statement(BARRIER) if scope.may_meet and not in_own_group and rng.random() < 0.6 else ""
    lines += ["}", "$uint sent = (seen * 3 + $) | 1;", publish]
    lines += [f"{target(scope, Level.ITEM)} += seen;", "}"]
    return statement("\n".join(lines), Code(pause), expression(scope, "uint", Level.ITEM, 0))
