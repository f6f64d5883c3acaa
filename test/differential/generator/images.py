"""Reads of images, at coordinates that follow the ids, leave the image, or come from data."""

from .code import Level, statement
from .expressions import expression
from .groups import target

# Each kind with its coordinates, of which the last may be unused.
KINDS = {
    "image1d_t": "X",
    "image1d_array_t": "XY",
    "image2d_t": "XY",
    "image2d_array_t": "XYZ0",
    "image3d_t": "XYZ0",
}
# Each type with the function that reads it, and an exact way from a channel to a uint.
TYPES = {
    **dict.fromkeys(["uchar", "ushort", "uint"], ("read_imageui", "@")),
    **dict.fromkeys(["char", "short", "int"], ("read_imagei", "(uint)@")),
    **dict.fromkeys(["half", "float"], ("read_imagef", "as_uint(@)")),
    "unorm8": ("read_imagef", "(uint)(@ * 255 + 0.5f)"),
    "unorm16": ("read_imagef", "(uint)(@ * 65535 + 0.5f)"),
    "snorm8": ("read_imagef", "(uint)(@ * 127 + 200.5f)"),
}
COLOURS = {"read_imageui": "uint4", "read_imagei": "int4", "read_imagef": "float4"}
NORMALIZED, NEAREST = 1, 16
TO_EDGE, TO_BORDER, REPEAT, MIRRORED = 2, 4, 6, 8


def coordinate(rng, place, extent):
    shift = rng.randint(1, 3)
    usual = [f"(int){place}", f"(int){place} - {shift}", f"(int){place} + {shift}"]
    rare = [f"(int)({extent} - 1 - {place})", f"(int){place} * 2", "(int)y", "(int)($ % 50) - 4"]
    return rng.choice(usual * 3 + rare)


def choose_sampler(scope, has_float_coordinates):
    """Gives its name, its declaration if it is no argument, and whether it is normalized."""
    rng, program = scope.rng, scope.program
    modes = [TO_EDGE, TO_BORDER]
    if has_float_coordinates:
        modes += [NORMALIZED | mode for mode in (TO_EDGE, TO_BORDER, REPEAT, MIRRORED)]
    bits = NEAREST | rng.choice(modes)
    if rng.random() < 0.5:
        return program.add_parameter("how", "sampler_t ", f"uint={bits}"), "", bits & NORMALIZED
    return "how", f"const sampler_t how = {bits};", bits & NORMALIZED


def image_read(scope):
    rng, program = scope.rng, scope.program
    kind, element = rng.choice([*KINDS, "image2d_t", "image2d_t"]), rng.choice(list(TYPES))
    orders = ["R", "R", "RG", "RGBA", "RGBA", "A", "RA"]
    orders += ["BGRA", "ARGB", "ABGR"] * element.endswith(("char", "8"))
    axes = KINDS[kind].rstrip("0")
    size = [max(1, min(extent, 200) + rng.randint(-1, 1)) for extent in program.geometry.extent]
    word = f"{rng.choice(orders)}:{element}[{'x'.join(map(str, size[: len(axes)]))}]"
    image = program.add_parameter("picture", f"read_only {kind} ", word)

    is_float = rng.random() < 0.3
    sampler, declaration, is_normalized = choose_sampler(scope, is_float)
    parts = [coordinate(rng, place, extent) for place, extent, _ in zip("xyz", "whd", axes, strict=False)]
    if is_float:
        parts = [f"({part}) * {0.03125 if is_normalized else 0.75}f" for part in parts]
    parts += ["0"] * (len(KINDS[kind]) - len(axes))
    at = f"({'float' if is_float else 'int'}{len(parts) if len(parts) > 1 else ''})({', '.join(parts)})"
    function, to_uint = TYPES[element]
    lines = ["{", declaration, f"{COLOURS[function]} colour = {function}({image}, {sampler}, {at});"]
    for channel in rng.sample("xyzw", rng.choice([1, 2, 4])):
        variable = target(scope, Level.ITEM)
        lines.append(f"{variable} = {variable} * 3 + {to_uint.replace('@', f'colour.{channel}')};")
    text = "\n".join(line for line in [*lines, "}"] if line)
    return statement(text, *(expression(scope, "uint", Level.ITEM, 0) for _ in range(text.count("$"))))


def image_weights(scope):
    return {image_read: 12 * (scope.features.images and scope.program.has_room)}
