"""From OpenCL C to a shared library that needs only the C library and libm."""

from harness.machine import TARGET
from harness.tools import PLUGIN, STAGE, run

PRELUDE = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"


def build_library(stem, kernels, standard, passes, llc_level, flags=()):
    source, device, host, code = (
        stem.with_suffix(suffix) for suffix in (".cl", ".bc", ".host.bc", ".o")
    )
    source.write_text(PRELUDE + "\n".join(kernels))
    # Unoptimised, so that each call reaches the plugin as it was written.
    options = ["-triple", "spir64", f"-cl-std={standard}", "-finclude-default-header", "-w", "-O1"]
    options += ["-disable-llvm-passes", "-relaxed-aliasing", "-emit-llvm-bc", *flags]
    run("clang", "-cc1", *options, source, "-o", device)
    run(
        "opt",
        "-load-pass-plugin",
        PLUGIN,
        f"-mtriple={TARGET.triple}",
        f"-passes={passes}",
        device,
        "-o",
        host,
    )
    run("llc", llc_level, "-relocation-model=pic", "-filetype=obj", host, "-o", code)
    library = stem.with_suffix(".so")
    run(*TARGET.compiler, "-shared", "-Wl,--no-undefined", code, "-lm", "-o", library)
    return library


def build_program(source, program, definitions=()):
    """Returns the command that starts a C program which uses the runtime."""
    flags = ["-O2", f"-I{STAGE / 'include'}", *definitions, *TARGET.runtime_flags]
    run(*TARGET.compiler, source, *flags, "-o", program)
    return [*TARGET.launcher, program]


def in_batches(items, size):
    return [items[start : start + size] for start in range(0, len(items), size)]
