"""Writes avx512/constants.h on standard output. It needs mpmath."""

from dataclasses import replace

import mpmath as mp  # type: ignore[import-not-found, import-untyped, unused-ignore]
from fit import ERF_END
from fitting import (
    PRECISION,
    Fit,
    Real,
    as_power,
    even_tail,
    exponential,
    log_tail,
    logarithm,
    nearest,
    odd_tail,
    print_macro,
    print_polynomials,
    relaxed,
    solve,
)

COLUMNS = range(16)
# How far an argument may be from a table's nearest entry. Each has room for the rounding of the index.
EXP2_REST = mp.mpf(1) / 32 + 0.0001
ANGLE_REST = {"float": mp.pi / 16 + 0.012, "double": mp.pi / 16 + 0.0001}
LOG_REST = {"float": 0.0345, "double": 0.0334}
# A logarithm in the table has so few bits that adding any exponent is exact. So many of them are tried for each entry.
LOG_BITS, LOG_CANDIDATES = {"float": 16, "double": 42}, {"float": 400, "double": 40_000}
# What stands for the tangent of a right angle.
POLE = {"float": mp.mpf(2) ** 100, "double": mp.mpf(2) ** 500}
ERF_LENGTH = {"float": 6, "double": 13}


def near(fit: Fit) -> Fit:
    return replace(fit, name=f"near_{fit.name}")


def fits(kind: str) -> list[Fit]:
    rest = (-LOG_REST[kind], LOG_REST[kind])
    exp = near(exponential("exp", mp.e, EXP2_REST * mp.log(2), (4, 6)))
    exp2 = near(exponential("exp2", mp.mpf(2), EXP2_REST, (3, 6)))
    log, log2, log10 = (near(logarithm(f"log{base or ''}", base or mp.e, rest, (5, 9))) for base in (None, 2, 10))
    atan = near(odd_tail("atan", mp.atan, 0.1251, (2, 6)))
    sin = near(odd_tail("sin", mp.sin, ANGLE_REST[kind], (2, 4)))
    cos = near(even_tail("cos", mp.cos, ANGLE_REST[kind], (2, 4)))
    return [
        exp,
        exp2,
        near(log_tail(rest, (4, 8))),
        log2,
        log10,
        Fit(
            "near_power_tail",
            "log(1 + x) = x - x^2 / 2 + x^3 * p(x)",
            rest,
            lambda x: (mp.log1p(x) - x + x**2 / 2) / x**3,
            # An exponent may multiply the error by as much as the type's range.
            lambda x: x**2 * (128 if kind == "float" else 1024) * mp.log(2),
            (4, 8),
        ),
        Fit(
            "cube_root_ratio",
            "cbrt(x) / x = p(x), as a first guess",
            (1, 2),
            lambda x: mp.cbrt(x) / x,
            lambda x: x / mp.cbrt(x),
            (6, 6),
        ),
        sin,
        cos,
        near(odd_tail("tan", mp.tan, ANGLE_REST[kind], (3, 6))),
        atan,
        relaxed(exp, 4),
        relaxed(exp2, 4),
        relaxed(log, 6),
        relaxed(log2, 7),
        relaxed(log10, 6),
        relaxed(sin, 3),
        relaxed(cos, 3),
        relaxed(near(odd_tail("tan", mp.tan, ANGLE_REST[kind] - mp.pi / 32, (0, 0))), 3, 2),
        relaxed(atan, 4),
        Fit(
            "relaxed_cbrt",
            "cbrt(1 + x) = 1 + x * p(x)",
            rest,
            lambda x: (mp.cbrt(1 + x) - 1) / x,
            lambda x: abs(x) / mp.cbrt(1 + x),
            (3, 5),
        ),
    ]


def powers_of_two(kind: str) -> list[Real]:
    exact = [2 ** (mp.mpf(column) / 16) for column in COLUMNS]
    return exact + [power / nearest(power, PRECISION[kind]) - 1 for power in exact]


