"""Finds the product and LLVM's tools, and runs them."""

import os
import resource
import shlex
import signal
import subprocess
from pathlib import Path

SUPPORT = Path(__file__).resolve().parent.parent
ROOT = SUPPORT.parent.parent
STAGE = Path(os.environ.get("NCPU_TEST_STAGE", ROOT / "target/stage")).resolve()
PLUGIN = Path(os.environ.get("NCPU_TEST_PLUGIN", STAGE / "lib/libncpu.so")).resolve()
LLVM_VERSION, LLVM_BIN = (
    subprocess.check_output([ROOT / "scripts/llvm-config", option], text=True).strip() for option in ("--major", "--bindir")
)
ENVIRONMENT = os.environ | {
    # conda-forge keeps FileCheck and its kin in the second folder.
    "PATH": os.pathsep.join([LLVM_BIN, str(Path(LLVM_BIN).parent / "libexec/llvm"), os.environ["PATH"]]),
    "SYCL_NATIVE_CPU_HOST_THREADS": os.environ.get("SYCL_NATIVE_CPU_HOST_THREADS", "3"),
}
# Without contraction, floating-point results are the same bits on every processor.
OPENCL_FLAGS = ["-cl-std=CL3.0", "-ffp-contract=off", "-Wno-psabi"]
# They turn a runaway tool into a failure.
CAPS = {resource.RLIMIT_CPU: 120}


class ToolError(Exception):
    """A command failed."""

    def __init__(self, command, status, output):
        self.command, self.status, self.output = command, status, output
        super().__init__(f"{describe_status(status)}: {shlex.join(command)}\n{output}".rstrip())


def describe_status(status):
    if -status in (signal.SIGPROF, signal.SIGXCPU):
        return "hung"
    return f"died of {signal.Signals(-status).name}" if status < 0 else f"exited with {status}"


def run(*words, caps=CAPS, variables=None):
    """Returns the command's standard output."""
    command = [str(word) for word in words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    environment = ENVIRONMENT | (variables or {})
    with subprocess.Popen(command, env=environment, text=True, errors="replace", **pipes) as child:
        for kind, cap in caps.items():
            resource.prlimit(child.pid, kind, (cap, resource.getrlimit(kind)[1]))
        output, errors = child.communicate()
    if child.returncode:
        raise ToolError(command, child.returncode, errors)
    return output
