//! All that the checked modes add to a range entry: the calls to [hooks](crate::model::hooks), and the hooks' code.
//!
//! With a checker, the scratch memory starts with a table in place of the local memory: see [`Checks`].

use ncpu_abi::ArgumentKind;
use ncpu_protocol::Check;

use crate::llvm::{Builder, Function, Linkage, OwnedModule, Value};
use crate::model::context::Context;
use crate::model::effort::Effort;
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::hooks::{Hook, MONITOR, POSITIONS, PREFIX};
use crate::model::kernel::{Checks, Kernel, Memory, Traversal};

static BITCODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/checker.bc"));

/// The `kind` of a local variable in `checker.h`. The others are those of arguments.
const LOCAL_VARIABLE: u32 = ArgumentKind::Local as u32 + 1;

/// Each method that emits something takes a builder in the entry, or in a function with the same first parameters.
/// It does nothing for a kernel that has no need of it.
#[derive(Clone, Copy)]
pub struct Checker<'a, 'ir> {
    kernel: &'a Kernel<'ir>,
    mode: Option<Check>,
}

impl<'a, 'ir> Checker<'a, 'ir> {
    pub fn new(context: &Context, kernel: &'a Kernel<'ir>) -> Self {
        Self { kernel, mode: context.options.check }
    }

    /// Whether the entry must keep all ids of each work-item, and report one that misses a barrier.
    pub fn reports(self) -> bool {
        self.mode.is_some()
    }

    pub fn table_bytes(self) -> u64 {
        self.kernel.checks.as_ref().map_or(0, |checks| Checks::slot_offset(checks.memories.len()))
    }

    /// Only the default pipeline inlines the small hooks.
    pub fn effort(self, otherwise: Effort) -> Effort {
        if self.kernel.checks.is_some() { Effort::Full } else { otherwise }
    }

