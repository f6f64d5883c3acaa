"""The functions that treat each element alone, with references in exact arithmetic.

A reference takes the first parameter's type, the result's type and one element of each argument. A
function that also writes through a pointer gives a list of its two results.
"""

import math
import operator
import re
from fractions import Fraction

from .numbers import INF, NAN, NUMBERS, ROUNDINGS, Near

INT, FLOAT = NUMBERS["int"], NUMBERS["float"]
ZEROS = (0.0, -0.0)


def is_finite(*values):
    return all(map(math.isfinite, values))


def to_whole(rounding):
    return lambda t, r, x: math.copysign(rounding(Fraction(x)), x) if is_finite(x) else x


def ignoring_nan(choose):
    def reference(t, r, x, y):
        if math.isnan(x) or math.isnan(y):
            return y if math.isnan(x) else x
        return ZEROS if x == y == 0 else choose(x, y)

    return reference


fmin, fmax, floor = ignoring_nan(min), ignoring_nan(max), to_whole(math.floor)


def fma(t, r, x, y, z):
    if not is_finite(x, y, z):
        return z if is_finite(x, y) else x * y + z
    exact = Fraction(x) * Fraction(y) + Fraction(z)
    return t.round(exact) if exact else x * y + z if z == 0 else 0.0


def fdim(t, r, x, y):
    if x <= y:
        return 0.0
    return t.round(Fraction(x) - Fraction(y) if is_finite(x, y) else x - y)


def fract(t, r, x):
    if x == 0 or not is_finite(x):
        return [x if math.isnan(x) else math.copysign(0, x), x]
    return [min(t.round(Fraction(x) - math.floor(x)), 1 - t.ulp(0.5)), floor(t, r, x)]


def nextafter(t, r, x, y):
    if math.isnan(x) or math.isnan(y) or x == y:
        return y if x == y else NAN
    if x == 0:
        return math.copysign(t.ulp(0.0), y)
    return t.from_bits(t.to_bits(x) + (1 if abs(y) > abs(x) and (x < 0) == (y < 0) else -1))


def remainder_by(function):
    return lambda t, r, x, y: NAN if y == 0 or math.isinf(x) else function(x, y)


def remquo(t, r, x, y):
    rest = remainder_by(math.remainder)(t, r, x, y)
    quotient = round(Fraction(x) / Fraction(y)) if is_finite(x, y, rest) else 0
    return [rest, int(math.copysign(abs(quotient) % 128, -1 if quotient < 0 else 1))]


def ldexp(t, r, x, n):
    return (
        t.round(Fraction(x) * Fraction(2) ** min(max(n, -5000), 5000)) if x and is_finite(x) else x
    )


def ilogb(t, r, x):
    return INT.lowest if x == 0 else math.frexp(x)[1] - 1 if is_finite(x) else INT.highest


def clamp(t, r, x, low, high):
    if not low <= high:
        return None
    return ZEROS if t.is_float and min(max(low, x), high) == 0 else min(max(low, x), high)


def smoothstep(t, r, low, high, x):
    if low >= high:
        return None
    part = min(max((x - low) / (high - low), 0), 1)
    return Near(part * part * (3 - 2 * part), 4 * t.ulp(1))


def scaled_by(factor):
    return lambda t, r, x: Near(t.round(Fraction(x) * factor), 2 * t.ulp(x * factor))


def field(t, x, offset, count):
    return t.to_bits(x) >> offset & (1 << count) - 1


def bitfield(function):
    """The last two arguments are an offset and a count, which must lie within the type."""
    return lambda t, r, *values: (
        r.wrap(function(t, *values)) if sum(values[-2:]) <= t.bits else None
    )


def to_bfloat16(t, r, x):
    if math.isnan(x):
        return tuple(sign | 0x7F80 | fraction for sign in (0, 0x8000) for fraction in range(1, 128))
    return round(Fraction(FLOAT.to_bits(x), 1 << 16))


def in_24_bits(function):
    def reference(t, r, x, y, *rest):
        is_small = all(t.lowest >> 8 <= value <= t.highest >> 8 for value in (x, y))
        return r.wrap(function(x, y, *rest)) if is_small else None

    return reference


