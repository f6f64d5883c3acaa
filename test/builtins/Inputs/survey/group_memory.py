"""Block reads and writes, asynchronous copies, barriers, fences and hints."""

import re

from .case import GROUP_SIZE, ITEMS, SUB_GROUP_SIZE
from .collectives import UINT, peers

GROUPS = ITEMS // GROUP_SIZE
SUB_GROUPS_PER_GROUP = -(-GROUP_SIZE // SUB_GROUP_SIZE)
FILL = 55


def block_access(case, is_read):
    declaration = case.declaration
    kind = declaration.result if is_read else declaration.parameters[1]
    rows, block_size = case.rows(kind, kind.number.edges), SUB_GROUP_SIZE * kind.length
    blocks = [FILL] * (GROUPS * SUB_GROUPS_PER_GROUP * block_size)
    for item, row in enumerate(rows):
        group, position = divmod(item, GROUP_SIZE)
        sub_group, lane = divmod(position, SUB_GROUP_SIZE)
        start = (group * SUB_GROUPS_PER_GROUP + sub_group) * block_size
        blocks[start + lane : start + block_size : SUB_GROUP_SIZE] = row
    array = case.array(kind.number, blocks if is_read else [FILL] * len(blocks), blocks)
    block = (
        f"{array} + (get_group_id(0) * {SUB_GROUPS_PER_GROUP} + get_sub_group_id()) * {block_size}"
    )
    if is_read:
        return f"{case.output(kind, rows)} = {case.call(block)};"
    return case.call(block, case.each(kind, rows)) + ";"


def async_copy(case):
    """Copies more elements than the group has work-items."""
    to, source, *sizes, _event = case.declaration.parameters
    count, stride, room = (
        GROUP_SIZE + 7,
        1 if len(sizes) == 1 else 2,
        4 if to.length == 3 else to.length,
    )
    dense = [case.random.choice(to.number.edges) for _ in range(GROUPS * count * room)]
    spread = []
    for start in range(0, len(dense), room):
        spread += dense[start : start + room] + [FILL] * room * (stride - 1)
    inward = to.space == "local"

    def array(values, is_output, step):
        initial = [FILL] * len(values) if is_output else values
        # The fourth element of a vector of three is unspecified once it is assigned.
        expected = [
            None if to.length == 3 and at % 4 == 3 else value for at, value in enumerate(values)
        ]
        return f"({case.array(to.number, initial, expected, to.length)} + get_group_id(0) * {count * step})"

    far, near = array(spread, not inward, stride), array(dense, inward, 1)
    local = f"(({(to if inward else source).text.replace('const', '')})shared)"
    loop, barrier = (
        f"for (size_t k = item; k < {count}; k += {GROUP_SIZE})",
        "barrier(CLK_LOCAL_MEM_FENCE);",
    )
    pointers = (local, far) if inward else (far, local)
    copy = f"event_t done = {case.call(*pointers, *[count, stride][: len(sizes)], 0)}; wait_group_events(1, &done);"
    if inward:
        return f"{barrier} {copy} {loop} {near}[k] = {local}[k]; {barrier}"
    return f"{barrier} {loop} {local}[k] = {near}[k]; {barrier} {copy}"


def barrier(case):
    """Each work-item reads what its right-hand neighbour wrote."""
    size = SUB_GROUP_SIZE if case.declaration.name.startswith("sub") else GROUP_SIZE
    rows = case.rows(UINT, range(1000))
    right = [
        item + 1 if item + 1 in peers(item, size) else peers(item, size)[0] for item in range(ITEMS)
    ]
    result = case.output(UINT, [rows[other] for other in right])
    neighbour = case.each(UINT, [[other % GROUP_SIZE] for other in right])
    wait = case.call(
        *["CLK_LOCAL_MEM_FENCE", "memory_scope_device"][: len(case.declaration.parameters)]
    )
    slots, all_wait = "((local uint *)shared)", "barrier(CLK_LOCAL_MEM_FENCE);"
    return f"{all_wait} {slots}[item] = {case.each(UINT, rows)}; {wait}; {result} = {slots}[{neighbour}]; {all_wait}"


def without_effect(case, *arguments):
    """A fence or a hint must leave memory as it is."""
    rows = case.rows(UINT, range(1000))
    cell = case.output(UINT, rows)
    return f"{cell} = {case.each(UINT, rows)} + 1; {case.call(*arguments)}; {cell} -= 1;"


def body(case):
    name, kinds = case.declaration.name, case.declaration.parameters
    if found := re.match(r"intel_sub_group_block_(read|write)", name):
        return block_access(case, found[1] == "read")
    if name.startswith("async_work_group"):
        return async_copy(case)
    if name.endswith("barrier"):
        return barrier(case)
    if "prefetch" in name:
        return without_effect(case, *[f"({kinds[0].text})memory", 4][: len(kinds)])
    if name == "get_fence":
        pointer = f"i % 2 ? ({kinds[0].text})own : ({kinds[0].text})memory"
        is_right = f"{case.call(pointer)} == (i % 2 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE)"
        return f"{case.output(UINT, [[1]] * ITEMS)} = {is_right};"
    if name.endswith("fence"):
        arguments = ["CLK_GLOBAL_MEM_FENCE", "memory_order_seq_cst", "memory_scope_device"]
        return without_effect(case, *arguments[: len(kinds)])
    if name.startswith("clock_read"):
        return f"{case.output(UINT, [[1]] * ITEMS)} = as_ulong({case.call()}) != 0;"
    return None


def build(case):
    if not (text := body(case)):
        return False
    case.body, case.in_groups = text, True
    return True
