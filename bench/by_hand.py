"""Sets some kernels of the classic suite beside C that was tiled by hand."""

from collections import defaultdict

import throughput
from runtimes import build
from table import Table

ROUNDS = 7


def run() -> Table:
    ours, theirs = defaultdict[str, list[float]](list), defaultdict[str, list[float]](list)
    with throughput.serving([build("ncpu", "classic", throughput.SUITES["classic"])]) as servers:
        for _ in range(ROUNDS):
            for kernel, seconds in map(str.split, throughput.run_on_threads("by_hand").splitlines()):
                theirs[kernel].append(float(seconds))
            for kernel in theirs:
                servers["ncpu"].ask(f"prepare {kernel}")
                ours[kernel].append(float(servers["ncpu"].ask(f"time {throughput.SECONDS_PER_TURN}")))
    table = Table(["Kernel", "ncpu, ms", "By hand, ms", "Speed / that by hand"])
    for kernel in theirs:
        own, other = min(ours[kernel]), min(theirs[kernel])
        table.add([kernel, f"{own * 1e3:.3f}", f"{other * 1e3:.3f}", f"{other / own:.2f}"])
    return table
