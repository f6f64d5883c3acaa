//! Vectorizes each region across work-items. A *region* is a function that runs one work-item from one
//! barrier to the next; its vector code runs a whole *tile* of work-items in one call.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-vectorize`
//!
//! A tile has `rows` rows in y, each of `columns` vectors of `lanes` work-items in x. A value that is uniform
//! along y is computed once for all rows, and a value with a constant stride along x is computed once per
//! row, as a scalar. So a tile shares loads and overlaps dependency chains, as register tiling by hand does.
//!
//! Each region is emitted in several [`Form`](crate::model::body::Form)s. The first has the
//! fastest tile and may speculate, for example that a bounds check has the same result for all work-items; a
//! separate test function says at run time whether it may be used for a given tile. The last is a single
//! masked vector, and accepts any work-items. A budget for each kernel limits the forms.
//!
//! This is legal because work-items are independent between barriers, and each one's own operations keep
//! their order. Nothing here reorders floating-point arithmetic.
//!
//! Lanes always lie along x. A [version](crate::model::version) with other lanes has had its ids rewritten to make that so.
//!
//! `expose` prepares a copy of the scalar code, `plan` makes every decision, and `widen` emits what was decided.

mod expose;
mod plan;
mod widen;

use ncpu_protocol::{Choices, Lanes};

use self::plan::budget::{self, Menu, Offer};
use self::plan::family::{self, Outline};
use self::plan::obstacles::Obstacle;
use self::plan::tiles::{Offers, Planner};
use self::plan::{print, remarks};
pub use self::widen::routines::{add_vector_form, call_rarely, vector_type};
use crate::analysis::order::Order;
use crate::analysis::{allocas, timing};
use crate::emit::atomics::mark_unshared;
use crate::emit::remarks::{are_wanted, stays_scalar};
use crate::emit::storage::Storage;
use crate::emit::{busy, work_item_function};
use crate::llvm::{Function, Value};
use crate::model::body::{Body, Code, Draft, Kernels};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::kernel::{Kernel, Traversal};
use crate::model::primitive::Primitives;
use crate::model::region::{Region, Split};
use crate::model::version::{Estimate, Role};

/// A load cannot take its value from a masked store that is still on its way, and a narrow group soon comes to such a
/// load after a barrier. This is the factor by which that slows masked code.
const STALLS: f64 = 1.5;

pub fn run<'ir>(
    context: &Context<'ir>,
    kernels: Kernels<'ir, Function<'ir>>,
) -> Result<Kernels<'ir, Draft<'ir>>> {
    let primitives = Primitives::of(context.module);
    let (mut drafts, mut kernels) = (Vec::new(), kernels.into_iter().peekable());
    while let Some(main) = kernels.next() {
        let others = std::iter::from_fn(|| kernels.next_if(|(kernel, _)| kernel.version.role != Role::Main));
        let plan = |(kernel, split)| plan_version(context, kernel, split, &primitives);
        let family = [main].into_iter().chain(others).map(plan).collect::<Result<Vec<_>>>()?;
        for (kernel, split) in select(context, family) {
            let split = split.try_map(|region| Ok(emit(context, &kernel, region)))?;
            drafts.push((kernel, split));
        }
    }
    Ok(drafts)
}

struct Planned<'ir> {
    /// The region as it came, for scalar code.
    original: Function<'ir>,
    /// The copy that has been prepared for vector code.
    function: Function<'ir>,
    /// Or else the instruction that keeps it scalar, and why.
    offers: std::result::Result<Offers<'ir>, (Option<Value<'ir>>, &'static str)>,
    /// The offer that the budget has allowed.
    chosen: usize,
    /// Its expected time, for all the times that it runs.
    time: f64,
    size: f64,
    tile_bytes_per_item: u64,
    cycles_per_cost: Option<f64>,
}

