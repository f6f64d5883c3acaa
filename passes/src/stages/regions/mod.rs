//! Splits each kernel at its barriers, so that one thread can run a whole work-group in loops. This is loop
//! fission, done before the loops exist.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-regions`
//!
//! A *cut* is a point at which work-items wait for each other: a barrier, or a collective such as a
//! reduction. A *region* is a function that runs one work-item from the kernel's entry, or from a cut, to the
//! next cut that it reaches. The `entries` stage later calls each region in a loop over the work-items.
//!
//! | File | Phase |
//! |---|---|
//! | `work_item`, `bind` | ids and local-memory globals become parameters |
//! | `spaces` | address-space queries, which need the kernel in one piece |
//! | `checked` | the checked modes guard local memory, and take it from their checker |
//! | `versions` | the kernel is copied, for launches that pass a test or have another shape |
//! | `arrange` | each copy gets the order of work-items that its choices ask for |
//! | `aborts` | paths that end the process are hidden from the analysis |
//! | `contested` | loads that LLVM may have speculated are kept from counting as uniform |
//! | `needless` | barriers that order nothing are removed |
//! | `cuts` | the cuts are chosen |
//! | `counters` | a loop's counters keep their strides across cuts |
//! | `lookahead` | loops with cuts prefetch for their next iteration |
//! | `lasting` | allocas whose contents outlive a cut move off the stack |
//! | `live` | SSA values that are live across a cut are spilled or rematerialized |
//! | `split` | each region is cloned into a function of its own |
//!
//! [`crate::model::region`] describes the result, and [`crate::emit::storage`] lays out the spill memory.
//!
//! Running one region for all work-items before starting the next is correct because a valid kernel has no
//! data races between two barriers. If a kernel synchronizes through atomics, its work-items also run in
//! order.
//!
//! Sub-group collectives stay inside the regions. The vectorizer performs them in registers. A region that
//! stays scalar is split again at them, by the same method.

mod aborts;
mod arrange;
mod bind;
mod checked;
mod contested;
mod counters;
mod cuts;
mod homes;
mod joins;
mod lasting;
mod live;
mod liveness;
mod lookahead;
mod needless;
mod spaces;
mod split;
mod versions;
mod work_item;

pub use bind::describe_parameters;

use indexmap::IndexMap;

use self::split::Splitter;
use crate::analysis::order::Order;
use crate::analysis::shapes::{Axes, Guards, Question, Shape, Shapes};
use crate::analysis::synchronization::Synchronization;
use crate::analysis::twins;
use crate::emit::storage::Storage;
use crate::emit::{control, normalize};
use crate::llvm::{Function, Value};
use crate::model::body::Kernels;
use crate::model::context::Context;
use crate::model::error::{self, Result};
use crate::model::inputs::{self, INPUTS};
use crate::model::kernel::{Export, Kernel};
use crate::model::primitive::{Collective, Primitives, Scope};
use crate::model::region::Split;
use crate::model::{address_space, kernel_function};
use crate::stages::state::RANDOM_SEQUENCES;

pub fn run<'ir>(context: &Context<'ir>) -> Result<Kernels<'ir, Function<'ir>>> {
    let module = context.module;
    for global in module.globals().filter(|&global| address_space::is_local(global)) {
        global.expand_constant_users();
    }
    if let Some(wanted) = &context.options.kernel {
        let mut others = kernel_function::kernels(module);
        others.retain(|kernel| kernel.name_bytes() != *wanted);
        others.into_iter().for_each(Function::erase_function);
    }
    let (primitives, may_compile_again) = (Primitives::of(module), may_compile_again(context));
    let bound = error::collect(merge_twins(context).into_iter().map(|(function, exports)| {
        let name = function.name_bytes();
        work_item::take_apart(context, function, exports, may_compile_again, &primitives)
            .map_err(|errors| error::in_kernel(errors, &name))
    }))?;

    Collective::declare_group_barrier(module);
    let primitives = Primitives::of(module);
    let mut versions = Vec::new();
    for (kernel, function) in bound {
        versions.extend(versions::of(context, kernel, function, &primitives)?);
    }
    let split_version = |(mut kernel, function): (Kernel<'ir>, Function<'ir>)| {
        arrange::lanes(&mut kernel, function);
        bind::narrow_ids(function, &kernel, &context.options.facts);
        let split = settle_cuts(context, &mut kernel, function, &primitives)
            .and_then(|()| split_kernel(context, &mut kernel, function, &primitives))
            .map_err(|errors| error::in_kernel(errors, &kernel.name))?;
        Ok((kernel, split))
    };
    versions.into_iter().map(split_version).collect()
}

