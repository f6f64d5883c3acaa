"""A whole kernel: its features, variables and phases, and its text."""

import random
import re
from dataclasses import dataclass, replace

from . import memory
from .code import Code, Level, fill, indented, statement
from .expressions import FLOATS, INTEGERS, VECTORS, expression
from .geometry import choose_geometry
from .groups import tile_update
from .owners import declare_cell
from .scope import Features, Parameter, Program, Scope, Variable
from .statements import ARGUMENTS, PARAMETERS, block, fold_into_result
from .structs import declare_table
from .waits import relay

NAME = re.compile(r"\w+")
DECLARATION = re.compile(r"(?:\w+ )+\*?(\w+)(?:\[\d+\])?(?: = .*)?;|(\w+):;")
HALF_PRAGMA = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
# Each has two barriers. With the tile's own, that gives more than 16 regions.
UPDATES_FOR_MANY_REGIONS = 8
# The share of kernels that have each feature, whatever their family.
SHARES = {
    "gotos": 0.15,
    "restrict": 0.1,
    "punning": 0.08,
    "atomics": 0.08,
    "locks": 0.08,
    "waits": 0.1,
    "subnormals": 0.1,
    "undefined_divisions": 0.04,
    "by_value": 0.25,
    "volatile_copies": 0.06,
    "swizzles": 0.12,
    "math": 0.1,
    "images": 0.1,
}


@dataclass
class Kernel:
    program: Program
    body: Code

    def roots(self):
        return [self.body, *self.program.helpers.values()]

    def __str__(self):
        """The source and its LAUNCH line, without what nothing uses."""
        program = self.program
        body = str(self.body)
        texts = [str(code) for name, code in program.helpers.items() if f"{name}(" in body] + [body]
        passes_tile = len(texts) > 1 and program.features.barriers
        texts = [text.replace("%ids\n", id_declarations(program)) for text in texts]
        if passes_tile:
            texts = [text.replace(ARGUMENTS, f"{ARGUMENTS}, tile") for text in texts]
            texts = [text.replace(PARAMETERS, f"{PARAMETERS}, local uint *tile") for text in texts]
        text = "".join(without_unused(text) for text in texts)

        names = set(NAME.findall(text))
        used = [each for each in program.parameters if each.name in names]
        declarations = ", ".join(each.declaration for each in used)
        text = text.replace(PARAMETERS, declarations).replace("%kernel_parameters", declarations)
        text = text.replace(ARGUMENTS, ", ".join(each.name for each in used))
        structs = [
            f"{name} {members};\n" for name, members in program.structs.items() if name in text
        ]
        words = [program.name, *program.geometry.settings(), *program.settings]
        words += [each.argument for each in used]
        pragma = HALF_PRAGMA * ("half" in names or "half4" in names)
        return f"{pragma}// LAUNCH: {' '.join(words)}\n{''.join(structs)}{indented(text)}"


def without_unused(function):
    """Drops the variables and labels that are named only once."""
    kept, named_later = [], set()
    jumps = set(re.findall(r"goto (\w+)", function))
    for line in reversed(function.splitlines(keepends=True)):
        declared = DECLARATION.fullmatch(line.strip())
        if declared and not line.startswith(("goto", "return")):
            variable, label = declared.groups()
            if variable not in named_later and label not in jumps:
                continue
        kept.append(line)
        named_later.update(NAME.findall(line))
    return "".join(reversed(kept))


def id_declarations(program):
    kind, geometry = program.index_type, program.geometry
    lines = []
    for axis, (place, extent) in enumerate(zip("xyz", "whd", strict=True)):
        is_used = axis < len(geometry.global_size)
        offset = f" - get_global_offset({axis})" if geometry.offset else ""
        size = f"extent_{extent}" if geometry.is_padded else f"get_global_size({axis})"
        lines.append(f"{kind} {place} = {f'get_global_id({axis}){offset}' if is_used else 0};")
        lines.append(f"{kind} {extent} = {size if is_used else 1};")
    lines += [f"{kind} i = (z * h + y) * w + x;", f"{kind} n = w * h * d;"]
    if program.features.group_ids:
        lid = "get_local_id(0)" if len(geometry.local_size) == 1 else "get_local_linear_id()"
        lines.append(f"{kind} lid = {lid};")
        lines.append(f"{kind} size = get_local_size(0) * get_local_size(1) * get_local_size(2);")
    return "\n".join(lines) + "\n"


def choose_family(rng):
    def chance(probability):
        return rng.random() < probability

    family = rng.choices(["tiled", "divergent", "barriers", "sub-groups"], [3, 3, 3, 2])[0]
    if family == "tiled":
        return Features(group_ids=chance(0.2), extras=chance(0.15))
    features = Features(divergence=True, group_ids=True, extras=chance(0.5))
    if family == "divergent":
        return replace(features, group_ids=chance(0.3))
    if family == "sub-groups":
        features = replace(features, barriers=chance(0.3), group_collectives=chance(0.2))
        return replace(features, sub_group_size=rng.choice([4, 8, 16, 32, 64]))
    features = replace(features, barriers=True, divergence=chance(0.7))
    if chance(0.2):
        return replace(features, divergence=True, early_returns=True)
    return replace(features, group_collectives=chance(0.4))


def choose_features(rng):
    features = choose_family(rng)
    chosen = {name: rng.random() < share for name, share in SHARES.items()}
    if features.barriers:
        chosen["locks"] |= rng.random() < 0.1
        chosen |= {"owners": rng.random() < 0.3, "many_regions": rng.random() < 0.12}
    return replace(features, chains=rng.random() < 0.25, **chosen)


