//! Chooses the vector form of an instruction that does not touch memory.

use crate::analysis::shapes::strides;
use crate::llvm::{Layout, Opcode, Type, Value};
use crate::model::routine::Routine;

/// How an instruction that does not touch memory is done for a vector of work-items.
pub enum Operation {
    /// The same instruction on vectors.
    Plain,
    /// An integer division of up to 32 bits, which is computed in double precision.
    Division,
    /// The same with a uniform divisor, as a product with its reciprocal.
    SharedDivision,
    /// An integer division of more than 32 bits, which is one of 32 where a test finds the numbers small.
    LongDivision,
    /// The vector overload of this intrinsic.
    Intrinsic(&'static str),
    /// The vector form of a call to one of our routines.
    Routine(Routine),
    /// An extract, insert, shuffle or select on an aggregate or a vector type, which only rearranges the
    /// widened members.
    Regroup,
    /// A bit cast to or from a vector.
    Repack,
}

/// Whether a value of this type has the bits of an ordinary integer, so that shifts can take it apart.
pub fn fits_word(ty: Type, layout: Layout) -> bool {
    !ty.scalar().is_pointer() && matches!(layout.bits(ty), 16 | 32 | 64)
}

/// `None` for an instruction that has no vector form.
pub fn choose<'ir>(instruction: Value<'ir>, is_uniform: impl Fn(Value<'ir>) -> bool) -> Option<Operation> {
    use Opcode::*;
    let ty = instruction.ty();
    let is_scalar = ty.is_scalar() && instruction.operands().all(|operand| operand.ty().is_scalar());
    let is_member = |index: usize, of: Type| {
        instruction.operand(index).as_int().is_some_and(|index| (0..of.lanes().into()).contains(&index))
    };
    Some(match instruction.opcode() {
        Some(LLVMExtractValue | LLVMShuffleVector) => Operation::Regroup,
        Some(LLVMInsertValue) if instruction.member_path().len() == 1 => Operation::Regroup,
        Some(LLVMExtractElement) if is_member(1, instruction.operand(0).ty()) => Operation::Regroup,
        Some(LLVMInsertElement) if is_member(2, ty) => Operation::Regroup,
        Some(LLVMSelect) if !is_scalar && !instruction.operand(0).ty().is_vector() => Operation::Regroup,
        Some(LLVMBitCast) if !is_scalar => Operation::Repack,
        Some(LLVMCall) => return choose_for_call(instruction, is_uniform),
        _ if !is_scalar => return None,
        _ if strides::is_division(instruction) && !instruction.is_speculatable() => {
            if ty.int_bits() > 32 {
                Operation::LongDivision
            } else if is_uniform(instruction.operand(1)) {
                Operation::SharedDivision
            } else {
                Operation::Division
            }
        }
        _ => Operation::Plain,
    })
}

fn choose_for_call<'ir>(call: Value<'ir>, is_uniform: impl Fn(Value<'ir>) -> bool) -> Option<Operation> {
    let (callee, arguments) = (call.callee()?, call.arguments());
    if call.may_read() || !arguments.iter().all(|argument| argument.ty().is_scalar()) {
        return None;
    }
    if let Some(routine) = Routine::of(callee) {
        return Some(Operation::Routine(routine));
    }
    let fits = |(index, &argument): (usize, &Value<'ir>)| !callee.keeps_scalar(index) || is_uniform(argument);
    let name = callee.intrinsic_name()?;
    (callee.is_elementwise() && arguments.iter().enumerate().all(fits)).then_some(Operation::Intrinsic(name))
}
