"""Asks `ncpu-compiler` for the steps whose products no front end shows. `protocol/` defines these bytes."""

import io
import socket
import struct
import subprocess

from .tools import STAGE, ToolError

READ_SPIRV, SPLIT = b"\1", b"\3"
WORKING, DONE = b"\0", b"\2"
# Limits of 120 s and 2 GiB, no absent extension and no working folder.
REQUEST = struct.pack("<QQII", 120, 2048, 0, 0)


def frame(data):
    return struct.pack("<I", len(data)) + data


def read_count(stream):
    return struct.unpack("<I", stream.read(4))[0]


def read_frame(stream):
    return stream.read(read_count(stream))


def ask(step):
    """Returns a stream of the product's bytes."""
    command = [str(STAGE / "libexec/ncpu/ncpu-compiler")]
    ours, theirs = socket.socketpair()
    with subprocess.Popen(command, stdin=theirs, stderr=subprocess.PIPE, text=True, errors="replace") as child:
        theirs.close()
        with ours, ours.makefile("rb") as stream:
            ours.sendall(frame(REQUEST) + frame(step))
            while (signal := stream.read(1)) == WORKING:
                pass
            if signal == DONE:
                return io.BytesIO(read_frame(stream))
        errors = child.communicate()[1]
    raise ToolError(command, child.returncode or 1, errors)


def read_spirv(spirv):
    return read_frame(ask(READ_SPIRV + frame(spirv)))


def split(bitcode):
    """Returns the names of each piece's kernels, and its bitcode."""
    all_kernels, optimizes = b"\0", b"\1"
    product = ask(SPLIT + frame(bitcode) + all_kernels + optimizes)
    return [
        ([read_frame(product).decode() for _ in range(read_count(product))], read_frame(product))
        for _ in range(read_count(product))
    ]
