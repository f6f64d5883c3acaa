"""Integers that are linear in the ids, or linear piece by piece, with known bounds.

A vectoriser guesses strides for these and tests the guess at run time, so the pieces are made to
end in the middle of tiles.
"""

from dataclasses import dataclass

NARROW_TYPES = {"uchar": (0, 255), "char": (-128, 127), "ushort": (0, 65535)}
# Sums and small multiples of anything within this cannot overflow an int.
MAX_MAGNITUDE = 2**27
MAX_BUFFER_ELEMENTS = 8192


@dataclass
class Index:
    """C text of a signed type, whose value is from `low` to `high`."""

    text: str
    low: int
    high: int


def uniform_number(scope, value):
    """The value as a literal, an argument, or a member of an argument."""
    program, form = scope.program, scope.rng.choice(["literal", "argument", "argument", "member"])
    if form == "literal" or not program.has_room:
        return f"({value})"
    if form == "argument":
        return program.add_parameter("number", "int ", f"int={value}")
    kind = f"struct {program.name}_box "
    return f"{program.add_parameter('box', kind, f'{{char=1 int={value}}}')}.value"


def start(scope):
    geometry = scope.program.geometry
    ends = [("x", geometry.extent[0])] * 5 + [("y", geometry.extent[1]), ("i", geometry.items)] * 2
    ends += [(loop.counter, loop.limit) for loop in scope.loops] * 2
    if scope.features.group_ids:
        ends += [("lid", geometry.group_size), ("get_local_id(0)", geometry.local_size[0])] * 2
    name, end = scope.rng.choice(ends)
    kind = "int" if "int" in scope.program.index_type else "long"
    return Index(f"({kind}){name}", 0, end - 1)


def piecewise_linear(scope, steps):
    index = start(scope)
    for _ in range(steps):
        weights = {shifted: 5, scaled: 2, added: 2, clamped: 2, divided: 3, wrapped: 4, flipped: 4, chosen: 4}
        candidate = scope.pick(weights)(scope, index)
        if max(-candidate.low, candidate.high) <= MAX_MAGNITUDE:
            index = candidate
    return index


def shifted(scope, index):
    by = scope.rng.choice([1, -1, 7, -20, 100, 240, 65500, -(index.low + index.high) // 2])
    return Index(f"({index.text} + {uniform_number(scope, by)})", index.low + by, index.high + by)


def scaled(scope, index):
    by = scope.rng.choice([-1, -1, -2, 2, 2, 3, 4, 8])
    return Index(f"({index.text} * {by})", *sorted([index.low * by, index.high * by]))


def added(scope, index):
    other = start(scope)
    if scope.rng.random() < 0.4:
        other = scaled(scope, other)
    return Index(f"({index.text} + {other.text})", index.low + other.low, index.high + other.high)


def clamped(scope, index):
    bound, choose = scope.rng.randint(index.low, index.high), scope.rng.choice([min, max])
    number = uniform_number(scope, bound)
    if bound >= 0 and scope.rng.random() < 0.25:
        return Index(f"(int)min((uint){index.text}, (uint){number})", 0, bound)
    text = f"{choose.__name__}((int){index.text}, {number})"
    return Index(text, choose(index.low, bound), choose(index.high, bound))


def chosen(scope, index):
    """Mirrors the index, or sends it elsewhere, on one side of an edge."""
    rng, own = scope.rng, f"(int){index.text}"
    edge = rng.choice([index.low, index.high, rng.randint(index.low, index.high)])
    number, size = uniform_number(scope, edge), max(-index.low, index.high)
    if rng.random() < 0.3:
        return Index(f"__builtin_abs({own} - {number})", 0, max(edge - index.low, index.high - edge))
    other = rng.choice([f"2 * {number} - {own}", number, f"{own} + {number}", f"2 * {own}"])
    if rng.random() < 0.3:
        other = f"({uniform_number(scope, rng.randint(0, 1))} ? {number} : {other})"
    arms = rng.sample([own, other], 2)
    text = f"({own} {rng.choice(['<', '>', '>=', '==', '!='])} {number} ? {arms[0]} : {arms[1]})"
    return Index(text, -3 * size, 3 * size)


def divided(scope, index):
    rng = scope.rng
    by, bits = rng.choice([1, 3, 16, 37, 64, 100, 150, 300, -50]), rng.choice([1, 2, 4, 6, 7])
    match rng.choice(["/", "%", "%", "unsigned %", ">>"]):
        case "/":
            ends = sorted([int(index.low / by), int(index.high / by)])
            return Index(f"({index.text} / {uniform_number(scope, by)})", *ends)
        case "%":
            low = 1 - abs(by) if index.low < 0 else 0
            return Index(f"({index.text} % {uniform_number(scope, by)})", low, abs(by) - 1)
        case "unsigned %":
            text = f"(int)((uint){index.text} % {uniform_number(scope, abs(by))})"
            return Index(text, 0, abs(by) - 1)
        case ">>":
            return Index(f"({index.text} >> {bits})", index.low >> bits, index.high >> bits)


def wrapped(scope, index):
    rng = scope.rng
    if rng.random() < 0.5:
        kind = rng.choice(list(NARROW_TYPES))
        return Index(f"(int)({kind}){index.text}", *NARROW_TYPES[kind])
    mask = rng.choice([15, 31, 63, 127, 255, 1023, 64, 192, 126, 0x1F0, 0x17F])
    return Index(f"({index.text} & {uniform_number(scope, mask)})", 0, mask)


def flipped(scope, index):
    bits = scope.rng.choice([0, 1, 2, 6, 8, 16, 17, 32, 64, 96, 256, -1, -2, -64])
    end = 1 << max(-index.low, index.high, abs(bits)).bit_length()
    low = -end if min(index.low, bits) < 0 else 0
    operator = scope.rng.choice("^^|&")
    return Index(f"({index.text} {operator} {uniform_number(scope, bits)})", low, end - 1)


def subscript(scope):
    """Text that counts from 0, and the elements that it can reach."""
    index = piecewise_linear(scope, scope.rng.randint(1, 3))
    if index.high - index.low >= MAX_BUFFER_ELEMENTS:
        index = Index(f"({index.text} & 511)", 0, 511)
    return f"{index.text} - ({index.low})", index.high - index.low + 1


def comparison(scope):
    rng = scope.rng
    index = piecewise_linear(scope, rng.randint(0, 2))
    if rng.random() < 0.15:
        index = wrapped(scope, shifted(scope, start(scope)))
    inside = rng.randint(index.low, index.high)
    # Near an end, a comparison can agree on both sides of a wrap.
    near_ends = [index.low + rng.choice([0, 3]), index.high - rng.choice([0, 3])]
    bound = uniform_number(scope, rng.choice([*near_ends, inside // 8 * 8, inside]))
    if rng.random() < 0.2:
        bound = piecewise_linear(scope, 1).text
    view = rng.choice(["", "", "(uint)", "(ulong)"])
    left, right = rng.sample([index.text, bound], 2)
    return f"({view}{left} {rng.choice(['<', '<=', '>', '>=', '==', '!='])} {view}{right})"
