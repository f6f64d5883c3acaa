//! Emits a kernel's *range entry*, `K.range`, the function that the runtime calls to run a box of
//! work-groups. It loops over the groups, runs each group's regions in turn, and for each region loops over
//! work-items or tiles.

use super::checker::Checker;
use super::frame::{Frame, ScratchLayout};
use super::group::Group;
use super::sweep::{self, Span, Sweep};
use crate::analysis::order::Order;
use crate::emit::{sums, work_item_function};
use crate::llvm::{Builder, Function, Ordering, Value};
use crate::model::body::{Body, Code};
use crate::model::context::Context;
use crate::model::effort::Effort;
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::kernel::{Kernel, Traversal};
use crate::model::primitive::Id;
use crate::model::region::Split;
use crate::model::subnormals;
use crate::model::target::VectorIsa;
use crate::model::version::Role;

/// The function attributes that a range entry copies from its kernel.
const INHERITED: [&str; 2] = ["frame-pointer", "no-trapping-math"];
const PARAMETERS: [&str; 4] = ["args", "launch", "groups", "scratch"];
/// LLVM's compile time grows faster than linearly with a function's size. In a kernel with more regions or
/// more instructions than this, each region's loops are outlined into a function of their own.
const MAX_REGIONS_INLINE: usize = 16;
const MAX_SIZE_INLINE: usize = 8_000;

pub struct RangeEntry<'a, 'ir> {
    pub context: &'a Context<'ir>,
    pub kernel: &'a Kernel<'ir>,
    pub split: &'a Split<'ir, Body<'ir>>,
    pub scratch: ScratchLayout,
    pub checker: Checker<'a, 'ir>,
}

fn effort_for(kernel: &Kernel, body: &Body) -> Effort {
    let has_loops = || body.functions().into_iter().any(|function| Order::of(function).has_loops());
    match &body.code {
        Code::Vector(_) => Effort::Cleanup,
        Code::Scalar(_) if kernel.version.role != Role::Alternative && has_loops() => Effort::Full,
        Code::Scalar(_) => Effort::Straight,
    }
}

/// Adds a function that takes a range entry's parameters, followed by one of the type of each value in `extra`.
/// Returns a builder at its start.
pub fn declare<'ir>(
    context: &Context<'ir>,
    kernel: &Kernel<'ir>,
    suffix: &str,
    extra: &[Value<'ir>],
    effort: Effort,
) -> Builder<'ir> {
    let module = context.module;
    let types: Vec<_> =
        PARAMETERS.iter().map(|_| module.pointer()).chain(extra.iter().map(|value| value.ty())).collect();
    let function = module.add_function("", module.void().function(&types, false));
    function.set_name_bytes(&[&kernel.name, suffix.as_bytes()].concat());
    function.internalize();
    context.target.stamp(function);
    effort.mark(function);
    let attributes = function.function_attributes();
    attributes.add("noinline");
    attributes.add("nounwind");
    attributes.add_unwind_table();
    function.parameters().zip(PARAMETERS).for_each(|(parameter, name)| parameter.set_name(name));
    // Nothing writes `launch` or `groups` while the entry runs.
    for index in [1, 2] {
        function.parameter_attributes(index).add("noalias");
    }
    let builder = Builder::at_end(function.append_block("entry"));
    builder.set_location(kernel.subprogram.map(|model| function.add_artificial_subprogram(model)));
    builder
}

