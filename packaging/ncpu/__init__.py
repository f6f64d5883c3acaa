"""ncpu as a Python package. Its folder is an installation's prefix, and PyOpenCL finds the driver by itself."""

import os
import sys
from pathlib import Path
from typing import NoReturn

PREFIX = Path(__file__).resolve().parent
OPENCL_DRIVER = PREFIX / "lib/libncpu_opencl.so"


def _become(name: str) -> NoReturn:
    program = PREFIX / "bin" / name
    os.execv(program, [str(program), *sys.argv[1:]])


def clc() -> NoReturn:
    _become("ncpu-clc")


def cxx() -> NoReturn:
    _become("ncpu-cxx")
