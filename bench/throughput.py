"""Times each kernel on each runtime, in turns, and compares their results."""

import math
import os
import select
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from runtimes import BENCH, OUTPUT, THREADS, TITLES, BenchError, Program, make

SUITES = {name: BENCH / f"kernels/{name}.cpp" for name in ["classic", "ported"]}
SECONDS_PER_TURN = 0.08
SECONDS_PER_ANSWER = 60


class Server:
    """A running suite, which kernels/server.hpp serves. After a failure the next request starts it again."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.process: subprocess.Popen[str] | None = None

    def ask(self, request: str) -> str:
        if self.process is None:
            self.process = subprocess.Popen(
                [self.program.path],
                env=self.program.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
            )
        process = self.process
        assert process.stdin and process.stdout
        os.write(process.stdin.fileno(), os.fsencode(request + "\n"))
        answered = bool(select.select([process.stdout], [], [], SECONDS_PER_ANSWER)[0])
        if answered and (answer := process.stdout.readline()):
            return answer.strip()
        cause = f"exited with {process.wait()}" if answered else f"gave no answer in {SECONDS_PER_ANSWER} s"
        self.stop()
        raise BenchError(f"{TITLES[self.program.runtime]} {cause}")

    def stop(self) -> None:
        if self.process is not None:
            self.process.kill()
            self.process.communicate()
            self.process = None


@dataclass(frozen=True)
class Peak:
    flops: float
    bytes: float


@dataclass
class Measurement:
    kernel: str
    flops: float = 0
    bytes: float = 0
    # By runtime. One that failed, or gave a wrong result, has a fault in place of a time.
    seconds: dict[str, float] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    peaks: list[Peak] = field(default_factory=list)

    def speedup(self, *peers: str) -> float | None:
        """Over the fastest of the peers."""
        if not {*peers, "ncpu"} <= self.seconds.keys():
            return None
        return min(self.seconds[peer] for peer in peers) / self.seconds["ncpu"]

    @contextmanager
    def attempt(self, runtime: str) -> Iterator[None]:
        try:
            yield
        except BenchError as error:
            self.faults[runtime] = str(error)
            self.seconds.pop(runtime, None)


def best_peak(peaks: Sequence[Peak]) -> Peak:
    return Peak(max(peak.flops for peak in peaks), max(peak.bytes for peak in peaks))


def run_on_threads(name: str) -> str:
    """Builds a program that includes team.h, for this processor, and gives what it prints."""
    source = BENCH / f"{name}.c"
    flags = ["-O2", "-march=native", "-mprefer-vector-width=512", "-ffp-contract=fast", "-pthread"]
    program = make(OUTPUT / name, ["clang", *flags, source], [source, BENCH / "team.h"])
    return subprocess.check_output([program, str(THREADS)], text=True)


def measure_peak() -> Peak:
    return Peak(*map(float, run_on_threads("peak").split()))


def measure(kernel: str, servers: dict[str, Server], rounds: int) -> Measurement:
    measurement = Measurement(kernel)
    for runtime, server in servers.items():
        with measurement.attempt(runtime):
            measurement.flops, measurement.bytes = map(float, server.ask(f"prepare {kernel}").split())
            measurement.seconds[runtime] = math.inf
    for _ in range(rounds):
        # A shared machine's peak drifts, so it takes its turns beside the kernel.
        if measurement.flops or measurement.bytes:
            measurement.peaks.append(measure_peak())
        for runtime, best in list(measurement.seconds.items()):
            with measurement.attempt(runtime):
                measurement.seconds[runtime] = min(best, float(servers[runtime].ask(f"time {SECONDS_PER_TURN}")))
    compare_results(measurement, servers)
    return measurement


def compare_results(measurement: Measurement, servers: dict[str, Server]) -> None:
    """The first peer that ran is taken to be right."""
    runtimes = sorted(measurement.seconds, key=lambda runtime: runtime == "ncpu")
    if len(runtimes) < 2:
        return
    reference, *others = runtimes
    with tempfile.TemporaryDirectory(dir=OUTPUT) as folder:
        expected = Path(folder, "result")
        servers[reference].ask(f"save {expected}")
        for runtime in others:
            with measurement.attempt(runtime):
                if (verdict := servers[runtime].ask(f"compare {expected}")) != "same":
                    raise BenchError(f"{TITLES[runtime]} disagrees with {TITLES[reference]}: {verdict}")


def choose(names: Sequence[str], wanted: Sequence[str]) -> list[str]:
    for part in wanted:
        if not any(part in name for name in names):
            raise BenchError(f"no kernel's name contains '{part}'. The kernels are: {', '.join(names)}")
    return [name for name in names if not wanted or any(part in name for part in wanted)]


@contextmanager
def serving(programs: Sequence[Program]) -> Iterator[dict[str, Server]]:
    servers = {program.runtime: Server(program) for program in programs}
    try:
        for runtime, server in servers.items():
            units, device = server.ask("device").split(" ", 1)
            print(f"{TITLES[runtime]}: {device}, {units} compute units", file=sys.stderr)
        yield servers
    finally:
        for server in servers.values():
            server.stop()
