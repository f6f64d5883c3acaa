//! Makes functions that run a region for a *tile* of work-items at once.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-vectorize`
//!
//! A tile is `rows` rows in y, each of `columns` vectors of `lanes` work-items in x. A value that is
//! the same along y is computed once for all rows, and one with a stride along x once for a row, so a
//! tile shares loads and overlaps chains of dependencies as register tiling by hand does.
//!
//! Each region gets several [`Form`]s. The first is large and may assume things of its tile, such as
//! that a bounds check goes the same way for all; a test function says where it applies. The last is
//! one vector under a mask, and takes any work-items.
//!
//! This is legal because work-items are independent between barriers, and each one's own operations
//! keep their order. Nothing here reorders floating-point arithmetic.
//!
//! Left undone: lanes always lie along x, so a narrow group fills only some; and a kernel's own loops
//! are never the ones that are vectorized.
//!
//! `expose` prepares the scalar code, `plan` decides everything, and `widen` emits what was decided.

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
