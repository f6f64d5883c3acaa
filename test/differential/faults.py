"""Runs generated kernels under `ncpu check`: valid ones, and ones in which faults have been planted.

A kernel gets one statement for each kind of fault, each at a random place in its control flow, and is launched once for
each. An argument says which statement is live, and that statement notes whether any work-item reached it.
"""

import itertools
import json
import os
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from generator.kernel import generate
from harness.launches import read_launches

BATCH = 25
HOST = Path(__file__).resolve().parent.parent / "support/opencl_host.py"
STAGE = Path(os.environ.get("NCPU_TEST_STAGE", HOST.parents[2] / "target/stage"))
ELEMENTS = 16
OPENS_BLOCK = re.compile(r"\s*(if|for|while|do|\} else)\b.*\{$")

USES = [
    "planted_sink[get_global_linear_id()] = $ + 1;",
    "if ($ & 1) atomic_inc(&planted_hits[1]);",
    "atomic_add(&planted_hits[1 + ($ & 1)], 1);",
]
WRITES = ["$ = 7;", "atomic_xchg(&$, 7);", "vstore2((uint2)(7), 0, &$);"]
PRIVATE_ARRAY = "uint planted[LENGTH]; for (int k = 0; k < WRITTEN; k++) planted[k] = k + planted_live;"


def outside(rng, length):
    """The sum depends on an argument, so that no compiler sees it."""
    index = rng.choice([length, length, length + 1, length + rng.randrange(100000), -2, -rng.randrange(2, 100000)])
    return f"{index} + planted_zero"


def access(rng, place, forms):
    return rng.choice(forms).replace("$", place)


def private(rng, is_outside):
    length = rng.choice([1, 3, 8, 40])
    array = PRIVATE_ARRAY.replace("LENGTH", str(length)).replace("WRITTEN", str(length - (not is_outside)))
    if is_outside:
        index = rng.choice([outside(rng, length), length])
        return array + access(rng, f"planted[{index}]", [*USES, "$ = 7;"])
    return rng.choice(
        [
            array + access(rng, f"planted[{length - 1} + planted_zero]", USES),
            "uint planted; if (planted_zero) planted = 1;" + access(rng, "planted", USES),
            "uint4 planted; planted.xyw = 1;" + access(rng, "(planted * 3).z", USES),
        ]
    )


def image(rng):
    place = rng.choice([f"(int2)({outside(rng, 4)}, 1)", f"(int2)(0, {outside(rng, 3)})"])
    return rng.choice([f"write_imageui(planted_pixels, {place}, 7);", access(rng, f"read_imageui(planted_pixels, {place}).x", USES)])


# For each fault: the report's kind, the memory of its own argument, and what writes its statement, given that argument.
FAULTS = {
    "buffer": ("out-of-bounds", ["", "part", "host"], lambda rng, p: access(rng, f"{p}[{outside(rng, ELEMENTS)}]", USES + WRITES)),
    "usm": ("out-of-bounds", ["device", "shared"], lambda rng, p: access(rng, f"{p}[{outside(rng, ELEMENTS)}]", USES + WRITES)),
    "image": ("out-of-bounds", [""], lambda rng, _: image(rng)),
    "private": ("out-of-bounds", [""], lambda rng, _: private(rng, is_outside=True)),
    "freed": ("use-after-free", ["device freed", "shared freed"], lambda rng, p: access(rng, f"{p}[3]", USES + WRITES)),
    "read_only": ("write-to-read-only", ["read-only", "host read-only"], lambda rng, p: access(rng, f"{p}[3]", WRITES)),
    "unwritten_global": ("uninitialised", ["half", "device half", "mapped half"], lambda rng, p: access(rng, f"{p}[{ELEMENTS - 1}]", USES)),
    "unwritten_private": ("uninitialised", [""], lambda rng, _: private(rng, is_outside=False)),
}


def valid_kernels(first):
    """A checked kernel may not return before a barrier."""
    for seed in itertools.count(first):
        kernel = generate(seed)
        if not kernel.program.features.early_returns:
            yield seed, str(kernel)


