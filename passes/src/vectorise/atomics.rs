//! Atomics that need no lock.
//!
//! A group runs on one thread, so an atomic on its own memory can be a plain load and store. That
//! must wait until the lanes of a vector have been put in order, which hides where their addresses
//! came from, so such atomics are marked first.

use crate::address;
use crate::kernel::LOCAL_SPACE;
use crate::llvm::{Function, Opcode, Value};
use crate::regions::inputs::Input;

const MARK: &str = "ncpu.unshared";

pub fn mark_unshared(function: Function) {
    let own_memory =
        [Input::LocalMemory, Input::GroupStorage, Input::TileStorage].map(|input| input.of(function));
    let is_own =
        |pointer: &Value| pointer.ty().address_space() == LOCAL_SPACE || own_memory.contains(pointer);
    let is_update = |atomic: &Value| atomic.is(Opcode::LLVMAtomicRMW) || atomic.is(Opcode::LLVMAtomicCmpXchg);
    for atomic in function.instructions().filter(is_update) {
        if is_own(&atomic.operand(0)) || address::bases(atomic.operand(0)).iter().all(is_own) {
            atomic.set_metadata(MARK, Some(function.module().node(&[])));
        }
    }
}

pub fn is_unshared(instruction: Value) -> bool {
    instruction.is_atomic_or_volatile() && instruction.metadata(MARK).is_some()
}

pub fn unlock(function: Function) {
    function.instructions().filter(|&atomic| is_unshared(atomic)).for_each(Value::lower_atomic);
}
