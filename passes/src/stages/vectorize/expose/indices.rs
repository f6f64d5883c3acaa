//! Distributes the sign or zero extension of an index over the arithmetic that computes it, where the no-wrap
//! flags allow.
//!
//! `sext(row + x)` has a constant stride only if the sum does not wrap, which would have to be tested at each
//! access. If the sum is `nsw`, it equals `sext(row) + sext(x)`, and only `x` has to be tested, once.

use rustc_hash::FxHashMap;

use crate::llvm::{Builder, Function, Opcode, Value};

const MAX_DEPTH: u32 = 8;

pub fn extend_early(function: Function) {
    let mut extended = FxHashMap::default();
    for instruction in function.instructions() {
        let is_extension = instruction.is(Opcode::LLVMSExt) || instruction.is(Opcode::LLVMZExt);
        let is_index = instruction.ty() == function.module().int(64)
            && instruction.users().any(|user| user.is(Opcode::LLVMGetElementPtr));
        if !is_extension || !is_index {
            continue;
        }
        let narrow = instruction.operand(0);
        let may_be_signed = instruction.is(Opcode::LLVMSExt) || instruction.is_non_negative();
        let is_signed = may_be_signed && distributes(narrow, true);
        if is_signed || (instruction.is(Opcode::LLVMZExt) && distributes(narrow, false)) {
            instruction.replace_uses_with(extend(narrow, is_signed, MAX_DEPTH, &mut extended));
        }
    }
}

fn distributes(value: Value, is_signed: bool) -> bool {
    use Opcode::*;
    match value.opcode() {
        Some(LLVMOr) => value.is_disjoint(),
        Some(LLVMShl) if !value.operand(1).is_constant() => false,
        Some(LLVMAdd | LLVMSub | LLVMMul | LLVMShl) if is_signed => value.has_no_signed_wrap(),
        Some(LLVMAdd | LLVMSub | LLVMMul | LLVMShl) => value.has_no_unsigned_wrap(),
        _ => false,
    }
}

/// Whether `value` is a truncation that an extension would undo.
fn loses_nothing(value: Value, is_signed: bool) -> bool {
    value.is(Opcode::LLVMTrunc)
        && if is_signed { value.has_no_signed_wrap() } else { value.has_no_unsigned_wrap() }
}

/// Recomputes `value` in 64 bits, just after its definition. [`distributes`] must hold for it.
fn extend<'ir>(
    value: Value<'ir>,
    is_signed: bool,
    depth: u32,
    extended: &mut FxHashMap<(Value<'ir>, bool), Value<'ir>>,
) -> Value<'ir> {
    if let Some(&known) = extended.get(&(value, is_signed)) {
        return known;
    }
    let builder = Builder::after(value);
    let word = builder.module.int(64);
    let [left, right] = [0, 1].map(|index| match value.operand(index) {
        operand if depth > 0 && distributes(operand, is_signed) => {
            extend(operand, is_signed, depth - 1, extended)
        }
        operand if loses_nothing(operand, is_signed) && operand.operand(0).ty() == word => operand.operand(0),
        operand if is_signed => builder.resize_signed(operand, word),
        operand => builder.resize(operand, word),
    });
    let opcode = value.opcode().filter(|&opcode| opcode != Opcode::LLVMOr).unwrap_or(Opcode::LLVMAdd);
    let wide = builder.binary(opcode, left, right);
    extended.insert((value, is_signed), wide);
    wide
}