def conversion(saturates, mode):
    def reference(t, r, x):
        if r.is_float:
            return r.round(x, mode or "rte")
        if not t.is_float:
            return r.saturate(x) if saturates else r.wrap(x)
        whole = ROUNDINGS[mode or "rtz"](x) if is_finite(x) else x
        if saturates:
            return 0 if math.isnan(x) else r.saturate(whole)
        return whole if r.lowest <= whole <= r.highest else None

    return reference


def by_magnitude(prefers, otherwise):
    def reference(t, r, x, y):
        return (
            x
            if prefers(abs(x), abs(y))
            else y
            if prefers(abs(y), abs(x))
            else otherwise(t, r, x, y)
        )

    return reference


PI = Fraction(314159265358979323846264338327950288, 10**35)
REFERENCES = {
    "ceil": to_whole(math.ceil),
    "floor": floor,
    "trunc": to_whole(math.trunc),
    "rint": to_whole(round),
    "round": to_whole(lambda x: math.floor(abs(x) + Fraction(1, 2))),
    "fabs": lambda t, r, x: abs(x),
    "copysign": lambda t, r, x, y: math.copysign(x, y),
    "fmin": fmin,
    "fmax": fmax,
    "minmag": by_magnitude(operator.lt, fmin),
    "maxmag": by_magnitude(operator.gt, fmax),
    "fdim": fdim,
    "fma": fma,
    "mad": lambda t, r, x, y, z: Near(x * y + z, 0),
    "fract": fract,
    "modf": lambda t, r, x: list(math.modf(x)),
    "frexp": lambda t, r, x: list(math.frexp(x)),
    "fmod": remainder_by(math.fmod),
    "remainder": remainder_by(math.remainder),
    "remquo": remquo,
    "ldexp": ldexp,
    "ilogb": ilogb,
    "logb": lambda t, r, x: -INF if x == 0 else ilogb(t, r, x) if is_finite(x) else abs(x),
    "nan": lambda t, r, code: NAN,
    "nextafter": nextafter,
    "min": lambda t, r, x, y: (min(x, y)) if is_finite(x, y) else None,
    "max": lambda t, r, x, y: (max(x, y)) if is_finite(x, y) else None,
    "clamp": clamp,
    "degrees": scaled_by(180 / PI),
    "radians": scaled_by(PI / 180),
    "mix": lambda t, r, x, y, a: Near(x + (y - x) * a, 0),
    "step": lambda t, r, edge, x: float(not x < edge),
    "smoothstep": smoothstep,
    "sign": lambda t, r, x: 0.0 if math.isnan(x) else math.copysign(x != 0, x),
    "abs": lambda t, r, x: abs(x),
    "abs_diff": lambda t, r, x, y: abs(x - y),
    "add_sat": lambda t, r, x, y: r.saturate(x + y),
    "sub_sat": lambda t, r, x, y: r.saturate(x - y),
    "hadd": lambda t, r, x, y: x + y >> 1,
    "rhadd": lambda t, r, x, y: x + y + 1 >> 1,
    "mul_hi": lambda t, r, x, y: x * y >> t.bits,
    "mad_hi": lambda t, r, x, y, z: r.wrap((x * y >> t.bits) + z),
    "mad_sat": lambda t, r, x, y, z: r.saturate(x * y + z),
    "mul24": in_24_bits(operator.mul),
    "mad24": in_24_bits(lambda x, y, z: x * y + z),
    "clz": lambda t, r, x: t.bits - t.to_bits(x).bit_length(),
    "ctz": lambda t, r, x: (x & -x).bit_length() - 1 if x else t.bits,
    "popcount": lambda t, r, x: t.to_bits(x).bit_count(),
    "rotate": lambda t, r, x, by: r.wrap(
        t.to_bits(x) * ((1 << t.bits) + 1) << by % t.bits >> t.bits
    ),
    "upsample": lambda t, r, high, low: (high << t.bits) + low,
    "bit_reverse": lambda t, r, x: r.wrap(int(f"{t.to_bits(x):0{t.bits}b}"[::-1], 2)),
    "bitselect": lambda t, r, x, y, mask: t.from_bits(
        t.to_bits(x) ^ (t.to_bits(x) ^ t.to_bits(y)) & t.to_bits(mask)
    ),
    "bitfield_insert": bitfield(
        lambda t, x, y, at, n: x ^ (field(t, x, at, n) ^ field(t, y, 0, n)) << at
    ),
    "bitfield_extract_unsigned": bitfield(field),
    "bitfield_extract_signed": bitfield(
        lambda t, x, at, n: n and field(t, x, at, n) - (field(t, x, at + n - 1, 1) << n)
    ),
}
PREDICATES = {
    "isequal": lambda t, x, y: x == y,
    "isnotequal": lambda t, x, y: x != y,
    "isgreater": lambda t, x, y: x > y,
    "isgreaterequal": lambda t, x, y: x >= y,
    "isless": lambda t, x, y: x < y,
    "islessequal": lambda t, x, y: x <= y,
    "islessgreater": lambda t, x, y: x < y or x > y,
    "isordered": lambda t, x, y: not (math.isnan(x) or math.isnan(y)),
    "isunordered": lambda t, x, y: math.isnan(x) or math.isnan(y),
    "isfinite": lambda t, x: math.isfinite(x),
    "isinf": lambda t, x: math.isinf(x),
    "isnan": lambda t, x: math.isnan(x),
    "isnormal": lambda t, x: t.smallest_normal <= abs(x) < INF,
    "signbit": lambda t, x: math.copysign(1, x) < 0,
}
TAME = {"mad", "mix", "smoothstep", "degrees", "radians"}


