"""The SPIR-V spelling of the functions whose arguments are the same in both."""

import re

CORE = {
    "isequal": "FOrdEqual",
    "isnotequal": "FUnordNotEqual",
    "isgreater": "FOrdGreaterThan",
    "isgreaterequal": "FOrdGreaterThanEqual",
    "isless": "FOrdLessThan",
    "islessequal": "FOrdLessThanEqual",
    "islessgreater": "FOrdNotEqual",
    "isfinite": "IsFinite",
    "isinf": "IsInf",
    "isnan": "IsNan",
    "isnormal": "IsNormal",
    "isordered": "Ordered",
    "isunordered": "Unordered",
    "signbit": "SignBitSet",
    "bit_reverse": "BitReverse",
}
BY_SIGN = re.compile(
    r"abs|abs_diff|(add|sub|mad)_sat|r?hadd|clamp|min|max|m(ul|ad)(_hi|24)|upsample"
)
FLOAT_NAMES = {"clamp": "fclamp", "min": "fmin_common", "max": "fmax_common"}
OTHER_ARGUMENTS = re.compile(r"any|all|dot_.*|bitfield.*|intel_.*|v.*_rt.")


def letter(number):
    return "F" if number.is_float else "S" if number.is_signed else "U"


def conversion(source, target):
    if source == target:
        return f"{source}Convert"
    return (
        f"Convert{source}To{target}" if "F" in (source, target) else f"SatConvert{source}To{target}"
    )


def name_of(declaration):
    name, result = declaration.name, declaration.result
    source = letter(declaration.parameters[0].number)
    if name.startswith("convert_"):
        instruction = conversion(source, letter(result.number))
        if instruction.startswith("Sat") and "_sat" not in name:
            instruction = f"{source}Convert"
        return f"{instruction}_R{name.removeprefix('convert_')}"
    if name in CORE or name == "dot":
        return CORE.get(name, "Dot" if source == "F" else None)
    if OTHER_ARGUMENTS.fullmatch(name):
        return None
    if name.startswith(("vload", "vstore")):
        return "ocl_" + re.sub(r"\d+$", "n", name) + (f"_R{result.text}" if "load" in name else "")
    if BY_SIGN.fullmatch(name):
        return "ocl_" + (FLOAT_NAMES[name] if source == "F" else f"{source.lower()}_{name}")
    return f"ocl_{name}"


def prototype(declaration, callee):
    parameters = ", ".join(kind.text for kind in declaration.parameters)
    return f"__attribute__((overloadable)) {declaration.result.text} {callee}({parameters});"
