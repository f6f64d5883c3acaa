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
//! | `versions` | a kernel with no cuts may get a second version, for the launches that pass a test |
//! | `aborts` | paths that end the process are hidden from the analysis |
//! | `contested` | loads that LLVM may have speculated are kept from counting as uniform |
//! | `cuts` | the cuts are chosen |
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
mod bind;
mod checked;
mod contested;
mod cuts;
mod lasting;
mod live;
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
use crate::model::primitive::{Primitives, Scope};
use crate::model::region::Split;
use crate::model::{address_space, kernel_function};

pub fn run<'ir>(context: &Context<'ir>) -> Result<Kernels<'ir, Function<'ir>>> {
    let module = context.module;
    for global in module.globals().filter(|&global| address_space::is_local(global)) {
        global.expand_constant_users();
    }
    let primitives = Primitives::of(module);
    let bound = error::collect(merge_twins(context).into_iter().map(|(function, exports)| {
        let name = function.name_bytes();
        work_item::take_apart(context, function, exports, &primitives)
            .map_err(|errors| error::in_kernel(errors, &name))
    }))?;

    let primitives = Primitives::of(module);
    let barriers = |function: Function| cuts::of_group(&Order::of(function), &primitives).len();
    let counts: Vec<usize> = bound.iter().map(|&(_, function)| barriers(function)).collect();
    let with_barriers = || bound.iter().zip(&counts).filter(|(_, count)| **count > 0);
    with_barriers().for_each(|((_, function), _)| control::merge_returns(*function));

    // This step may add barriers, so everything that depends on the set of cuts must come after it.
    if uses_shapes(context) && with_barriers().next().is_some() {
        with_barriers().for_each(|((_, function), _)| aborts::rejoin(*function));
        with_barriers().try_for_each(|((_, function), _)| normalize::run(context, *function))?;
        // Kernels that may spin-wait get no extra barriers: a work-item that held a lock at one would keep
        // the others from reaching it.
        for ((_, function), _) in with_barriers().filter(|((kernel, _), _)| !kernel.may_wait) {
            let flow = group_shapes(*function, &primitives).flow;
            cuts::add_barriers(&flow.order, &primitives, |position| flow.arrivals[position].is_complete());
        }
    }

    let primitives = Primitives::of(module);
    let is_cut = |instruction| primitives.collective(instruction, Scope::Group).is_some();
    let mut storages = Vec::new();
    for ((kernel, function), count) in bound.iter().zip(counts) {
        let mut storage = Storage::of_group();
        if count > 0 {
            lasting::adopt(*function, is_cut, &mut storage, context.options.vectorizes())
                .map_err(|errors| error::in_kernel(errors, &kernel.name))?;
        }
        storages.push((count > 0).then_some(storage));
    }

    let split_kernel =
        |((mut kernel, function), storage): ((Kernel<'ir>, Function<'ir>), Option<Storage<'ir>>)| {
            let Some(mut storage) = storage else {
                let split = versions::of(context, &kernel, function)?;
                return Ok((kernel, split));
            };
            let split = split_at_barriers(context, function, &mut storage, &primitives)
                .map_err(|errors| error::in_kernel(errors, &kernel.name))?;
            kernel.group_bytes_per_item = storage.bytes_per_item;
            log::debug!("{} has {} regions", String::from_utf8_lossy(&kernel.name), split.regions.len());
            Ok((kernel, split))
        };
    bound.into_iter().zip(storages).map(split_kernel).collect()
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
