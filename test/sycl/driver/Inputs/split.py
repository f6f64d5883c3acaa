"""Splits the bitcode on standard input. Prints each piece's kernels, and writes it to FIRST_KERNEL.bc."""

import sys
from pathlib import Path

from harness import compiler

for kernels, bitcode in compiler.split(sys.stdin.buffer.read()):
    print(*kernels)
    Path(f"{kernels[0]}.bc").write_bytes(bitcode)
