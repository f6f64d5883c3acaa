"""What a launch costs through the C API and through SYCL."""

import statistics
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from runtimes import (
    OUTPUT,
    PLUGIN,
    STAGE,
    TITLES,
    Program,
    build,
    environment,
    make,
)
from table import Table

SOURCES = Path(__file__).resolve().parent / "launch"
ROUNDS = 3


def medians(programs: Sequence[Program]) -> list[dict[str, float]]:
    """Runs the programs in turns, and gives each one's median nanoseconds by the measure's name."""
    samples: list[dict[str, list[float]]] = [defaultdict(list) for _ in programs]
    for _ in range(ROUNDS):
        for program, own in zip(programs, samples, strict=True):
            output = subprocess.check_output([program.path], env=program.environment, text=True)
            for name, value in map(str.split, output.splitlines()):
                own[name].append(float(value))
    return [{name: statistics.median(values) for name, values in own.items()} for own in samples]


def build_c_program() -> Program:
    source, kernel, libraries = SOURCES / "c_api.c", SOURCES / "empty.cl", STAGE / "lib"
    device = make(OUTPUT / "empty.bc", ["clang", "--target=spir64", "-O2", "-emit-llvm", "-c", kernel], [kernel])
    lower: list[str | Path] = ["opt", "-load-pass-plugin", PLUGIN, "-mtriple=x86_64-linux-gnu", "-passes=ncpu", device]
    host = make(OUTPUT / "empty.host.bc", lower, [PLUGIN, device])
    flags = ["-O2", f"-I{STAGE / 'include'}", f"-L{libraries}", "-Xlinker", f"-rpath={libraries}"]
    path = make(OUTPUT / "launch-c", ["clang", *flags, source, host, "-lncpu_runtime"], [source, host])
    return Program("ncpu", path, environment("ncpu"))


def c_api() -> Table:
    [times] = medians([build_c_program()])
    table = Table(["C API", "ns", "Indirect calls"], first_width=32)
    for name, title in [
        ("indirect", "An indirect call"),
        ("handle", "A read through a kernel's handle"),
        ("launch", "A launch of one empty group"),
        ("few", "A look-up among 10 kernels"),
        ("many", "A look-up among 10,000 kernels"),
    ]:
        table.add([title, f"{times[name]:.1f}", f"{times[name] / times['indirect']:.1f}"])
    return table


def through_sycl(others: Sequence[str]) -> Table:
    ours, *peers = medians([build(runtime, "launch", SOURCES / "through_sycl.cpp") for runtime in ["ncpu", *others]])
    peer_headings = [heading for peer in others for heading in (f"{TITLES[peer]}, ns", f"{TITLES[peer]} / ncpu")]
    table = Table(["SYCL, 256 items", "ncpu, ns", "Floor, ns", "ncpu / floor", *peer_headings])
    for name, title in [("wait", "Launch and wait"), ("stream", "Back to back")]:
        floor = ours[f"{name}-floor"]
        cells = [title, f"{ours[name]:.0f}", f"{floor:.0f}", f"{ours[name] / floor:.2f}"]
        for peer in peers:
            cells += [f"{peer[name]:.0f}", f"{peer[name] / ours[name]:.2f}"]
        table.add(cells)
    return table


def deferred(with_baseline: bool) -> Table:
    """Compares with running each command inside `submit`, or with another installation."""
    ours = build("ncpu", "deferred", SOURCES / "deferred.cpp")
    if with_baseline:
        title, rival = "Baseline", build("baseline", "deferred", SOURCES / "deferred.cpp")
    else:
        title, rival = "Synchronous", Program("ncpu", ours.path, ours.environment | {"NCPU_SYNCHRONOUS": "1"})
    own, other = medians([ours, rival])
    table = Table(["SYCL, kernels with a loop", "ncpu", title, "Ratio"], first_width=44)
    for name, row in [
        ("submit", "Submit of a long kernel, µs"),
        ("submit-asleep", "The same with the workers asleep, µs"),
        ("submit-cold", "The same as the first call after 30 ms, µs"),
        ("short-cold", "A short kernel as the first call, µs"),
        ("small", "Launch and wait, 256 items, µs"),
        ("medium", "Launch and wait, a medium kernel, µs"),
        ("ten", "Ten such launches and one wait, µs"),
    ]:
        table.add([row, f"{own[name] / 1000:.1f}", f"{other[name] / 1000:.1f}", f"{own[name] / other[name]:.2f}"])
    table.add(["Growth over a million launches, KiB", *(f"{times['growth'] / 1024:.0f}" for times in (own, other)), ""])
    return table


def run(peers: Sequence[str]) -> list[Table]:
    first = c_api()
    print()
    second = through_sycl(peers)
    print()
    return [first, second, deferred("baseline" in peers)]
