//! Makes the upper half of a 64-bit product from products of 32 bits, for vectors, and with that divides them by a constant.
//!
//! x86 has no instruction for either, and the code generator would take the vector apart.

use crate::llvm::{Builder, Function, Opcode, Value};

/// With fewer, taking the vector apart is as fast.
const FEWEST_LANES: u32 = 4;

pub fn is_long_vector(value: Value) -> bool {
    let ty = value.ty();
    ty.is_vector() && ty.element().is_int() && ty.element().int_bits() == 64 && ty.lanes() >= FEWEST_LANES
}

pub fn expand(function: Function) {
    for instruction in function.instructions().filter(|&own| is_long_vector(own)) {
        let builder = Builder::before(instruction);
        if let Some(result) =
            as_upper_half(&builder, instruction).or_else(|| as_division(&builder, instruction))
        {
            instruction.replace_and_erase(result);
        }
    }
}

/// The 64-bit constant in every lane.
fn splat_of(vector: Value) -> Option<i64> {
    let first = vector.is_constant().then(|| vector.constant_member(0))??;
    (1..vector.ty().lanes())
        .all(|lane| vector.constant_member(lane) == Some(first))
        .then(|| first.as_int())?
}

/// For `trunc(extend(a) * extend(b) >> 64)`, where `b` may be a constant.
fn as_upper_half<'ir>(builder: &Builder<'ir>, truncation: Value<'ir>) -> Option<Value<'ir>> {
    let source = |value: Value<'ir>, opcode| value.is(opcode).then(|| value.operand(0));
    let (shift, ty) = (source(truncation, Opcode::LLVMTrunc)?, truncation.ty());
    let product = source(shift, Opcode::LLVMLShr).filter(|own| own.is(Opcode::LLVMMul))?;
    let distance = builder.resize(builder.splat(builder.module.i64(64), ty.lanes()), shift.ty());
    (shift.ty().element().int_bits() == 128 && shift.operand(1) == distance).then_some(())?;
    let extension =
        product.operand(0).opcode().filter(|own| matches!(own, Opcode::LLVMZExt | Opcode::LLVMSExt))?;
    let short = |wide: Value<'ir>| match wide.is_constant() {
        true => Some(builder.resize(wide, ty)).filter(|&own| builder.cast(extension, own, wide.ty()) == wide),
        false => source(wide, extension).filter(|own| own.ty() == ty),
    };
    let [left, right] = [short(product.operand(0))?, short(product.operand(1))?]
        .map(|own| if own.is_constant() { own } else { builder.freeze(own) });
    let upper = upper_half(builder, left, right);
    if extension == Opcode::LLVMZExt {
        return Some(upper);
    }
    let if_negative = |one, other| builder.select(builder.is_negative(one), other, ty.zero());
    Some(builder.sub(builder.sub(upper, if_negative(left, right)), if_negative(right, left)))
}

/// By Granlund and Montgomery's method, "Division by invariant integers using multiplication", on the numbers' sizes.
fn as_division<'ir>(builder: &Builder<'ir>, division: Value<'ir>) -> Option<Value<'ir>> {
    use Opcode::*;
    let opcode = division.opcode().filter(|own| matches!(own, LLVMUDiv | LLVMURem | LLVMSDiv | LLVMSRem))?;
    let divisor = splat_of(division.operand(1)).filter(|&own| own > 0 && !(own as u64).is_power_of_two())?;
    let (dividend, ty) = (builder.freeze(division.operand(0)), division.ty());
    let with_sign = |size| match opcode {
        LLVMSDiv | LLVMSRem => {
            builder.select(builder.is_negative(dividend), builder.sub(ty.zero(), size), size)
        }
        _ => size,
    };
    let (size, bits) = (with_sign(dividend), divisor.ilog2() + 1);
    let factor = (((1u128 << bits) - divisor as u128) << 64) / divisor as u128 + 1;
    let upper = upper_half(builder, size, ty.int(factor as i64));
    let mean = builder.add(upper, builder.lshr(builder.sub(size, upper), ty.int(1)));
    let quotient = with_sign(builder.lshr(mean, ty.int((bits - 1).into())));
    Some(match opcode {
        LLVMUDiv | LLVMSDiv => quotient,
        _ => builder.sub(dividend, builder.mul(quotient, ty.int(divisor))),
    })
}

/// Of the product of unsigned numbers.
fn upper_half<'ir>(builder: &Builder<'ir>, left: Value<'ir>, right: Value<'ir>) -> Value<'ir> {
    let ty = left.ty();
    let (low, high) = (|own| builder.and(own, ty.int(u32::MAX.into())), |own| builder.lshr(own, ty.int(32)));
    let first = builder.add(builder.mul(high(left), low(right)), high(builder.mul(low(left), low(right))));
    let second = builder.add(builder.mul(low(left), high(right)), low(first));
    builder.add(builder.add(builder.mul(high(left), high(right)), high(first)), high(second))
}
