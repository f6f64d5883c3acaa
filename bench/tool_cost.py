"""What `ncpu check` costs beside Oclgrind, and what `ncpu profile` adds to kernels of 100 microseconds."""

import os
import statistics
import subprocess
from collections.abc import Sequence
from pathlib import Path

from runtimes import OUTPUT, make
from table import Table

SOURCES = Path(__file__).resolve().parent / "tools"
NCPU = str(SOURCES.parents[1] / "target/stage/bin/ncpu")
KERNELS = ["scale", "stencil", "reduce", "square", "iterate"]
GROUP = 256
CHECKED_ITEMS = 1 << 14
PROFILED_SECONDS = 100e-6
ROUNDS = 101
RUN, CHECK, PROFILE = ([NCPU, tool, "--"] for tool in ("run", "check", "profile"))
# Without these options it checks only bounds.
OCLGRIND = {"Oclgrind": ["oclgrind", "--data-races", "--uninitialized"], "Oclgrind, bounds only": ["oclgrind"]}


def seconds(tool: Sequence[str], kernel: str, items: int, launches: int) -> float:
    source = SOURCES / "host.c"
    host = make(OUTPUT / "tools-host", ["clang", "-O2", source, "-lOpenCL"], [source])
    command = [*tool, str(host), str(SOURCES / "kernels.cl"), kernel, str(items), str(launches)]
    # A version that arrives halfway would hide what is measured.
    settings = os.environ | {"NCPU_TUNE": "off"}
    return float(subprocess.run(command, env=settings, capture_output=True, check=True).stdout)


def checking() -> Table:
    table = Table(["Kernel", "ncpu check, ms", *(f"{name}, ms" for name in OCLGRIND), *(f"{name} / ncpu" for name in OCLGRIND)])
    ratios = []
    for kernel in KERNELS:
        own = seconds(CHECK, kernel, CHECKED_ITEMS, 20)
        others = [seconds(tool, kernel, CHECKED_ITEMS, 1) for tool in OCLGRIND.values()]
        ratios.append([other / own for other in others])
        table.add([kernel, *(f"{1e3 * time:.2f}" for time in (own, *others)), *(f"{ratio:.0f}" for ratio in ratios[-1])])
    table.add(["**geometric mean**", "", "", "", *(f"{statistics.geometric_mean(each):.0f}" for each in zip(*ratios))])
    return table


def compare(kernel: str, items: int, launches: int) -> list[str]:
    """Processes differ by far more than a profile adds, so they take turns, and the median of the pairs' ratios counts."""
    rounds = [[seconds(tool, kernel, items, launches) for tool in (RUN, PROFILE)] for _ in range(ROUNDS)]
    plain, profiled = (statistics.median(times) for times in zip(*rounds))
    ratio = statistics.median(with_profile / without for without, with_profile in rounds)
    return [f"{1e6 * plain:.2f}", f"{1e6 * profiled:.2f}", f"{100 * (ratio - 1):.1f}"]


def profiling() -> Table:
    table = Table(["Kernel", "ncpu run, us", "ncpu profile, us", "Added, %"])
    for kernel in KERNELS:
        items = 1 << 18
        for _ in range(2):
            fastest = min(seconds(RUN, kernel, items, 200) for _ in range(3))
            items = GROUP * max(1, round(items * PROFILED_SECONDS / fastest / GROUP))
        table.add([kernel, *compare(kernel, items, 200)])
    table.add(["scale, one group", *compare("scale", GROUP, 50000)])
    return table
