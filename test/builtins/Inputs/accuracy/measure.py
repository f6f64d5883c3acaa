"""Builds the kernels and the program that measures them, and prints a table of worst errors."""

import argparse
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

from harness.configurations import BY_NAME
from harness.tools import ENVIRONMENT

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from survey.build import build_library, build_program

# The definitions for the kernels and the program, and the flags for the kernels.
MATH = {
    "precise": ([], []),
    "fast": (["-DFAST_MATH"], ["-fapprox-func"]),
    "relaxed": (["-DFAST_MATH", "-DFINITE_MATH"], ["-fapprox-func", "-menable-no-infs", "-menable-no-nans"]),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the generated files")
    parser.add_argument("--samples", type=int, default=1 << 15, help="for each function and type")
    parser.add_argument(
        "--configurations", default="scalar,default", help="those of run_kernels.py"
    )
    parser.add_argument("--math", choices=MATH, default="precise")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    source = [f'#include "{HERE / "kernels.cl"}"']
    chosen = [BY_NAME[name] for name in options.configurations.split(",")]
    alike = list(takewhile(lambda each: each.arithmetic == chosen[0].arithmetic, chosen))
    definitions, flags = MATH[options.math]
    libraries = [
        build_library(options.folder / each.name, source, "CL3.0", each.passes, "-O1", definitions + flags)
        for each in chosen
    ]
    program = build_program(HERE / "measure.c", options.folder / "measure", definitions)
    command = [*program, str(options.samples), str(len(alike)), *libraries]
    sys.exit(subprocess.run(command, env=ENVIRONMENT, check=False).returncode)


if __name__ == "__main__":
    main()
