#!/usr/bin/env python3
"""Checks that ncpu refuses a file cleanly, within caps on memory and time, and prints the error.

Usage: refuses.py FILE [-passes=PASSES] [CLANG_FLAG...]
"""

import resource
import sys
import tempfile
from pathlib import Path

from harness.tools import OPENCL_FLAGS, PLUGIN, ToolError, run

# Far above what a refusal takes, and far below what expanding the input would.
CAPS = {resource.RLIMIT_AS: 2 << 30, resource.RLIMIT_CPU: 20}
CRASH_MARKS = ["Stack dump", "panicked", "internal error", "LLVM ERROR", "out of memory"]


def refusal(source, arguments, folder):
    passes = [word for word in arguments if word.startswith("-passes=")]
    if source.suffix == ".cl":
        flags = ["--target=spir64", *OPENCL_FLAGS, "-O0", "-g", "-c", "-emit-llvm"]
        flags += [word for word in arguments if word not in passes]
        run("clang", *flags, source, "-o", folder / "input.bc")
        source = folder / "input.bc"
    try:
        plugin = ["-load-pass-plugin", PLUGIN, *(passes or ["-passes=ncpu"])]
        run("opt", *plugin, "-disable-output", source, caps=CAPS)
    except ToolError as error:
        if error.status != 1 or any(mark in error.output for mark in CRASH_MARKS):
            sys.exit(f"not a clean refusal: {error}")
        return error.output
    sys.exit(f"{sys.argv[1]} was accepted")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(refusal(Path(sys.argv[1]), sys.argv[2:], Path(scratch)), end="")
