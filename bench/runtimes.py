"""Builds a SYCL source for each runtime under comparison, and says how to run it there."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
STAGE = BENCH.parent / "target/stage"
OUTPUT = BENCH.parent / "target/bench"
PLUGIN = STAGE / "lib/libncpu.so"
NCPU_CXX = STAGE / "bin/ncpu-cxx"
THREADS = len(os.sched_getaffinity(0))
# Every runtime gets these, and with them icpx's default floating-point model.
FLAGS = ["-fsycl", "-O2", "-std=c++20"]
# By default DPC++ rounds a range up and wraps the kernel in a loop. That rescues Intel's runtime on
# a prime range, but slows it on some others, so it can also be measured without.
TITLES = {
    "ncpu": "ncpu",
    "intel": "Intel",
    "pocl": "PoCL",
    "intel-unrounded": "Intel unrounded",
    "ncpu-opencl": "ncpu's OpenCL",
    "baseline": "Baseline",
    "baseline-opencl": "Baseline's OpenCL",
}
# What holds ncpu, and Intel's runtime and PoCL, to AVX2.
AVX2_FLAGS = ["-march=haswell"]
AVX2_SETTINGS = {"CL_CONFIG_CPU_TARGET_ARCH": "core-avx2", "POCL_LLVM_CPU_NAME": "haswell", "POCL_KERNELLIB_NAME": "avx2"}

Command = Sequence[str | Path]


class BenchError(Exception):
    """A failure that needs no traceback."""


@dataclass(frozen=True)
class Program:
    runtime: str
    path: Path
    environment: dict[str, str]


def dpcpp() -> Path:
    return Path(os.environ["NCPU_DPCPP"])


def baseline() -> Path:
    if "NCPU_BASELINE" not in os.environ:
        raise BenchError("set NCPU_BASELINE to the prefix of the installation to compare with")
    return Path(os.environ["NCPU_BASELINE"]).resolve()


def icpx() -> list[str | Path]:
    return [dpcpp() / "bin/icpx", "-Xlinker", "-rpath", "-Xlinker", dpcpp() / "lib"]


def make(output: Path, command: Command, inputs: Iterable[Path]) -> Path:
    """Runs `command -o output`, unless it last ran with the same words and inputs."""
    digest = hashlib.sha256(repr(command).encode())
    for path in sorted(inputs):
        digest.update(path.read_bytes())
    stamp = output.with_name(output.name + ".stamp")
    if not (output.exists() and stamp.exists() and stamp.read_text() == digest.hexdigest()):
        print(f"building {output.name}", file=sys.stderr)
        output.parent.mkdir(parents=True, exist_ok=True)
        stamp.unlink(missing_ok=True)
        subprocess.run([*command, "-o", output], check=True)
        stamp.write_text(digest.hexdigest())
    return output


def build(runtime: str, name: str, source: Path, link_flags: Sequence[str] = ()) -> Program:
    sources = [source, *source.parent.glob("*.hpp")]
    if runtime == "ncpu":
        # In two steps, so that a change to the plugin only repeats the link.
        # These need the source's lines.
        early = [flag for flag in link_flags if flag.startswith(("-Rpass", "-fncpu-check"))]
        fat = make(OUTPUT / f"{name}.o", [NCPU_CXX, *FLAGS, *early, "-c", source], [NCPU_CXX, *sources])
        path = make(OUTPUT / f"{name}-ncpu", [NCPU_CXX, *FLAGS, *link_flags, fat], [NCPU_CXX, PLUGIN, fat])
    elif runtime == "baseline":
        compiler, plugin = baseline() / "bin/ncpu-cxx", baseline() / "lib/libncpu.so"
        path = make(OUTPUT / f"{name}-baseline", [compiler, *FLAGS, *link_flags, source], [plugin, *sources])
    else:
        path = make(OUTPUT / f"{name}-opencl", [*icpx(), *FLAGS, source], sources)
    return Program(runtime, path, environment(runtime))


def hold_to_avx2(program: Program) -> None:
    """A program from `ncpu-cxx` has been built with `AVX2_FLAGS`, and `NCPU_OPTIONS` would have it compiled again."""
    is_on_driver = program.runtime in ("ncpu-opencl", "baseline-opencl")
    program.environment.update({"NCPU_OPTIONS": "cpu=haswell"} if is_on_driver else AVX2_SETTINGS)


def environment(runtime: str) -> dict[str, str]:
    selecting = ("ONEAPI_DEVICE_SELECTOR", "SYCL_DEVICE_ALLOWLIST", "OCL_ICD_")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(selecting)}
    if runtime in ("ncpu", "baseline"):
        return inherited | {"SYCL_NATIVE_CPU_HOST_THREADS": str(THREADS)}
    others = {"pocl": (Path(os.environ["POCL"]), "libpocl.so.*"), "ncpu-opencl": (STAGE, "libncpu_opencl.so")}
    if runtime == "baseline-opencl":
        others[runtime] = (baseline(), "libncpu_opencl.so")
    root, pattern = others.get(runtime, (Path(os.environ["INTEL_RUNTIME"]), "libintelocl.so"))
    driver = next((root / "lib").rglob(pattern), None)
    if driver is None:
        raise BenchError(f"there is no {pattern} in {root}; leave that runtime out with --peers")
    if runtime == "intel-unrounded":
        inherited["SYCL_DISABLE_PARALLEL_FOR_RANGE_ROUNDING"] = "1"
    return inherited | {
        "ONEAPI_DEVICE_SELECTOR": "opencl:cpu",
        "SYCL_DEVICE_ALLOWLIST": "DeviceType:cpu",
        # One for each of the two OpenCL loaders in use.
        "OCL_ICD_VENDORS": str(driver),
        "OCL_ICD_FILENAMES": str(driver),
        "SYCL_NATIVE_CPU_HOST_THREADS": str(THREADS),
        "POCL_CPU_MAX_CU_COUNT": str(THREADS),
    }
