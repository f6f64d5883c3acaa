//! Finds the *contested* loads: those that may give work-items different values from one address, although the
//! source has no data race.
//!
//! ```text
//!   base = lid == 0 ? carry : 0;      becomes      loaded = carry;   base = lid == 0 ? loaded : 0;
//!   if (lid == 0) carry += step;                   if (lid == 0) carry += step;
//! ```
//!
//! LLVM, ours or the producer's, may *speculate* a load, so that work-items run it which have no use for its
//! value. Those race with the one that owns the memory. That is harmless while each keeps its own result, but
//! the result is not uniform, and one copy of it cannot serve the group after a barrier.
//!
//! Nothing marks a load as speculated. So a load is contested if it shares a region with a write that may reach
//! the same memory, and that a barrier may follow. The exception is a load whose value every work-item needs.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::address;
use crate::analysis::order::{Node, Order};
use crate::llvm::{Block, Function, Opcode, Value};
use crate::model::address_space::{CONSTANT_SPACE, GLOBAL_SPACE, LOCAL_SPACE};
use crate::model::inputs::{self, Input};
use crate::model::primitive::{Id, Primitives, Scope};

/// Memory that the work-items of a group share, and may write.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Memory<'ir> {
    /// One local variable or argument.
    LocalObject(Value<'ir>),
    Local,
    Global,
    Any,
}

impl Memory<'_> {
    fn overlaps(self, other: Self) -> bool {
        use Memory::*;
        self == other
            || matches!(
                (self, other),
                (Any, _) | (_, Any) | (Local, LocalObject(_)) | (LocalObject(_), Local)
            )
    }
}

/// `function` is a work-item function with reducible control flow.
pub fn loads<'ir>(function: Function<'ir>, primitives: &Primitives<'ir>) -> Vec<Value<'ir>> {
    let graph = Stretches::of(function, primitives);
    let before_cut = spread(graph.ending_at_cut.iter().copied(), &graph.predecessors);
    let (mut readers, mut writers) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
    for (stretch, instructions) in graph.instructions.iter().enumerate() {
        for &instruction in instructions {
            if instruction.is(Opcode::LLVMLoad) {
                for memory in memories(instruction.operand(0), function) {
                    readers.entry(memory).or_default().push((stretch, instruction));
                }
            } else if before_cut.contains(&stretch) {
                for memory in written_by(instruction, primitives) {
                    writers.entry(memory).or_default().push(stretch);
                }
            }
        }
    }

    let (order, mut contested) = (Order::of(function), Vec::new());
    for (memory, loads) in readers {
        let writes = writers.iter().filter(|(other, _)| memory.overlaps(**other)).flat_map(|(_, at)| at);
        let earlier = spread(writes.copied(), &graph.predecessors);
        let in_same_region = spread(earlier.into_iter(), &graph.successors);
        let is_contested = |&(stretch, load): &(usize, _)| {
            in_same_region.contains(&stretch) && !is_needed_by_all(load, &order)
        };
        contested.extend(loads.into_iter().filter(is_contested).map(|(_, load)| load));
    }
    contested
}

fn written_by<'ir>(instruction: Value<'ir>, primitives: &Primitives<'ir>) -> Vec<Memory<'ir>> {
    let is_bulk = instruction.intrinsic().is_some_and(|name| name.starts_with("llvm.mem"));
    match address::accessed_pointer(instruction).or_else(|| is_bulk.then(|| instruction.operand(0))) {
        Some(pointer) => memories(pointer, instruction.function()),
        None if primitives.is_foreign_effect(instruction) => vec![Memory::Any],
        None if instruction.intrinsic().is_some() && instruction.may_write() => {
            let pointers =
                instruction.arguments().into_iter().filter(|value| value.ty().scalar().is_pointer());
            pointers.flat_map(|pointer| memories(pointer, instruction.function())).collect()
        }
        None => Vec::new(),
    }
}

/// What a pointer may lead to. Private and constant memory are left out.
fn memories<'ir>(pointer: Value<'ir>, function: Function<'ir>) -> Vec<Memory<'ir>> {
    let local_memory = Input::LocalMemory.of(function);
    // `bind` has given each local variable a cast of its own, at a constant offset.
    let is_variable = |value: Value<'ir>| {
        let start = |place| address::derived_from(place).filter(|_| place.is(Opcode::LLVMGetElementPtr));
        value.is(Opcode::LLVMAddrSpaceCast)
            && start(value.operand(0)).unwrap_or(value.operand(0)) == local_memory
    };
    let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![pointer]);
    while let Some(value) = pending.pop() {
        if !seen.insert(value) {
        } else if is_variable(value) {
            found.push(Memory::LocalObject(value));
        } else if let Some(source) = address::derived_from(value) {
            pending.push(source);
        } else if value.is_any(&[Opcode::LLVMPHI, Opcode::LLVMSelect]) {
            pending.extend(value.operands().filter(|operand| operand.ty() == value.ty()));
        } else {
            found.extend(memory_at(value, function));
        }
    }
    found
}

