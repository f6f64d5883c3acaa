"""Has the plugin split the bitcode on standard input. Prints each piece's kernels, and writes it to FIRST_KERNEL.bc."""

import struct
import subprocess
import sys
from pathlib import Path


def frames(data):
    while data:
        (length,) = struct.unpack_from("<Q", data)
        yield data[8 : 8 + length]
        data = data[8 + length :]


request = b"".join(struct.pack("<Q", len(part)) + part for part in (b"split", sys.stdin.buffer.read()))
command = [*sys.argv[1:], "-passes=ncpu-worker<O2>", "-disable-output", "/dev/null"]
(reply,) = frames(subprocess.run(command, input=request, stdout=subprocess.PIPE, check=True).stdout)
parts = list(frames(reply))
for names, bitcode in zip(parts[::2], parts[1::2], strict=True):
    kernels = [name.decode() for name in frames(names)]
    print(*kernels)
    Path(f"{kernels[0]}.bc").write_bytes(bitcode)
