//! In the checked mode, inserts a bounds check before each access to local memory.

use crate::analysis::address;
use crate::emit::abort;
use crate::llvm::{Builder, Function, Value};
use crate::model::address_space;
use crate::model::inputs::Input;
use crate::model::kernel::Kernel;
use crate::model::primitive::Id;
use crate::stages::regions::spaces;

pub fn check_local_accesses(function: Function, kernel: &Kernel) {
    let module = function.module();
    let objects = spaces::local_objects(&Builder::at_start(function), kernel);
    for access in function.instructions() {
        let bulk =
            |sides: &[usize]| sides.iter().map(|&side| (access.operand(side), access.operand(2))).collect();
        let ranges: Vec<(Value, Value)> = match (address::accessed_pointer(access), access.intrinsic()) {
            (Some(pointer), _) => {
                vec![(pointer, module.i64(module.layout().store_size(address::accessed_value(access).ty())))]
            }
            (_, Some("llvm.memset")) => bulk(&[0]),
            (_, Some("llvm.memcpy" | "llvm.memmove")) => bulk(&[0, 1]),
            _ => Vec::new(),
        };
        for (pointer, size) in ranges {
            let bases = pointer.underlying_objects();
            if !address_space::is_local(pointer) && !bases.iter().copied().all(address_space::is_local) {
                continue;
            }
            // A pointer whose origin is unknown, such as one loaded from memory, may point into any local
            // object.
            let is_traced = bases.iter().all(|base| objects.iter().any(|(object, _)| object == base));
            let candidates = objects.iter().filter(|(object, _)| !is_traced || bases.contains(object));
            Builder::detour(access, |builder| {
                let size = builder.resize(size, module.int(64));
                let is_inside = candidates.fold(module.int(1).zero(), |inside, &object| {
                    builder.or(inside, spaces::is_within(builder, pointer, size, object))
                });
                builder.when(builder.not(is_inside), || {
                    let ids = [0, 1, 2].map(|dimension| Input::Id(Id::GlobalId(dimension)).of(function));
                    let cause = "work-item (%lu, %lu, %lu) accesses local memory out of bounds";
                    abort::with_message(
                        builder,
                        abort::Subject::Kernel(&kernel.name),
                        access.source_position().as_deref(),
                        cause,
                        &ids,
                    );
                });
            });
        }
    }
}
