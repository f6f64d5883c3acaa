"""The command line of scripts/bench."""

import argparse
import shlex
import subprocess
import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

import by_hand
import chart
import compile_time
import launch_cost
import math_speed
import opencl_cost
import race_cost
import startup
import throughput
import tool_cost
from report import Report
from runtimes import AVX2_FLAGS, TITLES, BenchError, build, hold_to_avx2
from table import Table

PEERS = [runtime for runtime in TITLES if runtime != "ncpu"]


def list_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def names(text: str) -> list[str]:
        chosen = [] if text == "none" else list(dict.fromkeys(text.split(",")))
        if not set(chosen) <= set(choices):
            raise argparse.ArgumentTypeError(f"expected some of {','.join(choices)}, or none")
        return chosen

    return names


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("expected at least 1")
    return int(text)


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description="Measures ncpu against other CPU runtimes.")
    commands = parser.add_subparsers(dest="command")
    kernels = commands.add_parser("kernels", help="the speed of kernels (the default)")
    launch = commands.add_parser("launch", help="the cost of a launch")
    start = commands.add_parser("startup", help="a whole small process")
    driver = commands.add_parser("opencl", help="a launch and a whole small process through the OpenCL driver")
    math = commands.add_parser("math", help="the speed of each math function")
    tiled = commands.add_parser("by-hand", help="three kernels beside C that was tiled by hand")
    compiling = commands.add_parser("compile", help="the time and memory of compiling")
    races = commands.add_parser("races", help="the time and memory of checking for data races")
    tools = commands.add_parser("tools", help="the cost of `ncpu check`, beside Oclgrind, and of `ncpu profile`")

    kernels.add_argument("names", nargs="*", metavar="NAME", help="only the kernels whose names contain one of these")
    for command in (kernels, races):
        command.add_argument("--suite", choices=list(throughput.SUITES), default="classic", help="default: classic")
    for command in (kernels, math):
        command.add_argument("--avx2", action="store_true", help="hold every runtime to AVX2")
    kernels.add_argument("--rounds", type=positive, default=5, help="turns for each runtime (default: 5)")
    kernels.add_argument("--link-flags", type=shlex.split, default=[], help="for ncpu-cxx: --link-flags=-Rpass=ncpu")
    kernels.add_argument("--svg", type=Path, metavar="FILE", help="draw a chart against the first peer")
    for command, peers in [(kernels, "intel,pocl"), (start, "intel"), (driver, "intel,pocl")]:
        choices = f"some of {','.join(PEERS)}, or none (default: {peers})"
        command.add_argument("--peers", type=list_of(PEERS), default=peers, help=choices)
    launch.add_argument("--peers", type=list_of(["intel", "baseline"]), default="intel", help="some of intel,baseline, or none (default: intel)")
    math.add_argument("--peer", choices=PEERS, default="intel", help="default: intel")
    parts = list(compile_time.PARTS)
    compiling.add_argument("--parts", type=list_of(parts), default=parts, help=f"default: {','.join(parts)}")
    for command in (kernels, launch, start, driver, math, tiled, compiling, races, tools):
        command.add_argument("--markdown", type=Path, metavar="FILE", help="also write the table there")

    named = bool(words) and words[0] in [*commands.choices, "-h", "--help"]
    options = parser.parse_args(words if named else ["kernels", *words])
    if options.command == "kernels" and options.svg and not options.peers:
        parser.error("--svg needs a peer")
    return options


def save(tables: Sequence[Table], path: Path | None) -> None:
    if path:
        path.write_text("\n\n".join("\n".join(table.lines) for table in tables) + "\n", encoding="utf-8")


def run_kernels(options: argparse.Namespace) -> None:
    flags = [*(AVX2_FLAGS if options.avx2 else []), *options.link_flags]
    programs = [build(runtime, options.suite, throughput.SUITES[options.suite], flags) for runtime in ["ncpu", *options.peers]]
    if options.avx2:
        for program in programs:
            hold_to_avx2(program)
    with throughput.serving(programs) as servers:
        kernels = throughput.choose(servers["ncpu"].ask("list").split(), options.names)
        report = Report(options.peers)
        for kernel in kernels:
            report.add(throughput.measure(kernel, servers, options.rounds))
    report.finish()
    save([report.table], options.markdown)
    if options.svg:
        options.svg.write_text(chart.draw(report.measurements, options.peers[0]), encoding="utf-8")
    if any("ncpu" in measurement.faults for measurement in report.measurements):
        raise BenchError("ncpu failed on a kernel")


def main() -> None:
    options = parse(sys.argv[1:])
    try:
        if options.command == "kernels":
            run_kernels(options)
        elif options.command == "launch":
            save(launch_cost.run(options.peers), options.markdown)
        elif options.command == "startup":
            save([startup.run(options.peers)], options.markdown)
        elif options.command == "opencl":
            save([opencl_cost.run(options.peers)], options.markdown)
        elif options.command == "math":
            save([math_speed.run(options.peer, options.avx2)], options.markdown)
        elif options.command == "by-hand":
            save([by_hand.run()], options.markdown)
        elif options.command == "tools":
            save([tool_cost.checking(), tool_cost.profiling()], options.markdown)
        elif options.command == "races":
            save([race_cost.run(options.suite)], options.markdown)
        else:
            save(compile_time.run(options.parts), options.markdown)
    except (BenchError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"ncpu: error: {error}")


if __name__ == "__main__":
    main()