def logarithms(kind: str) -> list[Real]:
    """By Gal's method: of the short logarithms near the wanted one, takes that whose reciprocal power rounds least."""

    def loss(logarithm: Real) -> Real:
        power = 2**-logarithm
        return abs(nearest(power, PRECISION[kind]) / power - 1)

    def best(column: int) -> Real:
        middle, reach = mp.nint(mp.ldexp(mp.log(1 + mp.mpf(column) / 15, 2), LOG_BITS[kind])), LOG_CANDIDATES[kind] // 2
        with mp.workprec(100):
            return min((mp.ldexp(middle + step, -LOG_BITS[kind]) for step in range(-reach, reach)), key=loss)

    chosen = [mp.mpf(0), *map(best, COLUMNS[1:-1]), mp.mpf(1)]
    return [2**-logarithm for logarithm in chosen] + chosen


def thirds() -> list[Real]:
    chosen = [mp.nint(mp.mpf(column) * 3 / 16) for column in COLUMNS]
    return [2 ** (j * power) for power in (mp.mpf(1) / 3, 1, mp.mpf(-2) / 3) for j in chosen]


def slopes() -> list[Real]:
    """1 + slope has three bits. The column is the last two of them, after the last two of its exponent field."""
    chosen = [2 ** ((column // 4 + 1) % 4) * (1 + mp.mpf(column % 4) / 4) - 1 for column in COLUMNS]
    return chosen + [mp.atan(slope) for slope in chosen]


def error_function(kind: str) -> tuple[list[Real], Real]:
    precision, length = PRECISION[kind], ERF_LENGTH[kind]
    step = nearest(mp.mpf(ERF_END[kind]) / 15, precision)
    reach = step * 0.5001

    def piece(centre: Real) -> tuple[list[Real], Real]:
        if centre == 0:
            fit = Fit("", "", (0, reach), lambda x: mp.erf(x) / x, lambda x: x / mp.erf(x), (0, 0))
            terms, error = solve(fit, length - 1, precision)
            return [0, *terms], error
        fit = Fit("", "", (-reach, reach), lambda x: mp.erf(centre + x), lambda x: 1 / mp.erf(centre + x), (0, 0))
        return solve(fit, length, precision)

    pieces = [piece(column * step) for column in COLUMNS]
    return [terms[power] for power in range(length) for terms, _ in pieces], max(error for _, error in pieces)


def print_tables(kind: str) -> None:
    erf, error = error_function(kind)
    logs = logarithms(kind)
    logs += [2 ** (logarithm / 3) for logarithm in logs[len(COLUMNS) :]]
    turns = [mp.mpf(column) / 8 for column in COLUMNS]
    for name, meaning, numbers in [
        ("POWERS_OF_TWO", "2^(j / 16), and what it loses in rounding, relatively", powers_of_two(kind)),
        ("LOGARITHMS", "A c near 1 / (1 + j / 15), -log2(c), and c^(-1/3)", logs),
        ("THIRDS", "2^(j / 3), 2^j and 2^(-2 * j / 3), where j / 3 is nearest to the column in sixteenths", thirds()),
        ("SINES", "sin(j * pi / 8), and the cosine", [*map(mp.sinpi, turns), *map(mp.cospi, turns)]),
        ("TANGENTS", "tan(j * pi / 16)", [mp.tan(mp.pi * turn / 2) if turn != 1 else POLE[kind] for turn in turns]),
        ("SLOPES", "A slope, and its angle", slopes()),
        ("ERF", f"erf(j * {ERF_END[kind]} / 15 + x) = p(x), with a row for each term; {as_power(error)}", erf),
    ]:
        print_macro("TABLE", kind, name, meaning, [nearest(number, PRECISION[kind]) for number in numbers])


def main() -> None:
    print("// Written by fit_avx512.py. A polynomial's comment ends with the relative error of its fit.")
    for kind in PRECISION:
        print_polynomials(fits(kind), kind)
        print_tables(kind)


if __name__ == "__main__":
    main()
