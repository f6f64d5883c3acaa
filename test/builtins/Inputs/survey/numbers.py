"""OpenCL's number types: their bytes, their edge values and exact rounding."""

import math
import struct
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

INF, NAN = math.inf, math.nan


@dataclass(frozen=True)
class Number:
    name: str
    code: str
    # Of a floating-point type: the bits of its significand, and its highest exponent.
    precision: int = 0
    highest_exponent: int = 0

    @cached_property
    def bits(self):
        return 8 * struct.calcsize(self.code)

    @property
    def is_float(self):
        return self.precision > 0

    @property
    def is_signed(self):
        return self.code.islower()

    @cached_property
    def highest(self):
        if self.is_float:
            return math.ldexp(2 - 2.0 ** (1 - self.precision), self.highest_exponent)
        return (1 << self.bits - self.is_signed) - 1

    @cached_property
    def lowest(self):
        return -self.highest if self.is_float else -(self.highest + 1) * self.is_signed

    @property
    def smallest_normal(self):
        return 2.0 ** (1 - self.highest_exponent)

    def ulp(self, x):
        exponent = math.frexp(max(abs(x), self.smallest_normal))[1]
        return math.ldexp(1, exponent - self.precision)

    def wrap(self, integer):
        return (integer - self.lowest) % (1 << self.bits) + self.lowest

    def saturate(self, x):
        return min(max(x, self.lowest), self.highest)

    def to_bits(self, x):
        return int.from_bytes(struct.pack(self.code, x), "little")

    def from_bits(self, bits):
        return struct.unpack(
            self.code, (bits % (1 << self.bits)).to_bytes(self.bits // 8, "little")
        )[0]

    def round(self, exact, mode="rte"):
        """The value of this floating-point type that an int, a float or a Fraction rounds to."""
        if isinstance(exact, float) and (exact == 0 or not math.isfinite(exact)):
            return exact
        exact, sign = Fraction(exact), -1.0 if exact < 0 else 1.0
        exponent = abs(exact.numerator).bit_length() - exact.denominator.bit_length()
        exponent -= abs(exact) < Fraction(2) ** exponent
        step = Fraction(2) ** (max(exponent, 1 - self.highest_exponent) + 1 - self.precision)
        size = abs(ROUNDINGS[mode](exact / step) * step)
        if size <= self.highest:
            return sign * float(size)
        return sign * (INF if mode in ("rte", "rtp" if sign > 0 else "rtn") else self.highest)

    @cached_property
    def edges(self):
        powers = [1 << bits for bits in (7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64)]
        integers = [0, 1, 2, 3, 100, 65519, 65520, 0x123456789ABCDEF1]
        integers += [power + offset for power in powers for offset in (-1, 0, 1)]
        if not self.is_float:
            return sorted({self.wrap(sign * size) for size in integers for sign in (1, -1)})
        tiny = self.ulp(0.0)
        sizes = [
            *integers,
            0.5,
            1.5,
            2.5,
            0.1,
            127.5,
            255.5,
            1 - self.ulp(0.5),
            0.5 - self.ulp(0.25),
            1e-7,
            1e-42,
        ]
        sizes += [
            tiny,
            3 * tiny,
            self.smallest_normal - tiny,
            self.smallest_normal,
            self.highest,
            INF,
        ]
        return [sign * size for size in sorted(set(map(self.round, sizes))) for sign in (1, -1)] + [
            NAN
        ]


ROUNDINGS = {"rte": round, "rtz": math.trunc, "rtp": math.ceil, "rtn": math.floor}
INTEGER_CODES = {"char": "b", "short": "h", "int": "i", "long": "q"}
NUMBERS = {
    **{name: Number(name, code) for name, code in INTEGER_CODES.items()},
    **{f"u{name}": Number(f"u{name}", code.upper()) for name, code in INTEGER_CODES.items()},
    "half": Number("half", "e", 11, 15),
    "float": Number("float", "f", 24, 127),
    "double": Number("double", "d", 53, 1023),
}


@dataclass(frozen=True)
class Near:
    """An expected value that may be missed by up to `tolerance`."""

    value: float
    tolerance: float


def matches(found, expected):
    """None stands for any value, and a tuple for any of its own."""
    if expected is None:
        return True
    if isinstance(expected, tuple):
        return any(matches(found, each) for each in expected)
    if isinstance(expected, Near):
        return (
            matches(found, expected.value)
            or abs(found - expected.value) <= expected.tolerance < INF
        )
    if isinstance(found, float):
        return repr(found) == repr(float(expected))
    return found == expected
