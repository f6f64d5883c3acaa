"""Statements in which work-items cooperate."""

from . import memory
from .code import Level, statement
from .expressions import condition, expression

BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);"
FOLDS = ["add", "add", "min", "max"]


def target(scope, level):
    """A uint variable that may be given a value of that level here."""
    level = max(level, scope.control)
    variables = [each for each in scope.variables if each.level >= level and each.type == "uint"]
    return scope.rng.choice(variables).name


def plain_barrier(scope):
    return statement(BARRIER)


def tile_update(scope):
    """The tile is written only between two barriers, so any other code may read it."""
    rng = scope.rng
    atomic = rng.choice(["add", "xor", "min", "max"])
    update = rng.choice(
        [
            "tile[lid] = sent;",
            "tile[size - 1 - lid] += sent;",
            "if (sent % 3 == 0) tile[lid] ^= sent;",
            "if (lid == 0) tile[sent % size] = sent;",
            "if (lid < size / 2) tile[lid] += tile[lid + size / 2] + sent;",
            f"atomic_{atomic}(&tile[sent % size], sent + lid);",
        ]
    )
    read = f"{target(scope, Level.ITEM)} += tile[(lid + 1) % size];"
    lines = ["{", "uint sent = $;", BARRIER, update, BARRIER, read, "}"]
    return statement("\n".join(lines), expression(scope, "uint", Level.ITEM, 1))


def stepping_counter(scope):
    """It starts apart in each work-item and steps alike in all, across a barrier."""
    rng = scope.rng
    kind = rng.choice(["int", "uint", "long", "uchar"])
    step = rng.choice(["3", "a % 5", "t * (a % 3)", "lid % 2"])
    lines = [
        "{",
        f"{kind} at = lid;",
        f"for (int t = 0; t < a % 4; t++, at += {step}) {{",
        BARRIER,
        "tile[lid] += at;",
        BARRIER,
        f"{target(scope, Level.ITEM)} += tile[at % size] + at;",
        "}",
        "}",
    ]
    return statement("\n".join(lines))


def block_walk(scope):
    """Each iteration takes another block of a buffer into the tile. The last block ends where the buffer does."""
    rng, program = scope.rng, scope.program
    blocks = memory.add_buffer(program, "in", "uint", 3 * program.geometry.items, "const ")
    advance = rng.choice(["at += n;", "if (lid % 3) at += n;", "at = min(at + (long)n, 2 * (long)n);", "at += t;"])
    lines = [
        "{",
        "long at = i;",
        "for (int t = 0; t < a % 4; t++) {",
        BARRIER,
        f"tile[lid] = {blocks}[at];",
        advance,
        BARRIER,
        f"{target(scope, Level.ITEM)} += tile[(lid + 1) % size];",
        "}",
        "}",
    ]
    return statement("\n".join(lines))


def carried_variables(scope):
    """Three variables cross the barriers of a loop, and are updated, copied and swapped on some paths."""
    rng = scope.rng

    def step():
        one, other, third = rng.sample(["p", "q", "r"], 3)
        change = rng.choice(
            [
                f"{one} = {one} * 3 + tile[(lid + t) % size];",
                f"{one} = {other}, {other} += tile[size - 1 - lid];",
                f"{third} = {one}, {one} = {other} ^ tile[lid], {other} = {third};",
                f"for (int u = 0; u < t; u++) {one} += {other} ^ tile[u % size];",
            ]
        )
        guard = rng.choice(["", "if (t % 2) ", "if (lid < 9 * t) ", f"if ({third} & 4) "])
        return rng.choice([guard + change] * 2 + [f"{BARRIER}\ntile[lid] += {one};\n{BARRIER}"])

    loop = ["for (; t < a % 5; t++) {", step(), BARRIER, *(step() for _ in range(rng.randint(1, 5))), "}"]
    result = f"{target(scope, Level.ITEM)} += {rng.choice(['p', 'p + q * 3', 'p + q * 3 + r * 5'])};"
    lines = ["{", "uint p = $, q = lid, r = 1;", "int t = 0;", *loop, step(), result, "}"]
    return statement("\n".join(lines), expression(scope, "uint", Level.ITEM, 1))


def own_element(scope):
    """The barrier in the middle orders nothing, unless the index is another's."""
    index = scope.rng.choice(["lid", "lid", "size - 1 - lid"])
    lines = [
        BARRIER,
        "tile[lid] ^= sent;",
        BARRIER,
        f"{target(scope, Level.ITEM)} += tile[{index}];",
        BARRIER,
    ]
    return statement(
        "\n".join(["{", "uint sent = $;", *lines, "}"]),
        expression(scope, "uint", Level.ITEM, 1),
    )


def tree_reduction(scope):
    lines = [
        "for (int stride = 128; stride > 0; stride /= 2) {",
        BARRIER,
        "if (lid < stride && lid + stride < size) tile[lid] += tile[lid + stride];",
        "}",
        BARRIER,
        f"{target(scope, Level.GROUP)} ^= tile[0];",
    ]
    return statement("\n".join(lines))


