//! What an instruction does beyond computing its result.

use super::address;
use crate::llvm::{Opcode, Value};

/// Intrinsics that only inform the optimizer. LLVM takes them to write memory, so that they stay in place.
const HINTS: [&str; 7] = [
    "llvm.lifetime.start",
    "llvm.lifetime.end",
    "llvm.invariant.start",
    "llvm.invariant.end",
    "llvm.assume",
    "llvm.experimental.noalias.scope.decl",
    "llvm.prefetch",
];

pub fn is_hint(instruction: Value) -> bool {
    instruction.intrinsic().is_some_and(|name| HINTS.contains(&name))
}

pub fn is_prefetch(instruction: Value) -> bool {
    instruction.intrinsic() == Some("llvm.prefetch")
}

/// Whether an instruction must be executed once per work-item, even if its operands are uniform.
pub fn runs_for_each_item(instruction: Value) -> bool {
    match instruction.opcode() {
        Some(Opcode::LLVMAlloca) => true,
        Some(Opcode::LLVMFence) => false,
        Some(Opcode::LLVMCall) => instruction.has_side_effects() && !is_prefetch(instruction),
        _ => instruction.is_atomic_or_volatile(),
    }
}

/// Whether this loads from memory that stays the same while the function runs.
pub fn is_constant_load(instruction: Value) -> bool {
    if !instruction.is(Opcode::LLVMLoad) || !instruction.is_speculatable() {
        return false;
    }
    let (base, function) = (address::base(instruction.operand(0)), instruction.function());
    base.parameter_index().is_some_and(|index| {
        ["noalias", "readonly"].iter().all(|name| function.parameter_attributes(index).has(name))
    })
}