def find_reference(declaration):
    name, is_vector = declaration.name, declaration.result.length > 1
    if name in PREDICATES:
        return lambda t, r, *values: PREDICATES[name](t, *values) * (-1 if is_vector else 1)
    if name == "select":
        sign_bit = 1 << declaration.result.number.bits - 1
        return lambda t, r, no, yes, choice: (
            yes if (choice & sign_bit if is_vector else choice) else no
        )
    if found := re.fullmatch(r"convert_[a-z]+\d*(_sat)?(?:_(rt.))?", name):
        return conversion(*found.groups())
    if name.startswith("intel_convert_bfloat16"):
        return to_bfloat16
    if name.startswith("intel_convert_as_bfloat16"):
        return lambda t, r, bits: FLOAT.from_bits(bits << 16)
    return REFERENCES.get(name)


def choices(case, position):
    name, kinds = case.declaration.name, case.declaration.parameters
    number = kinds[position].number
    if name.startswith("bitfield") and position >= len(kinds) - 2:
        bits = kinds[0].number.bits
        return [0, 0, 1, 3, bits // 2, bits - 1, bits]
    if name == "ldexp" and position == 1:
        reach = kinds[0].number.highest_exponent
        return [
            0,
            1,
            -1,
            -2,
            -11,
            reach,
            -reach,
            -reach - 9,
            2 * reach,
            -2 * reach,
            INT.lowest,
            INT.highest,
        ]
    return case.tame(number) if name in TAME else number.edges


def build(case):
    declaration = case.declaration
    if not (reference := find_reference(declaration)):
        return False
    kinds = [kind for kind in declaration.parameters if not kind.space]
    inputs = [case.rows(kind, choices(case, position)) for position, kind in enumerate(kinds)]
    if len(kinds) > 1 and kinds[0] == kinds[1]:
        inputs[1][:8] = inputs[0][:8]
    types = kinds[0].number, declaration.result.number
    lanes = range(declaration.result.length)
    results = [
        [reference(*types, *(row[lane % len(row)] for row in rows)) for lane in lanes]
        for rows in zip(*inputs, strict=True)
    ]
    arguments = [case.each(kind, rows) for kind, rows in zip(kinds, inputs, strict=True)]
    if declaration.parameters[-1].space:
        results, seconds = ([[pair[index] for pair in row] for row in results] for index in (0, 1))
        arguments.append("&" + case.output(declaration.parameters[-1], seconds))
    case.body = f"{case.output(declaration.result, results)} = {case.call(*arguments)};"
    return True
