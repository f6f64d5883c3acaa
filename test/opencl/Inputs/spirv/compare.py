"""Runs each case of cases.py as SPIR-V and as OpenCL C, and compares the results."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl
from cases import CASES

ITEMS, GROUP, CASES_IN_KERNEL = 256, 16, 40
# An input, a result and a case's own memory each have a cell for each work-item.
CELL_BYTES = 32
SCALARS = {
    "bool": ("OpTypeBool", np.uint8),
    "uchar": ("OpTypeInt 8 0", np.uint8),
    "uint": ("OpTypeInt 32 0", np.uint32),
    "ulong": ("OpTypeInt 64 0", np.uint64),
    "half": ("OpTypeFloat 16", np.float16),
    "float": ("OpTypeFloat 32", np.float32),
    "double": ("OpTypeFloat 64", np.float64),
}
# Scalar and vector code may compute these differently.
TOLERANCE = 2e-6


def make_inputs():
    random = np.random.default_rng(1)

    def some(usual, edges):
        return np.where(random.random(ITEMS) < 0.5, usual, random.choice(np.array(edges, usual.dtype), ITEMS))

    def integers(bits):
        top = 1 << bits
        return some(random.integers(top, size=ITEMS, dtype=np.uint64), [0, 1, top // 2 - 1, top // 2, top - 1])

    def floats():
        return some(random.normal(0, 100, ITEMS), [0, -0.0, 1, -2, 2.5, np.inf, -np.inf, np.nan])

    count = some(random.integers(33, size=ITEMS), [0, 32])
    tame = random.uniform(0, 2, ITEMS)
    return {
        **{name: ("bool", random.integers(2, size=ITEMS)) for name in "pq"},
        **{name: ("uchar", integers(8)) for name in "bc"},
        **{name: ("uint", integers(32)) for name in "ijk"},
        **{name: ("ulong", integers(64)) for name in "lm"},
        **{name: ("float", floats()) for name in "xyz"},
        **{name: ("float4", random.normal(0, 9, (ITEMS, 4))) for name in "vw"},
        "d": ("double", floats()),
        "tame": ("float", tame),
        "signed_tame": ("float", tame - random.uniform(0.1, 4, ITEMS)),
        "divisor": ("uint", random.choice([-7, -2, 1, 3, 1000], ITEMS)),
        "count": ("uint", count),
        "offset": ("uint", random.integers(33 - count)),
        "lane": ("uint", random.integers(4, size=ITEMS)),
        "large": ("uint", random.integers(4, 1 << 31, size=ITEMS)),
        "mask": ("uint4", np.tile([0x5A, 1 << 31, 7, 1], (ITEMS, 1))),
    }


INPUTS = make_inputs()


def stored(kind):
    return "uchar" if kind == "bool" else kind


def number_type(kind):
    return SCALARS[kind.rstrip("24")][1]


def declarations():
    lines = ["%void = OpTypeVoid"]
    for scalar, (definition, _) in SCALARS.items():
        lines += [f"%{scalar} = {definition}"]
        lines += [f"%{scalar}{lanes} = OpTypeVector %{scalar} {lanes}" for lanes in (2, 3, 4)]
        for kind in (scalar, f"{scalar}2", f"{scalar}4"):
            lines += [f"%pair_{kind} = OpTypeStruct %{kind} %{kind}"]
            lines += [f"%to_{kind} = OpTypePointer CrossWorkgroup %{kind}"]
    lines += [f"%{kind}_{n} = OpConstant %{kind} {n}" for kind in ("uchar", "uint", "ulong") for n in range(33)]
    lines += [f"%row_{n} = OpConstant %ulong {n * ITEMS * CELL_BYTES}" for n in range(4 * CASES_IN_KERNEL)]
    lines += ["%to_ids = OpTypePointer Input %ulong3", "%ids = OpVariable %to_ids Input"]
    return [*lines, "%kernel = OpTypeFunction %void %to_uchar %to_uchar"]


def cell(name, buffer, row, kind):
    return [
        f"{name}_bytes = OpInBoundsPtrAccessChain %to_uchar %own_{buffer} %row_{row}",
        f"{name} = OpBitcast %to_{kind} {name}_bytes",
    ]


def read_inputs():
    lines = ["%xyz = OpLoad %ulong3 %ids", "%id = OpCompositeExtract %ulong %xyz 0"]
    lines += [f"%start = OpIMul %ulong %id %ulong_{CELL_BYTES}"]
    lines += [f"%own_{name} = OpInBoundsPtrAccessChain %to_uchar %{name} %start" for name in ("in", "out")]
    for row, (name, (kind, _)) in enumerate(INPUTS.items()):
        lines += [*cell(f"%{name}_at", "in", row, stored(kind)), f"%{name}_ = OpLoad %{stored(kind)} %{name}_at"]
        value = f"OpINotEqual %bool %{name}_ %uchar_0" if kind == "bool" else f"OpCopyObject %{kind} %{name}_"
        lines += [f"%{name} = {value}"]
        if kind in SCALARS:
            lines += [f"%{name}_wide = OpCompositeConstruct %{kind}2 %{name} %{name}"]
    return lines


def case_lines(case, row, is_wide):
    own, kind = f"%case{row}_", case.result
    text = "\n".join([*case.lines[:-1], f"$result = {case.lines[-1]}"])
    text = re.sub(r"(%|%pair_)T\b", rf"\g<1>{kind}{'2' * is_wide}", text).replace("%at_", "$at_")
    if is_wide:
        text = re.sub(rf"%({'|'.join(INPUTS)})\b", r"%\1_wide", text)
    lines = [line for view in set(re.findall(r"\$at_(\w+)", text)) for line in cell(f"$at_{view}", "out", row + 1, view)]
    lines += [text, f"$one = OpCompositeExtract %{kind} $result 1" if is_wide else f"$one = OpCopyObject %{kind} $result"]
    lines += ["$stored = " + ("OpSelect %uchar $one %uchar_1 %uchar_0" if kind == "bool" else f"OpCopyObject %{kind} $one")]
    lines += [*cell("$to", "out", row, stored(kind)), "OpStore $to $stored"]
    decorations = [f"OpDecorate {own}result {decoration}" for decoration in case.decorations]
    return decorations, [line.replace("$", own) for line in lines]


def assemble(runs, path):
    decorations, body = [], []
    for index, (case, is_wide) in enumerate(runs):
        more_decorations, lines = case_lines(case, 2 * index, is_wide)
        decorations += more_decorations
        body += lines
    lines = ["OpCapability Kernel", '%opencl = OpExtInstImport "OpenCL.std"', "OpMemoryModel Physical64 OpenCL"]
    lines += ['OpEntryPoint Kernel %main "k" %ids', "OpExecutionMode %main SubgroupSize 8"]
    lines += ["OpDecorate %ids BuiltIn GlobalInvocationId", *decorations, *declarations()]
    lines += ["%main = OpFunction %void None %kernel"]
    lines += [f"%{name} = OpFunctionParameter %to_uchar" for name in ("in", "out")]
    lines += ["%entry = OpLabel", *read_inputs(), *body, "OpReturn", "OpFunctionEnd"]
    path.write_text("\n".join(lines))
    return subprocess.check_output(["spirv-as", "--target-env", "spv1.6", path, "-o", "-"])


def twin(runs):
    def at(buffer, row):
        return f"({buffer} + ({row * ITEMS} + get_global_id(0)) * {CELL_BYTES})"

    lines = ["#pragma OPENCL FP_CONTRACT OFF", "__attribute__((intel_reqd_sub_group_size(8)))"]
    lines += ["kernel void k(global uchar *in, global uchar *out) {", "global void *at;"]
    for row, (name, (kind, _)) in enumerate(INPUTS.items()):
        lines += [f"{kind} {name} = *(global {stored(kind)} *){at('in', row)};"]
    for index, (case, _) in enumerate(runs):
        lines += [f"at = {at('out', 2 * index + 1)};"]
        lines += [f"*(global {stored(case.result)} *){at('out', 2 * index)} = ({case.result})({case.twin});"]
    return "\n".join([*lines, "}"])


def run(queue, source, options, count):
    inputs = np.zeros((len(INPUTS), ITEMS, CELL_BYTES), np.uint8)
    for row, (kind, values) in zip(inputs, INPUTS.values(), strict=True):
        data = values.astype(number_type(kind)).reshape(ITEMS, -1).view(np.uint8)
        row[:, : data.shape[1]] = data
    out = np.zeros((count, 2, ITEMS, CELL_BYTES), np.uint8)
    out[:, 1].view(np.float16)[:] = np.random.default_rng(2).normal(0, 9, (ITEMS, CELL_BYTES // 2))
    flags = cl.mem_flags.COPY_HOST_PTR
    buffers = [cl.Buffer(queue.context, flags, hostbuf=array) for array in (inputs, out)]
    cl.Program(queue.context, source).build(options, cache_dir=False).k(queue, (ITEMS,), (GROUP,), *buffers)
    cl.enqueue_copy(queue, out, buffers[1])
    return out


def agrees(case, got, expected):
    if not np.issubdtype(kind := number_type(case.result), np.floating):
        return np.array_equal(got, expected)
    tolerance = TOLERANCE if "OpExtInst" in case.lines[-1] else 0
    got, expected = got.view(kind), expected.view(kind)
    with np.errstate(invalid="ignore"):
        return np.allclose(got, expected, rtol=tolerance, atol=0, equal_nan=True)


def main():
    queue = cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()[:1]))
    runs = [(case, is_wide) for case in CASES for is_wide in [False, True][: 1 + case.widens]]
    faults = []
    for start in range(0, len(runs), CASES_IN_KERNEL):
        some = runs[start : start + CASES_IN_KERNEL]
        got = run(queue, assemble(some, Path(f"{sys.argv[1]}.{start}.spvasm")), [], len(some))
        expected = run(queue, twin(some), ["-cl-std=CL3.0"], len(some))
        faults += [each for each, *results in zip(some, got, expected, strict=True) if not agrees(each[0], *results)]
    for case, is_wide in faults:
        print("; ".join(case.lines), *case.decorations, "in a vector" * is_wide, "is not", case.twin)
    print(f"{len(runs)} cases, {len(faults)} with faults")
    return bool(faults)


sys.exit(main())
