"""One overload's test: some statements, the buffers that they use and what those should hold."""

import ctypes
import random
import struct
from dataclasses import dataclass, field

from harness.tools import STAGE

from .header import Declaration
from .numbers import Number, matches

# Each group has two full sub-groups and half of a third.
GROUP_SHAPE, GROUP_SIZE, SUB_GROUP_SIZE, ITEMS = (5, 2, 2), 20, 8, 120
LOCAL_BYTES_PER_ITEM = 512


@dataclass
class Buffer:
    number: Number
    values: list
    expected: list | None = None
    offset: int = 0

    @property
    def format(self):
        return f"{len(self.values)}{self.number.code}"


@dataclass
class Case:
    """In `body`, `i` is the work-item's number, and `shared` is the group's local memory."""

    declaration: Declaration
    callee: str
    body: str = ""
    in_groups: bool = False
    buffers: list[Buffer] = field(default_factory=list)

    def __post_init__(self):
        self.random = random.Random(str(self.declaration))

    def call(self, *arguments):
        return f"{self.callee}({', '.join(map(str, arguments))})"

    def array(self, number, values, expected=None, length=1, space="global"):
        """A pointer, in C, to `values` as vectors of `length`."""
        self.buffers.append(Buffer(number, values, expected))
        base = "readonly" if space == "constant" else "memory"
        name = number.name + (str(length) if length > 1 else "")
        return f"(({space} {name} *)({base} + @{len(self.buffers) - 1}@))"

    def each(self, kind, rows, expected=None):
        """The C for this work-item's row, where a row is the elements of one value of `kind`."""
        padding = kind.length == 3
        values = [value for row in rows for value in [*row, *[0] * padding]]
        expected = expected and [value for row in expected for value in [*row, *[None] * padding]]
        return self.array(kind.number, values, expected, kind.length) + "[i]"

    def output(self, kind, expected):
        return self.each(kind, [[77] * kind.length] * ITEMS, expected)

    def rows(self, kind, choices):
        """A row for each work-item, with all of `choices` in them if there is room."""
        count = ITEMS * kind.length
        values = list(choices) * -(-count // len(choices))
        self.random.shuffle(values)
        return [values[start : start + kind.length] for start in range(0, count, kind.length)]

    def tame(self, number):
        """Values on which no formula overflows, and whose sums are exact."""
        if number.is_float:
            return [quarter / 4 for quarter in range(-20, 21) if quarter]
        return [number.wrap(value) for value in range(-20, 21)]


def kernel_source(name, cases):
    """Also gives each buffer its place in the kernel's memory."""
    size, bodies = 0, []
    for case in cases:
        body = case.body
        for index, buffer in enumerate(case.buffers):
            buffer.offset = size
            size += -(-struct.calcsize(buffer.format) // 128) * 128
            body = body.replace(f"@{index}@", str(buffer.offset))
        bodies.append(f"  {{ {body} }}\n")
    head = f"kernel void {name}(global uchar *memory, constant uchar *readonly) {{\n"
    if not cases[0].in_groups:
        return f"{head}  size_t i = get_global_id(0);\n{''.join(bodies)}}}\n"
    return (
        f"__attribute__((intel_reqd_sub_group_size({SUB_GROUP_SIZE}))) {head}"
        f"  local uchar shared[{GROUP_SIZE * LOCAL_BYTES_PER_ITEM}] __attribute__((aligned(128)));\n"
        f"  size_t item = get_local_linear_id(), i = get_group_id(0) * {GROUP_SIZE} + item;\n"
        f"  local uchar *own = shared + item * {LOCAL_BYTES_PER_ITEM};\n{''.join(bodies)}}}\n"
    )


class Argument(ctypes.Structure):
    _fields_ = [("kind", ctypes.c_int), ("address", ctypes.c_void_p), ("size", ctypes.c_size_t)]


class Range(ctypes.Structure):
    _fields_ = [("dimensions", ctypes.c_uint32)] + [
        (name, ctypes.c_uint64 * 3) for name in ("global_size", "local_size", "global_offset")
    ]


class Program:
    POINTER_ARGUMENT = 1

    def __init__(self, library):
        self.runtime, self.handle = (
            ctypes.CDLL(str(STAGE / "lib/libncpu_runtime.so")),
            ctypes.c_void_p(),
        )
        self.runtime.ncpu_error_message.restype = ctypes.c_char_p
        self.check(self.runtime.ncpu_program_load(bytes(library), ctypes.byref(self.handle)))

    def check(self, status):
        if status:
            raise RuntimeError(self.runtime.ncpu_error_message().decode())

    def launch(self, name, address, in_groups):
        kernel = ctypes.c_void_p()
        self.check(self.runtime.ncpu_program_find(self.handle, name.encode(), ctypes.byref(kernel)))
        arguments = (Argument * 2)(*[Argument(self.POINTER_ARGUMENT, address)] * 2)
        x, y, z = GROUP_SHAPE
        shape = (
            Range(3, (ITEMS // (y * z), y, z), (x, y, z)) if in_groups else Range(1, (ITEMS, 1, 1))
        )
        self.check(
            self.runtime.ncpu_launch(kernel, arguments, ctypes.c_size_t(2), ctypes.byref(shape))
        )

    def failures(self, name, cases):
        """Runs a kernel, and describes the first wrong value of each of its cases."""
        buffers = [buffer for case in cases for buffer in case.buffers]
        size = max(buffer.offset + struct.calcsize(buffer.format) for buffer in buffers)
        memory = ctypes.create_string_buffer(size + 128)
        start = -ctypes.addressof(memory) % 128
        for buffer in buffers:
            struct.pack_into(buffer.format, memory, start + buffer.offset, *buffer.values)
        self.launch(name, ctypes.addressof(memory) + start, cases[0].in_groups)
        for case in cases:
            yield from first_failure(case, memory, start)


def first_failure(case, memory, start):
    for buffer in case.buffers:
        found = struct.unpack_from(buffer.format, memory, start + buffer.offset)
        for index, (value, expected) in enumerate(
            zip(found, buffer.expected or buffer.values, strict=True)
        ):
            if not matches(value, expected):
                inputs = [
                    each.values[index] for each in case.buffers if len(each.values) == len(found)
                ]
                yield f"{case.declaration} as {case.callee}: [{index}] is {value}, not {expected}; beside {inputs}"
                return
