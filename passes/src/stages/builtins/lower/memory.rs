//! Loads and stores of vectors, of halves and of bfloat16 values.

use super::conversion::to_float;
use super::function;
use super::site::{Lowered, Operand, Site, is_numeric, lanes, require};
use crate::llvm::{Type, Value};
use crate::stages::import::builtin::{Access, Refusal, Rounding};

/// The alignment that a pointer to the elements of `ty` has.
pub fn element_alignment(site: &Site, ty: Type) -> u32 {
    site.module.layout().size(ty.scalar()) as u32
}

/// The type in memory of a value of `ty`, and its address.
fn locate<'ir>(
    site: &Site<'_, 'ir>,
    access: Access,
    ty: Type<'ir>,
    offset: Operand<'ir>,
    base: Operand<'ir>,
) -> Lowered<'ir, (Type<'ir>, Value<'ir>)> {
    require(is_numeric(ty) && base.ty().is_pointer() && (access == Access::Plain || ty.scalar().is_float()))?;
    let element = if access == Access::Plain { ty.scalar() } else { site.module.half() };
    let length = lanes(ty).unwrap_or(1);
    let room = if access == Access::AlignedHalf && length == 3 { 4 } else { length };
    let address = site.builder.index(element.array(room.into()), base.value, &[site.index(offset, 64)?]);
    Ok((ty.with_element(element), address))
}

pub fn load<'ir>(site: &Site<'_, 'ir>, access: Access) -> Lowered<'ir> {
    // SPIR-V repeats the length in a third argument.
    let ([offset, base] | [offset, base, _]) = *site.operands else { return Err(Refusal::WrongSignature) };
    let (stored, address) = locate(site, access, site.result, offset, base)?;
    let value = site.builder.load_aligned(stored, address, element_alignment(site, stored));
    if access == Access::Plain {
        Ok(value)
    } else {
        to_float(site, Operand::signed(value), site.result.scalar(), None)
    }
}

pub fn store<'ir>(site: &Site<'_, 'ir>, access: Access, rounding: Option<Rounding>) -> Lowered<'ir> {
    let (data, offset, base, rounding) = match *site.operands {
        [data, offset, base] => (data, offset, base, rounding),
        [data, offset, base, mode] => {
            let mode = mode.value.as_int().and_then(|mode| Rounding::ALL.get(mode as usize));
            (data, offset, base, Some(*mode.ok_or(Refusal::NeedsConstant("rounding mode"))?))
        }
        _ => return Err(Refusal::WrongSignature),
    };
    let (stored, address) = locate(site, access, data.ty(), offset, base)?;
    let value =
        if access == Access::Plain { data.value } else { to_float(site, data, stored.scalar(), rounding)? };
    Ok(site.builder.store_aligned(value, address, element_alignment(site, stored)))
}

pub fn bfloat16<'ir>(site: &Site<'_, 'ir>, narrows: bool, length: Option<u32>) -> Lowered<'ir> {
    require(site.operands.iter().all(|operand| operand.ty().is_pointer()))?;
    let (routine, element) = match narrows {
        true => ("__ncpu_to_bfloat16", site.module.float()),
        false => ("__ncpu_from_bfloat16", site.module.int(16)),
    };
    let convert = |ty: Type<'ir>, source: Operand<'ir>| {
        let value = site.builder.load_aligned(ty, source.value, element_alignment(site, ty));
        function::apply(site, routine, &[Operand::unsigned(value)])
    };
    match (length, site.operands.as_slice()) {
        (None, &[source]) => convert(element, source),
        (Some(length @ 1..=16), &[source, destination]) => {
            let value = convert(element.vector(length), source)?;
            Ok(site.builder.store_aligned(value, destination.value, element_alignment(site, value.ty())))
        }
        _ => Err(Refusal::WrongSignature),
    }
}
