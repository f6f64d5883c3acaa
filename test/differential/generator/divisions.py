"""Integer divisions that have no defined result, which the kernel then discards."""

from .code import Code, Level, statement
from .expressions import split_vector
from .groups import target

BITS = {"char": 8, "short": 16, "int": 32, "long": 64}


def discarded_division(scope):
    """All operands come from memory, so Clang can conclude nothing from the division. The
    reference, which is not compiled for SPIR, would trap, and divides by 1 instead."""
    rng, program = scope.rng, scope.program
    kind = rng.choice(["int", "int", "uint", "long", "ulong", "int4", "uint2", "char8", "short4"])
    element, lanes = split_vector(kind)
    bits, is_signed = BITS[element.removeprefix("u")], not element.startswith("u")
    lowest, ones = (-(1 << bits - 1), -1) if is_signed else (0, (1 << bits) - 1)
    pairs = [(100, 0), (lowest, 0), (lowest, ones), (77, ones), (lowest, 3), (100, 7), (77, 3)]
    if bits == 64 and rng.random() < 0.6:
        pairs = [(100, 0), (2**31 - 1, 3), (77, 2**31 - 1), *[(100, 7)] * 20, (2**31, 3), (2**32 + 5, 2**32)]
    rng.shuffle(pairs)
    masks = [0 if by == 0 or (value, by) == (lowest, -1) else ones for value, by in pairs]
    operands = []
    for values in [*zip(*pairs, strict=True), masks]:
        argument = f"{kind}[{program.geometry.items}]={','.join(map(str, values))}"
        operands.append(program.add_parameter("in", f"global const {kind} *", argument))

    name = program.fresh(f"{program.name}_divide")
    lines = [f"static {kind} {name}({kind} value, {kind} by, {kind} mask) {{"]
    lines += ["#ifndef __SPIR__", f"by = mask ? by : ({kind})1;", "#endif"]
    lines += [f"return (value {rng.choice('/%')} by) & mask;", "}\n"]
    program.helpers[name] = Code("\n".join(lines))
    place = rng.choice(["i", "i", "i", "a % n"])
    call = f"{name}({', '.join(f'{operand}[{place}]' for operand in operands)})"
    lane = f".s{rng.randrange(lanes)}" if lanes > 1 else ""
    return statement(f"{target(scope, Level.ITEM)} += {call}{lane};")
