"""Accesses to global memory. Each buffer ends at the last element that its pattern can touch."""

import math
from dataclasses import dataclass

from . import indices
from .code import Level, fill

MAX_OUTPUTS = 3
MAX_ELEMENTS = 20000
# No work-item reads what another wrote to buffers of these names, so they may be `restrict`.
UNSHARED = ("in", "out", "records", "rows")


def add_buffer(program, prefix, element, count, qualifier=""):
    kind = f"global {qualifier}{element} *"
    if program.features.restrict and prefix in UNSHARED and program.rng.random() < 0.5:
        kind += "restrict "
    return program.add_parameter(prefix, kind, f"{element}[{count}]")


def load(scope, element, level, make_index):
    """Reads a new input buffer. `make_index` gives any uint of the level."""
    rng = scope.rng
    loops = [loop for loop in scope.loops if loop.level <= level]
    if level == Level.ITEM and rng.random() < 0.35:
        subscript, count = indices.subscript(scope)
        template = f"@[{subscript}]"
    elif level == Level.ITEM and scope.loops and rng.random() < 0.6:
        template, count = rng.choice(loop_patterns(scope, rng.choice(scope.loops)))
    elif loops and rng.random() < 0.5:
        loop = rng.choice(loops)
        template, count = f"@[{loop.counter}]", loop.limit
    elif level == Level.ITEM and rng.random() < 0.85:
        template, count = rng.choice(id_patterns(scope, element))
    else:
        count = rng.choice([1, 7, 64, 100])
        template = f"@[$ % {count}]"
    name = add_buffer(scope.program, "in", element, count, "const ")
    return fill(template.replace("@", name), *(make_index() for _ in range(template.count("$"))))


def id_patterns(scope, element):
    """Pairs of an expression, with @ for the buffer, and the elements that it needs."""
    rng, geometry = scope.rng, scope.program.geometry
    (width, height, _), items = geometry.extent, geometry.items
    shift, stride = rng.randint(1, 3), rng.choice([2, 2, 3, 4, 5, 8])
    near, far = sorted(rng.sample(range(stride), 2))
    mask, plane = rng.choice([7, 31, 127]), width * height
    mix = "^" if element.startswith("u") else "-"
    strided = (items - 1) * stride + far + 1
    return [
        *[("@[i]", items)] * 4,
        (f"@[i + {shift}]", items + shift),
        ("@[n - 1 - i]", items),
        ("@[y * w + (w - 1 - x)]", plane),
        (f"@[i * {stride} + {far}]", strided),
        (f"({element})(@[i * {stride} + {near}] {mix} @[i * {stride} + {far}])", strided),
        ("@[(z * w + x) * h + y]", items),
        ("@[x]", width),
        ("@[y]", height),
        ("@[x + y]", width + height - 1),
        (f"@[i / {stride}]", (items - 1) // stride + 1),
        (f"@[y * w + min((int)x + {shift}, (int)w - 1)]", plane),
        (f"@[y * w + max((int)x - {shift}, 0)]", plane),
        (
            f"@[clamp((int)y - {shift}, 0, (int)h - 1) * w + clamp((int)x + 1, 2, (int)w + 1) - 2]",
            plane,
        ),
        (f"({element})(x >= {shift} ? @[i - {shift}] : ({element})3)", max(items - shift, 1)),
        (f"({element})(x + 1 < w && y + 1 < h ? @[i + w + 1] : ({element})4)", items),
        ("@[(uchar)(x + a)]", 256),
        ("@[(uchar)(b - i)]", 256),
        ("(@ + 128)[(char)(i + b)]", 256),
        ("@[(ushort)(x + 65500) % 512]", 512),
        (f"@[(x + y + a) & {mask}]", mask + 1),
    ]


def loop_patterns(scope, loop):
    geometry = scope.program.geometry
    (width, height, _), items = geometry.extent, geometry.items
    k, limit = loop.counter, loop.limit
    patterns = [
        (f"@[{k} * w + x]", limit * width),
        (f"@[y * {limit} + {k}]", height * limit),
        (f"@[x * {limit} + {k}]", width * limit),
        (f"@[i * {limit} + {k}]", items * limit),
        (f"@[{k} * n + i]", items * limit),
        (f"@[i + {k}]", items + limit - 1),
        (f"@[y * w + min((int)(x + {k}), (int)w - 1)]", width * height),
        (f"@[(uchar)(x + {k} + a)]", 256),
    ]
    return [(template, count) for template, count in patterns if count <= MAX_ELEMENTS]


@dataclass
class Output:
    """A buffer in which each work-item owns `cells` elements."""

    element: str
    # With $ for the cell's number, if there are several.
    template: str
    cells: int

    def cell(self, scope):
        if self.cells == 1:
            return self.template
        choices = [str(cell) for cell in range(self.cells)]
        choices += [f"{loop.counter} % {self.cells}" for loop in scope.loops]
        return self.template.replace("$", f"({scope.rng.choice(choices)})")


def choose_output(scope):
    program, rng = scope.program, scope.rng
    if len(program.outputs) < MAX_OUTPUTS and (not program.outputs or rng.random() < 0.5):
        program.outputs.append(new_output(program, rng.choice(program.types)))
        return program.outputs[-1]
    return rng.choice(program.outputs)


def new_output(program, element):
    rng, items = program.rng, program.geometry.items
    width, stride = program.geometry.extent[0], rng.choice([2, 3, 4])
    step = next(prime for prime in (7, 11, 13, 17, 19, 23) if math.gcd(prime, items) == 1)
    layouts = [
        *[("i", items, 1)] * 5,
        ("i + 1", items + 1, 1),
        ("n - 1 - i", items, 1),
        (f"i * {stride}", (items - 1) * stride + 1, 1),
        (f"i * {stride} + $", items * stride, stride),
        ("$ * n + i", items * stride, stride),
        ("(z * w + x) * h + y", items, 1),
        ("(z * h + y) * (w + 3) + x", items // width * (width + 3) - 3, 1),
        (f"i * {step} % n", items, 1),
    ]
    if 16 <= width <= 256:
        layouts.append(("(z * h + y) * 256 + (uchar)(x + a)", items // width * 256, 1))
    index, count, cells = rng.choice(layouts)
    return Output(element, f"{add_buffer(program, 'out', element, count)}[{index}]", cells)
