//! Makes atomics cheaper where that has no observable effect.
//!
//! A work-group runs on one thread, so an atomic on its local or private memory can become a plain load and
//! store. That is valid only after the vectorizer has serialized the lanes' atomics, and by then the origin
//! of their addresses can no longer be traced. So such atomics are marked before vectorizing, and lowered
//! after it.

use super::sums;
use crate::analysis::atomics::{UNSHARED, is_unshared};
use crate::llvm::{Function, Opcode, Value};
use crate::model::address_space;
use crate::model::inputs::Input;
use crate::model::kernel::Kernel;

pub fn mark_unshared(function: Function) {
    let own_memory =
        [Input::LocalMemory, Input::GroupStorage, Input::TileStorage].map(|input| input.of(function));
    let is_own = |pointer: Value| address_space::is_local(pointer) || own_memory.contains(&pointer);
    let is_update = |atomic: &Value| atomic.is(Opcode::LLVMAtomicRMW) || atomic.is(Opcode::LLVMAtomicCmpXchg);
    for atomic in function.instructions().filter(is_update) {
        if is_own(atomic.operand(0)) || atomic.operand(0).underlying_objects().into_iter().all(is_own) {
            atomic.set_metadata(UNSHARED, Some(function.module().node(&[])));
        }
    }
}

/// Defers additions and lowers the marked atomics. `function` must be scalar, or already widened.
pub fn finish_atomics(function: Function, kernel: &Kernel) {
    if kernel.deferred_sums.is_some() {
        sums::defer(function);
    }
    function.instructions().filter(|&atomic| is_unshared(atomic)).for_each(Value::lower_atomic);
}
