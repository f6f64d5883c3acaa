"""Expressions without side effects or undefined behaviour."""

import re

from . import indices, memory
from .code import Code, Level, fill

INTEGERS = ["uchar", "ushort", "uint", "ulong"]
FLOATS = ["half", "float", "double"]
VECTORS = ["uint2", "uint3", "uint4", "uchar8", "ushort4", "half4", "float2", "float4"]
CONSTANTS = [0, 1, 2, 3, 5, 8, 31, 100, 255, 0x8000, 0x7FFFFFFF, 0xFFFFFFFF, 0x9E3779B9]
# A factor that makes small numbers subnormal, and one that undoes it when applied twice.
SCALES = {
    "half": ("(half)0x1p-20f", "(half)0x1p10f"),
    "float": ("0x1p-140f", "0x1p70f"),
    "double": ("0x1p-1060", "0x1p530"),
}
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]


def split_vector(kind):
    """The element type and the lanes: 1 for a scalar."""
    element, lanes = re.fullmatch(r"([a-z]+)(\d*)", kind).groups()
    return element, int(lanes or 1)


def scalar_types(scope):
    return [kind for kind in scope.program.types if kind not in VECTORS]


def expression(scope, kind, level, depth=2):
    if depth == 0 or scope.rng.random() < 0.2:
        result = leaf(scope, kind, level)
    else:
        family = vector if kind in VECTORS else real if kind in FLOATS else integer
        template, *holes = family(scope, kind, level, depth - 1)
        # A hole that is given as a type is an operand still to be made.
        operands = [
            expression(scope, hole, level, depth - 1) if isinstance(hole, str) else hole
            for hole in holes
        ]
        alike = [operand for operand, hole in zip(operands, holes, strict=True) if hole == kind]
        result = fill(template, *operands, simpler=alike)
    result.simpler.insert(0, f"({kind})1")
    return result


def integer(scope, kind, level, depth):
    rng, signed = scope.rng, kind[1:]
    # Narrow operands would be promoted to int, which may not overflow.
    wide = "(uint)" if kind in ("uchar", "ushort") else ""
    form = scope.pick({"plain": 10, "signed": 2, "divide": 1, "choose": 2, "order": 2, "bits": 1})
    if form == "plain":
        return f"({kind})({wide}$ {rng.choice([*'++--**^^&|', '>>', '<<'])} $)", kind, kind
    if form == "signed":
        operation = rng.choice([">> $", "/ (int)($ % 61 + 2)", "% (int)($ % 61 + 2)"])
        return f"({kind})(({signed})$ {operation})", kind, "uint"
    if form == "divide" and rng.random() < 0.4:
        view, divisor = rng.choice([kind, signed]), rng.choice([3, 7, 10, 1000003, 2**63 - 25])
        return f"({kind})(({view})$ {rng.choice('/%')} {divisor})", kind
    if form == "divide":
        return f"({kind})($ {rng.choice('/%')} ($ | 1))", kind, kind
    if form == "choose":
        return f"({kind})($ ? $ : $)", condition(scope, level, depth), kind, kind
    if form == "order":
        view = rng.choice([kind, signed])
        return f"({kind}){rng.choice(['min', 'max'])}(({view})$, ({view})$)", kind, kind
    if rng.random() < 0.3:
        cast = rng.choice(["as_uint(as_uchar4($).yxwz)", "as_ushort2($).y", "as_ulong((uint2)($))"])
        return f"({kind}){cast}", "uint"
    if rng.random() < 0.4:
        return f"({kind}){rng.choice(['popcount', 'clz'])}($)", "uint"
    if kind == "ulong" and rng.random() < 0.7:
        view = rng.choice([kind, signed])
        return f"({kind})mul_hi(({view})$, ({view})$)", kind, kind
    return f"({kind}){rng.choice(['mul_hi', 'rotate', 'add_sat'])}($, $)", "uint", "uint"


def through_subnormals(scope, kind):
    down, up = SCALES[split_vector(kind)[0]]
    return f"(($ * {down} {scope.rng.choice('+-')} $ * {down}) * {up} * {up})", kind, kind


def real(scope, kind, level, depth):
    if scope.features.subnormals and scope.rng.random() < 0.5:
        return through_subnormals(scope, kind)
    if scope.rng.random() < 0.15:
        return "($ ? $ : $)", condition(scope, level, depth), kind, kind
    if scope.rng.random() < 0.1:
        return f"{scope.rng.choice(['fabs', 'floor'])}($)", kind
    return f"($ {scope.rng.choice('++-*')} $)", kind, kind


def vector(scope, kind, level, depth):
    rng, (element, lanes) = scope.rng, split_vector(kind)
    if element in FLOATS and scope.features.subnormals and rng.random() < 0.3:
        return through_subnormals(scope, kind)
    form = scope.pick({"plain": 5, "swizzle": 2, "select": 1, "choose": 1, "build": lanes <= 4})
    if form == "plain":
        return f"($ {rng.choice('+-*' if element in FLOATS else '+-*^&')} $)", kind, kind
    if form == "swizzle":
        return f"($).s{''.join(str(rng.randrange(lanes)) for _ in range(lanes))}", kind
    if form == "select":
        return "($ < $ ? $ : $)", kind, kind, kind, kind
    if form == "choose":
        return "($ ? $ : $)", condition(scope, level, depth), kind, kind
    return f"({kind})({', '.join('$' * lanes)})", *[element] * lanes


