"""Writes device IR that grows in one respect at a time."""

from collections.abc import Callable

PRELUDE = """\
target triple = "spir64"
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent
"""
BARRIER = "  call spir_func void @_Z7barrierj(i32 1)\n"


def kernel(name: str, body: str, result: str) -> str:
    """`body` may use %v0, its own element; %n, which is uniform; and the slots %mine and %next."""
    return f"""
define spir_kernel void @{name}(ptr addrspace(1) %data, ptr addrspace(3) %shared, i32 %n) {{
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %item = call spir_func i64 @_Z12get_local_idj(i32 0)
  %mine = getelementptr i32, ptr addrspace(3) %shared, i64 %item
  %next = getelementptr i32, ptr addrspace(3) %mine, i64 1
  %element = getelementptr i32, ptr addrspace(1) %data, i64 %id
  %v0 = load i32, ptr addrspace(1) %element
{body}  store i32 {result}, ptr addrspace(1) %element
  ret void
}}
"""


def kernels(count: int) -> str:
    return PRELUDE + "".join(kernel(f"k{i}", f"  %v1 = mul i32 %v0, {2 * i + 3}\n", "%v1") for i in range(count))


def call_depth(depth: int) -> str:
    """Only the innermost helper reads an id, so all of them need the state."""
    helpers = "".join(
        f"""
define internal spir_func i32 @level{i}(i32 %x) {{
  %mixed = xor i32 %x, {i + 1}
  %inner = call spir_func i32 @level{i + 1}(i32 %mixed)
  %result = mul i32 %inner, %x
  ret i32 %result
}}
"""
        for i in range(depth)
    )
    innermost = f"""
define internal spir_func i32 @level{depth}(i32 %x) {{
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %narrow = trunc i64 %id to i32
  %result = add i32 %x, %narrow
  ret i32 %result
}}
"""
    return PRELUDE + helpers + innermost + kernel("k", "  %v1 = call spir_func i32 @level0(i32 %v0)\n", "%v1")


def exchange(step: int, barrier: str) -> str:
    return f"""\
  store i32 %v{step}, ptr addrspace(3) %mine
{barrier}  %theirs{step} = load i32, ptr addrspace(3) %next
  %v{step + 1} = add i32 %v{step}, %theirs{step}
"""


def barriers(count: int) -> str:
    return PRELUDE + kernel("k", "".join(exchange(i, BARRIER) for i in range(count)), f"%v{count}")


def conditional_barriers(count: int) -> str:
    """Any barrier can follow any earlier one, so each region holds the rest of the kernel."""

    def barrier(step: int) -> str:
        return f"""\
  %bits{step} = mul i32 %n, {(2 * step + 1) * 40503}
  %wanted{step} = icmp slt i32 %bits{step}, 0
  br i1 %wanted{step}, label %wait{step}, label %after{step}
wait{step}:
{BARRIER}  br label %after{step}
after{step}:
"""

    return PRELUDE + kernel("k", "".join(exchange(i, barrier(i)) for i in range(count)), f"%v{count}")


def instructions(count: int) -> str:
    """Steps of a hash, which no optimisation can shorten."""
    steps = count // 3
    body = "".join(
        f"""\
  %high{i} = lshr i32 %v{i}, {i % 13 + 3}
  %mixed{i} = xor i32 %v{i}, %high{i}
  %v{i + 1} = mul i32 %mixed{i}, %n
"""
        for i in range(steps)
    )
    return PRELUDE + kernel("k", body, f"%v{steps}")


# Each with the smaller of the two sizes that are measured.
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "kernels": (kernels, 30),
    "call depth": (call_depth, 100),
    "barriers": (barriers, 20),
    "conditional barriers": (conditional_barriers, 4),
    "instructions": (instructions, 600),
}
