//! Helpers for *wide* values, which hold a value of any type for each lane.
//!
//! A scalar becomes a vector. A vector, an array or a struct becomes an aggregate of its widened
//! members, so `<4 x float>` is four vectors, one for each component.

pub use crate::emit::vectors::{concatenate, pieces};
use crate::llvm::{Builder, Module, Type, Value};

pub fn type_of<'ir>(module: Module<'ir>, ty: Type<'ir>, lanes: u32) -> Type<'ir> {
    if ty.is_scalar() {
        return ty.vector(lanes);
    }
    module.struct_of(
        &ty.members().into_iter().map(|member| type_of(module, member, lanes)).collect::<Vec<_>>(),
        false,
    )
}

pub fn assemble<'ir>(builder: &Builder<'ir>, members: &[Value<'ir>]) -> Value<'ir> {
    let ty = builder.module.struct_of(&members.iter().map(|member| member.ty()).collect::<Vec<_>>(), false);
    (0..).zip(members).fold(ty.poison(), |whole, (index, &member)| builder.with_member(whole, member, index))
}

pub fn members<'ir>(builder: &Builder<'ir>, wide: Value<'ir>) -> Vec<Value<'ir>> {
    (0..wide.ty().field_count()).map(|index| builder.member(wide, index)).collect()
}

fn narrow_member<'ir>(builder: &Builder<'ir>, value: Value<'ir>, index: u32) -> Value<'ir> {
    if value.ty().is_vector() {
        builder.extract(value, builder.module.i32(index))
    } else {
        builder.member(value, index)
    }
}

pub fn splat<'ir>(builder: &Builder<'ir>, value: Value<'ir>, lanes: u32) -> Value<'ir> {
    if value.ty().is_scalar() {
        return builder.splat(value, lanes);
    }
    let count = value.ty().members().len() as u32;
    let members: Vec<Value> =
        (0..count).map(|index| splat(builder, narrow_member(builder, value, index), lanes)).collect();
    assemble(builder, &members)
}

/// Extracts the value of lane `index`, whose type is `ty`.
pub fn lane<'ir>(builder: &Builder<'ir>, wide: Value<'ir>, ty: Type<'ir>, index: Value<'ir>) -> Value<'ir> {
    if ty.is_scalar() {
        return builder.extract(wide, index);
    }
    (0..).zip(ty.members()).fold(ty.poison(), |whole, (position, member)| {
        let member = lane(builder, builder.member(wide, position), member, index);
        if ty.is_vector() {
            builder.insert_lane(whole, member, builder.module.i32(position))
        } else {
            builder.with_member(whole, member, position)
        }
    })
}

pub fn with_lane<'ir>(
    builder: &Builder<'ir>,
    wide: Value<'ir>,
    value: Value<'ir>,
    index: Value<'ir>,
) -> Value<'ir> {
    if value.ty().is_scalar() {
        return builder.insert_lane(wide, value, index);
    }
    let update =
        |(position, member)| with_lane(builder, member, narrow_member(builder, value, position), index);
    assemble(builder, &(0..).zip(members(builder, wide)).map(update).collect::<Vec<_>>())
}

pub fn blend<'ir>(builder: &Builder<'ir>, mask: Value<'ir>, yes: Value<'ir>, no: Value<'ir>) -> Value<'ir> {
    if yes.ty().is_vector() {
        return builder.select(mask, yes, no);
    }
    let pairs = members(builder, yes).into_iter().zip(members(builder, no));
    assemble(builder, &pairs.map(|(yes, no)| blend(builder, mask, yes, no)).collect::<Vec<_>>())
}

/// Interleaves vectors: lane 0 of each part, then lane 1 of each, and so on. The result is split into as many
/// vectors as there were parts.
pub fn interleave<'ir>(builder: &Builder<'ir>, parts: &[Value<'ir>]) -> Vec<Value<'ir>> {
    let (count, lanes) = (parts.len() as u32, parts[0].ty().lanes());
    if !count.is_power_of_two() {
        let all = concatenate(builder, parts);
        let source = |index: u32| index % count * lanes + index / count;
        return (0..count)
            .map(|part| builder.permute(all, (part * lanes..(part + 1) * lanes).map(source)))
            .collect();
    }
    // Use rounds of perfect shuffles, which each take one instruction per register.
    (0..count.ilog2()).fold(parts.to_vec(), |parts, _| {
        let (low, high) = parts.split_at(parts.len() / 2);
        let zip = |(&low, &high), first: u32| {
            builder.shuffle(low, high, (0..lanes).map(|lane| first + lane / 2 + lane % 2 * lanes))
        };
        low.iter().zip(high).flat_map(|pair| [zip(pair, 0), zip(pair, lanes / 2)]).collect()
    })
}

/// The inverse of [`interleave`].
pub fn deinterleave<'ir>(builder: &Builder<'ir>, parts: &[Value<'ir>]) -> Vec<Value<'ir>> {
    let (count, lanes) = (parts.len() as u32, parts[0].ty().lanes());
    if !count.is_power_of_two() {
        let all = concatenate(builder, parts);
        return (0..count)
            .map(|part| builder.permute(all, (0..lanes).map(|lane| lane * count + part)))
            .collect();
    }
    (0..count.ilog2()).fold(parts.to_vec(), |parts, _| {
        let every_other = |first: u32| {
            parts
                .chunks(2)
                .map(move |pair| builder.shuffle(pair[0], pair[1], (0..lanes).map(|lane| 2 * lane + first)))
        };
        every_other(0).chain(every_other(1)).collect()
    })
}
