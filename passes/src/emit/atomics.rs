//! Makes atomics cheaper where that has no observable effect.
//!
//! A work-group runs on one thread, so an atomic on its local or private memory can become a plain load and
//! store. That is valid only after the vectorizer has serialized the lanes' atomics, and by then the origin
//! of their addresses can no longer be traced. So such atomics are marked before vectorizing, and lowered
//! after it.

use super::control::LIKELY;
use super::sums;
use crate::analysis::atomics::{UNSHARED, is_unshared, operator_of};
use crate::llvm::{Builder, Function, Opcode, Ordering, Predicate, Value};
use crate::model::address_space;
use crate::model::inputs::Input;
use crate::model::kernel::Kernel;
use crate::model::primitive::Operator;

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

/// Defers additions, lowers the marked atomics, and guards minima and maxima. `function` must be scalar, or already widened.
pub fn finish_atomics(function: Function, kernel: &Kernel) {
    if kernel.deferred_sums.is_some() {
        sums::defer(function);
    }
    function.instructions().filter(|&atomic| is_unshared(atomic)).for_each(Value::lower_atomic);
    function.instructions().filter(|atomic| atomic.is(Opcode::LLVMAtomicRMW)).for_each(skip_if_unchanged);
}

/// Most updates of a minimum or a maximum change nothing. A relaxed one is then only a load, which leaves the
/// cache line shared.
fn skip_if_unchanged(atomic: Value) {
    use Operator::*;
    let Some(operator @ (SMin | SMax | UMin | UMax | FMin | FMax)) = operator_of(atomic) else { return };
    if atomic.ordering() != Ordering::LLVMAtomicOrderingMonotonic
        || atomic.is_volatile()
        || atomic.ty().is_vector()
    {
        return;
    }
    let seen = Builder::detour(atomic, |builder| {
        let old = builder.load_aligned(atomic.ty(), atomic.operand(0), atomic.alignment());
        old.set_ordering(atomic.ordering());
        let bits = builder.module.int(builder.module.layout().bits(atomic.ty()) as u32);
        let [before, after] =
            [old, operator.apply(builder, old, atomic.operand(1))].map(|value| builder.bitcast(value, bits));
        let update = || {
            let copy = atomic.duplicate();
            builder.insert(copy);
            vec![copy]
        };
        let stays = builder.freeze(builder.compare(Predicate::LLVMIntEQ, before, after));
        builder.choose(stays, LIKELY, || vec![old], update)[0]
    });
    atomic.replace_and_erase(seen);
}
