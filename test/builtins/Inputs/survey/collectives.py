"""What the work-items of a group or a sub-group do together."""

import functools
import operator
import re

from .case import GROUP_SHAPE, GROUP_SIZE, ITEMS, SUB_GROUP_SIZE
from .header import Type
from .numbers import INF

UINT, UINT4 = Type.parse("uint"), Type.parse("uint4")
CLUSTER = 4
# Each with its identity.
OPERATORS = {
    "add": (operator.add, lambda t: 0),
    "mul": (operator.mul, lambda t: 1),
    "min": (min, lambda t: INF if t.is_float else t.highest),
    "max": (max, lambda t: -INF if t.is_float else t.lowest),
    "and": (operator.and_, lambda t: -1),
    "or": (operator.or_, lambda t: 0),
    "xor": (operator.xor, lambda t: 0),
}
# Each takes the work-item's lane, a full sub-group's lanes and the lanes that are set in the argument.
MASK_FUNCTIONS = {
    "inverse_ballot": lambda lane, lanes, chosen: lane in chosen,
    "ballot_bit_extract": lambda lane, lanes, chosen: 2 in chosen,
    "ballot_bit_count": lambda lane, lanes, chosen: len(chosen),
    "ballot_inclusive_scan": lambda lane, lanes, chosen: sum(other <= lane for other in chosen),
    "ballot_exclusive_scan": lambda lane, lanes, chosen: sum(other < lane for other in chosen),
    "ballot_find_lsb": lambda lane, lanes, chosen: min(chosen, default=None),
    "ballot_find_msb": lambda lane, lanes, chosen: max(chosen, default=None),
}
# The lane that each reads, from the work-item's own and the argument.
SHUFFLES = {
    "shuffle": lambda lane, number: number,
    "shuffle_xor": operator.xor,
    "shuffle_up": operator.sub,
    "shuffle_down": operator.add,
    "rotate": lambda lane, number: (lane + number) % SUB_GROUP_SIZE,
    "clustered_rotate": lambda lane, number: lane - lane % CLUSTER + (lane + number) % CLUSTER,
}
MAY_DIVERGE = re.compile(r"non_uniform|clustered_reduce|elect|broadcast_first|ballot$")


def peers(item, size):
    """The work-items of this one's group or sub-group."""
    start = item - item % GROUP_SIZE
    first = item - (item - start) % size
    return range(first, min(first + size, start + GROUP_SIZE))


def as_mask(lanes):
    return [sum(1 << lane for lane in lanes), 0, 0, 0]


def combination(case, span, is_logical, name):
    kind = case.declaration.parameters[0]
    number, (combine, identity) = kind.number, OPERATORS[name]
    values = case.tame(number) if number.is_float else number.edges
    values = (
        [0, 2, -1, 7]
        if is_logical
        else [0.5, -1.0, 2.0]
        if number.is_float and name == "mul"
        else values
    )
    rows = case.rows(kind, values)

    def expect(item, team, active):
        wanted = {
            "reduce": team,
            "scan_inclusive": range(item + 1),
            "scan_exclusive": range(item),
            "clustered_reduce": range(item - item % CLUSTER, item - item % CLUSTER + CLUSTER),
        }[span]
        parts = [
            bool(rows[other][0]) if is_logical else rows[other][0]
            for other in active
            if other in wanted
        ]
        total = functools.reduce(combine, parts, identity(number))
        if number.is_float:
            return [total or (0.0, -0.0)]
        return [bool(total) if is_logical else number.wrap(total)]

    return [case.each(kind, rows), *[CLUSTER] * (span == "clustered_reduce")], expect


def shuffle(case, name):
    kinds = case.declaration.parameters
    is_window = case.declaration.name.startswith("intel_") and len(kinds) == 3
    data = [case.rows(kinds[0], kinds[0].number.edges) for _ in range(1 + is_window)]
    numbers = [[3]] * ITEMS if "rotate" in name else case.rows(UINT, range(SUB_GROUP_SIZE))

    def expect(item, team, active):
        window, lane = divmod(SHUFFLES[name](item - team[0], numbers[item][0]), SUB_GROUP_SIZE)
        window += is_window and name == "shuffle_up"
        is_defined = 0 <= window < len(data) and lane < len(team)
        return data[window][team[lane]] if is_defined else [None] * kinds[0].length

    arguments = [*(case.each(kinds[0], rows) for rows in data), case.each(UINT, numbers)]
    return arguments + [CLUSTER] * name.startswith("clustered"), expect


