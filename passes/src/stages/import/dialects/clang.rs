//! The `llvm.spv.*` intrinsics, which Clang makes of its `__builtin_spirv_*` functions for the target `spirv64`. Its own
//! SYCL uses them, and so do HIP and CUDA through `<gpuintrin.h>`.
//!
//! They are known by name, since an LLVM need not have the intrinsics of a later one.

use crate::llvm::Function;
use crate::model::address_space::{GLOBAL_SPACE, LOCAL_SPACE, PRIVATE_SPACE};
use crate::model::primitive::Id;
use crate::stages::import::builtin::{Builtin, Decoded, GroupFunction, Scope, Source};
use crate::stages::import::query::Query;

pub const PREFIX: &str = "llvm.spv.";

/// Takes the overloaded types, such as `.i64` or `.p3`, off the end of a name.
fn stem(mut name: &str) -> &str {
    while let Some((start, _)) = name.rsplit_once('.').filter(|(_, end)| end.ends_with(char::is_numeric)) {
        name = start;
    }
    name
}

pub fn query(name: &str) -> Option<Query> {
    Some(match stem(name) {
        "thread.id" => Query::ByDimension(Id::GlobalId, 0),
        "global.size" => Query::ByDimension(Id::GlobalSize, 1),
        "global.offset" => Query::ByDimension(Id::GlobalOffset, 0),
        "thread.id.in.group" => Query::ByDimension(Id::LocalId, 0),
        "workgroup.size" => Query::ByDimension(Id::LocalSize, 1),
        "group.id" => Query::ByDimension(Id::GroupId, 0),
        "num.workgroups" => Query::ByDimension(Id::GroupCount, 1),
        "flattened.thread.id.in.group" => Query::Single(Id::LocalLinearId),
        "subgroup.size" => Query::Single(Id::SubGroupSize),
        "subgroup.max.size" => Query::Single(Id::MaxSubGroupSize),
        "num.subgroups" => Query::Single(Id::SubGroupCount),
        "subgroup.id" => Query::Single(Id::SubGroupId),
        "subgroup.local.invocation.id" => Query::Single(Id::SubGroupLocalId),
        _ => return None,
    })
}

pub fn decode(name: &str, function: Function) -> Option<Decoded> {
    let builtin = match stem(name) {
        "group.memory.barrier.with.group.sync" => {
            Builtin::GroupFunction(Some(Scope::Group), GroupFunction::Barrier)
        }
        "wave.readlane" => {
            Builtin::GroupFunction(Some(Scope::SubGroup), GroupFunction::Shuffle(Source::Index))
        }
        "wave.ballot" => Builtin::function("sub_group_ballot"),
        "generic.cast.to.ptr.explicit" => {
            let result = Some(function.value_type().return_type()).filter(|ty| ty.is_pointer())?;
            Builtin::function(match result.address_space() {
                PRIVATE_SPACE => "__ncpu_to_private",
                GLOBAL_SPACE => "__ncpu_to_global",
                LOCAL_SPACE => "__ncpu_to_local",
                _ => return None,
            })
        }
        name @ ("distance" | "length" | "smoothstep") => Builtin::function(name),
        _ => return None,
    };
    Some(builtin.into())
}
