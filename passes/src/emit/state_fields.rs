//! The field of each id in a work-item's *state*, the struct that DPC++'s Native CPU interface passes to a
//! kernel. "Upstream" below means that interface.

use std::mem::offset_of;

use ncpu_abi::State;

use crate::llvm::{Builder, Predicate, Value};
use crate::model::primitive::Id;

/// A lowered kernel passes its helpers an extended state: upstream's fields, then three more ids, and then,
/// at this offset, a pointer to the state of `rand`. Virtual calls pass it to and from stored shared libraries,
/// so that layout must not change. The table of variables comes last, and no virtual function reads it.
pub const RANDOM_STATE_OFFSET: u64 = size_of::<State>() as u64 + 24;
pub const LARGER_STATE_BYTES: u64 = RANDOM_STATE_OFFSET + 16;

/// The byte offset and the width in bits of an id's field.
pub fn field(id: Id) -> (u64, u32) {
    let (offset, bits) = match id {
        Id::GlobalId(dimension) => (offset_of!(State, global_id) + 8 * dimension, 64),
        Id::GlobalSize(dimension) => (offset_of!(State, global_size) + 8 * dimension, 64),
        Id::LocalSize(dimension) => (offset_of!(State, local_size) + 8 * dimension, 64),
        Id::GroupId(dimension) => (offset_of!(State, group_id) + 8 * dimension, 64),
        Id::LocalId(dimension) => (offset_of!(State, local_id) + 8 * dimension, 64),
        Id::GroupCount(dimension) => (offset_of!(State, group_count) + 8 * dimension, 64),
        Id::GlobalOffset(dimension) => (offset_of!(State, global_offset) + 8 * dimension, 64),
        Id::SubGroupCount => (offset_of!(State, sub_group_count), 32),
        Id::SubGroupId => (offset_of!(State, sub_group_id), 32),
        Id::SubGroupLocalId => (offset_of!(State, sub_group_local_id), 32),
        Id::SubGroupSize => (offset_of!(State, sub_group_size), 32),
        Id::LocalLinearId => (size_of::<State>(), 64),
        Id::WorkDim => (size_of::<State>() + 8, 64),
        Id::MaxSubGroupSize => (size_of::<State>() + 16, 64),
        Id::Variables => (RANDOM_STATE_OFFSET as usize + 8, 64),
    };
    (offset as u64, bits)
}

pub fn load_field<'ir>(builder: &Builder<'ir>, state: Value<'ir>, id: Id) -> Value<'ir> {
    let (offset, bits) = field(id);
    let value = builder.load(builder.module.int(bits), builder.offset_by(state, offset));
    builder.resize(value, builder.module.int(64))
}

/// Reads an id from upstream's state, deriving those for which it has no field.
pub fn load_id<'ir>(builder: &Builder<'ir>, state: Value<'ir>, id: Id) -> Value<'ir> {
    let load = |id| load_field(builder, state, id);
    let module = builder.module;
    match id {
        Id::MaxSubGroupSize => load(Id::SubGroupSize),
        Id::LocalLinearId => [1, 0].into_iter().fold(load(Id::LocalId(2)), |outer, dimension| {
            builder.add(builder.mul(outer, load(Id::LocalSize(dimension))), load(Id::LocalId(dimension)))
        }),
        // The highest dimension whose size is not 1 or whose offset is not 0.
        Id::WorkDim => (1..3).fold(module.i64(1), |fewer, dimension| {
            let extra = builder.sub(load(Id::GlobalSize(dimension)), module.i64(1));
            let used = builder.or(extra, load(Id::GlobalOffset(dimension)));
            let is_used = builder.compare(Predicate::LLVMIntNE, used, module.i64(0));
            builder.select(is_used, module.i64(dimension as u64 + 1), fewer)
        }),
        _ => load(id),
    }
}
