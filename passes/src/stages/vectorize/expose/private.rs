//! Rewrites the loads and stores of vectors in a private array as those of their elements.
//!
//! The array is then interleaved element by element, so each is one contiguous access for all lanes. An array of
//! whole vectors needs a transposition at each access, and one of `float3` could not be interleaved at all.

use crate::analysis::address::{self, Uses};
use crate::analysis::allocas;
use crate::analysis::shapes::{Shapes, UNIFORM};
use crate::emit::storage;
use crate::llvm::{Builder, Function, Opcode, Value};
use crate::stages::vectorize::plan::access::packs;

/// This invalidates `shapes`.
pub fn take_vectors_apart<'ir>(function: Function<'ir>, shapes: &Shapes<'ir>) {
    let layout = function.module().layout();
    let mut chosen = indexmap::IndexSet::new();
    for alloca in allocas::of(function) {
        let uses = Uses::of(alloca);
        // With an index for each lane, every element would be a gather.
        let is_uniform = |pointer: &Value<'ir>| {
            address::derived_from(*pointer).is_some()
                && pointer.operands().skip(1).all(|index| shapes.of(index).x == UNIFORM)
        };
        if uses.escapes() || (storage::can_be_interleaved(alloca) && !uses.pointers.iter().all(is_uniform)) {
            continue;
        }
        let is_of_vector = |&access: &Value<'ir>| {
            let ty = || address::accessed_value(access).ty();
            address::is_plain_access(access) && ty().is_vector() && packs(ty().element(), layout)
        };
        chosen.extend(uses.consumers.into_iter().map(|(access, _)| access).filter(is_of_vector));
    }
    chosen.into_iter().for_each(take_apart);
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
