"""Compares a buffer with what it should hold."""

import math
from array import array

from .launches import FLOAT_CODES

SHOWN = 6


def describe_difference(actual: array, expected: array, initial: array, tolerance):
    """Returns None if the buffers agree."""
    if actual.tobytes() == expected.tobytes():
        return None
    pairs = enumerate(zip(actual, expected, strict=True))
    if actual.typecode in FLOAT_CODES:
        wrong = [index for index, pair in pairs if not floats_agree(*pair, tolerance)]
    else:
        wrong = [index for index, (got, wanted) in pairs if got != wanted]
    if not wrong:
        return None
    lines = [f"{len(wrong)} of {len(actual)} elements differ, the last at {wrong[-1]}"]
    for index in wrong[:SHOWN]:
        note = " (as before the launch)" if actual[index] == initial[index] else ""
        lines.append(f"  [{index}] is {actual[index]}{note}, expected {expected[index]}")
    return "\n".join(lines)


def floats_agree(got, wanted, tolerance):
    if math.isnan(wanted):
        return math.isnan(got)
    if tolerance:
        return math.isclose(got, wanted, rel_tol=tolerance, abs_tol=tolerance)
    return got == wanted and math.copysign(1, got) == math.copysign(1, wanted)
