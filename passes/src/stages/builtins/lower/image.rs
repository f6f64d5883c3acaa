//! Lowers the built-ins of images. `passes/library/image.cl` does the work on pixels.

use std::mem::offset_of;

use ncpu_abi::image::{Bindless, Image};

use super::conversion::to_float;
use super::site::{Lowered, Operand, Site, is_numeric, lanes, require};
use crate::llvm::{Opcode, Type, Value};
use crate::model::hooks::{Hook, effect};
use crate::stages::import::builtin::{ImageFunction, Refusal, Shape};

/// SPIR-V's image operands that change nothing here: `Lod` and `Grad`, since an image has one level; `SignExtend` and
/// `ZeroExtend`, since its format says the same; and `Nontemporal`.
const HARMLESS_OPERANDS: u64 = 0x2 | 0x4 | 0x1000 | 0x2000 | 0x4000;
/// The place of the sampler in a sampled image, after the image.
const PAIR_SAMPLER: u64 = 8;

pub fn lower<'ir>(
    site: &Site<'_, 'ir>,
    function: ImageFunction,
    shape: Shape,
    is_watched: bool,
) -> Lowered<'ir> {
    use ImageFunction::*;
    let values = Vec::from_iter(site.operands.iter().map(|operand| operand.value));
    let (&image, rest) = values.split_first().ok_or(Refusal::WrongSignature)?;
    let (builder, module) = (&site.builder, site.module);
    let is_handle = matches!(function, OfHandle | PairOfHandle) && image.ty() == module.int(64);
    let image = if is_handle { builder.cast(Opcode::LLVMIntToPtr, image, module.pointer()) } else { image };
    require(image.ty().is_pointer())?;
    let field = |offset: usize| builder.load(module.int(32), builder.offset_by(image, offset as u64));
    let size = |axis: u32| field(offset_of!(Image, size) + 4 * axis as usize);
    let number = |value| site.index(Operand::unsigned(value), int_bits(site.result)?);
    let watch = |access, effects| if is_watched { watched(site, shape, access, effects) } else { Ok(access) };
    let read = |access, operands| read(site, shape, watch(access, effect::READS)?, operands);
    match (function, rest) {
        (Read, &[at, ref operands @ ..]) => read([image, module.i32(0), at], operands),
        (ReadWithSampler, &[sampler, at]) => read([image, sampler_bits(site, sampler)?, at], &[]),
        (Sample, &[at, ref operands @ ..]) => {
            let sampler = builder.load(module.int(32), builder.offset_by(image, PAIR_SAMPLER));
            read([builder.load(module.pointer(), image), sampler, at], operands)
        }
        (Write, &[at, colour, ref operands @ ..]) => {
            watch([image, module.i32(0), at], effect::WRITES)?;
            write(site, shape, [image, at, colour], operands)
        }
        (Pair, &[sampler]) if site.result.is_pointer() => Ok(pair(site, image, sampler_bits(site, sampler)?)),
        (OfHandle, []) if site.result.is_pointer() => Ok(builder.pointer_cast(image, site.result)),
        (PairOfHandle, []) if site.result.is_pointer() => {
            Ok(pair(site, image, field(offset_of!(Bindless, sampler))))
        }
        (ImageOfPair, []) if site.result.is_pointer() => {
            Ok(builder.pointer_cast(builder.load(module.pointer(), image), site.result))
        }
        (Size(axis), []) => number(size(axis)),
        (Layers, []) => number(size(shape.axes - 1)),
        (Sizes, [] | [_]) => {
            each_element(site, |axis| number(if axis < shape.axes { size(axis) } else { module.i32(0) }))
        }
        (Order(first), []) => number(builder.add(field(offset_of!(Image, order)), module.i32(first))),
        (Type(first), []) => number(builder.add(field(offset_of!(Image, channel_type)), module.i32(first))),
        (One, []) => number(module.i32(1)),
        (BlockRead, &[at]) if site.result.scalar().is_int() => each_element(site, |row| {
            block(site, "__ncpu_read_block", [image, at, site.result.scalar().zero()], row)
        }),
        (BlockWrite, &[at, data]) if site.result.is_void() => (0..lanes(data.ty()).unwrap_or(1))
            .try_fold(site.call, |_, row| {
                block(site, "__ncpu_write_block", [image, at, site.lane(data, row)], row)
            }),
        _ => Err(Refusal::WrongSignature),
    }
}

/// Makes a sampler from its bits.
pub fn sampler<'ir>(site: &Site<'_, 'ir>) -> Lowered<'ir> {
    let [bits] = site.exactly()?;
    require(site.result.is_pointer())?;
    Ok(site.builder.cast(Opcode::LLVMIntToPtr, site.index(bits, 64)?, site.result))
}

/// SPIR-V keeps a sampled image within the block that makes it, so one slot for each call is enough.
fn pair<'ir>(site: &Site<'_, 'ir>, image: Value<'ir>, sampler: Value<'ir>) -> Value<'ir> {
    let (builder, module) = (&site.builder, site.module);
    let pair = builder.stack_slot(module.struct_of(&[module.pointer(), module.int(32)], false));
    builder.store(builder.pointer_cast(image, module.pointer()), pair);
    builder.store(sampler, builder.offset_by(pair, PAIR_SAMPLER));
    builder.pointer_cast(pair, site.result)
}

fn sampler_bits<'ir>(site: &Site<'_, 'ir>, sampler: Value<'ir>) -> Lowered<'ir> {
    match sampler.ty().is_pointer() {
        true => Ok(site.builder.pointer_cast(sampler, site.module.int(32))),
        false => site.index(Operand::unsigned(sampler), 32),
    }
}

