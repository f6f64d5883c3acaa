#!/usr/bin/env python3
"""Lowers kernels in each configuration, runs their LAUNCH lines and checks every buffer."""

import argparse
import hashlib
import shlex
import sys
from pathlib import Path

from harness.configurations import BY_NAME, STANDARD, configuration_list
from harness.launches import read_launches
from harness.machine import TARGET
from harness.tools import PLUGIN, ROOT, STAGE
from harness.trial import InvalidTest, Trial, describe_differences


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", nargs="+", type=Path, help=".cl, .ll or .bc files, linked into one module")
    add("--twin", type=Path, help="OpenCL C that computes the same, as the reference")
    add("--launches", type=Path, help="another file with LAUNCH lines")
    add("--only", type=configuration_list, metavar="A,B", help=f"of {', '.join(BY_NAME)}")
    add("--also", type=configuration_list, default=[], metavar="A,B", help="add to the standard")
    add("--kernel", help="run only this kernel's launches")
    add("-D", dest="macros", action="append", default=[], help="a macro for sources and twin")
    add("--device-flag", action="append", default=[], help="a Clang flag for the sources alone")
    return parser.parse_args()


def prepare_trial(options):
    texts = [*options.sources, options.twin, options.launches]
    texts = [path.read_text() for path in texts if path and path.suffix != ".bc"]
    launches = [launch for text in texts for launch in read_launches(text)]
    launches = [launch for launch in launches if options.kernel in (None, launch.kernel)]
    if not launches:
        raise InvalidTest("there is no LAUNCH line to run")

    twins = [options.twin] if options.twin else options.sources
    twins = twins if all(path.suffix == ".cl" for path in twins) else []
    flags = tuple(f"-D{macro}" for macro in options.macros)
    identity = repr([[path.resolve() for path in options.sources], flags, options.device_flag, TARGET])
    digest = hashlib.sha256(identity.encode()).hexdigest()[:6]
    folder = ROOT / "target/run-kernels" / f"{options.sources[0].stem}-{digest}"
    trial = Trial(options.sources, twins, launches, folder, flags, tuple(options.device_flag))

    for launch, expected in zip(launches, trial.expected, strict=True):
        if not describe_differences(launch, [each.initial for each in launch.buffers], expected, 0):
            raise InvalidTest(f"LAUNCH: {launch.line}\nit changes no buffer, so it checks nothing")
    return trial


def chosen_configurations(options):
    if options.only is not None:
        return options.only
    has_source = any(path.suffix == ".cl" for path in options.sources)
    return [each for each in STANDARD if has_source or each.input == "shipped"] + options.also


def report(configuration, faults, trial):
    print(f"FAIL {configuration.name} (-passes={configuration.passes}), files in {trial.folder}")
    for fault in faults:
        print(fault)
    settings = ["env", f"NCPU_TEST_STAGE={STAGE}", f"NCPU_TEST_PLUGIN={PLUGIN}"]
    settings += [f"NCPU_TEST_MACHINE={TARGET.name}"] * TARGET.is_emulated
    print(f"rerun: {shlex.join([*settings, *sys.argv, '--only', configuration.name])}\n")


def main():
    options = parse_options()
    failed = []
    try:
        trial = prepare_trial(options)
        for configuration in chosen_configurations(options):
            if faults := trial.check(configuration):
                if not failed or options.only:
                    report(configuration, faults, trial)
                failed.append(configuration.name)
    except InvalidTest as error:
        sys.exit(f"invalid test: {error}")
    if failed:
        sys.exit(f"failed in: {','.join(failed)}")


if __name__ == "__main__":
    main()
