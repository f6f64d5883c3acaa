//! Works around a hang of LLVM's code generator on shuffles of 64 bytes.
//!
//! If the bytes come straight from arithmetic, the code generator does not widen the shuffle's elements, in
//! the hope of folding a mask into the operation. It then splits some permutations into two, each of which
//! splits into the other, forever (llvm-project issue 224266). Hiding where the bytes come from prevents
//! that.

use super::opaque;
use crate::llvm::{Builder, Function, Opcode, Value};

/// A longer vector of bytes is legalized into 64-byte registers, and so can trigger the hang.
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

/// Whether a shuffle's source must be hidden. One that only moves bytes stays visible, so that the code
/// generator can still combine it with the shuffle.
fn is_computed(source: Value) -> bool {
    let moves = [Opcode::LLVMLoad, Opcode::LLVMShuffleVector, Opcode::LLVMInsertElement];
    source.is_instruction() && !moves.into_iter().any(|opcode| source.is(opcode))
}
