"""Fits polynomials, and prints them as OpenCL C.

Each polynomial is a weighted least-squares fit on Chebyshev nodes, whose weights Lawson's iteration moves towards
the least maximum error. The coefficients are then rounded one by one, and those that follow make up for each.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import mpmath as mp  # type: ignore[import-not-found, import-untyped, unused-ignore]

Real = Any
Curve = Callable[[Real], Real]

mp.mp.prec = 400
NODES, LAWSON_ROUNDS = 240, 12
PRECISION = {"float": 24, "double": 53}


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


def exponential(name: str, base: Real, end: Real, lengths: tuple[int, int]) -> Fit:
    meaning = f"{name}(x) = 1 + x * p(x)"
    return Fit(name, meaning, (-end, end), lambda x: (base**x - 1) / x, lambda x: abs(x) / base**x, lengths)


def logarithm(name: str, base: Real, interval: tuple[Real, Real], lengths: tuple[int, int]) -> Fit:
    def curve(x: Real) -> Real:
        return mp.log(1 + x, base) / x

    return Fit(name, f"{name}(1 + x) = x * p(x)", interval, curve, lambda x: 1 / curve(x), lengths)


def log_tail(interval: tuple[Real, Real], lengths: tuple[int, int]) -> Fit:
    def curve(x: Real) -> Real:
        return (mp.log1p(x) - x) / x**2

    return Fit("log_tail", "log(1 + x) = x + x^2 * p(x)", interval, curve, lambda x: x**2 / abs(mp.log1p(x)), lengths)


def relaxed(fit: Fit, of_double: int, of_float: int = 0) -> Fit:
    return replace(fit, name=f"relaxed_{fit.name}", lengths=(of_float, of_double))


def nearest(number: Real, precision: int) -> Real:
    with mp.workprec(precision):
        return +mp.mpf(number)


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
        rounded.append(nearest(completed(rounded)[power], precision))
    return rounded, max(map(abs, errors(rounded)))


def literal(number: Real, kind: str) -> str:
    digits, exponent = float(number).hex().split("p")
    return f"{digits.rstrip('0').rstrip('.')}p{exponent}{'f' * (kind == 'float')}"


def print_macro(macro: str, kind: str, name: str, comment: str, numbers: list[Real]) -> None:
    words = [literal(number, kind) for number in numbers]
    lines = [", ".join(words[start : start + 4]) for start in range(0, len(words), 4)]
    print(f"\n// {comment}\n{macro}({kind}, {name},\n  " + ",\n  ".join(lines) + ")")


def as_power(error: Real) -> str:
    return f"2^{float(mp.log(error, 2)):.1f}"


def print_polynomials(fits: list[Fit], kind: str) -> None:
    for fit in fits:
        if length := fit.lengths[kind == "double"]:
            coefficients, error = solve(fit, length, PRECISION[kind])
            print_macro("POLYNOMIAL", kind, fit.name, f"{fit.meaning}; {as_power(error)}", coefficients)
