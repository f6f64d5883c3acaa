"""Measures the inputs in shapes/, for which vectorising multiplies the work of compiling."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import usage
from runtimes import BENCH, FLAGS, NCPU_CXX, OUTPUT, PLUGIN, Command, environment, icpx
from table import Table

SOURCES = BENCH / "shapes"
ONEDPL = "onedpl-devel==2022.10.0"
CLANG = ["clang", "-cl-std=CL3.0", "--target=spir64", "-O2", "-emit-llvm", "-c"]
# Each source's rows: a title and Clang's options. Of two rows, the second has ten times the first's code.
KERNELS: dict[str, list[tuple[str, list[str]]]] = {
    "shuffles": [("16 byte shuffles", [])],
    "guards": [(f"{count} guards", [f"-DCOUNT={count}"]) for count in (20, 200)],
    "scans": [("32 unrolled scans", [])],
    "copies": [("240 kernels that copy", [])],
}


def seconds(command: Command, variables: dict[str, str] | None = None) -> float:
    return usage.measure(command, variables).processor_seconds


def lowering_seconds(bitcode: Path, passes: str) -> float:
    """Of `opt` and `llc`. Clang is left out, since its fixed cost would flatter the ratios."""
    lowered = bitcode.with_suffix(".lowered.bc")
    opt: Command = ["opt", "-load-pass-plugin", PLUGIN, f"-passes={passes}", "-mtriple=x86_64-linux-gnu"]
    llc: Command = ["llc", "-relocation-model=pic", "-filetype=obj"]
    return seconds([*opt, bitcode, "-o", lowered]) + seconds([*llc, lowered, "-o", lowered.with_suffix(".o")])


def kernels(folder: Path, names: Sequence[str]) -> Table:
    table = Table(["`opt` and `llc` on", "Processor, s", "`no-vectorize`, s", "Ratio", "Growth"])
    for name in names:
        previous = None
        for title, options in KERNELS[name]:
            bitcode = folder / "shape.bc"
            usage.measure([*CLANG, *options, SOURCES / f"{name}.cl", "-o", bitcode])
            vector, scalar = (lowering_seconds(bitcode, passes) for passes in ("ncpu", "ncpu<no-vectorize>"))
            growth = f"{vector / previous:.1f}×" if previous else ""
            table.add([title, f"{vector:.2f}", f"{scalar:.2f}", f"{vector / scalar:.1f}", growth])
            previous = vector
    return table


def onedpl_headers() -> Path:
    """Installs them from PyPI the first time."""
    prefix = OUTPUT / "onedpl"
    stamp = prefix / "wanted"
    if not (stamp.exists() and stamp.read_text() == ONEDPL):
        print(f"installing {ONEDPL} in {prefix}", file=sys.stderr)
        usage.measure([sys.executable, "-m", "venv", "--clear", prefix])
        usage.measure([prefix / "bin/pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps", ONEDPL])
        stamp.write_text(ONEDPL)
    return prefix / "include"


def onedpl(folder: Path) -> Table:
    # Without these macros oneDPL would also use TBB or OpenMP for host code.
    host_policies = ["-DONEDPL_USE_TBB_BACKEND=0", "-DONEDPL_USE_OPENMP_BACKEND=0"]
    source: Command = [*FLAGS, *host_policies, "-isystem", onedpl_headers(), SOURCES / "onedpl.cpp"]
    fat, program = folder / "onedpl.o", folder / "onedpl"
    table = Table(["Six oneDPL algorithms", "Compile, s", "Link, s", "First run, s", "Processor, s", "Ratio"], 32)

    def steps(compiling: float, link: Command, variables: dict[str, str]) -> list[float]:
        return [compiling, seconds([*link, *FLAGS, fat, "-o", program], variables), seconds([program], variables)]

    def add(title: str, times: list[float]) -> None:
        table.add([title, *(f"{time:.1f}" for time in [*times, sum(times)]), f"{sum(times) / sum(theirs):.2f}"])

    theirs = steps(
        seconds([icpx()[0], *source, "-c", "-o", fat]), icpx(), environment("intel") | {"SYCL_CACHE_PERSISTENT": "0"}
    )
    add("`icpx -fsycl` and its JIT", theirs)
    compiling = seconds([NCPU_CXX, *source, "-c", "-o", fat])
    cached = {"NCPU_CACHE_DIR": str(folder / "cache"), "NCPU_CACHE_SIZE": ""}
    ours = environment("ncpu") | cached
    vector = steps(compiling, [NCPU_CXX], ours)
    add("`ncpu-cxx`", vector)
    scalar = steps(compiling, [NCPU_CXX, "-mllvm", "-sycl-native-cpu-no-vecz"], ours)
    add("`ncpu-cxx`, not vectorising", scalar)
    warm = usage.measure([NCPU_CXX, *FLAGS, fat, "-o", program], os.environ | cached)
    table.add_text("")
    table.add_text(
        f"Vectorising makes the link {vector[1] / scalar[1]:.1f} times as costly. With a full cache it takes "
        f"{warm.processor_seconds:.1f} s of processor time, and {warm.seconds:.1f} s in all."
    )
    return table
