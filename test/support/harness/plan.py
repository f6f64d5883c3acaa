"""Writes launches in the form that runner/plan.c reads."""

from array import array

from .launches import Local, Pointer, Value

KIND_VALUE, KIND_POINTER, KIND_LOCAL = range(3)


def encode_plan(launches, hang_seconds):
    return words(len(launches)) + b"".join(encode_launch(each, hang_seconds) for each in launches)


def encode_launch(launch, hang_seconds):
    parts = [
        blob(launch.kernel.encode() + b"\0"),
        words(len(launch.global_size)),
        triple(launch.global_size, unused=1),
        triple(launch.local_size, unused=1),
        triple(launch.offset, unused=0),
        words(bool(launch.local_size), launch.in_linear_order, launch.on_one_thread, hang_seconds),
        words(len(launch.buffers), len(launch.arguments)),
    ]
    parts += [blob(buffer.data) for buffer in launch.buffers]
    parts += [encode_argument(argument) for argument in launch.arguments]
    return b"".join(parts)


def encode_argument(argument):
    match argument:
        case Pointer(buffer):
            return words(KIND_POINTER, buffer) + blob(b"") + words(0)
        case Local(size):
            return words(KIND_LOCAL, size) + blob(b"") + words(0)
        case Value(data=data, pointers=pointers):
            fields = b"".join(words(*pointer) for pointer in pointers)
            return words(KIND_VALUE, 0) + blob(data) + words(len(pointers)) + fields


def words(*values):
    return array("Q", values).tobytes()


def triple(sizes, unused):
    return words(*sizes, *[unused] * (3 - len(sizes)))


def blob(data):
    return words(len(data)) + data + bytes(-len(data) % 8)
