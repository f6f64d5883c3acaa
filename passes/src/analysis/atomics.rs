//! Finds the atomics that can be made cheaper with no observable effect: those on memory that no other thread
//! can access, and additions that can be deferred (see [`crate::emit::sums`]).

use rustc_hash::FxHashSet;

use super::address;
use crate::llvm::{AtomicOp, Block, Function, Opcode, Ordering, Value};
use crate::model::address_space;
use crate::model::primitive::{Operator, Primitives};

/// The metadata that marks an atomic on memory that no other thread can access.
pub const UNSHARED: &str = "ncpu.unshared";

/// The metadata that marks an addition which may wait until the entry returns. To lose it costs only time.
pub const DEFERRED: &str = "ncpu.deferred";

pub fn is_unshared(instruction: Value) -> bool {
    instruction.is_atomic_or_volatile() && instruction.metadata(UNSHARED).is_some()
}

pub fn is_deferred(atomic: Value) -> bool {
    atomic.is(Opcode::LLVMAtomicRMW) && atomic.metadata(DEFERRED).is_some()
}

/// What an `atomicrmw` applies. For a subtraction that is the sum.
pub fn operator_of(atomic: Value) -> Option<Operator> {
    use AtomicOp::*;
    Some(match atomic.atomic_op() {
        LLVMAtomicRMWBinOpAdd | LLVMAtomicRMWBinOpSub => Operator::Add,
        LLVMAtomicRMWBinOpAnd => Operator::And,
        LLVMAtomicRMWBinOpOr => Operator::Or,
        LLVMAtomicRMWBinOpXor => Operator::Xor,
        LLVMAtomicRMWBinOpMin => Operator::SMin,
        LLVMAtomicRMWBinOpMax => Operator::SMax,
        LLVMAtomicRMWBinOpUMin => Operator::UMin,
        LLVMAtomicRMWBinOpUMax => Operator::UMax,
        LLVMAtomicRMWBinOpFAdd | LLVMAtomicRMWBinOpFSub => Operator::FAdd,
        LLVMAtomicRMWBinOpFMin => Operator::FMin,
        LLVMAtomicRMWBinOpFMax => Operator::FMax,
        _ => return None,
    })
}

fn is_unseen_addition(atomic: Value) -> bool {
    atomic.is(Opcode::LLVMAtomicRMW)
        && atomic.atomic_op() == AtomicOp::LLVMAtomicRMWBinOpAdd
        && atomic.ordering() == Ordering::LLVMAtomicOrderingMonotonic
        && !atomic.is_volatile()
        && !atomic.is_used()
        && atomic.ty().is_int()
        && atomic.ty().int_bits() <= 64
}

/// The kernel's relaxed atomic additions to the host's memory with unused results, if all of them may be deferred until the
/// entry returns. They have one type. `allocation_of` numbers the objects of the host's memory that are known to lie apart.
pub fn deferrable_sums<'ir>(
    function: Function<'ir>,
    has_local_memory: bool,
    primitives: &Primitives<'ir>,
    allocation_of: impl Fn(Value<'ir>) -> Option<u32>,
) -> Vec<Value<'ir>> {
    let objects = |access| address::accessed_pointer(access).map(Value::underlying_objects);
    let is_own = |object: &Value<'ir>| object.is(Opcode::LLVMAlloca) || address_space::is_local(*object);
    let is_shared = |&access: &Value<'ir>| {
        (access.may_read() || access.may_write())
            && primitives.called_by(access).is_none()
            && !objects(access).is_some_and(|objects| objects.iter().all(is_own))
    };
    let (additions, others): (Vec<_>, Vec<_>) =
        function.instructions().filter(is_shared).partition(|&access| is_unseen_addition(access));
    let Some(ty) = additions.first().map(|first| first.ty()) else { return additions };
    // An addition to a group's or a work-item's memory cannot be deferred, because the next one uses that again.
    let has_own_memory =
        has_local_memory || function.instructions().any(|value| value.is(Opcode::LLVMAlloca));
    let is_hosts = |object: &Value<'ir>| {
        object.ty().address_space() == address_space::GLOBAL_SPACE || allocation_of(*object).is_some()
    };
    let targets = Vec::from_iter(additions.iter().flat_map(|&addition| objects(addition)).flatten());

    // A work-item must see its own addition if it accesses the same address later, and after a barrier those of its group.
    let allocations: Option<FxHashSet<u32>> = targets.iter().map(|&object| allocation_of(object)).collect();
    let is_elsewhere = |object: Value<'ir>| {
        let is_argument =
            object.parameter_index().is_some_and(|index| function.parameter_attributes(index).has("byval"));
        is_argument
            || allocations.as_ref().zip(allocation_of(object)).is_some_and(|(all, own)| !all.contains(&own))
    };
    let may_see: FxHashSet<Value> = others
        .iter()
        .copied()
        .filter(|&access| !objects(access).is_some_and(|objects| objects.into_iter().all(is_elsewhere)))
        .collect();
    let mut later: Vec<Block> = additions.iter().flat_map(|addition| addition.block().successors()).collect();
    let mut is_seen = additions
        .iter()
        .flat_map(|addition| std::iter::successors(addition.next(), |next| next.next()))
        .any(|next| may_see.contains(&next));
    let mut visited = FxHashSet::default();
    while let Some(block) = later.pop() {
        if visited.insert(block) {
            is_seen |= block.instructions().any(|access| may_see.contains(&access));
            later.extend(block.successors());
        }
    }
    let may_defer = !is_seen
        && others.iter().all(|&access| address::is_plain_access(access))
        && (!has_own_memory || targets.iter().all(is_hosts))
        && additions.iter().all(|addition| addition.ty() == ty);
    if may_defer { additions } else { Vec::new() }
}
