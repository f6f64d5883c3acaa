"""Lowers and links a call to each declaration of opencl-c.h that is in scope."""

import sys
from pathlib import Path

from survey.build import build_library, in_batches
from survey.header import read_declarations


def statement(declaration):
    arguments = []
    for position, kind in enumerate(declaration.parameters):
        if kind.base == "event_t" and not kind.space:
            arguments.append("0")
        elif "clustered" in declaration.name and position == len(declaration.parameters) - 1:
            arguments.append("2")
        else:
            arguments.append(f"*({kind.text} global *)slots[{position}]")
    call = f"{declaration.name}({', '.join(arguments)});"
    is_stored = declaration.result.base not in ("void", "event_t")
    return f"*(volatile global {declaration.result.text} *)slots[7] = {call}" if is_stored else call


def main():
    folder, seen = Path(sys.argv[1]), set()
    folder.mkdir(parents=True, exist_ok=True)
    # Only OpenCL C 1.2 has an overload for each named address space.
    for standard in ("CL3.0", "CL1.2"):
        declared = [each for each in read_declarations(standard) if each not in seen]
        seen.update(declared)
        wanted = [each for each in declared if each.is_in_scope]
        kernels = [
            f"kernel void k{index}(global ulong *slots) {{\n"
            + "\n".join(map(statement, batch))
            + "\n}"
            for index, batch in enumerate(in_batches(wanted, 16))
        ]
        build_library(folder / standard.replace(".", ""), kernels, standard, "ncpu<O0>", "-O0")
        print(f"{standard}: linked {len(wanted)} of {len(declared)} further declarations")


if __name__ == "__main__":
    main()
