"""Cells that one work-item of a group alone reads and updates. An optimiser may let the others load them too."""

from dataclasses import replace

from . import memory
from .code import Code, Level, statement
from .expressions import expression
from .groups import BARRIER, target


def declare_cell(scope):
    """Returns the declarations of `is_owner` and of its cell, and the scope that has them."""
    rng, program = scope.rng, scope.program
    owner = rng.choice(["0", "0", "size - 1", "size / 2", "a % size"])
    match rng.choice(["variable", "variable", "array", "global"]):
        case "variable":
            declaration, cell = "local uint carry;", "carry"
        case "array":
            declaration, cell = "local uint carries[4];", f"carries[{rng.choice(['2', 'b % 4'])}]"
        case "global":
            cells = memory.add_buffer(program, "carries", "uint", program.geometry.items // program.geometry.group_size)
            group = "(get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0)"
            declaration, cell = f"global uint *carry = {cells} + {group};", "*carry"
    lines = f"{declaration}\nbool is_owner = lid == {owner};\nif (is_owner) {cell} = b;\n"
    return lines, replace(scope, owned_cell=cell)


def owned_update(scope):
    rng, cell = scope.rng, scope.owned_cell
    read = rng.choice([f"uint got = is_owner ? {cell} : 0;", f"uint got = lid;\nif (is_owner) got = {cell} * 3;"])
    update = f"if (is_owner) {cell} {rng.choice(['+=', '^=', '='])} $;"
    pause = statement(BARRIER) if scope.may_meet and rng.random() < 0.8 else ""
    lines = ["{", read, update, f"${target(scope, Level.ITEM)} += got;", "}"]
    return statement("\n".join(lines), expression(scope, "uint", Level.ITEM, 0), Code(pause))


def owner_weights(scope):
    return {owned_update: 10 * bool(scope.owned_cell)}