fn int_bits(ty: Type<'_>) -> Lowered<'_, u32> {
    require(ty.scalar().is_int()).map(|()| ty.scalar().int_bits())
}

/// The call's result, which may be a scalar, from its elements.
fn each_element<'ir>(site: &Site<'_, 'ir>, element: impl Fn(u32) -> Lowered<'ir>) -> Lowered<'ir> {
    match lanes(site.result) {
        Some(length) => site.vector_of(length, element),
        None => element(0),
    }
}

fn check_operands<'ir>(operands: &[Value<'ir>]) -> Lowered<'ir, ()> {
    match operands.first().map(|mask| mask.as_unsigned()) {
        Some(None) => Err(Refusal::NeedsConstant("mask of image operands")),
        Some(Some(mask)) if mask & !HARMLESS_OPERANDS != 0 => {
            Err(Refusal::Unsupported("these image operands"))
        }
        _ => Ok(()),
    }
}

/// Converts numbers to another width.
fn with_elements<'ir>(site: &Site<'_, 'ir>, value: Value<'ir>, element: Type<'ir>) -> Lowered<'ir> {
    match element.is_float() {
        true => to_float(site, Operand::signed(value), element, None),
        false => Ok(site.builder.resize_signed(value, value.ty().with_element(element))),
    }
}

/// The first `count` elements of `value`, as `int`s or `float`s. Its last element stands for any that it lacks.
fn first_elements<'ir>(site: &Site<'_, 'ir>, value: Value<'ir>, count: u32) -> Lowered<'ir> {
    require(is_numeric(value.ty()))?;
    let element = |at: u32| site.lane(value, at.min(lanes(value.ty()).unwrap_or(1) - 1));
    let value = if count == 1 { element(0) } else { site.vector_of(count, |at| Ok(element(at)))? };
    with_elements(
        site,
        value,
        if value.ty().scalar().is_float() { site.module.float() } else { site.module.int(32) },
    )
}

fn coordinates<'ir>(site: &Site<'_, 'ir>, shape: Shape, at: Value<'ir>) -> Lowered<'ir> {
    require(lanes(at.ty()).unwrap_or(1) >= shape.axes)?;
    first_elements(site, at, shape.axes)
}

/// For `ncpu check`, has a hook see the coordinates, and gives the access with that hook's sampler.
fn watched<'ir>(
    site: &Site<'_, 'ir>,
    shape: Shape,
    [image, sampler, at]: [Value<'ir>; 3],
    effects: u64,
) -> Lowered<'ir, [Value<'ir>; 3]> {
    let (builder, module, place) = (&site.builder, site.module, coordinates(site, shape, at)?);
    // A read takes the nearest layer.
    let axes = shape.axes - u32::from(shape.is_array && effects == effect::READS);
    let widen = if place.ty().scalar().is_float() { Opcode::LLVMFPExt } else { Opcode::LLVMSIToFP };
    let coordinate = |axis: u32| builder.cast(widen, site.lane(place, axis.min(axes - 1)), module.double());
    let (pointer, bits) =
        (builder.pointer_cast(image, module.pointer()), builder.resize(sampler, module.int(64)));
    let first =
        [module.pointer().zero(), module.i64(0), pointer, bits, module.i64(effects), module.i64(axes.into())];
    let allowed = Hook::Pixel.call(builder, &[&first[..], &[0u32, 1, 2].map(coordinate)].concat());
    Ok([image, builder.resize(allowed, sampler.ty()), at])
}

fn read<'ir>(
    site: &Site<'_, 'ir>,
    shape: Shape,
    [image, sampler, at]: [Value<'ir>; 3],
    operands: &[Value<'ir>],
) -> Lowered<'ir> {
    check_operands(operands)?;
    require(is_numeric(site.result) && lanes(site.result).is_none_or(|length| length <= 4))?;
    let name = if site.result.scalar().is_float() { "__ncpu_read_floats" } else { "__ncpu_read_ints" };
    let arguments = [image, sampler, coordinates(site, shape, at)?, site.module.i32(shape.is_array.into())];
    let colour =
        with_elements(site, site.routine(name, &arguments.map(Operand::signed))?, site.result.scalar())?;
    if colour.ty() == site.result {
        Ok(colour)
    } else {
        each_element(site, |index| Ok(site.lane(colour, index)))
    }
}

fn write<'ir>(
    site: &Site<'_, 'ir>,
    shape: Shape,
    [image, at, colour]: [Value<'ir>; 3],
    operands: &[Value<'ir>],
) -> Lowered<'ir> {
    check_operands(operands)?;
    require(site.result.is_void())?;
    let (at, wide) = (coordinates(site, shape, at)?, first_elements(site, colour, 4)?);
    match int_bits(colour.ty()) {
        Ok(bits @ ..=16) => site.routine(
            "__ncpu_write_narrow_pixel",
            &[image, at, wide, site.module.i32(bits)].map(Operand::signed),
        ),
        Ok(bits) if bits != 32 => Err(Refusal::WrongSignature),
        _ => site.routine("__ncpu_write_pixel", &[image, at, wide].map(Operand::signed)),
    }
}

fn block<'ir>(
    site: &Site<'_, 'ir>,
    name: &str,
    [image, at, data]: [Value<'ir>; 3],
    row: u32,
) -> Lowered<'ir> {
    let [image, at, row] = [image, at, site.module.i32(row)].map(Operand::signed);
    site.routine(name, &[image, at, row, Operand::unsigned(data)])
}
