//! Estimates the time that scalar code takes.
//!
//! The unit is one simple instruction, of which a core issues about [`ISSUE_WIDTH`] per cycle. Every loop is
//! assumed to run [`TRIPS`] times, and an iteration takes at least as long as its longest loop-carried
//! dependency chain.

use rustc_hash::FxHashMap;

use super::atomics;
use super::order::{Node, Order};
use super::shapes::strides;
use crate::llvm::{Block, Function, Opcode, Value};
use crate::model::primitive::Primitives;
use crate::model::routine::Routine;
use crate::model::target::VectorIsa;

pub const ISSUE_WIDTH: f64 = 3.0;
pub const TRIPS: f64 = 32.0;
/// The cost per work-item of the loop that runs scalar code.
pub const ITEM_OVERHEAD: f64 = 2.0;
/// The instructions that can wait for their operands while a core goes on with later ones.
const WINDOW: f64 = 96.0;
const OPAQUE_CALL: f64 = 40.0;
/// A helper is priced as any other call, which is near enough within these limits.
const MAX_HELPER_INSTRUCTIONS: usize = 256;
const HELPER_DEPTH: u32 = 1;
/// A copy is priced as one instruction, which is near enough up to this size.
const MAX_COPIED_BYTES: i64 = 512;

/// Whether an instruction is a call whose cost we cannot see.
fn is_opaque_call(instruction: Value) -> bool {
    instruction.is(Opcode::LLVMCall) && instruction.intrinsic().is_none()
}

pub fn scalar_cost(instruction: Value) -> f64 {
    use Opcode::*;
    match instruction.opcode() {
        Some(LLVMPHI | LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMBitCast | LLVMIntToPtr | LLVMPtrToInt) => {
            0.0
        }
        Some(
            LLVMFreeze | LLVMTrunc | LLVMExtractElement | LLVMInsertElement | LLVMExtractValue | LLVMRet,
        ) => 0.0,
        Some(LLVMFDiv) => 10.0,
        _ if atomics::is_unshared(instruction) => 3.0,
        Some(LLVMAtomicRMW | LLVMAtomicCmpXchg) => 20.0,
        _ if strides::is_division(instruction) && !instruction.is_speculatable() => 15.0,
        _ if instruction.intrinsic() == Some("llvm.sqrt") => 12.0,
        Some(LLVMCall) if Routine::called_by(instruction).is_some() => routine_cost(instruction),
        _ if is_opaque_call(instruction) => OPAQUE_CALL,
        _ => 1.0,
    }
}

fn routine_cost(call: Value) -> f64 {
    match (Routine::called_by(call), call.callee()) {
        (Some(Routine::Math), Some(routine)) => routine.instructions().map(scalar_cost).sum(),
        _ => 2.0,
    }
}

pub fn latency(instruction: Value) -> f64 {
    match scalar_cost(instruction) {
        _ if instruction.is(Opcode::LLVMLoad) => 5.0,
        1.0 if instruction.ty().scalar().is_float() || instruction.is(Opcode::LLVMFCmp) => 4.0,
        cost => cost,
    }
}

/// Vector units take longer than scalar ones to compare integers, and to multiply them.
pub fn vector_latency(instruction: Value) -> f64 {
    match instruction.opcode() {
        Some(Opcode::LLVMICmp) => 4.0,
        Some(Opcode::LLVMMul) => 5.0,
        _ => latency(instruction),
    }
}

