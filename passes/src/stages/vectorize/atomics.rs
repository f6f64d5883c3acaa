//! Lanes that update one integer do so with one atomic, as if they had followed each other at once.

use super::values::{self, Row};
use super::widener::Widener;
use super::{guess, wide};
use crate::analysis::shapes::{Shapes, UNIFORM};
use crate::emit::lanes;
use crate::llvm::{AtomicOp, Opcode, Value};
use crate::model::primitive::{Collective, Operator};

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
