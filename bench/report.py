"""Lays the kernels' measurements out as a table."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from runtimes import FLAGS, THREADS, TITLES
from table import Table
from throughput import Measurement, best_peak

INTEL_SETTINGS = ["intel", "intel-unrounded"]


def processor() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return next((line.split(":", 1)[1].strip() for line in lines if line.startswith("model name")), "unknown")


def mean_speedup(measurements: Sequence[Measurement], *peers: str) -> float | None:
    speedups = [speedup for measurement in measurements if (speedup := measurement.speedup(*peers))]
    return statistics.geometric_mean(speedups) if speedups else None


def ratio(speedup: float | None) -> str:
    return "" if speedup is None else f"{speedup:.2f}"


class Report:
    def __init__(self, peers: Sequence[str]) -> None:
        self.peers = peers
        self.runtimes = ["ncpu", *peers]
        self.measurements: list[Measurement] = []
        times = [f"{TITLES[runtime]}, ms" for runtime in self.runtimes]
        self.rivals = {f"{TITLES[peer]}'s": [peer] for peer in peers}
        if set(INTEL_SETTINGS) <= set(peers):
            self.rivals["Intel's better"] = INTEL_SETTINGS
        speedups = [f"Speed / {title}" for title in self.rivals]
        self.table = Table(["Kernel", *times, *speedups, "ncpu's share of the peak"])

    def add(self, measurement: Measurement) -> None:
        self.measurements.append(measurement)
        seconds = measurement.seconds
        times = [f"{seconds[runtime] * 1e3:.3f}" if runtime in seconds else "failed" for runtime in self.runtimes]
        speedups = [ratio(measurement.speedup(*peers)) for peers in self.rivals.values()]
        self.table.add([measurement.kernel, *times, *speedups, self.share_of_peak(measurement)])

    def share_of_peak(self, measurement: Measurement) -> str:
        seconds = measurement.seconds.get("ncpu")
        if seconds and measurement.flops:
            return f"{measurement.flops / seconds / best_peak(measurement.peaks).flops:.0%} of FMA rate"
        if seconds and measurement.bytes:
            return f"{measurement.bytes / seconds / best_peak(measurement.peaks).bytes:.0%} of bandwidth"
        return ""

    def finish(self) -> None:
        if self.peers:
            means = [ratio(mean_speedup(self.measurements, *peers)) for peers in self.rivals.values()]
            self.table.add(["**geometric mean**", *[""] * len(self.runtimes), *means, ""])
        self.table.add_text(f"\n{processor()}, {THREADS} threads, `{' '.join(FLAGS)}`. Each time is the fastest run's.")
        if peaks := [peak for measurement in self.measurements for peak in measurement.peaks]:
            peak = best_peak(peaks)
            self.table.add_text(
                f"Best peak of the run: {peak.flops / 1e9:.0f} GFLOP/s in single precision, and {peak.bytes / 1e9:.1f} GB/s"
                " in a triad from main memory.\nA share is of the peak measured beside that kernel."
                " Data that fits the cache can exceed it."
            )
        faults = [f"- {each.kernel}: {fault}" for each in self.measurements for fault in each.faults.values()]
        if faults:
            self.table.add_text("\n".join(["", "Left out of the means:", "", *faults]))
        if not self.peers:
            self.table.add_text("With no peer, the results were not checked.")
