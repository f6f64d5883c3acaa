//! Computes strided values for the first work-item of a row, and emits the run-time tests that a guessed
//! stride holds along the row.
//!
//! The first work-item may be inactive, so its value is computed without poison-generating flags and without
//! trapping.
//!
//! A test needs to look only at the two ends of the row. Each guessed operation is monotonic, or else jumps
//! only against its slope, as a remainder does, so deviations from the stride cannot cancel out. If the
//! operands do not wrap and the two ends are the guessed distance apart, the stride holds for every work-item
//! between them.

use rustc_hash::FxHashMap;

use crate::analysis::shapes::{Shapes, Step, strides};
use crate::emit::work_item_function;
use crate::llvm::{Builder, Function, Opcode, Predicate, Value};
use crate::model::body::Tile;
use crate::model::inputs::Input;
use crate::model::primitive::Id;

/// `value` plus `distance`, in bytes for a pointer.
pub fn advance<'ir>(builder: &Builder<'ir>, value: Value<'ir>, distance: i64) -> Value<'ir> {
    match distance {
        0 => value,
        _ if value.ty().is_pointer() => builder.offset(value, builder.module.int(64).int(distance)),
        _ => builder.add(value, value.ty().int(distance)),
    }
}

/// Emits a copy of `instruction` with other operands.
pub fn repeat<'ir>(builder: &Builder<'ir>, instruction: Value<'ir>, operands: &[Value<'ir>]) -> Value<'ir> {
    let copy = instruction.duplicate();
    operands.iter().enumerate().for_each(|(index, &operand)| copy.set_operand(index, operand));
    builder.insert(copy);
    copy
}

/// Like [`repeat`], but the copy neither traps nor creates poison, whatever its operands. Also returns the
/// condition under which its result is the original's.
pub fn repeat_safely<'ir>(
    builder: &Builder<'ir>,
    instruction: Value<'ir>,
    operands: &[Value<'ir>],
) -> (Value<'ir>, Value<'ir>) {
    let mut is_right = builder.module.int(1).all_ones();
    let mut operands = operands.to_vec();
    if instruction.is(Opcode::LLVMOr) && instruction.is_disjoint() {
        return (builder.add(operands[0], operands[1]), is_right);
    }
    if strides::is_absolute_value(instruction) {
        // This operand says whether the least integer gives poison.
        operands[1] = operands[1].ty().zero();
    }
    if strides::is_division(instruction) && !instruction.is_speculatable() {
        let divisor = builder.freeze(operands[1]);
        is_right = builder.compare(Predicate::LLVMIntSGT, divisor, divisor.ty().zero());
        operands[1] = builder.select(is_right, divisor, divisor.ty().int(1));
    }
    let copy = repeat(builder, instruction, &operands);
    copy.drop_poison_flags();
    (copy, is_right)
}

fn is_signed(instruction: Value) -> bool {
    use {Opcode::*, Predicate::*};
    match instruction.opcode() {
        Some(LLVMSExt | LLVMAShr | LLVMSDiv | LLVMSRem) => true,
        Some(LLVMICmp) => {
            matches!(instruction.predicate(), LLVMIntSLT | LLVMIntSLE | LLVMIntSGT | LLVMIntSGE)
        }
        _ => matches!(instruction.intrinsic(), Some("llvm.smin" | "llvm.smax" | "llvm.abs")),
    }
}

/// Emits the test that the side which `condition` chooses has the stride of `select`. `holds` tests a side's own guesses.
pub fn has_chosen_stride<'ir>(
    builder: &Builder<'ir>,
    shapes: &Shapes<'ir>,
    select: Value<'ir>,
    condition: Value<'ir>,
    holds: impl Fn(Value<'ir>) -> Value<'ir>,
) -> Value<'ir> {
    let [yes, no] = [1, 2].map(|index| select.operand(index)).map(|side| {
        let has_stride = shapes.of(side).x.stride() == shapes.of(select).x.stride();
        if has_stride { holds(side) } else { builder.module.int(1).zero() }
    });
    builder.select(condition, yes, no)
}

