#!/usr/bin/env python3
"""Checks that a faulty kernel aborts under `ncpu<check>`, and prints the report."""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

from harness.configurations import Configuration
from harness.launches import read_launches
from harness.trial import Trial

CHECKED = Configuration("check", "ncpu<check>", input="debug")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--kernel", required=True)
    options = parser.parse_args()
    launches = read_launches(options.source.read_text())
    launches = [launch for launch in launches if launch.kernel == options.kernel]
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial([options.source], [], launches, Path(folder))
        _, error = trial.execute(trial.lower(CHECKED), ["runtime"])
    if not error or error.status != -signal.SIGABRT:
        sys.exit(f"{options.kernel} did not abort: {error or 'it ran to its end'}")
    print(error.output, end="")


if __name__ == "__main__":
    main()
