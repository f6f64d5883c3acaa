"""Reads the LAUNCH and EXPECT lines of a test. docs/testing.md gives their grammar."""

import functools
import random
import re
import struct
from array import array
from dataclasses import dataclass, field

from . import images

TYPE_CODES = {
    "char": "b",
    "uchar": "B",
    "short": "h",
    "ushort": "H",
    "int": "i",
    "uint": "I",
    "long": "q",
    "ulong": "Q",
    # An array cannot hold halves, so they are floats until `pack`.
    "half": "f",
    "float": "f",
    "double": "d",
}
FLOAT_CODES = "fd"
POINTER_BYTES = 8
DIRECTIVE = re.compile(r"^\s*(?://|;)\s*(LAUNCH|EXPECT):((?:.*\\\n)*.*)", re.MULTILINE)
CONTINUATION = re.compile(r"\\\n\s*(?://|;)")
SETTING = re.compile(r"(global|local|offset|tolerance|order|threads)=(\S+)")
IMAGE = re.compile(r"([A-Z]+):(\w+)\[([\dx]+)\](=\S+)?")
DATA = re.compile(
    r"(?P<type>[a-z]+)(?P<lanes>\d*)(?:\[(?P<count>\d+(?:\*\d+)*)\])?(?:=(?P<fill>\S+))?"
)


@dataclass
class Buffer:
    initial: array
    holds_triples: bool = False
    holds_halves: bool = False
    expected: array | None = None

    @functools.cached_property
    def data(self):
        return pack(self.initial, self.holds_halves)

    def read(self, data):
        return self.without_padding(unpack(self.initial.typecode, data, self.holds_halves))

    def without_padding(self, elements):
        """A store of a three-element vector may write anything to the fourth."""
        if self.holds_triples:
            elements[3::4] = self.initial[3::4]
        return elements


@dataclass
class Value:
    """A scalar, vector or struct."""

    data: bytes = b""
    alignment: int = 1
    # The offset and the buffer of each pointer in a struct.
    pointers: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class Pointer:
    buffer: int


@dataclass
class Local:
    size: int


@dataclass
class Launch:
    line: str
    kernel: str
    global_size: list[int] = field(default_factory=list)
    local_size: list[int] = field(default_factory=list)
    offset: list[int] = field(default_factory=list)
    tolerance: float = 0.0
    in_linear_order: bool = False
    on_one_thread: bool = False
    buffers: list[Buffer] = field(default_factory=list)
    arguments: list[Value | Pointer | Local] = field(default_factory=list)


def read_launches(text):
    launches = []
    for directive, rest in DIRECTIVE.findall(text):
        line = " ".join(CONTINUATION.sub(" ", rest).split())
        try:
            if directive == "LAUNCH":
                launches.append(parse_launch(line))
            else:
                add_expectation(launches[-1], line)
        except (ValueError, LookupError, OverflowError) as error:
            raise SystemExit(f"bad line '{directive}: {line}': {error!r}") from error
    return launches


def parse_launch(line):
    kernel, *rest = re.findall(r"[{}]|[^\s{}]+", line)
    launch = Launch(line, kernel)
    words = iter(rest)
    for word in words:
        if setting := SETTING.fullmatch(word):
            apply_setting(launch, *setting.groups())
        else:
            launch.arguments.append(parse_argument(launch, word, words))
    if not launch.global_size or not launch.buffers:
        raise ValueError("a launch needs a global size and a buffer")
    return launch


def apply_setting(launch, name, text):
    if name == "tolerance":
        launch.tolerance = float(text)
    elif name == "order":
        launch.in_linear_order = {"linear": True}[text]
    elif name == "threads":
        launch.on_one_thread = {"1": True}[text]
    else:
        attribute = {"global": "global_size", "local": "local_size", "offset": "offset"}[name]
        setattr(launch, attribute, [int(size) for size in text.split("x")])


def parse_argument(launch, word, words):
    if word == "{":
        return parse_struct(launch, words)
    if word.startswith("@"):
        return Pointer(range(len(launch.buffers))[int(word[1:])])
    if image := IMAGE.fullmatch(word):
        order, kind, size, pattern = image.groups("")
        pixels, fields = images.describe(order, kind, map(int, size.split("x")))
        return Value(fields, POINTER_BYTES, [(0, parse_argument(launch, pixels + pattern, words).buffer)])
    data = DATA.fullmatch(word)
    if not data:
        raise ValueError(word)
    count = 1
    for factor in (data["count"] or "1").split("*"):
        count *= int(factor)
    if data["type"] == "local":
        return Local(count)

    lanes = {"": 1, "3": 4}.get(data["lanes"]) or int(data["lanes"])
    seed = f"{launch.kernel} {len(launch.buffers)} {len(launch.arguments)}"
    elements = fill(TYPE_CODES[data["type"]], count * lanes, data["fill"], random.Random(seed))
    are_halves = data["type"] == "half"
    packed = pack(elements, are_halves)
    if not data["count"]:
        return Value(packed, len(packed))
    elements = unpack(elements.typecode, packed, are_halves)
    launch.buffers.append(Buffer(elements, data["lanes"] == "3", are_halves))
    return Pointer(len(launch.buffers) - 1)


def pack(elements, are_halves):
    return struct.pack(f"{len(elements)}e", *elements) if are_halves else elements.tobytes()


def unpack(code, data, are_halves):
    return array(code, struct.unpack(f"{len(data) // 2}e", data) if are_halves else data)


def parse_struct(launch, words):
    """Lays the fields out as C does."""
    result = Value()
    while (word := next(words)) != "}":
        member = parse_argument(launch, word, words)
        if isinstance(member, Pointer):
            member = Value(bytes(POINTER_BYTES), POINTER_BYTES, [(0, member.buffer)])
        result.data += bytes(-len(result.data) % member.alignment)
        result.pointers += [(len(result.data) + at, buffer) for at, buffer in member.pointers]
        result.data += member.data
        result.alignment = max(result.alignment, member.alignment)
    result.data += bytes(-len(result.data) % result.alignment)
    return result


def fill(code, count, pattern, rng):
    if pattern is None and code in FLOAT_CODES:
        # Sixteenths, so that short sums are exact in any order.
        return array(code, [byte / 16 for byte in array("b", rng.randbytes(count))])
    if pattern is None:
        return array(code, rng.randbytes(count * struct.calcsize(code)))
    if pattern == "iota":
        return array(code, range(count))
    if ".." in pattern:
        first, end = (int(bound) for bound in pattern.split(".."))
        return array(code, rng.choices(range(first, end), k=count))
    period = array(code, numbers(code, pattern.split(",")))
    return (period * -(-count // len(period)))[:count]


def numbers(code, words):
    return [float(word) if code in FLOAT_CODES else int(word, 0) for word in words]


def add_expectation(launch, line):
    name, *words = line.replace(",", " ").split()
    buffer = launch.buffers[int(name.removeprefix("@"))]
    code = buffer.initial.typecode
    packed = pack(array(code, numbers(code, words)), buffer.holds_halves)
    buffer.expected = unpack(code, packed, buffer.holds_halves)
    if len(buffer.expected) != len(buffer.initial):
        raise ValueError(f"{len(buffer.expected)} values for {len(buffer.initial)} elements")
