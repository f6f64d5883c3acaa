//! Works around endless recursion in LLVM's code generator at `-O0`.
//!
//! Where an operation has no vector instruction, such as converting `long4` to `float4` with AVX2, the code
//! generator takes its operand apart, and loads each element alone. If a shuffle has repeated an element, the
//! two loads merge and come to depend on themselves. A volatile load is left whole.

use rustc_hash::FxHashSet;

use crate::llvm::{Function, Opcode, Value};

pub fn keep_loads_whole(function: Function) {
    let repeats_lane = |shuffle: &Value| {
        let mut seen = FxHashSet::default();
        shuffle.is(Opcode::LLVMShuffleVector)
            && !shuffle.shuffle_mask().into_iter().flatten().all(|lane| seen.insert(lane))
    };
    let (mut pending, mut seen) =
        (Vec::from_iter(function.instructions().filter(repeats_lane)), FxHashSet::default());
    while let Some(value) = pending.pop() {
        if value.is(Opcode::LLVMLoad) {
            value.set_volatile();
        } else if value.is_any(&[Opcode::LLVMShuffleVector, Opcode::LLVMBitCast, Opcode::LLVMInsertElement]) {
            pending.extend(value.operands().filter(|&source| source.ty().is_vector() && seen.insert(source)));
        }
    }
}
