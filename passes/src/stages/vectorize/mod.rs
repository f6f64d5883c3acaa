//! Vectorizes each region across work-items. A *region* is a function that runs one work-item from one
//! barrier to the next; its vector code runs a whole *tile* of work-items in one call.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-vectorize`
//!
//! A tile has `rows` rows in y, each of `columns` vectors of `lanes` work-items in x. A value that is uniform
//! along y is computed once for all rows, and a value with a constant stride along x is computed once per
//! row, as a scalar. So a tile shares loads and overlaps dependency chains, as register tiling by hand does.
//!
//! Each region is emitted in several versions, called [`Form`](crate::model::body::Form)s. The first has the
//! fastest tile and may speculate, for example that a bounds check has the same result for all work-items; a
//! separate test function says at run time whether it may be used for a given tile. The last is a single
//! masked vector, and accepts any work-items. A budget for each kernel limits the forms.
//!
//! This is legal because work-items are independent between barriers, and each one's own operations keep
//! their order. Nothing here reorders floating-point arithmetic.
//!
//! Lanes lie along x. For narrow groups a region may have forms whose lanes lie along y or span its rows, and scalar
//! code for a row of very few work-items. A kernel's own loops are never vectorized.
//!
//! `expose` prepares a copy of the scalar code, `plan` makes every decision, and `widen` emits what was decided.

mod expose;
mod plan;
mod widen;

use self::plan::budget::{self, Menu, Offer};
use self::plan::tiles::{Choices, Planner};
use self::plan::{obstacles, print, remarks};
use crate::analysis::order::Order;
use crate::analysis::{allocas, timing};
use crate::emit::atomics::mark_unshared;
use crate::emit::remarks::stays_scalar;
use crate::emit::storage::Storage;
use crate::emit::{busy, work_item_function};
use crate::llvm::Function;
use crate::model::body::{Body, Code, Draft, ForFew, Kernels};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::kernel::{Kernel, Traversal};
use crate::model::primitive::Primitives;
use crate::model::region::{Region, Split};

pub fn run<'ir>(
    context: &Context<'ir>,
    kernels: Kernels<'ir, Function<'ir>>,
) -> Result<Kernels<'ir, Draft<'ir>>> {
    let primitives = Primitives::of(context.module);
    let vectorize_kernel = |(kernel, split): (Kernel<'ir>, Split<'ir, Function<'ir>>)| {
        let planned = split.try_map(|function| plan(context, &kernel, function, &primitives))?;
        // A launch runs only one of a kernel's versions, so each has a budget of its own.
        let menus = menus(&planned);
        let sharing = if planned.choice.is_some() { 1 } else { menus.len() };
        let has_barriers = planned.progress.is_some();
        let mut chosen = menus.chunks(sharing).flat_map(budget::choose);
        let drafts = planned.try_map(|region| {
            Ok(emit(context, &kernel, region, chosen.next().expect("each region has a menu"), has_barriers))
        })?;
        Ok((kernel, drafts))
    };
    kernels.into_iter().map(vectorize_kernel).collect()
}

/// A region that has been planned, and awaits its share of the budget.
struct Planned<'ir> {
    /// The region as it came, for scalar code.
    original: Function<'ir>,
    /// The copy that has been prepared for vector code.
    function: Function<'ir>,
    /// `None` if there is an obstacle.
    choices: Option<Choices<'ir>>,
    tile_bytes_per_item: u64,
    cycles_per_cost: Option<f64>,
}

fn plan<'ir>(
    context: &Context<'ir>,
    kernel: &Kernel<'ir>,
    function: Function<'ir>,
    primitives: &Primitives<'ir>,
) -> Result<Planned<'ir>> {
    function.remove_unreachable_blocks();
    let original = work_item_function::copy(function, "scalar");
    let planner = Planner { context, kernel, function, primitives };
    let packing = expose::run(&planner)?;
    if let Some((at, reason)) = obstacles::find(function, primitives) {
        stays_scalar(kernel, function, Some(at), reason);
        return Ok(Planned {
            original,
            function,
            choices: None,
            tile_bytes_per_item: 0,
            cycles_per_cost: None,
        });
    }
    mark_unshared(function);
    let mut storage = Storage::of_tile();
    let cycles_per_cost = timing::cycles(function, 1.0, primitives);
    allocas::of(function).into_iter().for_each(|alloca| storage.adopt(alloca, true));
    let choices = Some(planner.plan(packing));
    Ok(Planned { original, function, choices, tile_bytes_per_item: storage.bytes_per_item, cycles_per_cost })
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
        let only_scalar = || vec![Offer { cost: 0.0, size: (straight + looping) as f64 }];
        let offers = region.body.choices.as_ref().map_or_else(only_scalar, Choices::offers);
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

fn emit<'ir>(
    context: &Context<'ir>,
    kernel: &Kernel<'ir>,
    region: Planned<'ir>,
    offer: usize,
    has_barriers: bool,
) -> Draft<'ir> {
    let Planned { original, function, choices, tile_bytes_per_item, cycles_per_cost } = region;
    let stay_scalar = || {
        context.print(|| print::region(function, &[], None));
        original.take_name(*function);
        function.erase_function();
        Draft::Scalar(original)
    };
    let Some(choices) = choices else { return stay_scalar() };
    // Only a loop makes a few work-items take long, and a kernel with barriers is meant for groups of many.
    let least_gain = match kernel.traversal {
        Traversal::Groups => 1,
        Traversal::Rows => 4,
        Traversal::SubGroups => u32::MAX,
    };
    let is_for_few = choices.few_items >= least_gain && !has_barriers && Order::of(original).has_loops();
    let for_few = is_for_few.then_some(ForFew { function: original, most_items: choices.few_items });
    let has_faster = choices.offers().len() > 1;
    let hindrance =
        function.module().remarks_enabled().then(|| remarks::hindrance(choices.masked())).flatten();
    let forms = choices.take(offer, kernel, function);
    let Some(best) = forms.first() else {
        match (has_faster, hindrance) {
            (true, _) => {
                stays_scalar(kernel, function, None, "vector code would be too large for what it gains")
            }
            (false, Some((at, what))) => {
                let reason =
                    format!("gathers or lane-by-lane work would make vector code slower, above all {what}");
                stays_scalar(kernel, function, Some(at), &reason);
            }
            (false, None) => stays_scalar(kernel, function, None, "vector code would be slower"),
        }
        return stay_scalar();
    };
    context.print(|| print::region(function, &forms, for_few.map(|few| few.most_items)));
    remarks::vectorized(kernel, function, &best.plan);
    let streamed = function
        .instructions()
        .filter(|&store| best.plan.access(store).is_some_and(|access| access.is_streamed));
    let layout = context.module.layout();
    let body = Body {
        code: Code::Vector {
            variants: forms.iter().map(|form| widen::emit(kernel, function, &form.plan)).collect(),
            for_few,
        },
        busy_counts: [0, 1]
            .map(|axis| (kernel.traversal == Traversal::Groups).then(|| busy::counter(function, axis))?),
        tile_bytes_per_item,
        streamed_bytes: streamed.map(|store| layout.store_size(store.operand(0).ty())).sum(),
        cycles: cycles_per_cost.map(|cycles| cycles * best.cost),
    };
    function.erase_function();
    if for_few.is_none() {
        original.erase_function();
    }
    Draft::Vectorized(body)
}
