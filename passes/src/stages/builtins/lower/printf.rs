//! Lowers `printf`, by packing its arguments into an array of 64-bit words for the library's routine.

use super::conversion::to_float;
use super::site::{Lowered, Operand, Site, is_numeric, lanes, require};
use crate::llvm::{Builder, Value};
use crate::stages::import::builtin::Refusal;

pub fn lower<'ir>(site: &mut Site<'_, 'ir>) -> Lowered<'ir> {
    let format = site.take_first()?;
    require(format.ty().is_pointer())?;
    let vectors = site.operands.iter().filter(|operand| operand.ty().is_vector()).count();
    if format.value.constant_string().is_some_and(|text| vector_conversions(&text) > vectors) {
        return Err(Refusal::Unsupported(
            "a vector conversion whose argument is no vector, or was not compiled with --target=spir64",
        ));
    }
    let mut words = Vec::new();
    for (index, operand) in site.operands.iter().enumerate() {
        // DPC++ passes small integers as they are, without C's promotions.
        let is_unsigned = site.call.parameter_attributes(index + 1).has("zeroext");
        for lane in 0..lanes(operand.ty()).unwrap_or(1) {
            words.push(word(site, site.lane(operand.value, lane), is_unsigned)?);
        }
    }
    let word_type = site.module.int(64);
    let array = Builder::at_start(site.call.function()).alloca(word_type.array(words.len() as u64));
    for (index, &word) in (0..).zip(&words) {
        site.builder.store(word, site.builder.index(word_type, array, &[site.module.i32(index)]));
    }
    site.routine(
        "__ncpu_printf",
        &[format.value, array, site.module.i32(words.len() as u32)].map(Operand::signed),
    )
}

fn vector_conversions(format: &str) -> usize {
    let is_vector = |rest: &&str| {
        rest.trim_start_matches(|c: char| c.is_ascii_digit() || "-+ #.*".contains(c)).starts_with('v')
    };
    format.replace("%%", "").split('%').skip(1).filter(is_vector).count()
}

fn word<'ir>(site: &Site<'_, 'ir>, value: Value<'ir>, is_unsigned: bool) -> Lowered<'ir> {
    let (builder, ty, word) = (&site.builder, value.ty(), site.module.int(64));
    if ty.is_pointer() {
        Ok(builder.pointer_cast(value, word))
    } else if ty.is_int() {
        Ok(if is_unsigned || ty.int_bits() == 1 {
            builder.resize(value, word)
        } else {
            builder.resize_signed(value, word)
        })
    } else {
        require(is_numeric(ty))?;
        Ok(builder.bitcast(to_float(site, Operand::signed(value), site.module.double(), None)?, word))
    }
}