fn plan_version<'ir>(
    context: &Context<'ir>,
    mut kernel: Kernel<'ir>,
    split: Split<'ir, Function<'ir>>,
    primitives: &Primitives<'ir>,
) -> Result<(Kernel<'ir>, Split<'ir, Planned<'ir>>)> {
    let mut split = split.try_map(|function| plan(context, &kernel, function, primitives))?;
    let (menus, stalls) = (menus(&split), if split.progress.is_some() { STALLS } else { 1.0 });
    let mut estimate = Estimate::default();
    for ((region, menu), chosen) in
        split.regions.iter_mut().zip(&menus).zip(budget::choose(&menus, context.options.kernel.is_some()))
    {
        let (region, offer) = (&mut region.body, menu.offers[chosen]);
        let cost = match &mut region.offers {
            Ok(offers) => {
                offers.refine(chosen, &kernel, region.function);
                offer.cost
            }
            Err(_) => timing::with_vectors(&Order::of(region.original), context.target.isa),
        };
        (region.chosen, region.time, region.size) = (chosen, menu.runs * cost, offer.size);
        match region
            .offers
            .as_ref()
            .ok()
            .filter(|offers| offers.first_of(chosen).is_some())
            .map(Offers::masked_cost)
        {
            Some((masked, lanes)) => {
                estimate.full += region.time;
                estimate.masked += menu.runs * masked * stalls;
                estimate.lanes = estimate.lanes.max(lanes);
            }
            None => estimate.scalar += region.time,
        }
    }
    kernel.version.estimate = estimate;
    Ok((kernel, split))
}

/// Erases the versions of a family that are not worth their code.
fn select<'ir>(context: &Context<'ir>, mut family: Kernels<'ir, Planned<'ir>>) -> Kernels<'ir, Planned<'ir>> {
    let main = family[0].0.version.estimate;
    for (kernel, _) in family.iter_mut().filter(|(kernel, _)| kernel.version.role == Role::Alternative) {
        let mut estimate = kernel.version.estimate;
        // The planner has compared scalar code with the main version's in more detail, and for full rows its word stands.
        if estimate.lanes == 0 {
            estimate.scalar = estimate.scalar.max(main.scalar + main.full);
        }
        kernel.version.estimate = estimate.times(family::DOUBT);
    }
    let outlines = Vec::from_iter(family.iter().map(|(kernel, split)| {
        let regions = || split.regions.iter().map(|region| &region.body);
        let has_loops = regions().any(|region| Order::of(region.original).has_loops());
        Outline {
            kernel,
            size: regions().map(|region| region.size).sum(),
            has_loops,
            has_barriers: split.progress.is_some(),
            guesses_guards: regions()
                .filter_map(|region| region.offers.as_ref().ok()?.first_of(region.chosen))
                .any(|plan| plan.guesses_guards()),
        }
    }));
    let stays = family::select(&outlines);
    let first = stays.iter().position(|&stays| stays).expect("one version stays");
    if context.options.kernel.is_some() {
        let heaviest = family[first]
            .1
            .regions
            .iter()
            .map(|region| &region.body)
            .max_by(|one, other| one.time.total_cmp(&other.time));
        let plan = heaviest.and_then(|region| {
            let offers = region.offers.as_ref().ok()?;
            Some((offers.first_of(region.chosen)?, offers.gain_of(region.chosen)))
        });
        let suggestions =
            family::suggest(&outlines[first], &outlines, plan, context.target.default_sub_group_size());
        family[first].0.version.suggestions = suggestions;
    }
    family[first].0.version.role = Role::Main;
    let (kept, dropped): (Vec<_>, Vec<_>) = family.into_iter().zip(stays).partition(|&(_, stays)| stays);
    for region in dropped.into_iter().flat_map(|((_, split), _)| split.regions) {
        [region.body.original, region.body.function].into_iter().for_each(Function::erase_function);
    }
    kept.into_iter().map(|(version, _)| version).collect()
}

