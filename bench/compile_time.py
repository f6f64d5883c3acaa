"""Measures what compiling costs, and how that grows."""

import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import build_shapes
import synthetic
import usage
from runtimes import FLAGS, NCPU_CXX, PLUGIN, BenchError, Command, icpx
from table import Table
from throughput import SUITES

GROWTH = 10
PREPARED_KERNELS = 10_000
ROUNDS = 3
STAGE_LINE = re.compile(r"stage \S+: ([\d.]+) ms, of which LLVM's passes ([\d.]+) ms")
OPT: Command = ["opt", "-load-pass-plugin", PLUGIN, "-disable-output"]


@dataclass(frozen=True)
class Cost:
    own_ms: float
    llvm_ms: float
    megabytes: float


def plugin_cost(module: Path, passes: str) -> Cost:
    """From the plugin's own log, which leaves out starting `opt` and reading the module."""
    command = [*OPT, f"-passes={passes}", module]
    times = []
    for _ in range(ROUNDS):
        log = usage.measure(command, os.environ | {"NCPU_LOG": "info"}).log
        stages = [(float(total), float(llvm)) for total, llvm in STAGE_LINE.findall(log)]
        if not stages:
            raise BenchError(f"the plugin logged no stage's time:\n{log}")
        times.append((sum(total - llvm for total, llvm in stages), sum(llvm for _, llvm in stages)))
    return Cost(*min(times), usage.peak_megabytes(command))


def assemble(folder: Path, text: str) -> Path:
    source, bitcode = folder / "module.ll", folder / "module.bc"
    source.write_text(text)
    usage.measure(["llvm-as", source, "-o", bitcode])
    return bitcode


def growth(folder: Path) -> Table:
    headings = ["From", "ncpu alone, ms", "Growth", "Growth with LLVM's passes", "Their share", "Process, MB"]
    table = Table([f"{GROWTH} times the", *headings])
    for name, (write, size) in synthetic.SHAPES.items():
        small, large = (plugin_cost(assemble(folder, write(count)), "ncpu") for count in (size, GROWTH * size))
        total = large.own_ms + large.llvm_ms
        table.add(
            [
                name,
                str(size),
                f"{small.own_ms:.1f} → {large.own_ms:.1f}",
                f"{large.own_ms / small.own_ms:.1f}×",
                f"{total / (small.own_ms + small.llvm_ms):.1f}×",
                f"{large.llvm_ms / total:.0%}",
                f"{small.megabytes:.0f} → {large.megabytes:.0f}",
            ]
        )
    return table


def fastest(commands: Sequence[Command], rounds: int) -> list[usage.Usage]:
    """Runs the commands in turns, and keeps the fastest run of each."""
    runs = [[usage.measure(command) for command in commands] for _ in range(rounds)]
    return [min(column, key=lambda run: run.seconds) for column in zip(*runs, strict=True)]


def prepare(folder: Path) -> Table:
    module = assemble(folder, synthetic.kernels(PREPARED_KERNELS))
    (reading,) = fastest([[*OPT, "-passes=verify", "-disable-verify", module]], ROUNDS)
    cost = plugin_cost(module, "ncpu-prepare")
    preparing_ms = cost.own_ms + cost.llvm_ms
    table = Table([f"{PREPARED_KERNELS:,} kernels", "ms", "Ratio"], 24)
    table.add(["`opt` reads and verifies", f"{reading.seconds * 1e3:.0f}", ""])
    table.add(["`ncpu-prepare`", f"{preparing_ms:.0f}", f"{preparing_ms / (reading.seconds * 1e3):.2f}"])
    return table


def driver(folder: Path) -> Table:
    words: Command = [*FLAGS, SUITES["classic"], "-o", folder / "program"]
    theirs, ours = fastest([[*icpx(), *words], [NCPU_CXX, *words]], 2)
    table = Table(["Building the benchmark", "Elapsed, s", "Ratio", "Processor, s", "Ratio"])
    for name, run in [("`icpx -fsycl`", theirs), ("`ncpu-cxx`", ours)]:
        elapsed = [f"{run.seconds:.1f}", f"{run.seconds / theirs.seconds:.2f}"]
        processor = [f"{run.processor_seconds:.1f}", f"{run.processor_seconds / theirs.processor_seconds:.2f}"]
        table.add([name, *elapsed, *processor])
    return table


TABLES = {"growth": growth, "prepare": prepare, "driver": driver, "onedpl": build_shapes.onedpl}
PARTS = [*build_shapes.KERNELS, *TABLES]


def run(parts: Sequence[str]) -> list[Table]:
    tables = []
    with tempfile.TemporaryDirectory() as folder:
        if shapes := [part for part in parts if part in build_shapes.KERNELS]:
            tables.append(build_shapes.kernels(Path(folder), shapes))
            print()
        for part in parts:
            if part in TABLES:
                tables.append(TABLES[part](Path(folder)))
                print()
    return tables
