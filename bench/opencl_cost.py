"""Measures the OpenCL driver beside others: a small launch, and a small program from its start to its exit."""

import statistics
import tempfile
from collections.abc import Sequence

import usage
from launch_cost import SOURCES, medians
from runtimes import OUTPUT, TITLES, Program, environment, make
from table import Table

ROUNDS = 9


def process_seconds(program: Program) -> tuple[float, float]:
    """With an empty cache, and then with what that run has stored."""
    with tempfile.TemporaryDirectory() as folder:
        cached = program.environment | {"NCPU_CACHE_DIR": folder, "NCPU_CACHE_SIZE": "", "POCL_CACHE_DIR": folder}
        cold, warm = (usage.measure([program.path, "once"], cached).seconds for _ in range(2))
    return cold, warm


def run(peers: Sequence[str]) -> Table:
    source = SOURCES / "opencl.c"
    path = make(OUTPUT / "launch-opencl-api", ["clang", "-O2", source, "-lOpenCL"], [source, SOURCES / "opencl.h"])
    programs = [Program(each, path, environment(each)) for each in ["ncpu-opencl", *peers]]
    launches = medians(programs)
    rounds = [[process_seconds(program) for program in programs] for _ in range(ROUNDS)]
    cold, warm = ([statistics.median(run[kind] for run in runs) for runs in zip(*rounds, strict=True)] for kind in (0, 1))

    ratios = [f"{TITLES[peer]} / ncpu" for peer in peers]
    table = Table(["OpenCL", "ncpu", *(TITLES[peer] for peer in peers), *ratios], first_width=36)
    for title, times in [
        ("Launch and wait, 256 items, ns", [each["wait"] for each in launches]),
        ("Back to back, ns", [each["stream"] for each in launches]),
        ("A whole program, empty cache, ms", [1e3 * seconds for seconds in cold]),
        ("The same again, ms", [1e3 * seconds for seconds in warm]),
    ]:
        table.add([title, *(f"{time:.0f}" for time in times), *(f"{time / times[0]:.2f}" for time in times[1:])])
    return table