fn plan<'ir>(
    context: &Context<'ir>,
    kernel: &Kernel<'ir>,
    function: Function<'ir>,
    primitives: &Primitives<'ir>,
) -> Result<Planned<'ir>> {
    function.remove_unreachable_blocks();
    let original = work_item_function::copy(function, "scalar");
    let scalar = |at, reason| Planned {
        original,
        function,
        offers: Err((at, reason)),
        chosen: 0,
        time: 0.0,
        size: 0.0,
        tile_bytes_per_item: 0,
        cycles_per_cost: None,
    };
    if kernel.version.choices.lanes == Some(Lanes::Loop) {
        return Ok(scalar(None, "its work-items are to run one at a time"));
    }
    // With no id and no atomic, a kernel is a single task. Its loops may still fill the lanes.
    let reads_ids = kernel.reads_axis.contains(&true) || kernel.traversal != Traversal::Rows;
    let tells_apart = |own: Value<'ir>| own.is_atomic_or_volatile() || primitives.is_foreign_effect(own);
    if !reads_ids && !function.instructions().any(tells_apart) && kernel.version.choices == Choices::default()
    {
        return Ok(scalar(None, "all its work-items do the same"));
    }
    let planner = Planner { context, kernel, function, primitives };
    let packing = match expose::run(&planner)? {
        Ok(packing) => packing,
        Err(Obstacle { at, reason }) => return Ok(scalar(Some(at), reason)),
    };
    mark_unshared(function);
    let mut storage = Storage::of_tile();
    let cycles_per_cost = timing::cycles(function, 1.0, primitives);
    allocas::of(function).into_iter().for_each(|alloca| storage.adopt(alloca, true));
    let offers = Ok(planner.plan(packing));
    Ok(Planned { offers, tile_bytes_per_item: storage.bytes_per_item, cycles_per_cost, ..scalar(None, "") })
}

fn menus(split: &Split<Planned>) -> Vec<Menu> {
    let menu = |(region, repeats): (&Region<Planned>, bool)| {
        let order = Order::of(region.body.function);
        let count = |is_looping: bool| -> usize {
            let blocks =
                order.blocks().filter(|&(_, block)| (repeats || order.depth(block) > 0) == is_looping);
            blocks.map(|(_, block)| block.instructions().len()).sum()
        };
        let (straight, looping) = (count(false), count(true));
        // A region with an obstacle is often a wait, whose time says nothing of what the others can gain.
        let only_scalar = |_| vec![Offer { cost: 0.0, size: (straight + looping) as f64 }];
        let offers = region.body.offers.as_ref().map_or_else(only_scalar, Offers::list);
        Menu {
            offers,
            runs: if repeats { timing::TRIPS } else { 1.0 },
            has_loops: order.has_loops(),
            straight,
            looping,
        }
    };
    split.regions.iter().zip(split.repeated_regions()).map(menu).collect()
}

fn emit<'ir>(context: &Context<'ir>, kernel: &Kernel<'ir>, region: Planned<'ir>) -> Draft<'ir> {
    let Planned { original, function, offers, chosen, tile_bytes_per_item, cycles_per_cost, .. } = region;
    let stay_scalar = |at, reason: &str| {
        stays_scalar(kernel, function, at, reason);
        context.print(|| print::region(function, &[]));
        original.take_name(*function);
        function.erase_function();
        Draft::Scalar(original)
    };
    let offers = match offers {
        Ok(offers) => offers,
        Err((at, reason)) => return stay_scalar(at, reason),
    };
    let has_faster = offers.list().len() > 1;
    let hindrance = are_wanted(kernel, function).then(|| remarks::hindrance(offers.masked())).flatten();
    let forms = offers.take(chosen);
    let Some(best) = forms.first() else {
        return match (has_faster, hindrance) {
            (true, _) => stay_scalar(None, "vector code would be too large for what it gains"),
            (false, Some((at, what))) => stay_scalar(
                Some(at),
                &format!("gathers or lane-by-lane work would make vector code slower, above all {what}"),
            ),
            (false, None) => stay_scalar(None, "vector code would be slower"),
        };
    };
    context.print(|| print::region(function, &forms));
    remarks::vectorized(kernel, function, &best.plan);
    let streamed = function
        .instructions()
        .filter(|&store| best.plan.access(store).is_some_and(|access| access.is_streamed));
    let layout = context.module.layout();
    let counted_axes = match kernel.traversal {
        Traversal::Groups => 2,
        Traversal::Linear => 1,
        _ => 0,
    };
    let body = Body {
        code: Code::Vector(forms.iter().map(|form| widen::emit(kernel, function, &form.plan)).collect()),
        busy_counts: [0, 1].map(|axis| (axis < counted_axes).then(|| busy::counter(function, axis))?),
        tile_bytes_per_item,
        streamed_bytes: streamed.map(|store| layout.store_size(store.operand(0).ty())).sum(),
        cycles: cycles_per_cost.map(|cycles| cycles * best.cost),
    };
    [function, original].into_iter().for_each(Function::erase_function);
    Draft::Vectorized(body)
}
