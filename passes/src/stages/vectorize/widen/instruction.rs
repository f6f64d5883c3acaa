//! Emits one instruction as its plan says.

use super::values::{self, Field, Row};
use super::widener::{Part, Widener};
use super::{atomic_run, atomics, each_lane, guess, memory, partner, pitch, prefetch, routines, transpose};
use crate::analysis::shapes::UNIFORM;
use crate::emit::lanes;
use crate::llvm::{Opcode, Value};
use crate::model::primitive::Collective;
use crate::model::routine::Routine;
use crate::stages::vectorize::plan::access::Access;
use crate::stages::vectorize::plan::operation::Operation;
use crate::stages::vectorize::plan::treatment::Treatment;

/// Emits an instruction that is neither a phi nor a terminator.
pub fn emit<'ir>(widener: &mut Widener<'_, 'ir>, instruction: Value<'ir>) {
    widener.builder.set_location(instruction.location());
    let rows = rows(widener, instruction);
    widener.values.define(instruction, rows);
}

fn rows<'ir>(widener: &Widener<'_, 'ir>, instruction: Value<'ir>) -> Vec<Row<'ir>> {
    let builder = &widener.builder;
    let firsts = |row| instruction.operands().map(|operand| widener.first(operand, row)).collect::<Vec<_>>();
    let for_rows = |emit: &dyn Fn(usize) -> Row<'ir>| widener.rows_of(instruction).map(emit).collect();
    match widener.plan.treatment(instruction) {
        Treatment::Control => unreachable!("the linearizer emits control flow"),
        Treatment::Scalar => {
            for_rows(&|row| values::scalar(guess::repeat(builder, instruction, &firsts(row))))
        }
        Treatment::Strided => {
            for_rows(&|row| values::scalar(guess::repeat_safely(builder, instruction, &firsts(row)).0))
        }
        Treatment::Guessed(_) => for_rows(&|row| with_test(widener, instruction, &firsts(row), row)),
        Treatment::Pitched(pitch) => {
            let pitch = pitch::emit(widener, pitch);
            let (first, _) = guess::repeat_safely(builder, instruction, &firsts(0));
            let rows = std::iter::successors(Some(first), |&above| Some(builder.offset(above, pitch)));
            rows.take(widener.plan.form.tile.rows as usize).map(values::scalar).collect()
        }
        Treatment::Wide(Operation::Routine(Routine::Rare)) => call_rarely(widener, instruction),
        Treatment::Wide(operation) => widener.each_row(instruction, |part| {
            widener.operate(instruction, operation, part, &mut |operand| widener.vector(operand, part))
        }),
        Treatment::Access(access) => self::access(widener, instruction, *access),
        Treatment::Partner(partner) => partner::access(widener, instruction, partner),
        Treatment::Collective(collective) => vec![exchange(widener, instruction, *collective)],
        Treatment::FixedShuffle(sources) => {
            vec![exchange_from(widener, instruction, Collective::Shuffle, Some(*sources))]
        }
        Treatment::CombinedAtomic(operator) => atomics::combine(widener, instruction, *operator),
        Treatment::AtomicRun(run) => atomic_run::update(widener, instruction, *run),
        Treatment::Prefetch => {
            prefetch::widen(widener, instruction);
            Vec::new()
        }
        Treatment::LaneByLane => {
            widener.each_row(instruction, |part| each_lane::run(widener, instruction, part))
        }
    }
}

fn access<'ir>(widener: &Widener<'_, 'ir>, instruction: Value<'ir>, access: Access) -> Vec<Row<'ir>> {
    if access.transposed.is_some() {
        widener
            .rows_of(instruction)
            .for_each(|row| prefetch::for_later_tiles(widener, instruction, access, row));
    }
    match (access.transposed, instruction.is(Opcode::LLVMLoad)) {
        (Some(run), true) => return transpose::load(widener, instruction, run),
        (None, true) => return memory::load(widener, instruction, access),
        (Some(run), false) => transpose::store(widener, instruction, run),
        (None, false) => memory::store(widener, instruction, access),
    }
    Vec::new()
}

/// One test serves the whole tile. A branch after each vector would keep their work from overlapping.
fn call_rarely<'ir>(widener: &Widener<'_, 'ir>, call: Value<'ir>) -> Vec<Row<'ir>> {
    let arguments = |(row, column): Part| {
        let vectors = call.arguments().into_iter().map(|argument| widener.vector(argument, (row, column)));
        (widener.masks[column], vectors.collect())
    };
    let parts = widener.rows_of(call).flat_map(|row| widener.columns().map(move |column| (row, column)));
    let routine = call.callee().expect("it calls a routine");
    let form = routines::vector_form(routine, widener.lanes(), widener.plan.isa);
    let results = routines::call_rarely(&widener.builder, form, parts.map(arguments));
    results.chunks(widener.columns().len()).map(|row| values::vectors(row.iter().copied())).collect()
}

/// Emits the value for a row's first work-item, and the test of whether the guessed stride holds along the
/// row.
fn with_test<'ir>(
    widener: &Widener<'_, 'ir>,
    instruction: Value<'ir>,
    operands: &[Value<'ir>],
    row: usize,
) -> Row<'ir> {
    let (builder, shapes) = (&widener.builder, widener.shapes);
    let (first, is_right) = guess::repeat_safely(builder, instruction, operands);
    if instruction.is(Opcode::LLVMSelect) {
        let chosen = guess::has_chosen_stride(builder, shapes, instruction, operands[0], |side| {
            widener.holds(side, row)
        });
        let holds = builder.both(widener.holds(instruction.operand(0), row), chosen);
        return vec![(Field::First, first), (Field::Holds, holds)];
    }
    let conditions = instruction.operands().map(|operand| widener.holds(operand, row)).chain([is_right]);
    let mut holds =
        conditions.reduce(|so_far, next| builder.both(so_far, next)).expect("there is one at least");
    if shapes.guessed(instruction).x {
        let own = guess::holds(builder, shapes, instruction, operands, first, widener.plan.form.tile.width());
        holds = builder.both(holds, own);
    }
    vec![(Field::First, first), (Field::Holds, holds)]
}

fn exchange<'ir>(widener: &Widener<'_, 'ir>, call: Value<'ir>, collective: Collective) -> Row<'ir> {
    if collective == Collective::Barrier {
        return Row::new();
    }
    let builder = &widener.builder;
    let source = |&source: &Value<'ir>| match widener.shapes.of(source).x {
        UNIFORM => widener.first(source, 0),
        _ if collective == Collective::Broadcast => {
            builder.extract(widener.vector(source, (0, 0)), lanes::first_active(builder, widener.masks[0]))
        }
        _ => widener.vector(source, (0, 0)),
    };
    exchange_from(widener, call, collective, call.arguments().get(1).map(source))
}

fn exchange_from<'ir>(
    widener: &Widener<'_, 'ir>,
    call: Value<'ir>,
    collective: Collective,
    sources: Option<Value<'ir>>,
) -> Row<'ir> {
    let result = lanes::exchange(
        &widener.builder,
        widener.plan.isa,
        collective,
        widener.vector(call.operand(0), (0, 0)),
        sources,
        widener.masks[0],
    );
    if result.ty().is_vector() { values::vectors(vec![result]) } else { values::scalar(result) }
}