/// Emits the test that the stride guessed for `instruction` holds for `width` work-items. `firsts` are the
/// first work-item's operands, and `first` is its result.
pub fn holds<'ir>(
    builder: &Builder<'ir>,
    shapes: &Shapes<'ir>,
    instruction: Value<'ir>,
    firsts: &[Value<'ir>],
    first: Value<'ir>,
    width: u32,
) -> Value<'ir> {
    if instruction.is(Opcode::LLVMSelect) {
        return has_chosen_stride(builder, shapes, instruction, firsts[0], |_| {
            builder.module.int(1).all_ones()
        });
    }
    let span = |value: Value| shapes.of(value).x.stride().unwrap_or(0).wrapping_mul(i64::from(width) - 1);
    let spans: Vec<i64> = instruction.operands().map(span).collect();
    let lasts: Vec<Value> =
        firsts.iter().zip(&spans).map(|(&first, &span)| advance(builder, first, span)).collect();
    let ends = |index: usize| {
        if spans[index] > 0 { (firsts[index], lasts[index]) } else { (lasts[index], firsts[index]) }
    };
    let mut moving = (0..spans.len()).filter(|&index| spans[index] != 0);

    if instruction.is(Opcode::LLVMICmp)
        && matches!(instruction.predicate(), Predicate::LLVMIntEQ | Predicate::LLVMIntNE)
    {
        let index = moving.next().expect("a guess has an operand with a stride");
        let distance = builder.sub(firsts[1 - index], ends(index).0);
        return builder.compare(Predicate::LLVMIntUGT, distance, distance.ty().int(spans[index].abs()));
    }
    if strides::keeps_low_bits(instruction) {
        let index = moving.next().expect("a guess has an operand with a stride");
        let low_bits = first.ty().int((spans[index] as u64 + 1).next_power_of_two() as i64 - 1);
        let neutral = if instruction.is(Opcode::LLVMAnd) { low_bits } else { first.ty().zero() };
        let is_neutral =
            builder.compare(Predicate::LLVMIntEQ, builder.and(firsts[1 - index], low_bits), neutral);
        let end = advance(builder, builder.and(firsts[index], low_bits), spans[index]);
        return builder.both(is_neutral, builder.compare(Predicate::LLVMIntULE, end, low_bits));
    }
    let below = if is_signed(instruction) { Predicate::LLVMIntSLT } else { Predicate::LLVMIntULT };
    let no_wrap = moving.map(ends).fold(builder.module.int(1).all_ones(), |so_far, (low, high)| {
        builder.both(so_far, builder.compare(below, low, high))
    });
    if instruction.is(Opcode::LLVMSExt) || instruction.is(Opcode::LLVMZExt) {
        return no_wrap;
    }
    if strides::is_absolute_value(instruction) {
        return builder.both(no_wrap, builder.compare(Predicate::LLVMIntSGE, ends(0).0, first.ty().zero()));
    }
    if matches!(instruction.opcode(), Some(Opcode::LLVMUDiv | Opcode::LLVMURem)) && spans[0] > 0 {
        // Test that the remainder does not reach the divisor within the row. The first work-item's division
        // yields the remainder too, so this avoids a second division for the last work-item.
        let divisor =
            builder.intrinsic("llvm.umax", first.ty(), &[builder.freeze(firsts[1]), first.ty().int(1)]);
        let room = builder.sub(divisor, builder.urem(firsts[0], divisor));
        return builder.both(no_wrap, builder.compare(Predicate::LLVMIntUGT, room, room.ty().int(spans[0])));
    }
    let (last, _) = repeat_safely(builder, instruction, &lasts);
    builder.both(
        no_wrap,
        builder.compare(Predicate::LLVMIntEQ, last, advance(builder, first, span(instruction))),
    )
}

