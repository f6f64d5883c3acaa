//! Rewrites the loads and stores of vectors in a private array, and short copies between it and other memory, as
//! those of their elements.
//!
//! The array is then interleaved element by element, so each is one contiguous access for all lanes. An array of
//! whole vectors needs a transposition at each access, and one of `float3` could not be interleaved at all.

use crate::analysis::address::{self, Uses};
use crate::analysis::allocas;
use crate::analysis::shapes::{Shapes, UNIFORM};
use crate::emit::storage;
use crate::llvm::{Builder, Function, Opcode, Type, Value};
use crate::stages::vectorize::plan::access::packs;

const MAX_UNITS: u64 = 8;

/// This invalidates `shapes`.
pub fn take_vectors_apart<'ir>(function: Function<'ir>, shapes: &Shapes<'ir>) {
    let layout = function.module().layout();
    let (mut chosen, mut copies) = (indexmap::IndexSet::new(), Vec::new());
    for alloca in allocas::of(function) {
        let uses = Uses::of(alloca);
        // With an index for each lane, every element would be a gather.
        let is_uniform = |pointer: &Value<'ir>| {
            address::derived_from(*pointer).is_some()
                && pointer.operands().skip(1).all(|index| shapes.of(index).x == UNIFORM)
        };
        let (unit, is_indexed_alike) =
            (storage::interleaving_unit(alloca, &uses), uses.pointers.iter().all(is_uniform));
        if uses.escapes() || (unit.is_some() && !is_indexed_alike) {
            continue;
        }
        for &(copy, own) in uses.consumers.iter().filter(|(copy, _)| address::is_copy(*copy)) {
            copies.extend(
                unit.and_then(|unit| Some((copy, own == copy.operand(0), units_in(copy, own, unit)?))),
            );
        }
        let is_of_vector = |&access: &Value<'ir>| {
            let ty = || address::accessed_value(access).ty();
            address::is_plain_access(access) && ty().is_vector() && packs(ty().element(), layout)
        };
        chosen.extend(uses.consumers.into_iter().map(|(access, _)| access).filter(is_of_vector));
    }
    for (copy, is_written, ty) in copies {
        let [load, store] = super::copies::replace(copy, ty);
        chosen.insert(if is_written { store } else { load });
    }
    chosen.into_iter().for_each(take_apart);
}

/// The vector that a copy moves, if its other side, which is not `own`, can then be accessed without gathers.
fn units_in<'ir>(copy: Value<'ir>, own: Value<'ir>, unit: u64) -> Option<Type<'ir>> {
    let other = copy.operand(usize::from(own == copy.operand(0)));
    let count = copy.operand(2).as_unsigned()? / unit;
    let is_private = other.underlying_objects().iter().any(|object| object.is(Opcode::LLVMAlloca));
    (!is_private && unit <= 8 && count.is_power_of_two() && (2..=MAX_UNITS).contains(&count))
        .then(|| copy.function().module().int(8 * unit as u32).vector(count as u32))
}

fn take_apart(access: Value) {
    let (builder, vector) = (Builder::before(access), address::accessed_value(access));
    let (pointer, ty) = (address::accessed_pointer(access).expect("this is an access"), vector.ty());
    let size = builder.module.layout().size(ty.element());
    let alignment = access.alignment().min(size as u32);
    let elements = (0..ty.lanes())
        .map(|lane| (builder.module.i32(lane), builder.offset_by(pointer, u64::from(lane) * size)));
    if access.is(Opcode::LLVMLoad) {
        let add = |all, (lane, place)| {
            builder.insert_lane(all, builder.load_aligned(ty.element(), place, alignment), lane)
        };
        access.replace_and_erase(elements.fold(ty.poison(), add));
    } else {
        elements.for_each(|(lane, place)| {
            _ = builder.store_aligned(builder.extract(vector, lane), place, alignment)
        });
        access.erase();
    }
}
