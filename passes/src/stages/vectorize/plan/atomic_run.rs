//! Finds the atomic updates of consecutive addresses, which need no atomic instruction for each lane.

use super::hopes;
use crate::analysis::atomics;
use crate::analysis::shapes::Shapes;
use crate::llvm::{AtomicOp, Opcode, Value};
use crate::model::primitive::Operator;

/// What x86's widest compare-and-swap covers. It takes about as long as any other atomic.
pub const SWAP_BYTES: u64 = 16;

#[derive(Clone, Copy)]
pub struct AtomicRun {
    pub operator: Operator,
    /// Whether the operator is a sum that takes the operand away.
    pub subtracts: bool,
    /// Otherwise no other thread can access the memory, and a load and a store will do.
    pub is_shared: bool,
}

impl AtomicRun {
    pub fn of<'ir>(
        atomic: Value<'ir>,
        shapes: &Shapes<'ir>,
        lanes: u32,
        may_swap: bool,
    ) -> Option<AtomicRun> {
        use AtomicOp::*;
        (atomic.is(Opcode::LLVMAtomicRMW) && !atomic.is_volatile() && atomic.ty().is_scalar())
            .then_some(())?;
        let bits = atomic.function().module().layout().bits(atomic.ty());
        let (is_shared, op) = (!atomics::is_unshared(atomic), atomic.atomic_op());
        // The sign of a zero from a minimum or a maximum might differ from that of scalar code.
        let operator =
            atomics::operator_of(atomic).filter(|own| ![Operator::FMin, Operator::FMax].contains(own))?;
        let subtracts = matches!(op, LLVMAtomicRMWBinOpSub | LLVMAtomicRMWBinOpFSub);
        let is_run = matches!(bits, 32 | 64) && hopes::may_be_consecutive(atomic, shapes, lanes);
        // A deferred addition mostly touches no shared memory at all.
        let is_cheaper = !is_shared || (may_swap && !atomics::is_deferred(atomic));
        (is_run && is_cheaper).then_some(AtomicRun { operator, subtracts, is_shared })
    }
}
