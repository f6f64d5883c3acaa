//! Keeps the code generator from looping forever on a shuffle of 64 bytes.
//!
//! Where the bytes come straight from arithmetic, it does not widen the shuffle's elements, in the
//! hope of merging a mask. It then splits some permutations into two that each split into the other
//! (llvm-project issue 224266).

use super::opaque;
use crate::llvm::{Builder, Function, Opcode, Value};

/// A longer vector is legalised to registers of 64 bytes.
const MAX_SAFE_BYTES: u32 = 32;

pub fn hide_sources(function: Function) {
    let module = function.module();
    for shuffle in function.instructions().filter(|instruction| instruction.is(Opcode::LLVMShuffleVector)) {
        let ty = shuffle.operand(0).ty();
        let is_long = ty.lanes().max(shuffle.ty().lanes()) > MAX_SAFE_BYTES;
        if ty.scalar() != module.int(8) || !is_long || !ty.lanes().is_multiple_of(4) {
            continue;
        }
        let builder = Builder::before(shuffle);
        for (index, source) in shuffle.operands().enumerate().filter(|&(_, source)| is_computed(source)) {
            shuffle.set_operand(index, opaque(&builder, source));
        }
    }
}

/// What only moves bytes stays visible, so that the code generator can still merge it with the shuffle.
fn is_computed(source: Value) -> bool {
    let moves = [Opcode::LLVMLoad, Opcode::LLVMShuffleVector, Opcode::LLVMInsertElement];
    source.is_instruction() && !moves.into_iter().any(|opcode| source.is(opcode))
}