/// Whether code that is compiled apart, at run time, could stand in for that of the module's kernels. It would have its
/// own copy of each function and of the state of `rand`, and can reach only the system's libraries.
fn may_compile_again(context: &Context) -> bool {
    let (module, options) = (context.module, &context.options);
    let is_reachable = |function: Function| match function.is_declaration() {
        true => {
            !function.is_used()
                || function.intrinsic_name().is_some()
                || function.name().starts_with("ncpu.")
                || function.has_library_name()
        }
        false => !function.is_address_taken(),
    };
    options.carrier.is_some()
        && options.uneven_groups.is_none()
        && uses_shapes(context)
        && !options.sanitize_address
        && module.global(RANDOM_SEQUENCES).is_none()
        && module.functions().all(is_reachable)
}

fn has_cuts<'ir>(function: Function<'ir>, primitives: &Primitives<'ir>) -> bool {
    function.instructions().any(|call| primitives.collective(call, Scope::Group).is_some())
}

/// Removes the barriers that a version does not need, and adds those that it gains from.
fn settle_cuts<'ir>(
    context: &Context<'ir>,
    kernel: &mut Kernel<'ir>,
    function: Function<'ir>,
    primitives: &Primitives<'ir>,
) -> Result {
    let is_breadth_first = kernel.version.choices.is_breadth_first;
    if !is_breadth_first && !has_cuts(function, primitives) {
        return Ok(());
    }
    control::merge_returns(function);
    if !uses_shapes(context) {
        return Ok(());
    }
    aborts::rejoin(function);
    function.remove_unreachable_blocks();
    joins::recompute(function);
    normalize::run(context, function)?;
    // Kernels that may spin-wait get no extra barriers: a work-item that held a lock at one would keep
    // the others from reaching it.
    if !kernel.may_wait {
        let shapes = group_shapes(function, primitives);
        let flow = &shapes.flow;
        let is_complete = |position: usize| flow.arrivals[position].is_complete();
        let own = Vec::from_iter(cuts::of_group(&flow.order, primitives).into_iter().map(|cut| cut.at));
        if own.iter().all(|cut| is_complete(flow.order.position(cut.block()))) {
            needless::remove(kernel, own.into_iter(), primitives);
        }
        let meets = !is_breadth_first || arrange::breadth_first(kernel, flow, primitives);
        cuts::add_barriers(&flow.order, primitives, |position| meets && is_complete(position));
        let with_cuts = cuts::loops_with_cuts(&flow.order, primitives);
        counters::part(&shapes, &with_cuts);
        if context.options.vectorizes() && !kernel.version.choices.avoids_prefetching {
            lookahead::add(&flow.order, &with_cuts);
        }
    }
    Ok(())
}

fn split_kernel<'ir>(
    context: &Context<'ir>,
    kernel: &mut Kernel<'ir>,
    function: Function<'ir>,
    primitives: &Primitives<'ir>,
) -> Result<Split<'ir, Function<'ir>>> {
    if !has_cuts(function, primitives) {
        return Ok(Split::whole(function));
    }
    let (mut storage, is_cut) =
        (Storage::of_group(), |call| primitives.collective(call, Scope::Group).is_some());
    lasting::adopt(function, is_cut, &mut storage, context.options.vectorizes())?;
    let split = split_at_barriers(context, function, &mut storage, primitives)?;
    kernel.group_bytes_per_item = storage.bytes_per_item;
    log::debug!("{} has {} regions", String::from_utf8_lossy(&kernel.name), split.regions.len());
    Ok(split)
}

