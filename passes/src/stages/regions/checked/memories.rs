//! In the checked modes, describes a kernel's memories for reports, and has the kernel take its checker and its
//! local variables from the table that [`Checks`] describes.

use ncpu_abi::SCRATCH_ALIGN;

use crate::llvm::{Builder, Function};
use crate::model::hooks::Hook;
use crate::model::inputs::{self, Input};
use crate::model::kernel::{Checks, Memory};
use crate::stages::regions::bind;

/// `function` is a work-item function.
pub fn take_from_table(function: Function, finds_races: bool) -> Checks {
    let (module, builder) = (function.module(), Builder::at_start(function));
    let slot = |ty, offset| builder.load(ty, builder.offset_by(Input::LocalMemory.of(function), offset));
    let names = function.attachment("kernel_arg_name").unwrap_or_default();
    let argument = |index: usize| {
        let name = names
            .get(index)
            .and_then(|name| name.as_text())
            .filter(|name| !name.is_empty())
            .map(|name| format!(" '{name}'"));
        Memory {
            name: format!("argument {index}{}", name.unwrap_or_default()),
            size: 0,
            alignment: SCRATCH_ALIGN,
        }
    };
    let mut memories = Vec::from_iter((0..inputs::argument_count(function)).map(argument));
    let mut places = rustc_hash::FxHashMap::default();
    for global in bind::local_globals(function) {
        places.insert(global, slot(global.ty(), Checks::slot_offset(memories.len())));
        memories.push(Memory {
            name: format!("variable '{}'", ncpu_names::of_variable(&global.name_bytes())),
            size: module.layout().size(global.value_type()),
            alignment: SCRATCH_ALIGN.max(global.alignment().into()),
        });
    }
    bind::replace_operands(function, &places);
    let calls = Vec::from_iter(function.instructions().filter(|&call| Hook::Current.is_called_by(call)));
    for call in calls {
        let checker = Builder::before(call).load(call.ty(), Input::LocalMemory.of(function));
        call.replace_and_erase(checker);
    }
    Checks { memories, finds_races }
}