/// Builds a function that returns whether all the assumptions in `shapes` hold for a tile. `None` if there
/// are no assumptions.
pub fn assumption_test<'ir>(
    source: Function<'ir>,
    shapes: &Shapes<'ir>,
    tile: Tile,
) -> Option<Function<'ir>> {
    let assumptions: Vec<Value> = shapes.assumptions().collect();
    if assumptions.is_empty() {
        return None;
    }
    let truth = source.module().int(1);
    let function = work_item_function::sibling(source, &format!("fits{tile}"), truth);
    let builder = Builder::at_end(function.append_block("entry"));

    let mut needed = rustc_hash::FxHashSet::default();
    let mut pending = assumptions.clone();
    while let Some(value) = pending.pop() {
        if value.is_instruction() && needed.insert(value) {
            pending.extend(value.operands());
        }
    }
    let mut firsts: FxHashMap<Value, Vec<Value>> = parameter_rows(&builder, source, shapes, tile).collect();
    let mut conditions = Vec::new();
    let instructions = shapes.flow.order.blocks().flat_map(|(_, block)| block.instructions());
    for instruction in instructions.filter(|instruction| needed.contains(instruction)) {
        let guessed = shapes.guessed(instruction);
        let row_count =
            instruction.operands().filter_map(|operand| Some(firsts.get(&operand)?.len())).max().unwrap_or(1);
        let mut rows: Vec<Value> = Vec::new();
        for row in 0..row_count {
            let operand =
                |operand| firsts.get(&operand).map_or(operand, |rows| rows[row.min(rows.len() - 1)]);
            let operands: Vec<Value> = instruction.operands().map(operand).collect();
            let (first, is_right) = repeat_safely(&builder, instruction, &operands);
            first.set_location(None);
            conditions.push(is_right);
            if guessed.x && shapes.of(instruction).x.is_fixed() {
                conditions.push(holds(&builder, shapes, instruction, &operands, first, tile.width()));
            }
            if let Some(stride) = shapes.of(instruction).y.stride().filter(|_| guessed.y && row > 0) {
                let expected = advance(&builder, rows[0], stride.wrapping_mul(row as i64));
                conditions.push(builder.compare(Predicate::LLVMIntEQ, first, expected));
            }
            rows.push(first);
        }
        firsts.insert(instruction, rows);
    }
    // A condition is poison only if the value that it tests is poison, and a valid kernel does not use such a
    // value. Freezing the condition to either result is therefore safe.
    let all = conditions.into_iter().filter(|condition| condition.as_int() != Some(-1));
    builder
        .ret(all.fold(truth.all_ones(), |so_far, condition| builder.and(builder.freeze(condition), so_far)));
    function.instructions().for_each(|instruction| instruction.set_location(None));
    Some(function)
}

/// Pairs each parameter of `source` with its values, in the function being built, for the first work-item of
/// each row. That function receives the first row's values as its arguments.
pub fn parameter_rows<'a, 'ir>(
    builder: &'a Builder<'ir>,
    source: Function<'ir>,
    shapes: &'a Shapes<'ir>,
    tile: Tile,
) -> impl Iterator<Item = (Value<'ir>, Vec<Value<'ir>>)> + 'a {
    let function = builder.function();
    source.parameters().zip(function.parameters()).map(move |(parameter, first)| {
        let row = |row: u32| match shapes.of(parameter).y {
            Step::Fixed(stride) => advance(builder, first, stride * i64::from(row)),
            // Only the local linear id has a stride in y that is not a constant. It is the local size in x.
            _ => builder.add(
                first,
                builder.mul(Input::Id(Id::LocalSize(0)).of(function), builder.module.i64(row.into())),
            ),
        };
        let rows = if shapes.of(parameter).y == Step::Fixed(0) { 1 } else { tile.rows };
        (parameter, (0..rows).map(row).collect())
    })
}
