"""Writes constants.h on standard output. It needs mpmath.

Each polynomial is a weighted least-squares fit on Chebyshev nodes, whose weights Lawson's iteration moves towards
the least maximum error. The coefficients are then rounded one by one, and those that follow make up for each.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import mpmath as mp  # type: ignore[import-not-found, import-untyped, unused-ignore]

Real = Any
Curve = Callable[[Real], Real]

mp.mp.prec = 400
NODES, LAWSON_ROUNDS = 240, 12
PRECISION = {"float": 24, "double": 53}
ROOT_2, HALF_LN2 = mp.sqrt(2), mp.log(2) / 2 + 0.001
# The largest square of (m - 1) / (m + 1), for m between the square roots of 1/2 and 2.
RATIO_SQUARED = (3 - 2 * ROOT_2) ** 2
# The reduction of a large float misses the nearest multiple of a right angle by a little.
ANGLE = {"float": mp.pi / 4 + 0.012, "double": mp.pi / 4 + 0.0001}
# Enough to reduce the largest double.
ANGLE_WORDS = 20
ERF_END, ERFC_END, ERFC_POLE = {"float": 4, "double": 6}, {"float": 10.25, "double": 27.5}, {"float": 2, "double": 4}


@dataclass
class Fit:
    name: str
    meaning: str
    interval: tuple[Real, Real]
    curve: Curve
    # What an error of 1 in the polynomial adds to the relative error of the math function.
    weight: Curve
    # The number of coefficients for float and for double, or 0 for a type that has no use for it.
    lengths: tuple[int, int]


def odd_tail(name: str, function: Curve, end: Real, lengths: tuple[int, int]) -> Fit:
    def curve(z: Real) -> Real:
        return (function(mp.sqrt(z)) / mp.sqrt(z) - 1) / z

    meaning = f"{name}(x) = x + x^3 * p(x^2)"
    return Fit(f"{name}_tail", meaning, (0, end**2), curve, lambda z: z / (1 + z * curve(z)), lengths)


def even_tail(name: str, function: Curve, end: Real, lengths: tuple[int, int]) -> Fit:
    def curve(z: Real) -> Real:
        return (function(mp.sqrt(z)) - 1) / z

    meaning = f"{name}(x) = 1 + x^2 * p(x^2)"
    return Fit(f"{name}_tail", meaning, (0, end**2), curve, lambda z: z / (1 + z * curve(z)), lengths)


def fits(kind: str) -> list[Fit]:
    pole, mantissa = ERFC_POLE[kind], (1 / ROOT_2 - 1, ROOT_2 - 1)

    def scaled_erfc(t: Real) -> Real:
        x = pole * (1 + t) / (1 - t)
        return mp.erfc(x) * mp.exp(x * x) * (x + pole)

    return [
        Fit(
            "exp_tail",
            "exp(x) = 1 + x + x^2 * p(x)",
            (-HALF_LN2, HALF_LN2),
            lambda x: (mp.expm1(x) - x) / x**2,
            lambda x: x**2 / abs(mp.expm1(x)),
            (5, 10),
        ),
        Fit(
            "exp2_tail",
            "exp2(x) = 1 + x * p(x)",
            (-0.501, 0.501),
            lambda x: (2**x - 1) / x,
            lambda x: abs(x) / 2**x,
            (6, 11),
        ),
        Fit(
            "log_tail",
            "log(1 + x) = x + x^2 * p(x)",
            mantissa,
            lambda x: (mp.log1p(x) - x) / x**2,
            lambda x: x**2 / abs(mp.log1p(x)),
            (8, 0),
        ),
        odd_tail("atanh", mp.atanh, mp.sqrt(RATIO_SQUARED), (0, 7)),
        Fit(
            "power_tail",
            "2 * atanh(x) / log(2) = (2 * x + 2 * x^3 / 3) / log(2) + x^5 * p(x^2)",
            (0, RATIO_SQUARED),
            lambda z: 2 / mp.log(2) * (mp.atanh(mp.sqrt(z)) / mp.sqrt(z) - 1 - z / 3) / z**2,
            # An exponent may multiply the error by as much as the type's range.
            lambda z: z**2 * (128 if kind == "float" else 1024) * mp.log(2) ** 2 / 2,
            (3, 7),
        ),
        Fit(
            "inverse_cube_root",
            "(1 + x)^(-1/3) = p(x), as a first guess",
            mantissa,
            lambda x: 1 / mp.cbrt(1 + x),
            lambda x: mp.cbrt(1 + x),
            (5, 5),
        ),
        odd_tail("sin", mp.sin, ANGLE[kind], (3, 6)),
        even_tail("cos", mp.cos, ANGLE[kind], (4, 7)),
        odd_tail("asin", mp.asin, 0.5, (5, 12)),
        odd_tail("atan", mp.atan, 1, (9, 19)),
        odd_tail("sinh", mp.sinh, HALF_LN2, (2, 5)),
        even_tail("cosh", mp.cosh, HALF_LN2, (3, 5)),
        Fit(
            "erf_exponent",
            "erf(x) = 1 - exp(-x * p(x))",
            (0, ERF_END[kind]),
            lambda x: -mp.log(mp.erfc(x)) / x,
            lambda x: x * mp.erfc(x) / mp.erf(x) + 2 ** -(PRECISION[kind] - 8),
            (8, 21),
        ),
        Fit(
            "scaled_erfc",
            f"erfc(x) = exp(-x^2) * p((x - {pole}) / (x + {pole})) / (x + {pole})",
            (-1, (ERFC_END[kind] - pole) / (ERFC_END[kind] + pole)),
            scaled_erfc,
            lambda t: 1 / scaled_erfc(t),
            (10, 21),
        ),
    ]


def solve(fit: Fit, length: int, precision: int) -> tuple[list[Real], Real]:
    """Returns the coefficients, from the constant up, and the largest weighted error."""
    low, high = map(mp.mpf, fit.interval)
    nodes = [low + (high - low) * (1 - mp.cospi((index + mp.mpf(0.5)) / NODES)) / 2 for index in range(NODES)]
    rows = [[fit.weight(x) * x**power for power in range(length)] for x in nodes]
    targets = [fit.weight(x) * fit.curve(x) for x in nodes]
    emphasis = [mp.mpf(1)] * NODES

    def errors(coefficients: list[Real]) -> list[Real]:
        return [target - mp.fdot(row, coefficients) for row, target in zip(rows, targets, strict=True)]

    def completed(fixed: list[Real]) -> list[Real]:
        free = range(len(fixed), length)
        columns = {power: [row[power] for row in rows] for power in free}
        stressed = [[each * value for each, value in zip(emphasis, columns[power], strict=True)] for power in free]
        matrix = mp.matrix([[mp.fdot(left, columns[power]) for power in free] for left in stressed])
        rest = errors(fixed)
        return fixed + list(mp.lu_solve(matrix, mp.matrix([mp.fdot(left, rest) for left in stressed])))

    for _ in range(LAWSON_ROUNDS):
        emphasis = [each * abs(error) for each, error in zip(emphasis, errors(completed([])), strict=True)]
        largest = max(emphasis)
        emphasis = [each / largest + 2**-20 for each in emphasis]
    rounded: list[Real] = []
    for power in range(length):
        exact = completed(rounded)[power]
        with mp.workprec(precision):
            rounded.append(+exact)
    return rounded, max(map(abs, errors(rounded)))


def literal(number: Real, kind: str) -> str:
    digits, exponent = float(number).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{'f' * (kind == 'float')}"


def main() -> None:
    print("// Written by fit.py, which has the method. A polynomial's comment ends with the relative error of its fit.")
    print("\n// The bits of 2 / pi, after a word of zeros.\nstatic constant ulong INVERSE_RIGHT_ANGLE[] = {")
    with mp.workprec(64 * (ANGLE_WORDS + 1)):
        words = [f"{int(mp.ldexp(2 / mp.pi, 64 * index)) % 2**64:#018x}," for index in range(ANGLE_WORDS)]
    for start in range(0, ANGLE_WORDS, 4):
        print(" ", *words[start : start + 4])
    print("};")
    for column, (kind, precision) in enumerate(PRECISION.items()):
        for fit in (fit for fit in fits(kind) if fit.lengths[column]):
            coefficients, error = solve(fit, fit.lengths[column], precision)
            words = [literal(coefficient, kind) for coefficient in coefficients]
            lines = [", ".join(words[start : start + 4]) for start in range(0, len(words), 4)]
            print(f"\n// {fit.meaning}; 2^{float(mp.log(error, 2)):.1f}")
            print(f"POLYNOMIAL({kind}, {fit.name},\n  " + ",\n  ".join(lines) + ")")


if __name__ == "__main__":
    main()