def broadcast(case, name):
    kind, *ids = case.declaration.parameters
    rows = case.rows(kind, kind.number.edges)
    position = [3, 1, 1][: len(ids)]
    x, y, z = [*position, 0, 0, 0][:3]
    source = x + GROUP_SHAPE[0] * (y + GROUP_SHAPE[1] * z)
    return [case.each(kind, rows), *position], lambda item, team, active: rows[
        team[source] if ids else active[0]
    ]


def vote(case, name):
    kind = case.declaration.parameters[0]
    # Whole groups agree, or differ in a few work-items.
    usual = [(0, 2, 0, 2, 2, 0)[item // GROUP_SIZE] for item in range(ITEMS)]
    rows = [
        [2 - value if item >= 2 * GROUP_SIZE and item % 13 == 0 else value]
        for item, value in enumerate(usual)
    ]
    decide = {
        "all": lambda values: [all(values)],
        "any": lambda values: [any(values)],
        "all_equal": lambda values: [len(set(values)) == 1],
    }

    def expect(item, team, active):
        if name == "ballot":
            return as_mask(other - team[0] for other in active if rows[other][0])
        return decide[name]([rows[other][0] for other in active])

    return [case.each(kind, rows)], expect


def mask_function(case, name):
    masks = case.rows(UINT4, [0, 1, 0x80, 0x5A, 0xA5, 0xFFFFFFFF, 0xF06])
    masks = [masks[peers(item, SUB_GROUP_SIZE)[0]] for item in range(ITEMS)]

    def expect(item, team, active):
        lanes = range(SUB_GROUP_SIZE)
        return [
            MASK_FUNCTIONS[name](
                item - team[0], lanes, [at for at in lanes if masks[item][0] >> at & 1]
            )
        ]

    return [case.each(UINT4, masks), *[2] * name.endswith("extract")], expect


def plan(case, name):
    """The call's arguments, and a function that gives one work-item's result."""
    if found := re.fullmatch(r"(\w*reduce|scan_\w+sive)_(logical_)?([a-z]+)", name):
        return combination(case, *found.groups())
    if found := re.fullmatch(r"(eq|ge|gt|le|lt)_mask", name):
        holds = getattr(operator, found[1])
        return [], lambda item, team, active: as_mask(
            at - team[0] for at in team if holds(at, item)
        )
    if name == "elect":
        return [], lambda item, team, active: [item == active[0]]
    families = [
        (SHUFFLES, shuffle),
        (("broadcast", "broadcast_first"), broadcast),
        (("all", "any", "all_equal", "ballot"), vote),
        (MASK_FUNCTIONS, mask_function),
    ]
    return next((family(case, name) for names, family in families if name in names), None)


def build(case):
    declaration = case.declaration
    found = re.fullmatch(
        r"(?:intel_|get_)?(work|sub)_group_(?:non_uniform_)?(\w+)", declaration.name
    )
    if not (planned := found and plan(case, found[2])):
        return False
    (arguments, expect), size = planned, GROUP_SIZE if found[1] == "work" else SUB_GROUP_SIZE
    may_diverge = MAY_DIVERGE.search(declaration.name.replace("inverse_ballot", ""))
    # Lane 3, which broadcasts read, always takes part.
    takes_part = [
        not may_diverge or item - peers(item, size)[0] == 3 or case.random.random() < 0.6
        for item in range(ITEMS)
    ]
    results = []
    for item in range(ITEMS):
        team = peers(item, size)
        active = [other for other in team if takes_part[other]]
        results.append(
            expect(item, team, active) if takes_part[item] else [77] * declaration.result.length
        )
    guard = f"if ({case.each(UINT, [[flag] for flag in takes_part])})" if may_diverge else ""
    case.body = f"{guard} {case.output(declaration.result, results)} = {case.call(*arguments)};"
    case.in_groups = True
    return True
