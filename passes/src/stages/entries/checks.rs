//! Emits the calls with which a range entry starts and ends its [checker](crate::model::hooks), and links the hooks.
//!
//! With a checker, the scratch memory starts with a table in place of the local memory: see [`Checks`].

use ncpu_abi::ArgumentKind;

use super::frame::{Frame, ScratchLayout};
use crate::llvm::{Builder, Linkage, OwnedModule, Value};
use crate::model::context::Context;
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::hooks::{Hook, POSITIONS, PREFIX};
use crate::model::kernel::{Checks, Kernel, Memory, Traversal};

static BITCODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/checker.bc"));

/// The `kind` of a local variable in `checker.h`. The others are those of arguments.
const LOCAL_VARIABLE: u32 = ArgumentKind::Local as u32 + 1;

/// Comes before anything in the entry reads an argument.
pub fn begin<'ir>(context: &Context<'ir>, builder: &Builder<'ir>, kernel: &Kernel<'ir>, checks: &Checks) {
    let module = builder.module;
    let [args, launch, groups, scratch] = [0, 1, 2, 3].map(|index| builder.function().parameter(index));
    let describe = |(index, memory): (usize, &Memory)| {
        let kind =
            kernel.parameters.get(index).map_or(LOCAL_VARIABLE, |parameter| parameter.argument.kind as u32);
        let [kind, size, alignment] =
            [kind.into(), memory.size, memory.alignment].map(|word| module.i64(word));
        module.const_struct(&[module.add_string(memory.name.as_bytes()), kind, size, alignment], false)
    };
    let rows = Vec::from_iter(checks.memories.iter().enumerate().map(describe));
    let memories =
        rows.first().map(|first| module.add_constant("ncpu.check.memories", first.ty().const_array(&rows)));
    let [memories, positions] =
        [memories, module.global(POSITIONS)].map(|table| table.unwrap_or(module.pointer().zero()));
    let name = module.add_string(ncpu_names::readable(&kernel.name).as_bytes());
    let [count, has_margins, checks_races] =
        [rows.len() as u64, context.options.checks().into(), checks.finds_races.into()]
            .map(|word| module.i64(word));
    Hook::Begin.call(
        builder,
        &[scratch, name, positions, memories, count, args, launch, groups, has_margins, checks_races],
    );
}

pub fn begin_races(context: &Context, frame: &Frame, layout: ScratchLayout) {
    let (builder, module) = (frame.builder, frame.builder.module);
    let address = |pointer| builder.pointer_cast(pointer, module.int(64));
    let stack_top = builder.intrinsic("llvm.frameaddress", module.pointer(), &[module.i32(0)]);
    let per_item = builder.mul(frame.group_capacity, module.i64(frame.kernel.group_bytes_per_item));
    frame.tell_race_detector(
        Hook::BeginRaces,
        &[
            module.i64(frame.kernel.requirements.sub_group_size.into()),
            module.i64((frame.kernel.traversal == Traversal::SubGroups).into()),
            module.i64((context.options.check == Some(ncpu_protocol::Check::AllRaces)).into()),
            address(stack_top),
            address(builder.function().parameter(3)),
            builder.add(per_item, module.i64(layout.group_storage)),
        ],
    );
}

pub fn link_hooks(context: &Context) -> Result {
    let module = context.module;
    let is_hook = |function: &Value| function.name().starts_with(PREFIX);
    if !module.functions().any(|function| is_hook(&function) && function.is_used()) {
        return Ok(());
    }
    let source = OwnedModule::read(BITCODE, module).expect("the checker is valid bitcode");
    // The linker then copies only the hooks that are called.
    let hooks = source.module().definitions().filter(|function| is_hook(function));
    hooks.for_each(|hook| hook.set_linkage(Linkage::LLVMLinkOnceODRLinkage));
    if !source.link_into(module) {
        return Err(Error::new(ErrorKind::Internal, "the checker did not link").into());
    }
    for function in module.definitions() {
        if is_hook(&function) {
            function.internalize();
        }
        if function.is_internal() {
            context.target.stamp(function);
        }
    }
    Ok(())
}