impl<'ir> RangeEntry<'_, 'ir> {
    /// Emits the entry, inlines the regions' functions into it, and erases them.
    pub fn emit(&self, suffix: &str) -> Result<Function<'ir>> {
        let streamed_bytes = self.split.regions.iter().map(|region| region.body.streamed_bytes).sum();
        let mut calls = Vec::new();
        let bodies = || self.split.regions.iter().map(|region| &region.body);
        let size: usize =
            bodies().flat_map(Body::functions).map(|function| function.instructions().len()).sum();
        let is_large =
            bodies().len() > MAX_REGIONS_INLINE || (self.split.progress.is_some() && size > MAX_SIZE_INLINE);
        let is_outlined = is_large && self.kernel.observes_group;
        let effort = bodies()
            .filter(|_| !is_outlined)
            .map(|body| effort_for(self.kernel, body))
            .fold(Effort::Cleanup, Effort::max);
        let builder = self.start_function(suffix, &[], effort);
        self.checker.begin(&builder);
        let mut frame =
            Frame::new(&builder, self.kernel, self.checker, self.model(), self.scratch, streamed_bytes, None);
        let buffer = builder.module.int(64).array(self.split.kept_bytes.div_ceil(8));
        frame.kept = Some([builder.stack_slot(buffer), builder.stack_slot(buffer)]);

        self.checker.begin_races(&builder, frame.group_capacity, self.scratch.group_storage);
        if self.kernel.deferred_sums.is_some() {
            sums::clear(&builder, frame.pending_sums);
        }
        let mut run_group = |frame: &Frame<'_, 'ir>| {
            let isa = self.context.target.isa;
            let sweep = &mut |body: &Body<'ir>, turn| match is_outlined {
                true => calls.extend(self.sweep_apart(frame, body, turn, streamed_bytes)),
                false => Sweep { frame, turn, isa }.run(body),
            };
            Group { frame, split: self.split, sweep }.run();
        };
        let [xs, ys, zs] = frame.items.map(|(first, end)| Span::new(first, end));
        match (self.kernel.traversal, self.kernel.version.choices.cut) {
            (Traversal::Rows, None) => run_group(&frame),
            (Traversal::Rows, Some(cut)) => builder.repeat(frame.items[0], cut, |first| {
                let width = builder.min(builder.sub(frame.items[0].1, first), builder.module.i64(cut.into()));
                frame.items[0] = (first, builder.add(first, width));
                run_group(&frame);
            }),
            (Traversal::Strips, Some(cut)) => sweep::walk(&builder, [(xs, cut), (ys, 1), (zs, 1)], |first| {
                frame.enter_strip(first, cut);
                run_group(&frame);
            }),
            _ => {
                // Groups run in the order of the launch's own axes.
                let axes = self.kernel.axes();
                let mut groups = axes.map(|axis| Span::new(frame.first_group[axis], frame.end_group[axis]));
                let reads_planes = |body: &Body| body.reads_beyond_x(&[Id::GlobalId, Id::GroupId]);
                if !self.checker.reports() && axes[0] == 0 && !bodies().any(reads_planes) {
                    groups = sweep::flatten(&builder, groups);
                }
                sweep::walk(&builder, groups.map(|span| (span, 1)), |group_id| {
                    frame.group_id = Some(axes.map(|axis| group_id[axis]));
                    self.checker.start_group(&builder);
                    run_group(&frame);
                });
            }
        }
        if let Some(ty) = self.kernel.deferred_sums {
            sums::flush(&builder, frame.pending_sums, ty);
        }
        if streamed_bytes > 0 {
            builder.when(frame.streams, || match self.context.target.isa {
                VectorIsa::Neon => _ = builder.fence(Ordering::LLVMAtomicOrderingSequentiallyConsistent),
                _ => _ = builder.intrinsic("llvm.x86.sse.sfence", builder.module.void(), &[]),
            });
        }
        self.checker.end(&builder);
        builder.ret_void();

        // Inline from last to first, so that splitting the blocks moves no instruction twice.
        for call in calls.into_iter().chain(frame.calls.take()).rev() {
            call.inline().ok_or_else(|| Error::new(ErrorKind::Internal, "a region cannot be inlined"))?;
        }
        self.split
            .regions
            .iter()
            .flat_map(|region| region.body.functions())
            .for_each(Function::erase_function);
        Ok(builder.function())
    }

    /// One of the regions' functions, from which to read the kernel's parameter types and attributes.
    fn model(&self) -> Function<'ir> {
        self.split.regions[0].body.functions()[0]
    }

    fn start_function(&self, suffix: &str, extra: &[Value<'ir>], effort: Effort) -> Builder<'ir> {
        let builder = declare(self.context, self.kernel, suffix, extra, self.checker.effort(effort));
        for key in INHERITED.into_iter().chain(subnormals::ATTRIBUTES) {
            if let Some(value) = self.model().function_attributes().string(key) {
                builder.function().function_attributes().set_string(key, &value);
            }
        }
        builder
    }

    /// Emits the sweep of one region as a separate function, and calls that for the current group. Returns
    /// the calls in the new function that must still be inlined.
    fn sweep_apart(
        &self,
        outer: &Frame<'_, 'ir>,
        body: &Body<'ir>,
        turn: Option<Value<'ir>>,
        streamed_bytes: u64,
    ) -> Vec<Value<'ir>> {
        let structs = outer.structs().map(|(copy, _)| copy);
        let group = outer.group_id.into_iter().flatten().chain(outer.kept.into_iter().flatten());
        let extra: Vec<Value> = structs.chain(group).chain(turn).collect();
        let builder = self.start_function(".region", &extra, effort_for(self.kernel, body));
        for (index, (_, parameter)) in (PARAMETERS.len()..).zip(outer.structs()) {
            work_item_function::declare_constant(builder.function(), index, parameter.argument.size.into());
            let alignment = parameter.by_value.unwrap_or(1);
            builder.function().parameter_attributes(index).add_number("align", alignment.into());
        }
        let own: Vec<Value> = builder.function().parameters().skip(PARAMETERS.len()).collect();
        let (structs, own) = own.split_at(outer.structs().count());
        let mut frame = Frame::new(
            &builder,
            self.kernel,
            self.checker,
            self.model(),
            self.scratch,
            streamed_bytes,
            Some(structs),
        );
        frame.group_id = Some([own[0], own[1], own[2]]);
        frame.kept = Some([own[3], own[4]]);
        Sweep { frame: &frame, turn: own.get(5).copied(), isa: self.context.target.isa }.run(body);
        builder.ret_void();
        outer.builder.call(
            builder.function(),
            &outer.builder.function().parameters().chain(extra).collect::<Vec<_>>(),
        );
        frame.calls.take()
    }
}
