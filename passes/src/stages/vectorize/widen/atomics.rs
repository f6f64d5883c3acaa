//! Combines the atomic updates that all lanes make to one integer into a single atomic. An exclusive scan
//! gives each lane the old value that it would have seen if the lanes had run back to back.

use super::values::{self, Row};
use super::widener::Widener;
use super::{guess, wide};
use crate::emit::lanes;
use crate::llvm::{AtomicOp, Value};
use crate::model::primitive::{Collective, Operator};

pub fn combine<'ir>(widener: &Widener<'_, 'ir>, atomic: Value<'ir>, operator: Operator) -> Vec<Row<'ir>> {
    let builder = &widener.builder;
    let mask = wide::concatenate(builder, &widener.masks);
    let row = |row| {
        let operands = wide::concatenate(builder, &widener.vectors(atomic.operand(1), row));
        let combine =
            |collective| lanes::exchange(builder, widener.plan.isa, collective, operands, None, mask);
        let old = guess::repeat(
            builder,
            atomic,
            &[widener.first(atomic.operand(0), row), combine(Collective::Reduce(operator))],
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
        values::vectors(wide::pieces(builder, seen, widener.lanes()))
    };
    widener.rows_of(atomic).map(row).collect()
}
