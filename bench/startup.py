"""Times a program that launches one small kernel, from its start to its exit."""

import statistics
from collections.abc import Sequence

import usage
from runtimes import BENCH, TITLES, build
from table import Table

ROUNDS = 15


def run(peers: Sequence[str]) -> Table:
    programs = [build(runtime, "startup", BENCH / "startup.cpp") for runtime in ["ncpu", *peers]]
    rounds = [[usage.measure([each.path], each.environment) for each in programs] for _ in range(ROUNDS)]
    seconds = [statistics.median(run.seconds for run in runs) for runs in zip(*rounds, strict=True)]
    table = Table(["Whole process", "Median, ms", "Peak memory, MB", "ncpu's time / this"])
    for program, median in zip(programs, seconds, strict=True):
        megabytes = usage.peak_megabytes([program.path], program.environment)
        table.add([TITLES[program.runtime], f"{median * 1e3:.1f}", f"{megabytes:.0f}", f"{seconds[0] / median:.3f}"])
    return table
