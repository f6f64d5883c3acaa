//! Keeps facts from changing what a kernel computes with overflows that LLVM takes to be impossible.
//!
//! Kernels do hash with signed products, and convert numbers that are out of range. That gives steady results, until LLVM
//! knows enough about the operands to act on its licence.

use rustc_hash::FxHashSet;

use crate::llvm::{Builder, FloatPredicate, Function, Opcode, Value};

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

/// Spells out what x86 gives for a conversion that is out of range, the least integer, so that folding it gives the same.
/// The stage `arithmetic` has left no other kind.
pub fn define_conversions(kernel: Function) {
    for conversion in kernel.instructions().filter(|own| own.is(Opcode::LLVMFPToSI)) {
        let (builder, value, ty) = (Builder::before(conversion), conversion.operand(0), conversion.ty());
        let sign_bit = ty.scalar().int_bits() - 1;
        let size = builder.intrinsic("llvm.fabs", value.ty(), &[value]);
        let fits = builder.compare_floats(
            FloatPredicate::LLVMRealOLT,
            size,
            value.ty().float(2f64.powi(sign_bit as i32)),
        );
        let least = builder.binary(Opcode::LLVMShl, ty.int(1), ty.int(sign_bit.into()));
        conversion.replace_and_erase(builder.select(
            fits,
            builder.cast(Opcode::LLVMFPToSI, value, ty),
            least,
        ));
    }
}
