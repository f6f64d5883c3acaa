//! Makes atomics cheaper where that cannot be seen.
//!
//! A group runs on one thread, so an atomic on its own memory can be a plain load and store. That
//! must wait until the lanes of a vector have been put in order, which hides where their addresses
//! came from, so such atomics are marked first.
//!
//! Lanes that update one integer do so with one atomic, as if they had followed each other at once.

use super::values::{self, Row};
use super::widener::Widener;
use super::{guess, wide};
use crate::address;
use crate::lanes;
use crate::llvm::{AtomicOp, Function, Opcode, Value};
use crate::primitive::{Collective, Operator};
use crate::regions::inputs::Input;
use crate::regions::{Kernel, sums};
use crate::shapes::{Shapes, UNIFORM};

const MARK: &str = "ncpu.unshared";

pub fn mark_unshared(function: Function) {
    let own_memory =
        [Input::LocalMemory, Input::GroupStorage, Input::TileStorage].map(|input| input.of(function));
    let is_own = |pointer: Value| address::is_local(pointer) || own_memory.contains(&pointer);
    let is_update = |atomic: &Value| atomic.is(Opcode::LLVMAtomicRMW) || atomic.is(Opcode::LLVMAtomicCmpXchg);
    for atomic in function.instructions().filter(is_update) {
        if is_own(atomic.operand(0)) || address::bases(atomic.operand(0)).into_iter().all(is_own) {
            atomic.set_metadata(MARK, Some(function.module().node(&[])));
        }
    }
}

pub fn is_unshared(instruction: Value) -> bool {
    instruction.is_atomic_or_volatile() && instruction.metadata(MARK).is_some()
}

/// For a function whose lanes are in order.
pub fn finish(function: Function, kernel: &Kernel) {
    if kernel.deferred_sums.is_some() {
        sums::defer(function);
    }
    function.instructions().filter(|&atomic| is_unshared(atomic)).for_each(Value::lower_atomic);
}

/// How the lanes' operands combine, if one atomic can stand for all.
pub fn combiner(atomic: Value, shapes: &Shapes) -> Option<Operator> {
    use AtomicOp::*;
    if !atomic.is(Opcode::LLVMAtomicRMW) || atomic.is_volatile() || shapes.of(atomic.operand(0)).x != UNIFORM
    {
        return None;
    }
    match atomic.atomic_op() {
        _ if !atomic.ty().is_int() || atomic.ty().int_bits() > 64 => None,
        LLVMAtomicRMWBinOpAdd | LLVMAtomicRMWBinOpSub => Some(Operator::Add),
        LLVMAtomicRMWBinOpAnd => Some(Operator::And),
        LLVMAtomicRMWBinOpOr => Some(Operator::Or),
        LLVMAtomicRMWBinOpXor => Some(Operator::Xor),
        LLVMAtomicRMWBinOpMin => Some(Operator::SMin),
        LLVMAtomicRMWBinOpMax => Some(Operator::SMax),
        LLVMAtomicRMWBinOpUMin => Some(Operator::UMin),
        LLVMAtomicRMWBinOpUMax => Some(Operator::UMax),
        _ => None,
    }
}

impl Widener<'_> {
    pub fn combined_atomic(&self, atomic: Value) -> Option<Vec<Row>> {
        let (builder, operator) = (&self.builder, combiner(atomic, self.shapes)?);
        let mask = wide::concatenate(builder, &self.masks);
        let row = |row| {
            let operands = wide::concatenate(builder, &self.vectors(atomic.operand(1), row));
            let combine = |collective| lanes::exchange(builder, collective, operands, None, mask);
            let old = guess::repeat(
                builder,
                atomic,
                &[self.first(atomic.operand(0), row), combine(Collective::Reduce(operator))],
            );
            if !atomic.is_used() {
                return Row::new();
            }
            let (old, earlier) =
                (builder.splat(old, mask.ty().lanes()), combine(Collective::ExclusiveScan(operator)));
            let seen = match atomic.atomic_op() {
                AtomicOp::LLVMAtomicRMWBinOpSub => builder.sub(old, earlier),
                _ => operator.apply(builder, old, earlier),
            };
            values::vectors(wide::pieces(builder, seen, self.lanes()))
        };
        Some(self.rows_of(atomic).map(row).collect())
    }
}
