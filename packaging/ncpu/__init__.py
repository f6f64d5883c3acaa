"""ncpu as a Python package. Its folder is an installation's prefix, and PyOpenCL finds the driver by itself."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

PREFIX = Path(__file__).resolve().parent
OPENCL_DRIVER = PREFIX / "lib/libncpu_opencl.so"


def _become(name: str) -> NoReturn:
    program = PREFIX / "bin" / name
    # Python ignores these, and the programs that `ncpu` runs would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [str(program), *sys.argv[1:]])


def main() -> NoReturn:
    _become("ncpu")


def clc() -> NoReturn:
    _become("ncpu-clc")


def cxx() -> NoReturn:
    _become("ncpu-cxx")