def guarded_update(scope):
    """Between two barriers, only the first few work-items have anything to do."""
    rng = scope.rng
    own = rng.choice(["lid", "(int)get_local_id(0)", "(short)get_local_id(1)", "(uchar)lid"])
    tests = [f"{own} {operator} limit" for operator in ("<", "<=", "==", ">")]
    tests += [f"limit > {own}", f"(uint){own} < (uint)limit", f"{own} == 0", "a % 2"]
    test = rng.choice([" && ", " && ", " || "]).join(rng.sample(tests, rng.randint(1, 2)))
    update = f"if ({test}) tile[lid] += limit + lid;"
    read = f"{target(scope, Level.ITEM)} += tile[lid];"
    lines = ["{", "int limit = (int)($ % 70) - 3;", BARRIER, update, BARRIER, read, "}"]
    return statement("\n".join(lines), expression(scope, "uint", Level.GROUP, 0))


def butterfly(scope):
    """Each work-item reads, or writes, the element of a partner."""
    rng, result = scope.rng, target(scope, Level.ITEM)
    distance = rng.choice(["1", "4", "16", "37", "a % 64", "b % 8"])
    access = rng.choice([f"{result} += tile[other];", f"tile[other] = {result};"])
    lines = [f"uint other = lid ^ ({distance});", "bool is_wanted = $;", BARRIER]
    lines += [f"if (other < size && is_wanted) {access}", BARRIER]
    return statement("\n".join(["{", *lines, f"{result} ^= tile[lid];", "}"]), condition(scope, Level.GROUP, 0))


def collective(scope, call, result_level, *operands):
    return statement(f"{target(scope, result_level)} += {call};", *operands)


def shared_collective(scope, prefix, level):
    """The operations that groups and sub-groups both have."""
    rng = scope.rng
    # A signed sum may not overflow.
    fold = rng.choice(FOLDS)
    kind = rng.choice(["uint", "uint", "ulong"] + ["int"] * (fold != "add"))
    value = expression(scope, "uint", rng.choice([Level.GROUP, *[Level.ITEM] * 4]), 1)
    match rng.choice(["reduce", "reduce", "scan_inclusive", "scan_exclusive", "vote"]):
        case "reduce":
            return collective(scope, f"{prefix}_reduce_{fold}(({kind})$)", level, value)
        case "vote":
            call = f"{prefix}_{rng.choice(['any', 'all'])}($) != 0"
            return collective(scope, call, level, condition(scope, Level.ITEM, 0))
        case scan:
            return collective(scope, f"{prefix}_{scan}_{fold}(({kind})$)", Level.ITEM, value)


def group_collective(scope):
    if scope.rng.random() < 0.8:
        return shared_collective(scope, "work_group", Level.GROUP)
    sizes = scope.program.geometry.local_size
    call = f"work_group_broadcast($, {', '.join(f'$ % get_local_size({axis})' for axis in range(len(sizes)))})"
    ids = [expression(scope, "uint", Level.GROUP, 0) for _ in sizes]
    return collective(scope, call, Level.GROUP, expression(scope, "uint", Level.ITEM, 1), *ids)


def sub_group_collective(scope):
    rng = scope.rng
    if rng.random() < 0.55:
        return shared_collective(scope, "sub_group", Level.SUB_GROUP)
    value = expression(scope, rng.choice(["uint", "uint", "uchar", "ulong"]), Level.ITEM, 1)
    name, level = rng.choice([("broadcast", Level.SUB_GROUP), *[("shuffle", Level.ITEM)] * 2])
    if rng.random() < 0.6:
        call = f"sub_group_{name}($, $ % get_sub_group_size())"
        return collective(scope, call, level, value, expression(scope, "uint", level, 0))
    delta, lane = rng.randint(1, 3), "get_sub_group_local_id()"
    name, exists = rng.choice(
        [
            ("up", f"{lane} >= {delta}"),
            ("down", f"{lane} + {delta} < get_sub_group_size()"),
            ("xor", f"({lane} ^ {delta}) < get_sub_group_size()"),
        ]
    )
    use = f"if ({exists}) {target(scope, Level.ITEM)} += got;"
    return statement(f"{{\nuint got = sub_group_shuffle_{name}($, {delta});\n{use}\n}}", value)


def non_uniform_collective(scope):
    rng = scope.rng
    fold = rng.choice([*FOLDS, "mul", "and", "or", "xor"])
    operation = rng.choice(["reduce", "scan_inclusive", "scan_exclusive"])
    calls = [f"sub_group_non_uniform_{operation}_{fold}($)"] * 3
    calls += ["sub_group_broadcast_first($)", "sub_group_ballot($ & 1).x"]
    calls += ["(sub_group_elect() != 0) * $"]
    return collective(
        scope, rng.choice(calls), Level.ITEM, expression(scope, "uint", Level.ITEM, 1)
    )


def cooperation_weights(scope):
    features, is_together = scope.features, scope.control == Level.GROUP
    has_barriers = scope.may_meet
    has_sub_groups = features.sub_group_size > 0
    is_non_uniform = has_sub_groups and scope.control == Level.ITEM and scope.has_known_company
    return {
        plain_barrier: 3 * has_barriers,
        tile_update: 7 * has_barriers,
        stepping_counter: 1 * has_barriers,
        block_walk: 1 * has_barriers,
        carried_variables: 1 * has_barriers,
        own_element: 1 * has_barriers,
        guarded_update: 4 * has_barriers,
        butterfly: 3 * has_barriers,
        tree_reduction: 1 * has_barriers,
        group_collective: 7 * (features.group_collectives and is_together),
        sub_group_collective: 10 * (has_sub_groups and scope.control <= Level.SUB_GROUP),
        non_uniform_collective: 10 * is_non_uniform,
    }
