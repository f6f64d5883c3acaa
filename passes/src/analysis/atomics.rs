//! Finds the atomics that can be made cheaper with no observable effect: those on memory that no other thread
//! can access, and additions that can be deferred (see [`crate::emit::sums`]).

use rustc_hash::FxHashSet;

use crate::llvm::{AtomicOp, Block, Function, Opcode, Ordering, Type, Value};

/// The metadata that marks an atomic on memory that no other thread can access.
pub const UNSHARED: &str = "ncpu.unshared";

pub fn is_unshared(instruction: Value) -> bool {
    instruction.is_atomic_or_volatile() && instruction.metadata(UNSHARED).is_some()
}

pub fn may_be_deferred(atomic: Value) -> bool {
    atomic.is(Opcode::LLVMAtomicRMW)
        && atomic.atomic_op() == AtomicOp::LLVMAtomicRMWBinOpAdd
        && atomic.ordering() == Ordering::LLVMAtomicOrderingMonotonic
        && !atomic.is_volatile()
        && !atomic.is_used()
        && atomic.ty().is_int()
        && atomic.ty().int_bits() <= 64
}

/// The type of the kernel's relaxed atomic additions with unused results, if all of them may be deferred
/// until the entry returns. The kernel must have no local memory.
pub fn deferrable_sums(function: Function) -> Option<Type> {
    let additions: Vec<Value> = function.instructions().filter(|&atomic| may_be_deferred(atomic)).collect();
    let ty = additions.first()?.ty();
    let touches_memory = |other: Value| (other.may_read() || other.may_write()) && !may_be_deferred(other);
    let is_plain = |other: Value| {
        !other.is_atomic_or_volatile() && (other.is(Opcode::LLVMLoad) || other.is(Opcode::LLVMStore))
    };
    // An addition to an alloca cannot be deferred, because the next work-item reuses that memory.
    let has_short_lived_memory = function.instructions().any(|other| other.is(Opcode::LLVMAlloca));
    let is_alone = function.instructions().filter(|&other| touches_memory(other)).all(is_plain);

    // No memory access may follow an addition, because a work-item must see its own addition if it accesses
    // the same address later.
    let mut later: Vec<Block> = additions.iter().flat_map(|addition| addition.block().successors()).collect();
    let mut seen = FxHashSet::default();
    let mut is_last = !additions
        .iter()
        .any(|addition| std::iter::successors(addition.next(), |next| next.next()).any(touches_memory));
    while let Some(block) = later.pop() {
        if seen.insert(block) {
            is_last &= !block.instructions().any(touches_memory);
            later.extend(block.successors());
        }
    }
    (is_alone && is_last && !has_short_lived_memory && additions.iter().all(|addition| addition.ty() == ty))
        .then_some(ty)
}