def plant(seed, text):
    """Gives the kernel with its faults, and with a launch for each in their order."""
    rng, lines = random.Random(seed), text.splitlines()
    (launch,) = read_launches(text)
    head = next(number for number, line in enumerate(lines) if line.startswith("kernel void"))
    places = [head, *(number for number in range(head, len(lines)) if OPENS_BLOCK.match(lines[number]))]
    statements, memories = {}, []
    for live, (name, (_, kinds, write)) in enumerate(FAULTS.items()):
        guard = f"planted_live == {live} && get_global_linear_id() % {rng.choice([1, 2, 7])} == 0"
        statement = f"if ({guard}) {{ atomic_or(planted_hits, 1); {write(rng, f'planted_{name}')} }} // {name}"
        statements.setdefault(rng.choice(places), []).append(statement)
        memories.append(f"// MEMORY: {launch.kernel} @{len(launch.buffers) + live} {rng.choice(kinds)}")

    pointers = [*(f"planted_{name}" for name in FAULTS), "planted_sink"]
    parameters = "".join(f"global uint *{name}, " for name in pointers)
    parameters += "read_write image2d_t planted_pixels, global uint *planted_hits, int planted_live, int planted_zero"
    lines[head] = lines[head].replace(") {", f", {parameters}) {{")
    items = "*".join(map(str, launch.global_size))
    buffers = f"uint[{ELEMENTS}] " * len(FAULTS) + f"uint[{items}]=0 R:uint[4x3] uint[3]=0"
    launches = [f"// LAUNCH: {launch.line} {buffers} int={live} int=0" for live in range(len(FAULTS))]
    body = [each for number, line in enumerate(lines) for each in [line, *statements.get(number, [])]]
    return "\n".join([*launches, *memories, *(line for line in body if "// LAUNCH:" not in line)]) + "\n"


def in_one_piece(texts):
    """Kernels that share a variable are compiled together, so that the checker's own code is compiled only once."""
    text = re.sub(r"(?m)^kernel void .*\{$", r"\g<0> if (get_work_dim() > 3) never++;", "\n".join(texts))
    return f"global int never;\n{text}"


def run(tool, texts, folder):
    """Gives the words of each line that the host prints."""
    source = folder / "kernels.cl"
    source.write_text(in_one_piece(texts))
    command = [STAGE / "bin/ncpu", *tool, "--", sys.executable, HOST, source, "-w"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    lines = [line.split() for line in result.stdout.splitlines()]
    if len(lines) != len(read_launches(source.read_text())):
        sys.exit(f"the kernels did not all run:\n{result.stdout[-2000:]}{result.stderr[-2000:]}")
    return lines


def check(texts, folder):
    lines = run(["check", "--json", folder / "report.json"], texts, folder)
    report = json.loads((folder / "report.json").read_text())
    assert report["checked_kernels"] == len(texts)
    return lines, report["faults"]


def batches(options):
    chosen = itertools.islice(valid_kernels(options.first), options.count)
    while batch := list(itertools.islice(chosen, BATCH)):
        yield batch


def check_planted(options, folder):
    executed, wrong = Counter(), 0
    for batch in batches(options):
        texts = [plant(*each) for each in batch]
        lines, faults = check(texts, folder)
        source = in_one_piece(texts).splitlines()
        hits = zip(lines, itertools.cycle(FAULTS))
        expected = {(kernel, name, FAULTS[name][0]) for (kernel, _, was_hit, *_), name in hits if was_hit == "1"}
        found = {(each["kernel"], source[each["source"]["line"] - 1].split()[-1], each["kind"]) for each in faults}
        executed.update(name for _, name, _ in expected)
        for fault in sorted(expected ^ found):
            wrong += 1
            print("MISSED" if fault in expected else "UNEXPECTED", *fault, flush=True)
    counts = ", ".join(f"{executed[name]} {name}" for name in FAULTS)
    print(f"{options.count} kernels; executed: {counts}; {wrong} missed or unexpected")
    return wrong > 0 or len(executed) < len(FAULTS)


def check_valid(options, folder):
    done = reported = changed = 0
    for batch in batches(options):
        texts = [text for _, text in batch]
        lines, faults = check(texts, folder)
        for fault in faults:
            print("REPORTED", fault["kernel"], fault["message"], fault["source"], flush=True)
        reported += len(faults)
        done += len(texts)
        # Sums of floats through atomics depend on the order.
        for text, checked, plain in zip(texts, lines, run(["run"], texts, folder) if options.compare else lines, strict=True):
            if checked != plain and not read_launches(text)[0].tolerance:
                changed += 1
                print("CHANGED", checked[0], flush=True)
        print(f"{done} kernels: {reported} reports", *[f"and {changed} with other results"] * options.compare, flush=True)
    return reported + changed > 0
