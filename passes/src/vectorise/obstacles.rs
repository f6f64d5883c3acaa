//! What keeps a region scalar, whatever it would gain.

use rustc_hash::FxHashSet;

use super::wide;
use crate::call_graph;
use crate::llvm::{Function, Opcode, Value};
use crate::regions::storage;
use crate::shapes::Order;

/// Above this, a tile's private memory would not stay in the caches.
const MAX_PRIVATE_BYTES: u64 = 16 << 10;

/// The instruction that is in the way, and why.
pub fn find(function: Function) -> Option<(Value, &'static str)> {
    let mut private_bytes = 0;
    for variable in storage::variables(function) {
        let Some(size) = storage::variable_size(variable) else {
            return Some((variable, "it has a private array whose size is not constant"));
        };
        private_bytes += size;
        if private_bytes > MAX_PRIVATE_BYTES {
            return Some((variable, "it has more than 16 KiB of private memory"));
        }
    }
    for instruction in function.instructions() {
        let is_branch =
            matches!(instruction.opcode(), Some(Opcode::LLVMBr | Opcode::LLVMRet | Opcode::LLVMUnreachable));
        if instruction == instruction.block().terminator() && !is_branch {
            return Some((instruction, "it has an indirect branch"));
        }
        let is_stored_whole =
            !instruction.is(Opcode::LLVMStore) || wide::can_widen(instruction.operand(0).ty());
        if !wide::can_widen(instruction.ty()) || !is_stored_whole {
            return Some((instruction, "it has a value of a type that cannot be widened"));
        }
    }
    spin(function)
        .or_else(|| hidden_spin(function))
        .map(|atomic| (atomic, "it may wait in a loop for an atomic"))
}

/// An atomic that decides a branch of a loop that it is in. The lane that it waits for might be one
/// that cannot go on until the loop ends.
fn spin(function: Function) -> Option<Value> {
    let order = Order::of(function);
    let in_loops = order.blocks().filter(|&(position, _)| !order.loops[position].is_empty());
    let mut seen = FxHashSet::default();
    in_loops.flat_map(|(_, block)| block.instructions()).find(|&instruction| {
        let mut pending = Vec::from_iter(instruction.is_atomic_or_volatile().then_some(instruction));
        while let Some(value) = pending.pop() {
            if value.is(Opcode::LLVMBr) && order.depth(value.block()) > 0 {
                return true;
            }
            pending.extend(value.users().filter(|&user| seen.insert(user)));
        }
        false
    })
}

/// A call that may take a lock which only a later call releases.
fn hidden_spin(function: Function) -> Option<Value> {
    let may_spin =
        |instruction: Value| instruction.is_atomic_or_volatile() || call_graph::is_indirect_call(instruction);
    let mut seen = FxHashSet::default();
    function.instructions().filter(|call| call.is(Opcode::LLVMCall)).find(|&call| {
        let mut pending = vec![call];
        while let Some(instruction) = pending.pop() {
            if may_spin(instruction) {
                return true;
            }
            pending.extend(
                instruction
                    .callee()
                    .filter(|&callee| seen.insert(callee))
                    .into_iter()
                    .flat_map(Function::instructions),
            );
        }
        false
    })
}
