#!/usr/bin/env python3
"""Compares ncpu with the reference on generated kernels. A seed always gives the same kernel."""

import argparse
import re
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "support"))

from build_time import find_cliffs
from faults import check_planted, check_valid
from generator.kernel import generate
from harness.configurations import BY_NAME, PROCESSORS, STANDARD, configuration_list
from harness.launches import read_launches
from harness.trial import InvalidTest, Trial
from races import find_missed_races
from reducer import reduce_kernel

# A generated kernel takes milliseconds.
HANG_SECONDS = 2


def trial_of(text, folder):
    source = folder / "kernels.cl"
    source.write_text(text)
    return Trial([source], [source], read_launches(text), folder, hang_seconds=HANG_SECONDS)


def find_faults(kernels, configurations, folder):
    """Yields the seed, the configuration and the fault of each kernel that fails in any."""
    if not kernels:
        return
    trial = trial_of("\n".join(kernels.values()), folder)
    for index, configuration in enumerate(configurations):
        faults = trial.check(configuration)
        if not faults:
            continue
        named = {f"seed{seed}": seed for seed in kernels}
        found = {named[fault.launch.kernel]: fault for fault in faults if fault.launch}
        if len(kernels) == 1:
            found = dict.fromkeys(kernels, faults[0])
        yield from ((seed, configuration, fault) for seed, fault in found.items())

        rest = [(seed, text) for seed, text in kernels.items() if seed not in found]
        # A failed compilation names no launch, so halves are tried until one kernel is left.
        parts = [rest] if found else [rest[: len(rest) // 2], rest[len(rest) // 2 :]]
        count = 0
        for part in filter(None, parts):
            for result in find_faults(dict(part), configurations[index:], folder):
                count += 1
                yield result
        if not found and not count:
            yield min(kernels), configuration, faults[0]
        return


def configurations_of_batch(options, number):
    """With --rotate, each batch takes the next few configurations in turn."""
    count = options.rotate or len(options.only)
    return [options.only[(number * count + k) % len(options.only)] for k in range(count)]


def with_other_numbers(text):
    """Adds a launch for which the values that the first one had are no facts.

    Only `a` and `b`, which come before the first buffer, may hold any value.
    """
    launch = re.search(r"// LAUNCH: .*\n", text)[0]
    head, bracket, rest = launch.partition("[")
    other = re.sub(r"(?<= uint=)\d+", lambda number: str(int(number[0]) ^ 1), head) + bracket + rest
    return text.replace(launch, launch + other) if other != launch else text


def sources(seeds, configurations):
    """The checked mode rightly refuses an early return, and the driver's host makes no images, so such kernels are left out."""
    kernels = {seed: generate(seed) for seed in seeds}
    if any(configuration.name == "uneven" for configuration in configurations):
        programs = (kernel.program for kernel in kernels.values())
        # A work-item may wait for one that would be gone.
        for program in programs:
            if program.geometry.local_size and not program.features.waits:
                program.geometry.make_uneven(program.rng)
    is_checked = any("check" in configuration.passes for configuration in configurations)
    is_tuned = any(configuration.tuning == "eager" for configuration in configurations)
    is_on_driver = any(configuration.tuning for configuration in configurations)
    return {
        seed: with_other_numbers(str(kernel)) if is_tuned else str(kernel)
        for seed, kernel in kernels.items()
        if not (is_checked and kernel.program.features.early_returns)
        and not (is_on_driver and "read_only image" in str(kernel))
    }


def run_campaign(options, folder):
    seeds = range(options.first, options.first + options.count)
    done = failed = 0
    for start in range(0, len(seeds), options.batch):
        configurations = configurations_of_batch(options, seeds[start] // options.batch)
        kernels = sources(seeds[start : start + options.batch], configurations)
        for seed, configuration, fault in find_faults(kernels, configurations, folder):
            failed += 1
            print(f"FAULT seed {seed} in {configuration.name} ({fault.stage})")
            print("\n".join(f"  {line}" for line in fault.message.splitlines()[:8]))
            print(f"  reduce: {sys.argv[0]} reduce {seed} {configuration.name}")
        done += len(kernels)
        print(f"{done} kernels, {failed} with faults", flush=True)
        if failed >= options.stop_after:
            break
    return failed > 0


def run_reducer(options, folder):
    kernel, configuration = generate(options.seed), BY_NAME[options.configuration]

    def failing_stage(text):
        faults = trial_of(text, folder).check(configuration)
        return faults[0].stage if faults else None

    stage = failing_stage(str(kernel))
    if not stage:
        return f"seed {options.seed} does not fail in {configuration.name}"
    text = reduce_kernel(kernel, lambda text: failing_stage(text) == stage)
    print(f"// Fails in {configuration.name} ({stage}).\n// RUN: %run-kernels %s\n\n{text}", end="")
    return None


def show(options, _folder):
    print("\n".join(str(generate(seed)) for seed in options.seeds), end="")


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    run = commands.add_parser("run", help="test a range of seeds")
    run.set_defaults(action=run_campaign)
    run.add_argument("--first", type=int, default=0, help="the first seed")
    run.add_argument("--count", type=int, default=100, help="how many kernels")
    run.add_argument("--batch", type=int, default=25, help="kernels in one module")
    run.add_argument("--only", type=configuration_list, default=STANDARD, metavar="A,B")
    run.add_argument("--rotate", type=int, metavar="N", help="only N configurations for a batch")
    run.add_argument("--stop-after", type=int, default=20, metavar="FAULTS")

    reduce = commands.add_parser("reduce", help="print a failing kernel, made small, as a test")
    reduce.set_defaults(action=run_reducer)
    reduce.add_argument("seed", type=int)
    reduce.add_argument("configuration", choices=BY_NAME)

    time = commands.add_parser("time", help="find kernels that are slow to build")
    time.set_defaults(action=find_cliffs)
    time.add_argument("--first", type=int, default=0, help="the first seed")
    time.add_argument("--count", type=int, default=100, help="how many kernels")
    time.add_argument("--in", dest="name", choices=["default", *PROCESSORS], default="default")

    races = commands.add_parser("races", help="check that a missing barrier is reported")
    races.set_defaults(action=find_missed_races)
    races.add_argument("--first", type=int, default=0, help="the first seed")
    races.add_argument("--count", type=int, default=100, help="how many kernels")
    races.add_argument("--in", dest="name", choices=["races", "races-O0"], default="races")

    for name, action, text in [
        ("planted", check_planted, "check that `ncpu check` reports each kind of planted fault"),
        ("valid", check_valid, "check that `ncpu check` reports no valid kernel"),
    ]:
        checking = commands.add_parser(name, help=text)
        checking.set_defaults(action=action)
        checking.add_argument("--first", type=int, default=0, help="the first seed")
        checking.add_argument("--count", type=int, default=100, help="how many kernels")
    checking.add_argument("--compare", action="store_true", help="also compare the results with those of an unchecked run")

    source = commands.add_parser("show", help="print kernels")
    source.set_defaults(action=show)
    source.add_argument("seeds", type=int, nargs="+")
    return parser.parse_args()


def main():
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="ncpu-differential-") as folder:
        try:
            return options.action(options, Path(folder))
        except InvalidTest as error:
            return f"the generator wrote an invalid kernel: {error}"


if __name__ == "__main__":
    sys.exit(main())