/// Sums the blocks' costs. A loop's cost is that of its body, or of its dependency chain if that is greater,
/// times the assumed trip count and `loop_factor`.
pub fn total<'ir>(
    order: &Order<'ir>,
    block_cost: impl Fn(Block<'ir>) -> f64,
    latency: impl Fn(Value<'ir>) -> f64,
    loop_factor: impl Fn(usize) -> f64,
) -> f64 {
    let mut sums = vec![0.0];
    for (position, node) in order.nodes.iter().enumerate() {
        let cost = match *node {
            Node::Block(block) => {
                sums.extend(order.loop_end(position).map(|_| 0.0));
                block_cost(block)
            }
            Node::LoopEnd { header } => {
                let body: f64 = sums.pop().expect("the header pushed it");
                let is_innermost =
                    order.loops[header..position].iter().all(|loops| loops.last() == Some(&header));
                let blocks = order.nodes[header..position].iter().filter_map(|node| node.block());
                // As many iterations overlap as the window holds.
                let overlapped = || longest_path(blocks, &latency) * body / (body + WINDOW);
                let chain = match is_innermost {
                    true => longest_chain(order, header, position, &latency).max(overlapped()),
                    false => 0.0,
                };
                TRIPS * body.max(chain * ISSUE_WIDTH) * loop_factor(header)
            }
        };
        *sums.last_mut().expect("the function has a sum") += cost;
    }
    sums[0]
}

/// The latency in cycles of the longest chain of dependencies within some blocks, which come in order.
pub fn longest_path<'ir>(
    blocks: impl Iterator<Item = Block<'ir>>,
    latency: impl Fn(Value<'ir>) -> f64,
) -> f64 {
    let mut ready: FxHashMap<Value, f64> = FxHashMap::default();
    for instruction in blocks.flat_map(Block::instructions) {
        let start =
            instruction.operands().filter_map(|operand| ready.get(&operand).copied()).fold(0.0, f64::max);
        ready.insert(instruction, start + latency(instruction));
    }
    ready.into_values().fold(0.0, f64::max)
}

/// The latency in cycles of the longest loop-carried chain, from a header phi to its next value.
fn longest_chain<'ir>(
    order: &Order<'ir>,
    header: usize,
    end: usize,
    latency: impl Fn(Value<'ir>) -> f64,
) -> f64 {
    let blocks = || order.nodes[header..end].iter().filter_map(|node| node.block());
    let phis: Vec<Value> = blocks().take(1).flat_map(Block::phis).take(8).collect();
    let chain = |&phi: &Value<'ir>| {
        let mut ready = FxHashMap::from_iter([(phi, 0.0)]);
        for instruction in blocks().flat_map(Block::instructions).filter(|&instruction| instruction != phi) {
            let start =
                instruction.operands().filter_map(|operand| ready.get(&operand).copied()).reduce(f64::max);
            ready.extend(start.map(|start| (instruction, start + latency(instruction))));
        }
        phi.operands().filter_map(|next| ready.get(&next).copied()).fold(0.0, f64::max)
    };
    phis.iter().map(chain).fold(0.0, f64::max)
}

pub fn of_scalar(order: &Order) -> f64 {
    total(order, |block| block.instructions().map(scalar_cost).sum(), latency, |_| 1.0) + ITEM_OVERHEAD
}

/// As [`of_scalar`], where an operation on a vector takes an instruction for each register, and moving a lane takes one.
pub fn with_vectors(order: &Order, isa: VectorIsa) -> f64 {
    let cost = |instruction: Value| {
        let (layout, values) =
            (instruction.function().module().layout(), instruction.operands().chain([instruction]));
        let bits = values
            .filter(|value| value.ty().is_vector() && !value.ty().is_scalable())
            .map(|value| layout.bits(value.ty()))
            .max();
        match bits {
            Some(_) if instruction.is_any(&[Opcode::LLVMExtractElement, Opcode::LLVMInsertElement]) => 1.0,
            Some(bits) => scalar_cost(instruction) * bits.div_ceil(isa.register_bits().into()) as f64,
            None => scalar_cost(instruction),
        }
    };
    total(order, |block| block.instructions().map(cost).sum(), latency, |_| 1.0) + ITEM_OVERHEAD
}

/// Converts a function's `cost` to a rough number of cycles. `None` if nothing bounds its time. The runtime
/// runs a launch with a low bound inside `submit`, so a long one must never have one.
pub fn cycles(function: Function, cost: f64, primitives: &Primitives) -> Option<f64> {
    is_bounded(function, HELPER_DEPTH, primitives).then_some(cost / ISSUE_WIDTH)
}

/// Whether a function has no loop, no long copy, and no call but to pure functions that are external or are
/// small helpers of the same kind.
fn is_bounded(function: Function, depth: u32, primitives: &Primitives) -> bool {
    let is_short = |instruction: Value| match (instruction.intrinsic(), instruction.callee()) {
        (Some("llvm.memcpy" | "llvm.memmove" | "llvm.memset"), _) => {
            instruction.operand(2).as_int().is_some_and(|bytes| (0..=MAX_COPIED_BYTES).contains(&bytes))
        }
        _ if !is_opaque_call(instruction) || primitives.called_by(instruction).is_some() => true,
        _ if Routine::called_by(instruction).is_some() => true,
        (_, Some(callee)) if !instruction.may_write() => {
            callee.is_declaration()
                || (depth > 0
                    && callee.instructions().nth(MAX_HELPER_INSTRUCTIONS).is_none()
                    && is_bounded(callee, depth - 1, primitives))
        }
        _ => false,
    };
    let order = Order::of(function);
    !order.has_loops() && order.is_reducible() && function.instructions().all(is_short)
}
