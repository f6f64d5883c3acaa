//! Conversions between number types, with each rounding mode and with saturation.

use ncpu_llvm_versions::faults;

use super::site::{Lowered, Operand, Site, is_numeric, is_scalar_of, require};
use crate::llvm::{Opcode, Type, Value};
use crate::model::mangling::Scalar;
use crate::stages::import::builtin::Rounding;

pub fn convert<'ir>(
    site: &Site<'_, 'ir>,
    to: Scalar,
    saturates: bool,
    rounding: Option<Rounding>,
) -> Lowered<'ir> {
    let [source] = site.exactly()?;
    require(is_numeric(source.ty()) && is_scalar_of(to, site.result.scalar()))?;
    if to.is_float() {
        return to_float(site, source, site.result.scalar(), rounding);
    }
    let ty = source.ty().with_element(site.result.scalar());
    Ok(match source.ty().scalar().is_float() {
        true => float_to_integer(site, source.value, ty, to.is_unsigned(), saturates, rounding),
        false => resize(site, if saturates { clamp(site, source, ty, to.is_unsigned()) } else { source }, ty),
    })
}

fn resize<'ir>(site: &Site<'_, 'ir>, source: Operand<'ir>, ty: Type<'ir>) -> Value<'ir> {
    match source.is_unsigned {
        true => site.builder.resize(source.value, ty),
        false => site.builder.resize_signed(source.value, ty),
    }
}

/// Limits an integer to the range of `ty`.
fn clamp<'ir>(site: &Site<'_, 'ir>, source: Operand<'ir>, ty: Type<'ir>, to_unsigned: bool) -> Operand<'ir> {
    let range = |ty: Type, is_unsigned: bool| match ty.scalar().int_bits() {
        bits if is_unsigned => (0, (1i128 << bits) - 1),
        bits => (-(1i128 << (bits - 1)), (1i128 << (bits - 1)) - 1),
    };
    let ((lowest, highest), (low, high)) = (range(source.ty(), source.is_unsigned), range(ty, to_unsigned));
    let limit = |name, value, bound: i128| {
        site.builder.intrinsic(name, source.ty(), &[value, source.ty().int(bound as i64)])
    };
    let mut value = source.value;
    if low > lowest {
        value = limit("llvm.smax", value, low);
    }
    if high < highest {
        value = limit(if source.is_unsigned { "llvm.umin" } else { "llvm.smin" }, value, high);
    }
    source.with(value)
}

fn float_to_integer<'ir>(
    site: &Site<'_, 'ir>,
    value: Value<'ir>,
    ty: Type<'ir>,
    is_unsigned: bool,
    saturates: bool,
    rounding: Option<Rounding>,
) -> Value<'ir> {
    let builder = &site.builder;
    let round = |name| builder.intrinsic(name, value.ty(), &[value]);
    let whole = match rounding {
        None | Some(Rounding::TowardZero) => value,
        Some(Rounding::ToNearest) => round("llvm.rint"),
        Some(Rounding::Upward) => round("llvm.ceil"),
        Some(Rounding::Downward) => round("llvm.floor"),
    };
    if saturates {
        // With AVX512-FP16, LLVM turns a `half` NaN into the least `short` instead of 0.
        let is_half = faults::HALF_NAN_SATURATES_TO_LEAST && whole.ty().scalar() == site.module.half();
        let single = whole.ty().with_element(site.module.float());
        let whole = if is_half { builder.cast(Opcode::LLVMFPExt, whole, single) } else { whole };
        return builder.intrinsic(
            if is_unsigned { "llvm.fptoui.sat" } else { "llvm.fptosi.sat" },
            ty,
            &[whole],
        );
    }
    // For a value out of range, OpenCL promises some result but LLVM gives poison, so the result is frozen.
    builder.freeze(builder.cast(if is_unsigned { Opcode::LLVMFPToUI } else { Opcode::LLVMFPToSI }, whole, ty))
}

/// The number of significant bits: the width of an integer, or that of a floating-point type's significand.
fn precision(site: &Site, ty: Type) -> u64 {
    match site.module.layout().bits(ty) {
        bits if ty.is_int() => bits,
        16 => 11,
        32 => 24,
        _ => 53,
    }
}

/// Converts a number, or each of a vector, to the floating-point type `to`.
pub fn to_float<'ir>(
    site: &Site<'_, 'ir>,
    source: Operand<'ir>,
    to: Type<'ir>,
    rounding: Option<Rounding>,
) -> Lowered<'ir> {
    let from = source.ty().scalar();
    let is_exact = precision(site, from) <= precision(site, to);
    let Some(rounding) = rounding.filter(|&mode| mode != Rounding::ToNearest && !is_exact) else {
        return Ok(to_nearest(site, source, to));
    };
    let name = format!("__ncpu_round_to_{to}");
    let mode = Operand::signed(site.module.i32(rounding as u32));
    site.each_lane(&[source], |element, _| {
        let is_long = from == site.module.int(64);
        let exact =
            if is_long { element[0].value } else { to_nearest(site, element[0], site.module.double()) };
        site.routine(&name, &[source.with(exact), mode])
    })
}

fn to_nearest<'ir>(site: &Site<'_, 'ir>, source: Operand<'ir>, to: Type<'ir>) -> Value<'ir> {
    let from = source.ty().scalar();
    let opcode = match from {
        _ if from == to => return source.value,
        _ if from.is_int() && source.is_unsigned => Opcode::LLVMUIToFP,
        _ if from.is_int() => Opcode::LLVMSIToFP,
        _ if precision(site, from) < precision(site, to) => Opcode::LLVMFPExt,
        _ => Opcode::LLVMFPTrunc,
    };
    site.builder.cast(opcode, source.value, source.ty().with_element(to))
}
