//! Removes the barriers that order nothing between work-items, so that the regions on their two sides become one.
//!
//! A barrier is needed only if an access before it and one after it, up to the neighbouring cuts, may be to the same place, by
//! different work-items, and one of them writes. Whatever this cannot see through counts as a write to all memory.

use indexmap::IndexSet;

use crate::analysis::address;
use crate::analysis::index::{Factor, Index};
use crate::llvm::{Function, Opcode, Value};
use crate::model::address_space;
use crate::model::inputs::{self, Input};
use crate::model::kernel::Kernel;
use crate::model::primitive::{Collective, Id, Primitives, Scope};

/// A barrier with more accesses than this on one side stays, which keeps the search linear.
const MAX_ACCESSES: usize = 16;

/// All work-items must reach each of `cuts` together.
pub fn remove<'ir>(kernel: &Kernel, cuts: impl Iterator<Item = Value<'ir>>, primitives: &Primitives<'ir>) {
    for barrier in cuts.filter(|&call| primitives.collective(call, Scope::Group) == Some(Collective::Barrier))
    {
        let is_needless = match [false, true].map(|is_after| accesses_beside(barrier, is_after, primitives)) {
            [Some(before), Some(after)] => {
                before.iter().all(|&one| after.iter().all(|&other| !may_conflict(one, other, kernel)))
            }
            [Some(side), None] | [None, Some(side)] => side.is_empty(),
            [None, None] => false,
        };
        if is_needless {
            barrier.erase();
        }
    }
}

/// What touches shared memory between a barrier and the cuts before or after it. `None` if that is too much.
fn accesses_beside<'ir>(
    barrier: Value<'ir>,
    is_after: bool,
    primitives: &Primitives<'ir>,
) -> Option<Vec<Value<'ir>>> {
    let (mut accesses, mut reached) = (Vec::new(), IndexSet::new());
    let mut pending = vec![(barrier.block(), true)];
    'blocks: while let Some((block, is_first)) = pending.pop() {
        let mut instructions = Vec::from_iter(block.instructions());
        if !is_after {
            instructions.reverse();
        }
        let skipped = if is_first { 1 + instructions.iter().position(|&own| own == barrier)? } else { 0 };
        for &instruction in &instructions[skipped..] {
            // Once the barrier has gone, the code on its other side comes round again in a loop.
            if instruction != barrier && primitives.collective(instruction, Scope::Group).is_some() {
                continue 'blocks;
            }
            let is_private = |pointer: Value| {
                pointer.underlying_objects().iter().all(|object| object.is(Opcode::LLVMAlloca))
            };
            let touches_memory = instruction.may_read() || instruction.has_side_effects();
            let is_own = address::is_plain_access(instruction)
                && address::accessed_pointer(instruction).is_some_and(is_private);
            if touches_memory && !is_own && primitives.called_by(instruction).is_none() {
                (accesses.len() < MAX_ACCESSES).then(|| accesses.push(instruction))?;
            }
        }
        let next = if is_after { block.successors() } else { block.predecessors().collect() };
        pending.extend(next.into_iter().filter(|&block| reached.insert(block)).map(|block| (block, false)));
    }
    Some(accesses)
}

fn may_conflict<'ir>(one: Value<'ir>, other: Value<'ir>, kernel: &Kernel) -> bool {
    if !address::is_plain_access(one) || !address::is_plain_access(other) {
        return true;
    }
    let [first, second] =
        [one, other].map(|access| address::accessed_pointer(access).expect("this is an access"));
    let function = one.function();
    let size = |access| function.module().layout().store_size(address::accessed_value(access).ty());
    let are_apart =
        matches!([first, second].map(is_local), [Some(true), Some(false)] | [Some(false), Some(true)]);
    let are_own = first == second && is_own_element(first, size(one).max(size(other)), kernel, function);
    (one.may_write() || other.may_write()) && !are_apart && !are_own
}

/// `None` unless it is known whether a pointer leads to local memory or to the host's.
fn is_local(pointer: Value) -> Option<bool> {
    let [object] = pointer.underlying_objects()[..] else { return None };
    let function = object.as_parameter()?.parameter_owner();
    match inputs::argument_index(object) {
        Some(_) => Some(address_space::is_local(object)).filter(|_| object.ty().address_space() != 0),
        None => (object == Input::LocalMemory.of(function)).then_some(true),
    }
}

/// Whether the address is the same throughout a work-item, and `size` bytes or more from that of any other in its group.
fn is_own_element<'ir>(pointer: Value<'ir>, size: u64, kernel: &Kernel, function: Function<'ir>) -> bool {
    let is_one_row = kernel
        .requirements
        .local_size
        .is_some_and(|sizes| kernel.axes()[1..].iter().all(|&axis| sizes[axis] == 1));
    let ids = [Id::LocalLinearId, Id::LocalId(0), Id::GlobalId(0)].map(|id| Input::Id(id).of(function));
    let ids = &ids[..if is_one_row { 3 } else { 1 }];
    let is_shared = |factor: &Factor<'ir>| {
        inputs::argument_index(factor.value()).is_some() || factor.value() == Input::LocalMemory.of(function)
    };
    let mut terms = Index::exact(pointer).terms;
    terms.retain(|term| !term.factors.iter().all(is_shared));
    matches!(&terms[..], [term] if (size..1 << 32).contains(&term.scale.unsigned_abs())
        && matches!(term.factors[..], [Factor::Value(id)] if ids.contains(&id)))
}
