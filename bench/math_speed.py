"""Measures each common math function through the OpenCL driver, beside another runtime."""

from pathlib import Path

from launch_cost import SOURCES, medians
from runtimes import OUTPUT, TITLES, Program, environment, hold_to_avx2, make
from table import Table

SOURCE = Path(__file__).with_name("math_functions.c")
VARIANTS = ["float", "float-fast", "double", "double-fast"]


def run(peer: str, is_held_to_avx2: bool) -> Table:
    path = make(OUTPUT / "math-functions", ["clang", "-O2", SOURCE, "-lOpenCL"], [SOURCE, SOURCES / "opencl.h"])
    programs = [Program(each, path, environment(each)) for each in ["ncpu-opencl", peer]]
    if is_held_to_avx2:
        for program in programs:
            hold_to_avx2(program)
    ours, theirs = medians(programs)
    table = Table([f"{TITLES[peer]} / ncpu", *(variant.replace("-", ", ") for variant in VARIANTS)])
    for function in dict.fromkeys(name.split(":")[0] for name in ours):
        names = [f"{function}:{variant}" for variant in VARIANTS]
        table.add([f"`{function}`", *(f"{theirs[name] / ours[name]:.2f}" for name in names)])
    return table
