"""Private arrays that live across part of a long row of conditional barriers."""

from .code import Code, Level, statement
from .expressions import condition, expression, scalar_types
from .groups import BARRIER, target
from .runs import absorb


def barrier_chain(scope):
    """The bits of an argument say which steps run, so the compiler cannot tell that an array is
    read only if it was written."""
    rng, program = scope.rng, scope.program
    barrier = BARRIER if scope.may_meet else "sub_group_barrier(CLK_LOCAL_MEM_FENCE);"
    count = rng.choice([5, 5, 6, 6, 8, 9])
    # Each link has a barrier, and is followed by a step without one.
    steps = [[] for _ in range(2 * count)]
    runs = [rng.random() < 0.7 for _ in steps]
    declarations = []
    for link in rng.sample(range(count), rng.randint(1, 3)):
        name, element = program.fresh("kept"), rng.choice(scalar_types(scope))
        length, written = rng.choice([3, 3, 8]), 2 * link
        read = written + 1 if rng.random() < 0.7 else rng.randrange(written + 1, len(steps))
        runs[written] = runs[read] = True
        declarations.append(f"{element} {name}[{length}];\n")
        head = f"for (int t = 0; t < {length}; t++) {name}[t] = ({element})t + "
        steps[written].append(Code(head, expression(scope, element, Level.ITEM, 0), ";\n"))
        use = absorb(scope, target(scope, Level.ITEM), f"{name}[(uint)($) % {length}]", element)
        steps[read].append(statement(use, Code(expression(scope, "uint", Level.ITEM, 0), " ^ i")))

    bits = sum(is_run << number for number, is_run in enumerate(runs))
    mask = program.add_parameter("links", "uint ", f"uint={bits}")
    text = []
    for number, parts in enumerate(steps):
        test, is_link = f"({mask} & {1 << number})", number % 2 == 0
        if parts:
            if is_link:
                parts.insert(0 if rng.random() < 0.85 else len(parts), statement(barrier))
            text.append(Code(f"if {test} {{\n", *parts, "}\n"))
        elif is_link:
            test = condition(scope, Level.GROUP, 0) if rng.random() < 0.15 else test
            text.append(statement(f"if $ {barrier}", test))
    return statement("{\n$$}", Code(*declarations), Code(*text))


def chain_weights(scope):
    features = scope.features
    in_sub_groups = features.sub_group_size > 0 and scope.control <= Level.SUB_GROUP
    is_possible = scope.program.has_room and (scope.may_meet or in_sub_groups)
    return {barrier_chain: 16 * (features.chains and is_possible)}