fn memory_at<'ir>(base: Value<'ir>, function: Function<'ir>) -> Option<Memory<'ir>> {
    let space = base.ty().address_space();
    let argument = base.parameter_index().filter(|&index| index < inputs::argument_count(function));
    let is_constant =
        |index| ["noalias", "readonly"].iter().all(|name| function.parameter_attributes(index).has(name));
    let is_private = base.is(Opcode::LLVMAlloca) || base == Input::GroupStorage.of(function);
    let is_table = base.is(Opcode::LLVMIntToPtr) && base.operand(0) == Input::Id(Id::Variables).of(function);
    if is_private || is_table || space == CONSTANT_SPACE || argument.is_some_and(is_constant) {
        return None;
    }
    Some(match space {
        LOCAL_SPACE if argument.is_some() => Memory::LocalObject(base),
        LOCAL_SPACE => Memory::Local,
        GLOBAL_SPACE => Memory::Global,
        _ => Memory::Any,
    })
}

/// Whether each work-item that runs a load goes on to branch on its value, or to use it in an address. A load
/// that races gives an undefined value, so LLVM would not have speculated this one.
fn is_needed_by_all<'ir>(load: Value<'ir>, order: &Order<'ir>) -> bool {
    use Opcode::*;
    let (mut seen, mut pending) = (FxHashSet::default(), vec![load]);
    while let Some(value) = pending.pop() {
        for user in value.users() {
            let decides = user.is(LLVMBr) || address::accessed_pointer(user) == Some(value);
            if decides && always_follows(user.block(), load.block(), order) {
                return true;
            }
            let keeps_every_bit = user.is_any(&[
                LLVMSExt,
                LLVMZExt,
                LLVMAdd,
                LLVMSub,
                LLVMICmp,
                LLVMGetElementPtr,
                LLVMAddrSpaceCast,
            ]);
            pending.extend((keeps_every_bit && seen.insert(user)).then_some(user));
        }
    }
    false
}

/// Whether no path from `first` passes over `later`, or returns to `first` before it.
fn always_follows<'ir>(later: Block<'ir>, first: Block<'ir>, order: &Order<'ir>) -> bool {
    let (start, end) = (order.position(first), order.position(later));
    start <= end
        && (start..end).all(|position| match order.nodes[position] {
            Node::LoopEnd { header } => header > start,
            Node::Block(block) => {
                block.successors().into_iter().all(|to| order.edge_target(position, to) <= end)
            }
        })
}

/// A function's control flow, with each block divided at its cuts. No edge crosses a cut.
#[derive(Default)]
struct Stretches<'ir> {
    instructions: Vec<Vec<Value<'ir>>>,
    ending_at_cut: Vec<usize>,
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
}

impl<'ir> Stretches<'ir> {
    fn of(function: Function<'ir>, primitives: &Primitives<'ir>) -> Stretches<'ir> {
        let (mut graph, mut ranges) = (Stretches::default(), FxHashMap::default());
        for block in function.blocks() {
            let (first, instructions) = (graph.instructions.len(), Vec::from_iter(block.instructions()));
            let is_cut =
                |&instruction: &Value<'ir>| primitives.collective(instruction, Scope::Group).is_some();
            graph.instructions.extend(instructions.split(is_cut).map(<[_]>::to_vec));
            let last = graph.instructions.len() - 1;
            graph.ending_at_cut.extend(first..last);
            ranges.insert(block, (first, last));
        }
        graph.successors = vec![Vec::new(); graph.instructions.len()];
        graph.predecessors = graph.successors.clone();
        for (block, &(_, last)) in &ranges {
            for (first, _) in block.successors().iter().map(|successor| ranges[successor]) {
                graph.successors[last].push(first);
                graph.predecessors[first].push(last);
            }
        }
        graph
    }
}

/// `starts`, and all that `edges` lead to from them.
fn spread(starts: impl Iterator<Item = usize>, edges: &[Vec<usize>]) -> FxHashSet<usize> {
    let (mut reached, mut pending) = (FxHashSet::default(), Vec::from_iter(starts));
    while let Some(stretch) = pending.pop() {
        if reached.insert(stretch) {
            pending.extend(&edges[stretch]);
        }
    }
    reached
}
