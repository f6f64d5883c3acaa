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
//! masked vector, and accepts any work-items.
//!
//! This is legal because work-items are independent between barriers, and each one's own operations keep
//! their order. Nothing here reorders floating-point arithmetic.
//!
//! Limits: lanes always lie along x, so a group that is narrow in x fills only some of them. A kernel's own
//! loops are never vectorized.
//!
//! `expose` prepares the scalar code, `plan` makes every decision, and `widen` emits what was decided.

mod expose;
mod plan;
mod widen;

use self::plan::tiles::Planner;
use self::plan::{obstacles, remarks};
use crate::analysis::{allocas, timing};
use crate::emit::atomics::mark_unshared;
use crate::emit::remarks::stays_scalar;
use crate::emit::storage::Storage;
use crate::llvm::Function;
use crate::model::body::{self, Body, Code, Draft, Kernels};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::kernel::Kernel;
use crate::model::primitive::Primitives;

pub fn run<'ir>(
    context: &Context<'ir>,
    kernels: Kernels<'ir, Function<'ir>>,
) -> Result<Kernels<'ir, Draft<'ir>>> {
    let regions = kernels
        .iter()
        .flat_map(|(kernel, split)| split.regions.iter().map(move |region| (kernel, region.body)));
    expose::run(context, &regions.collect::<Vec<_>>())?;
    let primitives = Primitives::of(context.module);
    body::map_regions(kernels, |kernel, function| Ok(vectorize(context, kernel, function, &primitives)))
}

fn vectorize<'ir>(
    context: &Context<'ir>,
    kernel: &Kernel<'ir>,
    function: Function<'ir>,
    primitives: &Primitives<'ir>,
) -> Draft<'ir> {
    if let Some((at, reason)) = obstacles::find(function, primitives) {
        stays_scalar(kernel, function, Some(at), reason);
        return Draft::new(function);
    }
    mark_unshared(function);
    let mut storage = Storage::of_tile(0);
    let cycles_per_cost = timing::cycles(function, 1.0, primitives);
    allocas::of(function).into_iter().for_each(|alloca| storage.adopt(alloca, true));
    let tile_bytes_per_item = storage.bytes_per_item;
    let planner = Planner { context, kernel, function, primitives };
    let Some(candidates) = planner.plan() else {
        stays_scalar(kernel, function, None, "gathers or lane-by-lane work would make vector code slower");
        return Draft::Scalar { function, tile_bytes_per_item };
    };
    let best = &candidates[0];
    remarks::vectorized(kernel, function, &best.plan);
    let streamed = function
        .instructions()
        .filter(|&store| best.plan.access(store).is_some_and(|access| access.is_streamed));
    let layout = context.module.layout();
    let body = Body {
        code: Code::Vector(
            candidates.iter().map(|candidate| widen::emit(kernel, function, &candidate.plan)).collect(),
        ),
        tile_bytes_per_item,
        streamed_bytes: streamed.map(|store| layout.store_size(store.operand(0).ty())).sum(),
        cycles: cycles_per_cost.map(|cycles| cycles * best.cost),
    };
    function.erase_function();
    Draft::Vectorized(body)
}
