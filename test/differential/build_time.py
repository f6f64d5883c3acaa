"""Finds generated kernels that take far longer to build with the vectoriser than without."""

import dataclasses
import resource

from generator.kernel import generate
from harness.configurations import BY_NAME
from harness.tools import run
from harness.trial import Trial

# A kernel may take this many times as long as with `no-vectorize`, plus these seconds.
FACTOR, SLACK = 8, 0.2
BATCH = 25


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds_to_build(module, configuration):
    trial = Trial([module], [], [], module.parent)
    before = processor_seconds()
    trial.lower(dataclasses.replace(configuration, routes=()))
    return processor_seconds() - before


def without_vectors(configuration):
    passes = configuration.passes
    passes = f"{passes[:-1]};no-vectorize>" if passes.endswith(">") else f"{passes}<no-vectorize>"
    return dataclasses.replace(configuration, passes=passes)


def compiled(text, form, folder):
    source = folder / "kernels.cl"
    source.write_text(text)
    return Trial([source], [], [], folder).device_input(form)


def single_kernels(seeds, form, folder):
    """Yields each seed with a module that holds only its kernel."""
    single = folder / "single.bc"
    for start in range(0, len(seeds), BATCH):
        batch = seeds[start : start + BATCH]
        module = compiled("\n".join(str(generate(seed)) for seed in batch), form, folder)
        for seed in batch:
            keep = ["-passes=internalize,globaldce", f"-internalize-public-api-list=seed{seed}"]
            run("opt", *keep, module, "-o", single)
            yield seed, single


def find_cliffs(options, folder):
    configuration = BY_NAME[options.name]
    scalar = without_vectors(configuration)
    empty = compiled("kernel void empty() {}", configuration.input, folder)
    least = min(seconds_to_build(empty, scalar) for _ in range(5))
    seeds = range(options.first, options.first + options.count)
    times, cliffs = [], 0
    for seed, module in single_kernels(seeds, configuration.input, folder):
        times.append(seconds_to_build(module, configuration))
        # No kernel builds faster than an empty one, so most need no second build.
        if times[-1] > FACTOR * least + SLACK:
            base = seconds_to_build(module, scalar)
            is_cliff = times[-1] > FACTOR * base + SLACK
            cliffs += is_cliff
            verdict = "CLIFF" if is_cliff else "slow"
            print(f"{verdict} seed {seed}: {times[-1]:.2f} s against {base:.2f} s", flush=True)
    mean = sum(times) / len(times)
    print(f"{len(times)} kernels, {cliffs} cliffs; mean {mean:.2f} s, most {max(times):.2f} s")
    return cliffs > 0
