"""Takes bitcode to SPIR-V and back, as a program that brings SPIR-V to the OpenCL driver has done."""

import os

from .compiler import read_spirv
from .tools import run

OLDER_CLANG = "clang-19"
# scripts/test sets this.
TRANSLATOR = os.environ.get("NCPU_TEST_SPIRV_TRANSLATOR", "llvm-spirv-19")


def through_spirv(bitcode):
    spirv = bitcode.with_suffix(".spv")
    run(TRANSLATOR, "--spirv-ext=+all", bitcode, "-o", spirv)
    bitcode.write_bytes(read_spirv(spirv.read_bytes()))
