"""The ways in which a test's kernels are lowered and called."""

import argparse
import re
from dataclasses import dataclass, replace

from .machine import TARGET
from .tools import LLVM_VERSION

ROUTES = ("runtime", "subhandler", "whole", "pieces")
WIDTHS = (2, 4, 8, 16, 32, 64)
FRONT_STAGES = "ncpu-retarget,ncpu-builtins,ncpu-canonicalize,ncpu-state"
# How Clang compiles OpenCL C before ncpu sees it. The OpenCL driver and ncpu-clc send the form "shipped".
SHIPPED = ["-O2", "-Xclang", "-disable-llvm-passes"]
# With type-based aliasing, Clang 19's optimiser drops stores to an array which it has merged with a copy of another type.
OPTIMISED_BY_19 = ["-O2", "-fno-strict-aliasing"]
INPUT_FLAGS = {
    "shipped": SHIPPED,
    "lines": [*SHIPPED, "-gline-tables-only"],
    "optimised": OPTIMISED_BY_19 if LLVM_VERSION == "19" else ["-O2"],
    "debug": ["-O0", "-g"],
    # And then to SPIR-V and back.
    "spirv": OPTIMISED_BY_19,
}
# LLVM's name, the machine, and the flags that a host needs to run the code.
PROCESSORS = {
    "avx512": ("x86-64-v4", "x86_64", ["avx512vl", "avx512bw", "avx512dq"]),
    "icelake": ("icelake-server", "x86_64", ["avx512_vbmi2", "avx512_bitalg", "gfni"]),
    "avx2": ("x86-64-v3", "x86_64", ["avx2"]),
    "sse2": ("x86-64", "x86_64", []),
    "neon": ("neoverse-n1", "aarch64", ["asimddp"]),
}
SEVERAL = {"x86_64": "x86-64-v4+x86-64+x86-64-v3", "aarch64": "neoverse-v2+generic+neoverse-n1"}


@dataclass(frozen=True)
class Configuration:
    name: str
    passes: str
    input: str = "shipped"
    triple: str = TARGET.triple
    # With no routes the code is only compiled.
    routes: tuple[str, ...] = ROUTES
    llc_level: str = "-O2"
    # With this as NCPU_TUNE, the OpenCL driver runs the source, and the routes are placements of the buffers.
    tuning: str | None = None

    @property
    def arithmetic(self):
        """What may change a floating-point result: the input, the level and the processor."""
        return self.input, *re.findall(r"\b(?:O\d|cpus?=[\w+-]+|check[\w-]*|prepare)", self.passes)


def foreign(name, width=None):
    """Code for another processor, which runs only if this one has all that it needs."""
    cpu, machine, needs = PROCESSORS[name]
    can_run = TARGET.name == machine and set(needs) <= TARGET.features
    return Configuration(
        f"{name}-width{width}" if width else name,
        f"ncpu<cpu={cpu};width={width}>" if width else f"ncpu<cpu={cpu}>",
        triple=f"{machine}-unknown-linux-gnu",
        routes=ROUTES if can_run else (),
    )


STANDARD = [
    Configuration("default", "ncpu"),
    Configuration("scalar", "ncpu<no-vectorize>"),
    Configuration("O0", "ncpu<O0>", llc_level="-O0"),
    Configuration("optimised", "ncpu", input="optimised"),
    Configuration("debug", "ncpu", input="debug"),
    Configuration("debug-O0", "ncpu<O0>", input="debug", llc_level="-O0"),
    *(Configuration(f"width{width}", f"ncpu<width={width}>") for width in WIDTHS),
    *map(foreign, ["neon"] if TARGET.is_emulated else ["avx512", "avx2", "sse2", "neon"]),
]
# Without LLVM's optimisers these cost a third, but cannot expose a false flag or attribute.
LEAN = [
    Configuration(f"lean{width}", f"{FRONT_STAGES},ncpu-entries{parameters}", llc_level="-O0")
    for width, parameters in [("", ""), *((n, f"<width={n}>") for n in (1, *WIDTHS))]
]
# Each applies where a kernel allows it.
CHOICES = {
    "lanes-y": "lanes=y",
    "lanes-z": "lanes=z;tile=1x3;test-gathers",
    "linear": "lanes=linear;test-gathers",
    "no-guesses": "no-guesses",
    "linear4": "lanes=linear;width=4;tile=3x1",
    "loop": "lanes=loop",
    "tile3x2": "tile=3x2;width=4;no-gathers",
    "tile8x1": "tile=8x1;width=8;no-streaming;no-prefetching",
    "tile1x5": "tile=1x5;cut=40;test-gathers",
    "breadth": "breadth-first",
    "breadth-y": "breadth-first;lanes=y;cut=37;width=8",
}
# These suit only some kernels, so a test must ask for them.
OPTIONAL = [
    *(foreign(name, width) for name in PROCESSORS for width in WIDTHS),
    *map(foreign, PROCESSORS),
    replace(foreign("avx2"), name="avx2-O0", passes="ncpu<O0;cpu=x86-64-v3>", llc_level="-O0"),
    Configuration("spirv", "ncpu", input="spirv"),
    replace(LEAN[0], name="lean-optimised", input="optimised"),
    replace(LEAN[0], name="lean-spirv", input="spirv"),
    Configuration("several", f"ncpu<cpus={SEVERAL[TARGET.name]}>"),
    Configuration("facts", "ncpu<local-size=4x2;distinct-buffers>"),
    *(Configuration(name, f"ncpu<{choices}>") for name, choices in CHOICES.items()),
    *(replace(LEAN[0], name=f"lean-{name}", passes=f"{LEAN[0].passes}<{choices}>") for name, choices in CHOICES.items()),
    Configuration("untuned", "ncpu", routes=("apart",), tuning="off"),
    # The generator gives this one groups that do not divide the range.
    Configuration("uneven", "ncpu", routes=("apart",), tuning="off"),
    # The first launch mixes two versions, and the last two are where the facts about allocations have stopped holding.
    Configuration("tuned", "ncpu", routes=("apart", "apart", "apart", "together", "foreign"), tuning="eager"),
    Configuration("check", "ncpu<check>"),
    Configuration("races", "ncpu<check-races>", input="lines"),
    Configuration("races-optimised", "ncpu<check-races>", input="optimised"),
    Configuration("races-O0", "ncpu<O0;check-races>", input="debug", llc_level="-O0"),
    Configuration("all-races", "ncpu<check-all-races>", input="lines"),
    Configuration("prepare", "ncpu-prepare", routes=("per-item",)),
    Configuration("prepare-O2", "ncpu-prepare,default<O2>", routes=("per-item",)),
    Configuration("debug-prepare", "ncpu-prepare", input="debug", routes=("per-item",)),
]
BY_NAME = {configuration.name: configuration for configuration in STANDARD + LEAN + OPTIONAL}


def configuration_list(text):
    try:
        return [BY_NAME[name] for name in text.split(",") if name]
    except KeyError as error:
        raise argparse.ArgumentTypeError(f"{error} is not one of {', '.join(BY_NAME)}") from error