/// Erases each kernel that is a twin of an earlier one. Gives those that are left, with the names of each.
fn merge_twins<'ir>(context: &Context<'ir>) -> IndexMap<Function<'ir>, Vec<Export>> {
    let kernels = kernel_function::kernels(context.module);
    // Reports and remarks must each name their own kernel.
    let merges =
        uses_shapes(context) && !context.options.sanitize_address && !context.module.remarks_enabled();
    let originals = if merges { twins::originals(&kernels) } else { (0..kernels.len()).collect() };
    let mut merged = IndexMap::<_, Vec<Export>>::new();
    for (position, (&kernel, original)) in kernels.iter().zip(originals).enumerate() {
        let export = Export { name: kernel.name_bytes(), linkage: kernel.linkage(), position };
        merged.entry(kernels[original]).or_default().push(export);
        if original != position {
            kernel.erase_function();
        }
    }
    merged
}

/// Promotes the stack slots that carried values across cuts to registers, and removes the code that each
/// region does not need.
pub fn simplify(context: &Context) -> Result {
    context.run_llvm(
        "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm))",
    )
}

/// Whether to run the uniformity analysis. The checked mode must track the path that each work-item really
/// takes, so it treats nothing as uniform.
fn uses_shapes(context: &Context) -> bool {
    context.options.optimizes() && !context.options.checks()
}

/// Finds which values and branches are uniform across a whole work-group.
fn group_shapes<'ir>(function: Function<'ir>, primitives: &Primitives<'ir>) -> Shapes<'ir> {
    let inputs =
        INPUTS.iter().map(|input| if input.varies_in_group() { Shape::VARYING } else { Shape::UNIFORM });
    let parameters =
        std::iter::repeat_n(Shape::UNIFORM, inputs::argument_count(function)).chain(inputs).collect();
    let mut unsettled_reads = Synchronization::of(function, primitives).unsettled_reads(primitives);
    unsettled_reads.extend(contested::loads(function, primitives));
    Shapes::find(&Question {
        function,
        parameters,
        primitives,
        scope: Scope::Group,
        width: 2,
        rows: 1,
        may_assume: Axes::default(),
        assumed_guards: Guards::None,
        guesses_freely: true,
        unsettled_reads,
    })
}

fn split_at_barriers<'ir>(
    context: &Context<'ir>,
    function: Function<'ir>,
    storage: &mut Storage<'ir>,
    primitives: &Primitives<'ir>,
) -> Result<Split<'ir, Function<'ir>>> {
    let scope = Scope::Group;
    if !uses_shapes(context) {
        function.remove_unreachable_blocks();
        let cuts = cuts::of_group(&Order::of(function), primitives);
        return Splitter { function, scope, storage, is_together: false, is_uniform: &|_| false }
            .split(&cuts);
    }
    normalize::run(context, function)?;
    let shapes = group_shapes(function, primitives);
    let flow = &shapes.flow;
    let cuts = cuts::of_group(&flow.order, primitives);
    let is_together = cuts.iter().all(|cut| flow.arrivals[flow.order.position(cut.at.block())].is_complete());
    let is_uniform = |value: Value| shapes.of(value) == Shape::UNIFORM;
    Splitter { function, scope, storage, is_together, is_uniform: &is_uniform }.split(&cuts)
}

/// Splits a scalar region at its sub-group collectives. If it has any, `function` is erased.
pub fn split_at_sub_group_collectives<'ir>(
    function: Function<'ir>,
    may_wait: bool,
    storage: &mut Storage<'ir>,
    primitives: &Primitives<'ir>,
) -> Result<Split<'ir, Function<'ir>>> {
    let scope = Scope::SubGroup;
    function.remove_unreachable_blocks();
    if !function.instructions().any(|call| primitives.collective(call, scope).is_some()) {
        return Ok(Split::whole(function));
    }
    let cuts = cuts::of_sub_group(&Order::of(function), may_wait, primitives);
    let places: rustc_hash::FxHashSet<Value> = cuts.iter().map(|cut| cut.at).collect();
    lasting::adopt(function, |instruction| places.contains(&instruction), storage, false)?;
    Splitter { function, scope, storage, is_together: false, is_uniform: &|_| false }.split(&cuts)
}