    /// The slots from which the entry reads the kernel's arguments.
    pub fn arguments(self, builder: &Builder<'ir>) -> Value<'ir> {
        match self.kernel.checks {
            Some(_) => builder.offset_by(scratch(builder), Checks::slot_offset(0)),
            None => builder.function().parameter(0),
        }
    }

    /// Comes before anything in the entry reads an argument.
    pub fn begin(self, builder: &Builder<'ir>) {
        let (Some(checks), kernel) = (&self.kernel.checks, self.kernel) else { return };
        let module = builder.module;
        let [args, launch, groups, scratch] = [0, 1, 2, 3].map(|index| builder.function().parameter(index));
        let describe = |(index, memory): (usize, &Memory)| {
            let kind = kernel
                .parameters
                .get(index)
                .map_or(LOCAL_VARIABLE, |parameter| parameter.argument.kind as u32);
            let [kind, size, alignment] =
                [kind.into(), memory.size, memory.alignment].map(|word| module.i64(word));
            module.const_struct(&[module.add_string(memory.name.as_bytes()), kind, size, alignment], false)
        };
        let rows = Vec::from_iter(checks.memories.iter().enumerate().map(describe));
        let memories = rows
            .first()
            .map(|first| module.add_constant("ncpu.check.memories", first.ty().const_array(&rows)));
        let [memories, positions] =
            [memories, module.global(POSITIONS)].map(|table| table.unwrap_or(module.pointer().zero()));
        let name = module.add_string(ncpu_names::readable(&kernel.name).as_bytes());
        let [count, has_margins, checks_races] =
            [rows.len() as u64, self.mode.is_some().into(), checks.finds_races.into()]
                .map(|word| module.i64(word));
        Hook::Begin.call(
            builder,
            &[scratch, name, positions, memories, count, args, launch, groups, has_margins, checks_races],
        );
    }

    /// `group_storage` is the offset of the last part of the scratch memory.
    pub fn begin_races(self, builder: &Builder<'ir>, group_capacity: Value<'ir>, group_storage: u64) {
        if !self.kernel.finds_races() {
            return;
        }
        let (kernel, module) = (self.kernel, builder.module);
        let address = |pointer| builder.pointer_cast(pointer, module.int(64));
        let stack_top = builder.intrinsic("llvm.frameaddress", module.pointer(), &[module.i32(0)]);
        let per_item = builder.mul(group_capacity, module.i64(kernel.group_bytes_per_item));
        self.tell(
            builder,
            Hook::BeginRaces,
            &[
                module.i64(kernel.requirements.sub_group_size.into()),
                module.i64((kernel.traversal == Traversal::SubGroups).into()),
                module.i64(self.mode.is_some_and(Check::reports_same_values).into()),
                address(stack_top),
                address(scratch(builder)),
                builder.add(per_item, module.i64(group_storage)),
            ],
        );
        if self.watches() {
            self.tell(builder, Hook::BeginWatch, &[]);
        }
    }

    /// Whether the kernel is for `ncpu check`, and so goes on after a fault.
    pub fn watches(self) -> bool {
        self.mode.is_some_and(Check::watches_memory)
    }

    /// For a kernel that [`watches`](Self::watches): a work-item does not reach the barrier at `position`.
    pub fn report_absent(self, builder: &Builder<'ir>, linear_id: Value<'ir>, position: Option<&str>) {
        let position = builder.module.add_string(position.unwrap_or_default().as_bytes());
        self.tell(builder, Hook::Absent, &[linear_id, position]);
    }

    pub fn start_group(self, builder: &Builder<'ir>) {
        self.tell(builder, Hook::StartGroup, &[]);
        self.tell_race_detector(builder, Hook::StartGroupRaces);
    }

    pub fn run_item(self, builder: &Builder<'ir>, linear_id: Value<'ir>) {
        self.tell(builder, Hook::RunItem, &[linear_id]);
    }

    pub fn pass_barrier(self, builder: &Builder<'ir>) {
        self.tell_race_detector(builder, Hook::Barrier);
    }

    /// Some work-items of the sub-group that starts at `first` have met at a collective. `lanes` emits their bits.
    pub fn meet(self, builder: &Builder<'ir>, first: Value<'ir>, lanes: impl FnOnce() -> Value<'ir>) {
        if self.kernel.finds_races() {
            self.tell(builder, Hook::Meet, &[first, builder.resize(lanes(), builder.module.int(64))]);
        }
    }

    pub fn end(self, builder: &Builder<'ir>) {
        self.tell_race_detector(builder, Hook::EndRaces);
        self.tell(builder, Hook::End, &[]);
    }

    fn tell(self, builder: &Builder<'ir>, hook: Hook, arguments: &[Value<'ir>]) {
        if self.kernel.checks.is_some() {
            let checker = builder.load(builder.module.pointer(), scratch(builder));
            hook.call(builder, &[&[checker], arguments].concat());
        }
    }

    fn tell_race_detector(self, builder: &Builder<'ir>, hook: Hook) {
        if self.kernel.finds_races() {
            self.tell(builder, hook, &[]);
        }
    }
}

fn scratch<'ir>(builder: &Builder<'ir>) -> Value<'ir> {
    builder.function().parameter(3)
}

/// Each kernel has its own copy of the checker, which takes longer to compile than most kernels do. It has been optimized
/// already, and the speed of its reports does not matter.
fn spare_optimizer(function: Function) {
    let (attributes, name) = (function.function_attributes(), function.name());
    let runs_once = ["begin", "end"].iter().any(|start| name.starts_with(&format!("{PREFIX}{start}")));
    if attributes.has("cold") || runs_once {
        attributes.remove("optsize");
        Effort::None.mark(function);
    } else if attributes.has("noinline") || function.is_internal() {
        Effort::Cleanup.mark(function);
    }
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
    let monitor = source.module().global(MONITOR).expect("the checker has this variable");
    monitor.set_linkage(Linkage::LLVMLinkOnceODRLinkage);
    if context.options.optimizes() && context.options.check.is_some_and(Check::watches_memory) {
        source.module().definitions().for_each(spare_optimizer);
    }
    if !source.link_into(module) {
        return Err(Error::new(ErrorKind::Internal, "the checker did not link").into());
    }
    match module.global(MONITOR) {
        // The runtime sets it.
        Some(monitor) if context.options.check.is_some_and(Check::watches_memory) => {
            monitor.set_linkage(Linkage::LLVMWeakAnyLinkage)
        }
        Some(monitor) => monitor.internalize(),
        None => {}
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
