//! Combines the atomic updates that all lanes make to one number into a single atomic. An exclusive scan
//! gives each lane the old value that it would have seen if the lanes had run back to back.

use super::values::{self, Row};
use super::widener::Widener;
use super::{guess, wide};
use crate::emit::lanes;
use crate::llvm::{AtomicOp, Builder, Opcode, Ordering, Value};
use crate::model::primitive::{Collective, Operator};

pub fn combine<'ir>(widener: &Widener<'_, 'ir>, atomic: Value<'ir>, operator: Operator) -> Vec<Row<'ir>> {
    let builder = &widener.builder;
    // The collectives need a power of two of lanes, so inactive columns fill the rest.
    let joined = |columns: &[Value<'ir>]| {
        let padded = columns.iter().copied().chain(std::iter::repeat(columns[0].ty().zero()));
        wide::concatenate(builder, &Vec::from_iter(padded.take(columns.len().next_power_of_two())))
    };
    let mask = joined(&widener.masks);
    let row = |row| {
        let operands = joined(&widener.vectors(atomic.operand(1), row));
        if atomic.ty().is_float() {
            update_float(builder, atomic, widener.first(atomic.operand(0), row), operator, operands, mask);
            return Row::new();
        }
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
        values::vectors(wide::pieces(builder, seen, widener.lanes()).into_iter().take(widener.masks.len()))
    };
    widener.rows_of(atomic).map(row).collect()
}

/// The atomic's result must be unused.
fn update_float<'ir>(
    builder: &Builder<'ir>,
    atomic: Value<'ir>,
    pointer: Value<'ir>,
    operator: Operator,
    operands: Value<'ir>,
    mask: Value<'ir>,
) {
    let (module, ty) = (builder.module, atomic.ty());
    if operator != Operator::FAdd {
        // Only NaN leaves every value as it is, including another NaN.
        let padded = builder.select(mask, operands, operands.ty().float(f64::NAN));
        guess::repeat(builder, atomic, &[pointer, lanes::reduce(builder, operator, padded)]);
        return;
    }
    // The lanes are added to the old value one by one, so that the sum rounds as separate atomics would.
    let subtracts = atomic.atomic_op() == AtomicOp::LLVMAtomicRMWBinOpFSub;
    let (opcode, neutral) = if subtracts { (Opcode::LLVMFSub, 0.0) } else { (Opcode::LLVMFAdd, -0.0) };
    let operands = builder.select(mask, operands, operands.ty().float(neutral));
    let (bits, relaxed) =
        (module.int(module.layout().bits(ty) as u32), Ordering::LLVMAtomicOrderingMonotonic);
    let [done, attempt] = ["added", "add"].map(|name| builder.new_block(name));
    builder.jump(attempt);
    builder.move_to(attempt);
    let old = builder.load_aligned(bits, pointer, atomic.alignment());
    old.set_ordering(relaxed);
    let add = |sum, lane| builder.binary(opcode, sum, builder.extract(operands, module.i32(lane)));
    let sum = (0..mask.ty().lanes()).fold(builder.bitcast(old, ty), add);
    let outcome =
        builder.compare_exchange(pointer, old, builder.bitcast(sum, bits), [atomic.ordering(), relaxed]);
    builder.branch(builder.member(outcome, 1), done, attempt).forbid_unrolling();
    builder.move_to(done);
}