def new_program(seed):
    rng = random.Random(seed)
    features = choose_features(rng)
    cooperates = features.barriers or features.group_collectives or features.sub_group_size
    geometry = choose_geometry(
        rng,
        needs_local_size=features.group_ids or features.waits,
        may_pad=not (cooperates or features.waits),
        min_groups=2 if features.waits else 1,
    )
    types = ["uint", *rng.sample(INTEGERS * 2 + FLOATS * 2, rng.randint(0, 2))]
    types += rng.sample(FLOATS, features.subnormals)
    types += rng.sample(VECTORS, rng.random() < 0.2)
    index_type = rng.choice(["int", "int", "uint", "size_t", "long"])
    program = Program(f"seed{seed}", rng, features, geometry, types, index_type, rng.randint(2, 9))
    program.structs[f"struct {program.name}_box"] = "{ char tag; int value; }"
    values = {"a": rng.choice([0, 1, 200, 250, rng.getrandbits(8)]), "b": rng.getrandbits(32)}
    values |= {f"extent_{name}": size for name, size in zip("whd", geometry.extent, strict=True)}
    for name, value in values.items():
        kind = "int" if name.startswith("extent") else "uint"
        program.parameters.append(Parameter(name, f"{kind} {name}", f"{kind}={value}"))
    return program


def declare_tile(program):
    size = program.geometry.group_size
    if program.rng.random() < 0.5:
        declaration = f"local uint tile[{size}];"
    else:
        name = program.add_parameter("memory", "local uint *", f"local[{4 * size}]")
        declaration = f"local uint *tile = {name};"
    return f"{declaration}\ntile[lid] = i * 2654435761u;\nbarrier(CLK_LOCAL_MEM_FENCE);\n"


def declare_variables(scope):
    """Returns the declarations, and the scope that has them."""
    rng, program = scope.rng, scope.program
    wanted = [("u", "uint", Level.GROUP), ("v", "uint", Level.ITEM)]
    wanted += [("s", "uint", Level.SUB_GROUP)] * (program.features.sub_group_size > 0)
    wanted += [("v", kind, Level.ITEM) for kind in program.types[1:] or ["uint"]]
    lines = []
    for prefix, kind, level in wanted:
        variable = Variable(program.fresh(prefix), kind, level)
        lines.append(fill(f"{kind} {variable.name} = $;\n", expression(scope, kind, level, 0)))
        scope = replace(scope, variables=(*scope.variables, variable))
    if program.features.extras and rng.random() < 0.5:
        scope = replace(scope, array_length=rng.choice([2, 3, 5, 8]))
        length, record = scope.array_length, f"struct {program.name}_record"
        program.structs[record] = f"{{ uchar bytes[{length}]; ulong longs[{length}]; }}"
        lines += [f"uint own[{length}] = {{a, i}};\n", f"uint spare[{length}] = {{x}};\n"]
        lines.append("uint *chosen = x % 3 ? own : spare;\n")
        lines += [f"{record} record = {{{{x}}, {{y, b}}}};\n", f"{record} backup = {{}};\n"]
    return Code(*lines), scope


def waiting_phase(scope):
    before = block(replace(scope, may_leave=False), 1) if scope.rng.random() < 0.5 else ""
    return Code(before, relay(scope))


def phases(scope):
    """Once no barrier or collective can follow, work-items may leave one by one."""
    features = scope.features
    if features.early_returns or not (features.barriers or features.sub_group_size):
        return block(replace(scope, leaving=Level.ITEM), length=6)
    together = block(scope, length=5)
    level = scope.rng.choice([Level.SUB_GROUP, Level.ITEM])
    apart = replace(scope, control=level, leaving=level, has_known_company=False)
    return Code(together, block(apart, length=2))


def final_histogram(program):
    """Nothing follows these additions, so a compiler may put them off in a large range."""
    if program.rng.random() > (0.3 if program.geometry.items > 2000 else 0.05):
        return ""
    count = program.rng.choice([1, 9, 3000, 3000])
    bins = memory.add_buffer(program, "bins", "uint", count)
    return statement(
        f"if (result % 5 != 1) atomic_add(&{bins}[(result + i) % {count}], result | 1);"
    )


def generate(seed):
    program = new_program(seed)
    features = program.features
    result = memory.new_output(program, "uint")
    prologue = "if (x >= w || y >= h || z >= d) return;\n" * program.geometry.is_padded
    scope = Scope(program, reads_tile=features.barriers)
    cell, scope = declare_cell(scope) if features.owners else ("", scope)
    prologue += cell + (declare_tile(program) if features.barriers else "")
    table, scope = declare_table(scope) if features.by_value else ("", scope)
    declarations, scope = declare_variables(scope)
    updates = [tile_update(scope) for _ in range(UPDATES_FOR_MANY_REGIONS * features.many_regions)]
    work = Code(waiting_phase(scope) if features.waits else "", *updates, phases(scope))
    folds = [fold_into_result(scope, variable) for variable in scope.variables]
    if scope.array_length:
        for array in program.rng.sample(["own", "record.bytes", "record.longs", "backup.bytes"], 2):
            folds.append(statement(f"result = result * 33 + {array}[i % {scope.array_length}];"))

    required = f"__attribute__((intel_reqd_sub_group_size({features.sub_group_size})))\n"
    head = required * (features.sub_group_size > 0)
    if program.geometry.local_size and program.rng.random() < 0.2:
        head += f"__attribute__((reqd_work_group_size{(*program.geometry.local_size, 1, 1)[:3]}))\n"
    head += f"kernel void {program.name}(%kernel_parameters) {{\n%ids\n"
    ending = Code(f"{result.cell(scope)} = result;\n", final_histogram(program), "}\n")
    parts = [head, prologue, table, declarations, work, "done:;\nuint result = 0;\n", *folds, ending]
    return Kernel(program, Code(*parts))
