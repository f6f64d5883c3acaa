//! In the checked modes, describes a kernel's memories for reports, and has the kernel take its checker and its
//! local variables from the table that [`Checks`] describes.

use ncpu_abi::SCRATCH_ALIGN;

use crate::llvm::{Builder, Function, Value};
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
        let name = names.get(index).and_then(|name| name.as_text()).map(|name| format!(" '{name}'"));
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
            name: format!("variable '{}'", source_name(global)),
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

/// Clang names a local variable of OpenCL C `kernel.variable`, and LLVM may add a number.
fn source_name(global: Value) -> String {
    let name = ncpu_names::innermost(&global.name_bytes());
    let is_word = |part: &&str| !part.starts_with(|first: char| first.is_ascii_digit());
    name.rsplit('.').find(is_word).unwrap_or(&name).to_owned()
}
