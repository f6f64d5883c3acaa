//! What keeps a region scalar, whatever it would gain.

use rustc_hash::FxHashSet;

use super::wide;
use crate::llvm::{Block, Function, Opcode, Value};

use crate::shapes::{self, Node, Order};
use crate::variables;
use crate::{address, call_graph};

/// Above this, a tile's private memory would not stay in the caches.
const MAX_PRIVATE_BYTES: u64 = 16 << 10;

/// The instruction that is in the way, and why.
pub fn find(function: Function) -> Option<(Value, &'static str)> {
    let mut private_bytes = 0;
    for variable in variables::of(function) {
        let Some(size) = variables::size(variable) else {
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

/// An atomic that may decide when a loop around it ends. The lane that it waits for might be one that
/// cannot go on until then.
fn spin(function: Function) -> Option<Value> {
    let order = Order::of(function);
    let mut seen = FxHashSet::default();
    let mut decides_anything = |atomic: Value| {
        let mut pending = vec![atomic];
        while let Some(value) = pending.pop() {
            if value.is(Opcode::LLVMBr) || (value != atomic && value.is(Opcode::LLVMStore)) {
                return true;
            }
            pending.extend(value.users().filter(|&user| seen.insert(user)));
        }
        false
    };
    order.blocks().find_map(|(position, block)| {
        let mut atomics =
            block.instructions().filter(|instruction| instruction.is_atomic_or_volatile()).peekable();
        let may_go_on = atomics.peek().is_some()
            && !order.loops[position].iter().all(|&header| is_counted(&order, header));
        atomics.find(|&atomic| may_go_on && decides_anything(atomic))
    })
}

/// Whether a loop's last branch can end it by testing a counter that no atomic has a part in.
fn is_counted(order: &Order, header: usize) -> bool {
    let end = order.loop_end(header).expect("this is a header");
    let is_inside = |block: Block| (header..end).contains(&order.position(block));
    let Node::Block(latch) = order.nodes[end - 1] else { return false };
    let exits = !latch.successors().into_iter().all(is_inside);
    let (mut pending, mut seen) = (Vec::from_iter(latch.condition()), FxHashSet::default());
    while let Some(value) = pending.pop() {
        if value.is_instruction() && is_inside(value.block()) && seen.insert(value) {
            let is_choice = value.is(Opcode::LLVMPHI) && order.position(value.block()) != header;
            let is_private =
                || address::bases(value.operand(0)).iter().any(|base| base.is(Opcode::LLVMAlloca));
            if is_choice || shapes::runs_for_each_item(value) || (value.may_read() && is_private()) {
                return false;
            }
            pending.extend(value.operands());
        }
    }
    exits && seen.iter().any(|value| value.is(Opcode::LLVMPHI))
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