def leaf(scope, kind, level):
    rng, program = scope.rng, scope.program
    variables = [variable for variable in scope.variables if variable.level <= level]
    is_varying = level == Level.ITEM
    weights = {"variable": 8 * bool(variables), "id": 4, "constant": 1}
    weights["load"] = (6 if is_varying else 1) * program.has_room
    weights |= {"tile": 3 * scope.reads_tile, "own": is_varying and bool(program.outputs)}
    weights["index"] = is_varying
    weights["array"] = 2 * (is_varying and scope.array_length > 0)
    weights["table"] = 5 * (is_varying and bool(scope.table))

    def make_index():
        return expression(scope, "uint", level, 0)

    match scope.pick(weights):
        case "variable":
            variable = rng.choice(variables)
            return convert(scope, variable.name, variable.type, kind)
        case "id":
            return convert(scope, rng.choice(id_names(scope, level)), None, kind)
        case "constant":
            return convert(scope, f"{rng.choice(CONSTANTS)}u", "uint", kind)
        case "load":
            element = kind if rng.random() < 0.7 else rng.choice(scalar_types(scope))
            return convert(scope, memory.load(scope, element, level, make_index), element, kind)
        case "tile":
            places = ["lid", "size - 1 - lid", "(lid + 1) % size", "lid / 2"] * is_varying
            place = rng.choice([*places, None])
            return convert(
                scope, fill("tile[$]", place or fill("$ % size", make_index())), "uint", kind
            )
        case "own":
            output = rng.choice(program.outputs)
            return convert(scope, output.cell(scope), output.element, kind)
        case "index":
            return convert(scope, indices.piecewise_linear(scope, 2).text, None, kind)
        case "array":
            return convert(scope, array_element(scope), None, kind)
        case "table":
            line = rng.choice(["line", "line", "line", f"{scope.table}.lines[b % 2]"])
            return convert(scope, fill(f"{line}[$ % 4]", make_index()), "uint", kind)


def id_names(scope, level):
    features = scope.features
    names = ["a", "b", "w", "h"]
    names += [loop.counter for loop in scope.loops if loop.level <= level] * 3
    if features.group_ids:
        names += ["get_group_id(0)", "get_group_id(1)", "get_num_groups(0)", "size"]
    if features.sub_group_size and level >= Level.SUB_GROUP:
        names += ["get_sub_group_id()", "get_sub_group_id()", "get_sub_group_size()"]
    if level == Level.ITEM:
        names += ["x", "x", "x", "y", "y", "z", "i", "i", "get_global_id(0)", "get_global_id(1)"]
        names += ["lid", "lid", "get_local_id(0)", "get_local_id(1)"] * features.group_ids
        names += ["get_sub_group_local_id()"] * 2 * bool(features.sub_group_size)
    return names


def array_element(scope):
    index = expression(scope, "uint", scope.rng.choice([Level.GROUP, Level.ITEM]), 0)
    arrays = [
        "own",
        "own",
        "chosen",
        "record.bytes",
        "record.bytes",
        "record.longs",
        "backup.bytes",
    ]
    return fill(f"{scope.rng.choice(arrays)}[$ % {scope.array_length}]", index)


def convert(scope, value, source, kind):
    """`source` is None for an integer of unknown type."""
    if source == kind:
        return Code(value)
    if source in VECTORS:
        element, lanes = split_vector(source)
        return convert(scope, fill(f"($).s{scope.rng.randrange(lanes)}", value), element, kind)
    if kind in VECTORS:
        return fill(f"(({kind})($))", convert(scope, value, source, split_vector(kind)[0]))
    if source in FLOATS and kind not in FLOATS and scope.rng.random() < 0.3:
        view, scale = scope.rng.choice([kind, kind[1:]]), scope.rng.choice([4, 28, 60])
        return fill(f"({kind})convert_{view}_sat($ * 0x1p{scale}f)", value)
    if source in FLOATS and kind not in FLOATS:
        return fill(f"({kind})(int)fmin(fmax((float)$ * 16, -1e9f), 1e9f)", value)
    if kind in FLOATS and source not in FLOATS:
        return fill(f"({kind})(char)$", value)
    extension = f"({source[1:]})" if source in INTEGERS and scope.rng.random() < 0.3 else ""
    return fill(f"({kind}){extension}$", value)


def condition(scope, level, depth=1):
    rng = scope.rng
    weights = {"compare": 3, "bit": 4, "guard": 3 * (level == Level.ITEM), "both": depth > 0}
    match scope.pick(weights):
        case "compare":
            kind = rng.choice(scalar_types(scope))
            view = f"({kind[1:]})" if kind in INTEGERS and rng.random() < 0.4 else ""
            operands = [expression(scope, kind, level, depth) for _ in range(2)]
            result = fill(f"({view}$ {rng.choice(COMPARISONS[:4])} {view}$)", *operands)
        case "bit":
            test = rng.choice(["% 2 == 0", "% 3 != 0", "% 4 == 1", "% 37 == 5", "% 41 != 5"])
            result = fill(f"($ {test})", expression(scope, "uint", level, depth))
        case "guard":
            result = guard(scope)
        case "both":
            operands = [condition(scope, level, depth - 1) for _ in range(2)]
            result = fill(f"($ {rng.choice(['&&', '||'])} $)", *operands, simpler=operands)
    result.simpler[:0] = ["(1)", "(0)"]
    return result


def guard(scope):
    """Compares an id with a bound, which a vectoriser may decide for a whole tile."""
    if scope.rng.random() < 0.9:
        return Code(indices.comparison(scope))
    value = f"({scope.rng.choice(['int', 'uint'])})get_global_id({scope.rng.choice('001')})"
    return Code(f"({value} {scope.rng.choice(COMPARISONS)} {indices.uniform_number(scope, 19)})")
