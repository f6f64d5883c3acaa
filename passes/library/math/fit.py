"""Writes constants.h on standard output. It needs mpmath."""

from dataclasses import replace

import mpmath as mp  # type: ignore[import-not-found, import-untyped, unused-ignore]
from fitting import (
    PRECISION,
    Fit,
    Real,
    even_tail,
    exponential,
    log_tail,
    logarithm,
    odd_tail,
    print_polynomials,
    relaxed,
)

ROOT_2, HALF_LN2 = mp.sqrt(2), mp.log(2) / 2 + 0.001
# The largest square of (m - 1) / (m + 1), for m between the square roots of 1/2 and 2.
RATIO_SQUARED = (3 - 2 * ROOT_2) ** 2
# The reduction of a large float misses the nearest multiple of a right angle by a little.
ANGLE = {"float": mp.pi / 4 + 0.012, "double": mp.pi / 4 + 0.0001}
# At the sine's peak it adds half an ULP.
SINE_BIAS = mp.mpf(2) ** -60
# More than the error of the relaxed fit there.
RELAXED_SINE_BIAS = mp.mpf(2) ** -43
# Enough to reduce the largest double.
ANGLE_WORDS = 20
ERF_END, ERFC_END, ERFC_POLE = {"float": 4, "double": 6}, {"float": 10.25, "double": 27.5}, {"float": 2, "double": 4}


def fits(kind: str) -> list[Fit]:
    pole, mantissa = ERFC_POLE[kind], (1 / ROOT_2 - 1, ROOT_2 - 1)

    def scaled_erfc(t: Real) -> Real:
        x = pole * (1 + t) / (1 - t)
        return mp.erfc(x) * mp.exp(x * x) * (x + pole)

    def log2_slope(z: Real) -> Real:
        return 2 / mp.log(2) * mp.atanh(mp.sqrt(z)) / mp.sqrt(z)

    exp2 = exponential("exp2", mp.mpf(2), 0.501, (6, 11))
    asin, atan = odd_tail("asin", mp.asin, 0.5, (5, 12)), odd_tail("atan", mp.atan, 1, (8, 19))
    low_atan = odd_tail("low_atan", mp.atan, ROOT_2 - 1 + 0.0001, (0, 10))
    by_ratio = "log2((1 + x) / (1 - x)) = x * p(x^2)"
    return [
        Fit(
            "exp_tail",
            "exp(x) = 1 + x + x^2 * p(x)",
            (-HALF_LN2, HALF_LN2),
            lambda x: (mp.expm1(x) - x) / x**2,
            lambda x: x**2 / abs(mp.expm1(x)),
            (5, 10),
        ),
        replace(exp2, name="exp2_tail"),
        log_tail(mantissa, (8, 0)),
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
        odd_tail("wide_sin", lambda x: mp.sin(x) + SINE_BIAS * x**9, mp.pi / 2 + 0.0001, (0, 8)),
        even_tail("cos", mp.cos, ANGLE[kind], (4, 7)),
        asin,
        atan,
        low_atan,
        odd_tail("sinh", mp.sinh, HALF_LN2, (2, 5)),
        even_tail("cosh", mp.cosh, HALF_LN2, (3, 5)),
        Fit(
            "erf_exponent",
            "erf(x) = 1 - exp2(x * p(x))",
            (0, ERF_END[kind]),
            lambda x: mp.log(mp.erfc(x), 2) / x,
            lambda x: mp.log(2) * (x * mp.erfc(x) / mp.erf(x) + 2 ** -(PRECISION[kind] - 8)),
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
        relaxed(exponential("exp", mp.e, HALF_LN2, (0, 0)), 8),
        relaxed(exp2, 8, 5),
        relaxed(logarithm("log2", 2, mantissa, (0, 0)), 0, 9),
        relaxed(Fit("log2", by_ratio, (0, RATIO_SQUARED), log2_slope, lambda z: 1 / log2_slope(z), (0, 0)), 6),
        relaxed(odd_tail("sin", lambda x: mp.sin(x) - RELAXED_SINE_BIAS * x**3, mp.pi / 2 + 0.0001, (0, 0)), 6),
        relaxed(asin, 8),
        relaxed(atan, 12),
        relaxed(low_atan, 7),
    ]


def main() -> None:
    print("// Written by fit.py. A polynomial's comment ends with the relative error of its fit.")
    print("\n// The bits of 2 / pi, after a word of zeros.\nstatic constant ulong INVERSE_RIGHT_ANGLE[] = {")
    with mp.workprec(64 * (ANGLE_WORDS + 1)):
        words = [f"{int(mp.ldexp(2 / mp.pi, 64 * index)) % 2**64:#018x}," for index in range(ANGLE_WORDS)]
    for start in range(0, ANGLE_WORDS, 4):
        print(" ", *words[start : start + 4])
    print("};")
    for kind in PRECISION:
        print_polynomials(fits(kind), kind)


if __name__ == "__main__":
    main()
