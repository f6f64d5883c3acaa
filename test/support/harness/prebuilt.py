"""Builds the runner and the reference's library once for all tests."""

import fcntl
import functools
import hashlib
from pathlib import Path

from .machine import HOST
from .tools import OPENCL_FLAGS, ROOT, STAGE, SUPPORT, run

C_FLAGS = ["-O1", "-g", "-fPIC", "-Wall", "-Werror", "-U_FORTIFY_SOURCE"]
# Lowered objects are linked without libraries, which is faster, and find these in the runner.
KERNEL_LIBRARIES = ["-Wl,--no-as-needed", "-lm", "-lgcc_s"]


def runner(machine):
    """The command that starts it."""
    return [*machine.launcher, folder(machine) / "runner"]


def on_driver():
    return folder(HOST) / "on-driver"


def reference_library():
    return folder(HOST) / "libreference.so"


@functools.cache
def folder(machine):
    inputs = [*SUPPORT.glob("runner/*"), *SUPPORT.glob("reference/*"), *SUPPORT.glob("on_driver/*")]
    inputs += [Path(__file__), STAGE / "include/ncpu.h"]
    contents = bytes(STAGE) + b"".join(path.read_bytes() for path in sorted(inputs))
    result = ROOT / "target/harness" / f"{machine.name}-{hashlib.sha256(contents).hexdigest()[:16]}"
    result.mkdir(parents=True, exist_ok=True)
    with open(result / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (result / "done").exists():
            build_runner(machine, result)
            if machine == HOST:
                build_reference_library(result)
                build_on_driver(result)
            (result / "done").touch()
    return result


def build_runner(machine, output):
    flags = [*C_FLAGS, "-pthread", "-rdynamic", f"-I{STAGE / 'include'}", *KERNEL_LIBRARIES]
    sources = SUPPORT.glob("runner/*.c")
    run(*machine.compiler, *sources, *flags, *machine.runtime_flags, "-o", output / "runner")


def build_on_driver(output):
    sources = [SUPPORT / "on_driver/main.c", SUPPORT / "runner/plan.c"]
    run("clang", *C_FLAGS, f"-I{STAGE / 'include'}", *sources, "-lOpenCL", "-o", output / "on-driver")


def build_reference_library(output):
    """A library of its own, so that a built-in that ncpu forgot to lower cannot bind to it."""
    objects = []
    for source in SUPPORT.glob("reference/*.cl"):
        objects.append(output / f"{source.stem}.o")
        run("clang", *C_FLAGS, *OPENCL_FLAGS, "-fwrapv", "-c", source, "-o", objects[-1])
    inputs = [SUPPORT / "reference/scheduler.c", *objects, "-lm"]
    run("clang", *C_FLAGS, "-shared", *inputs, "-o", output / "libreference.so")
