//! The transfer functions: they derive the stride of an instruction's result along one axis from those of its
//! operands.
//!
//! Strides are in the wrapping arithmetic of the value's type, and in bytes for a pointer. Sums and constant
//! multiples have exact strides. An extension, a clamp, a choice, a division or a comparison is only piecewise linear,
//! so its stride is a *guess*, which holds if all the work-items fall within one piece.
//! `stages/vectorize/widen/guess.rs` emits the run-time test for that.

use crate::analysis::index::{Parts, bits_of};
use crate::llvm::{Layout, Opcode, Predicate, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Derived {
    Exact(i64),
    Guess(i64),
}

pub fn is_min_or_max(instruction: Value) -> bool {
    matches!(instruction.intrinsic(), Some("llvm.smin" | "llvm.smax" | "llvm.umin" | "llvm.umax"))
}

pub fn is_division(instruction: Value) -> bool {
    use Opcode::*;
    matches!(instruction.opcode(), Some(LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem))
}

/// Whether this is an `or`, an `xor`, or an `and` with an operand known only at run time. It is guessed to leave the
/// low bits of the strided operand unchanged, as in the butterfly indices of a bitonic sort or an FFT.
pub fn keeps_low_bits(instruction: Value) -> bool {
    instruction.is_any(&[Opcode::LLVMOr, Opcode::LLVMXor])
        || (instruction.is(Opcode::LLVMAnd) && !instruction.operand(1).is_constant())
}

pub fn is_absolute_value(instruction: Value) -> bool {
    instruction.intrinsic() == Some("llvm.abs")
}

/// The stride that a `select` between values of these strides is guessed to have. At a mirrored, clamped or
/// wrapped edge, the usual case is the one that follows the id.
pub fn usual_stride(first: i64, second: i64) -> i64 {
    if first.max(second) > 0 { first.max(second) } else { first.min(second) }
}

/// Whether a guess for this instruction may well fail throughout a launch, and not only at the edges of its
/// range.
pub fn is_bold_guess(instruction: Value) -> bool {
    is_division(instruction)
        || is_min_or_max(instruction)
        || keeps_low_bits(instruction)
        || is_absolute_value(instruction)
        || instruction.is(Opcode::LLVMSelect)
}

/// The stride of `instruction` along an axis of `count` work-items, or `None` if it is varying. `strides` has
/// an entry for each operand, and at least one is not 0.
pub fn derive<'ir>(
    instruction: Value<'ir>,
    strides: &[i64],
    count: u32,
    layout: Layout<'ir>,
) -> Option<Derived> {
    let width = bits_of(instruction)?;
    if let Some(stride) = exact(instruction, strides, layout) {
        let stride = stride << (64 - width) >> (64 - width);
        return (width > 1 || stride == 0).then_some(Derived::Exact(stride));
    }
    if instruction.is(Opcode::LLVMSelect) {
        return (strides[0] == 0).then(|| Derived::Guess(usual_stride(strides[1], strides[2])));
    }
    // The run-time test compares only the first and last work-items, so no operand may wrap all the way
    // around between them.
    let room = 1u128 << (bits_of(instruction.operand(0))? - 1);
    let fits = strides.iter().all(|stride| u128::from(stride.unsigned_abs()) * u128::from(count) < room);
    guess(instruction, strides, count).filter(|_| fits).map(Derived::Guess)
}

fn exact<'ir>(instruction: Value<'ir>, strides: &[i64], layout: Layout<'ir>) -> Option<i64> {
    use Opcode::*;
    match (instruction.opcode()?, Parts::of(instruction, layout)) {
        (_, Some(Parts::Sum(_, terms))) => terms.into_iter().try_fold(0i64, |sum, (term, scale)| {
            let own = strides[instruction.operands().position(|operand| operand == term)?];
            Some(sum.wrapping_add(own.wrapping_mul(scale)))
        }),
        (LLVMTrunc | LLVMFreeze | LLVMPtrToInt, _) => Some(strides[0]),
        (LLVMSelect, _) if strides[0] == 0 && strides[1] == strides[2] => Some(strides[1]),
        _ => None,
    }
}

fn guess(instruction: Value, strides: &[i64], count: u32) -> Option<i64> {
    use Opcode::*;
    let opcode = instruction.opcode()?;
    if matches!(opcode, LLVMSExt | LLVMZExt) || is_absolute_value(instruction) {
        return Some(strides[0]);
    }
    if opcode == LLVMICmp {
        let is_equality = matches!(instruction.predicate(), Predicate::LLVMIntEQ | Predicate::LLVMIntNE);
        return (instruction.operand(0).ty().is_int() && (!is_equality || strides.contains(&0))).then_some(0);
    }
    if is_min_or_max(instruction) {
        return strides[..2].contains(&0).then(|| strides[0] + strides[1]);
    }
    if keeps_low_bits(instruction) {
        let stride = strides[0].wrapping_add(strides[1]);
        let may_hold = |bits: i64| 1u128 << bits.trailing_zeros() >= stride as u128 * u128::from(count);
        return (strides.contains(&0) && stride > 0 && instruction.operand(1).as_int().is_none_or(may_hold))
            .then_some(stride);
    }
    if strides.get(1) != Some(&0) {
        return None;
    }

    let stride = strides[0];
    let constant = instruction.operand(1).as_int();
    // If a linear piece is shorter than the range that the work-items span, the guess would always fail.
    let holds_axis = |piece: u128| piece >= u128::from(stride.unsigned_abs()) * u128::from(count);
    let is_long_divisor = || constant.is_none_or(|divisor| divisor > 0 && holds_axis(divisor as u128));
    match opcode {
        LLVMUDiv | LLVMSDiv => is_long_divisor().then_some(0),
        LLVMURem | LLVMSRem => is_long_divisor().then_some(stride),
        LLVMLShr | LLVMAShr => match u32::try_from(constant?).ok().filter(|&shift| shift < 64)? {
            shift if stride.trailing_zeros() >= shift => Some(stride >> shift),
            shift => holds_axis(1 << shift).then_some(0),
        },
        LLVMAnd => {
            let mask = constant.filter(|&mask| mask != 0)? as u64;
            let low = mask.trailing_zeros();
            let high = low + (mask >> low).trailing_ones();
            if holds_axis(1 << low) {
                return Some(0);
            }
            let is_one_run = high + mask.leading_zeros() == 64;
            (is_one_run && stride.trailing_zeros() >= low && holds_axis(1 << high)).then_some(stride)
        }
        _ => None,
    }
}
