"""Runs the built-ins of opencl-c.h on edge values, and compares with references in Python."""

import argparse
import re
import sys
import zlib
from collections import defaultdict
from pathlib import Path

from survey import atomics, collectives, elementwise, group_memory, spirv, vectors
from survey.build import build_library, in_batches
from survey.case import Case, Program, kernel_source
from survey.header import read_declarations

BUILDERS = [
    elementwise.build,
    vectors.build_function,
    vectors.build_access,
    atomics.build,
    collectives.build,
    group_memory.build,
]
# accuracy.test, printf.cl and the tests of ids run these; each asynchronous copy waits for its event.
ACCURACY_TABLE = (Path(__file__).parent / "accuracy/functions.def").read_text()
RUN_ELSEWHERE = re.compile(
    "|".join(
        [
            *re.findall(r"^[A-Z_]+\((\w+)", ACCURACY_TABLE, re.MULTILINE),
            "printf",
            "wait_group_events",
        ]
    )
    + r"|get_(?!fence)\w+(?<!mask)"
)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the generated files")
    parser.add_argument("--match", default="", help="only the functions whose names match this")
    parser.add_argument("--skip", default="^$", help="not the functions whose names match this")
    parser.add_argument("--passes", default="ncpu")
    parser.add_argument(
        "--spirv", action="store_true", help="call the __spirv_ spelling, where it is alike"
    )
    parser.add_argument(
        "--all-lengths", action="store_true", help="not just one vector length of each overload"
    )
    parser.add_argument(
        "--sample", type=int, default=1, metavar="N", help="only every Nth overload"
    )
    return parser.parse_args()


def one_length_of_each(declarations):
    """Keeps each scalar overload, and one of the vector overloads that differ only in length."""
    families = defaultdict(list)
    for declaration in declarations:
        families[re.sub(r"(?<=[a-z])(2|3|4|8|16)(?=\b|_)", "N", str(declaration))].append(
            declaration
        )
    # The long vectors are slow to compile, and so are chosen less often.
    picks = (0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 4)
    return [
        family[picks[zlib.crc32(key.encode()) % len(picks)] % len(family)]
        for key, family in families.items()
    ]


def make_case(declaration, in_spirv):
    case = Case(declaration, declaration.name)
    if not any(build(case) for build in BUILDERS):
        sys.exit(f"no reference for {declaration}")
    if not in_spirv:
        return case
    if case.in_groups or not (name := spirv.name_of(declaration)):
        return None
    case.body = case.body.replace(f"{case.callee}(", f"__spirv_{name}(")
    case.callee = f"__spirv_{name}"
    return case


def main():
    options = parse_options()
    options.folder.mkdir(parents=True, exist_ok=True)
    declarations = [
        each
        for each in read_declarations("CL3.0")
        if each.is_in_scope and not RUN_ELSEWHERE.fullmatch(each.name)
        if re.search(options.match, each.name) and not re.search(options.skip, each.name)
    ]
    declarations = declarations if options.all_lengths else one_length_of_each(declarations)
    cases = [
        case for each in declarations[:: options.sample] if (case := make_case(each, options.spirv))
    ]
    by_shape = [
        [case for case in cases if case.in_groups == in_groups] for in_groups in (False, True)
    ]
    batches = [batch for alike in by_shape for batch in in_batches(alike, 8)]
    kernels = {f"k{index}": batch for index, batch in enumerate(batches)}

    source = [spirv.prototype(case.declaration, case.callee) for case in cases if options.spirv]
    source += [kernel_source(name, batch) for name, batch in kernels.items()]
    program = Program(
        build_library(options.folder / "kernels", source, "CL3.0", options.passes, "-O1")
    )
    failures = [
        failure for name, batch in kernels.items() for failure in program.failures(name, batch)
    ]
    print(*failures, f"ran {len(cases)} overloads, of which {len(failures)} failed", sep="\n")
    sys.exit(bool(failures) or not cases)


if __name__ == "__main__":
    main()
