//! Keeps facts from changing what a kernel computes with overflows that LLVM takes to be impossible.
//!
//! Kernels do hash with signed products, and convert numbers that are out of range. That gives steady results, until LLVM
//! knows enough about the operands to act on its licence.

use rustc_hash::FxHashSet;

use crate::llvm::{Builder, Function, Opcode, Value};

const FENCE: &str = "llvm.arithmetic.fence";

/// Lets the arithmetic wrap whose sign or high bits are looked at. That of indices and bounds keeps its flags, which show strides.
pub fn allow_wrapping(kernel: Function) {
    use Opcode::*;
    let looks_at_sign = |user: &Value| match user.opcode() {
        Some(LLVMICmp) => user.operand(1).as_int().is_some_and(|bound| bound == 0 || bound == -1),
        Some(LLVMCall) => user.intrinsic().is_some(),
        _ => user.is_any(&[LLVMSRem, LLVMSDiv, LLVMAShr, LLVMLShr, LLVMAnd, LLVMXor, LLVMSIToFP]),
    };
    let is_passed_on = |value: &Value| {
        value.is_any(&[LLVMAdd, LLVMSub, LLVMMul, LLVMShl, LLVMPHI, LLVMSelect, LLVMSExt])
            && value.ty().scalar().is_int()
    };
    let stored = kernel.instructions().filter(|store| store.is(LLVMStore)).map(|store| store.operand(0));
    let mut pending =
        Vec::from_iter(kernel.instructions().filter(looks_at_sign).flat_map(Value::operands).chain(stored));
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        if is_passed_on(&value) && seen.insert(value) {
            value.drop_poison_flags();
            pending.extend(value.operands());
        }
    }
}

/// Runs `simplify` so that it folds no conversion to an integer. One whose operand has become constant is left to the processor.
pub fn with_conversions_kept<T>(kernel: Function, simplify: impl FnOnce() -> T) -> T {
    for conversion in
        kernel.instructions().filter(|own| own.is_any(&[Opcode::LLVMFPToSI, Opcode::LLVMFPToUI]))
    {
        let value = conversion.operand(0);
        conversion.set_operand(0, Builder::before(conversion).intrinsic(FENCE, value.ty(), &[value]));
    }
    let result = simplify();
    for fence in kernel.instructions().filter(|call| call.intrinsic() == Some(FENCE)) {
        if !fence.operand(0).is_constant() {
            fence.replace_and_erase(fence.operand(0));
        }
    }
    result
}
