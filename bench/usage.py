"""Measures a whole process."""

import os
import subprocess
import tempfile
import time
from dataclasses import dataclass

from runtimes import BenchError, Command


@dataclass(frozen=True)
class Usage:
    seconds: float
    processor_seconds: float
    log: str


def measure(command: Command, environment: dict[str, str] | None = None) -> Usage:
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=environment, stderr=errors)
        _, status, resources = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        log = errors.read()
    if process.returncode:
        raise BenchError(f"{command[0]} exited with {process.returncode}:\n{log}")
    return Usage(seconds, resources.ru_utime + resources.ru_stime, log)


def peak_megabytes(command: Command, environment: dict[str, str] | None = None) -> float:
    """By way of GNU time, since a child of ours would start out with this process's peak."""
    return int(measure(["time", "--format=%M", *command], environment).log.split()[-1]) / 1024
