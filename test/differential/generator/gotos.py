"""Blocks joined by arbitrary jumps, which make cycles with several entries."""

from .code import Code, Level, statement
from .expressions import condition, expression
from .groups import target
from .scope import Loop


def goto_graph(scope, level, make_block):
    """A block that may jump backwards first counts a step, and leaves when the steps run out.
    `path` records the blocks passed, and steers most of the jumps."""
    rng, program = scope.rng, scope.program
    own = Loop(program.fresh("k"), rng.choice([3, 5] if scope.loops else [4, 9, 19]), level)
    k, path = own.counter, program.fresh("path")
    inner = scope.nested(level, loops=(*scope.loops, own), has_known_company=False)
    labels = [f"node{number}_{k}" for number in range(rng.randint(3, 5))]

    entries = rng.sample(labels, rng.randint(2, len(labels)))
    parts = [statement(f"if $ goto {label};", test(inner, path)) for label in entries]
    if rng.random() < 0.3:
        parts = [jumps(inner, path, labels)]
    for number, label in enumerate(labels):
        step = f"{path} = {path} * {2 * number + 3} + ({path} >> 3) + {number + 1};"
        parts += [f"{label}:;\n", statement(step)]
        if program.statements_left > 0 and rng.random() < 0.15:
            parts.append(make_block(inner, 1))
        if rng.random() < 0.8:
            parts += [f"if (++{k} >= {own.limit}) goto after_{k};\n", jumps(inner, path, labels)]
        else:
            parts.append(jumps(inner, path, [*labels[number + 1 :], f"after_{k}"]))
    # The `do` gives a `continue` in the blocks something to leave.
    lines = ["{", f"uint {path} = $;", "do {", f"{program.index_type} {k} = 0;", "$} while (0);"]
    lines += [f"after_{k}:;", f"{target(scope, level)} += {path};", "}"]
    seed = Code(expression(scope, "uint", level, 0), " + i" * (level == Level.ITEM))
    return statement("\n".join(lines), seed, Code(*parts))


def test(scope, path):
    if scope.rng.random() < 0.75:
        return Code(f"({path} & {1 << scope.rng.randrange(6)})", simpler=["(1)", "(0)"])
    return condition(scope, scope.rng.choice([scope.control, Level.GROUP]), 0)


def jumps(scope, path, labels):
    rng = scope.rng
    targets = rng.sample(labels, 3) if len(labels) >= 3 else rng.choices(labels, k=3)
    first, second, third = (f"goto {label};" for label in targets)
    match scope.pick({"one": 4, "two": 4, "switch": 1.5, "always": 0.2}):
        case "one":
            return statement(f"if $ {first}", test(scope, path))
        case "two":
            return statement(f"if $ {first}\n{second}", test(scope, path))
        case "switch":
            cases = f"case 0: {first}\ncase 1: case 3: {second}\n"
            cases += f"{rng.choice(['case 2', 'default'])}: {third}"
            return statement(f"switch ({path} % 5) {{\n{cases}\n}}")
        case "always":
            return statement(first)
