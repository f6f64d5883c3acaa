"""Prints the worst error of each math function of one argument, over all floats."""

import argparse
import subprocess
import sys
from pathlib import Path

from harness.configurations import BY_NAME
from harness.tools import ENVIRONMENT

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from survey.build import build_library, build_program


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the generated files")
    parser.add_argument("--step", type=int, default=1, help="take only every so many floats")
    parser.add_argument("--configuration", default="default", help="one of run_kernels.py")
    parser.add_argument("--functions", nargs="+", default=[], help="take only these")
    parser.add_argument("--fast", action="store_true", help="with fast math, but to the same bounds")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    source, passes = [f'#include "{HERE / "sweep.cl"}"'], BY_NAME[options.configuration].passes
    flags = ["-fapprox-func"] if options.fast else []
    library = build_library(options.folder / "sweep", source, "CL3.0", passes, "-O2", flags)
    program = build_program(HERE / "sweep.c", options.folder / "sweep")
    command = [*program, str(options.step), library, *options.functions]
    sys.exit(subprocess.run(command, env=ENVIRONMENT, check=False).returncode)


if __name__ == "__main__":
    main()
