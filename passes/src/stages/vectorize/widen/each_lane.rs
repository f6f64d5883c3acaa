//! Scalarization: emits an instruction, or computes a value, for one lane at a time.

use super::widener::{Part, Widener};
use super::{guess, wide};
use crate::analysis::shapes::Step;
use crate::emit::lanes;
use crate::llvm::{Opcode, Type, Value};
use crate::stages::vectorize::plan::treatment;

/// The longest chain of operations that is recomputed per lane to obtain one value.
const MAX_REPEATED: u32 = 4;

/// A recipe for the scalar value of any one lane.
pub enum Source<'ir> {
    Vector(Value<'ir>, Type<'ir>),
    Strided(Value<'ir>, i64),
    /// A copy of the instruction, applied to the lane's values of these operands.
    Repeated(Value<'ir>, Vec<Source<'ir>>),
}

pub fn source<'ir>(widener: &Widener<'_, 'ir>, value: Value<'ir>, part: Part) -> Source<'ir> {
    source_within(widener, value, part, MAX_REPEATED)
}

/// Repeats the last steps of an address computation for each lane. They fold into the addressing mode, which
/// is cheaper than extracting 64-bit addresses from several vector registers.
fn source_within<'ir>(widener: &Widener<'_, 'ir>, value: Value<'ir>, part: Part, depth: u32) -> Source<'ir> {
    use Opcode::*;
    if let Step::Fixed(stride) = widener.shapes.of(value).x {
        return Source::Strided(widener.first_of_column(value, part), stride);
    }
    let is_cheap = match value.opcode() {
        Some(LLVMGetElementPtr | LLVMAddrSpaceCast) => value.ty().is_pointer(),
        Some(LLVMAdd | LLVMOr | LLVMZExt | LLVMSExt) => value.ty() == value.ty().int_of(64),
        _ => false,
    };
    if depth > 0
        && is_cheap
        && value.operands().filter(|&operand| !widener.shapes.of(operand).x.is_fixed()).count() == 1
    {
        return Source::Repeated(
            value,
            value.operands().map(|operand| source_within(widener, operand, part, depth - 1)).collect(),
        );
    }
    Source::Vector(widener.vector(value, part), value.ty())
}

pub fn pick<'ir>(widener: &Widener<'_, 'ir>, source: &Source<'ir>, lane: Value<'ir>) -> Value<'ir> {
    let builder = &widener.builder;
    let distance = |ty: Type<'ir>, stride| builder.mul(builder.resize(lane, ty), ty.int(stride));
    match *source {
        Source::Vector(vector, ty) => wide::lane(builder, vector, ty, lane),
        Source::Strided(first, 0) => first,
        Source::Strided(first, stride) if first.ty().is_pointer() => {
            builder.offset(first, distance(builder.module.int(64), stride))
        }
        Source::Strided(first, stride) => builder.add(first, distance(first.ty(), stride)),
        Source::Repeated(instruction, ref operands) => guess::repeat(
            builder,
            instruction,
            &operands.iter().map(|operand| pick(widener, operand, lane)).collect::<Vec<_>>(),
        ),
    }
}

/// Runs the scalar instruction for each active lane in turn, and returns the widened results. If the
/// instruction has no uses, the returned value is a placeholder.
pub fn run<'ir>(widener: &Widener<'_, 'ir>, instruction: Value<'ir>, part: Part) -> Value<'ir> {
    let is_unrolled =
        lanes::is_full(widener.masks[part.1]) && treatment::is_unrolled(instruction, widener.lanes());
    run_all(widener, instruction, part, is_unrolled)
}

/// As [`run`], with the least code.
pub fn run_in_loop<'ir>(widener: &Widener<'_, 'ir>, instruction: Value<'ir>, part: Part) -> Value<'ir> {
    run_all(widener, instruction, part, false)
}

fn run_all<'ir>(
    widener: &Widener<'_, 'ir>,
    instruction: Value<'ir>,
    part: Part,
    is_unrolled: bool,
) -> Value<'ir> {
    let builder = &widener.builder;
    let module = builder.module;
    let source = Source::Repeated(
        instruction,
        instruction.operands().map(|operand| source(widener, operand, part)).collect(),
    );
    let has_result = instruction.is_used();
    let run = |results: Value<'ir>, lane: Value<'ir>| {
        let result = pick(widener, &source, lane);
        if has_result { wide::with_lane(builder, results, result, lane) } else { results }
    };

    let ty =
        if has_result { wide::type_of(module, instruction.ty(), widener.lanes()) } else { module.int(1) };
    if is_unrolled {
        return (0..widener.lanes()).map(|lane| module.i32(lane)).fold(ty.poison(), run);
    }
    lanes::fold_active(builder, widener.masks[part.1], ty.poison(), run)
}
