"""Compiles OpenCL C for the host at -O0, with no help from ncpu, to run under reference/."""

import re

from . import prebuilt
from .tools import OPENCL_FLAGS, run

KERNEL = re.compile(r"^define .*spir_kernel void @([\w.$]+)\((.*)\) (.*)\{$", re.MULTILINE)
PARAMETER = re.compile(r"(?:^|, )(<\d+ x \w+>|\w+)([^,]*)")
# A kernel that requires no sub-group size must give the same results at any.
DEFAULT_SUB_GROUP_SIZE = 16
# Clang may offer these on SPIR targets alone.
EXTENSIONS = [
    "cl_khr_subgroup_ballot",
    "cl_khr_subgroup_extended_types",
    "cl_khr_subgroup_non_uniform_arithmetic",
    "cl_khr_subgroup_non_uniform_vote",
    "cl_khr_subgroup_shuffle",
    "cl_khr_subgroup_shuffle_relative",
    "__opencl_c_work_group_collective_functions",
    "__opencl_c_atomic_order_seq_cst",
    "__opencl_c_atomic_scope_all_devices",
    "__opencl_c_atomic_scope_device",
    "__opencl_c_read_write_images",
    "cl_ext_float_atomics",
    *(
        f"__opencl_c_ext_fp{bits}_{space}_atomic_{operations}"
        for bits in (32, 64)
        for space in ("global", "local")
        for operations in ("add", "min_max")
    ),
]


def build_reference(sources, flags, folder):
    """Returns a library with `K.reference(slots)` and `K.sub_group_size` for each kernel `K`."""
    flags = [*OPENCL_FLAGS, *flags, *(f"-D{name}=1" for name in EXTENSIONS)]
    objects = []
    for index, source in enumerate(sources):
        module = run("clang", *flags, "-O0", "-fPIC", "-S", "-emit-llvm", source, "-o", "-")
        additions = "".join(kernel_exports(module, *kernel) for kernel in KERNEL.findall(module))
        path = folder / f"reference-{index}.ll"
        path.write_text(module.replace(" spir_kernel ", " ") + additions)
        objects.append(path.with_suffix(".o"))
        run("llc", "-O0", "-relocation-model=pic", "-filetype=obj", path, "-o", objects[-1])
    library = folder / "reference.so"
    run("ld", "-shared", "-Bsymbolic", *objects, prebuilt.reference_library(), "-o", library)
    return library


def kernel_exports(module, name, parameters, trailer):
    body, arguments = [], []
    for index, (kind, attributes) in enumerate(PARAMETER.findall(parameters)):
        body.append(f"%address{index} = getelementptr ptr, ptr %slots, i64 {index}")
        body.append(f"%slot{index} = load ptr, ptr %address{index}")
        value = f"%slot{index}"
        if kind != "ptr":
            value = f"%value{index}"
            body.append(f"{value} = load {kind}, ptr %slot{index}, align 1")
        arguments.append(f"{kind}{attributes.rpartition(' ')[0]} {value}")
    body += [f"call void @{name}({', '.join(arguments)})", "ret void"]
    return (
        f"@{name}.sub_group_size = constant i32 {sub_group_size(module, trailer)}\n"
        f"define void @{name}.reference(ptr %slots) {{\n  " + "\n  ".join(body) + "\n}\n"
    )


def sub_group_size(module, trailer):
    node = re.search(r"!intel_reqd_sub_group_size (!\d+)", trailer)
    if not node:
        return DEFAULT_SUB_GROUP_SIZE
    return int(re.search(rf"^{node[1]} = !{{i32 (\d+)}}", module, re.MULTILINE)[1])
