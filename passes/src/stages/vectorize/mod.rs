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
//! | File | Phase |
//! |---|---|
//! | `obstacles`, `plan`, `cost`, `streaming`, `remarks` | whether, in which tiles, and why |
//! | `indices`, `bundles` | making patterns of access visible |
//! | `guess` | testing strides |
//! | `linearize` | control flow |
//! | `widener`, `values`, `wide`, `pitch` | values |
//! | `operations`, `reciprocal_root`, `each_lane`, `atomics`, `memory`, `transpose` | instructions |

mod atomics;
mod bundles;
mod cost;
mod each_lane;
mod guess;
mod indices;
mod linearize;
mod memory;
mod obstacles;
mod operations;
mod pitch;
mod plan;
mod reciprocal_root;
mod remarks;
mod streaming;
mod transpose;
mod values;
mod wide;
mod widener;

use self::linearize::Linearizer;
use self::plan::{Candidate, Planner};
use self::values::Values;
use self::widener::Widener;
use crate::analysis::shapes::{Shapes, Step};
use crate::analysis::{allocas, timing};
use crate::emit::atomics::{finish_atomics, mark_unshared};
use crate::emit::remarks::stays_scalar;
use crate::emit::storage::Storage;
use crate::emit::{annotations, control, normalize, work_item_function};
use crate::llvm::{Builder, Function, Value};
use crate::model::body::{self, Body, Code, Draft, Kernels, Tile, Variant};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::inputs::Input;
use crate::model::kernel::Kernel;
use crate::model::primitive::{Id, Primitives};

/// Vector types are taken apart, since each component is vectorized across work-items.
const SCALARIZE: &str = "function(scalarizer,early-cse)";
const UNROLL_AS_REQUESTED: &str =
    "function(loop-unroll<no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>)";

pub fn run(context: &Context, kernels: Kernels<Function>) -> Result<Kernels<Draft>> {
    let regions = kernels
        .iter()
        .flat_map(|(kernel, split)| split.regions.iter().map(move |region| (kernel, region.body)));
    expose_patterns(context, &regions.collect::<Vec<_>>())?;
    let primitives = Primitives::of(context.module);
    body::map_regions(kernels, |kernel, function| Ok(vectorize(context, kernel, function, &primitives)))
}

/// Rewrites the scalar regions so that their accesses show the patterns that vectors serve well.
fn expose_patterns(context: &Context, regions: &[(&Kernel, Function)]) -> Result {
    context.run_llvm(SCALARIZE)?;
    for &(_, function) in regions {
        function.remove_unreachable_blocks();
        control::merge_returns(function);
        indices::extend_early(function);
    }
    context.run_llvm("function(early-cse,loop-mssa(licm))")?;
    normalize::run(context)?;

    let for_each_region = |rewrite: &mut dyn FnMut(&Shapes)| {
        let primitives = &Primitives::of(context.module);
        for &(kernel, function) in
            regions.iter().filter(|(_, function)| obstacles::find(*function, primitives).is_none())
        {
            rewrite(&Planner { context, kernel, function, primitives }.plain_shapes());
        }
    };
    let mut unrolls = false;
    for_each_region(&mut |shapes| unrolls |= bundles::unroll_row_walks(shapes));
    if unrolls {
        context.run_llvm(UNROLL_AS_REQUESTED)?;
        normalize::run(context)?;
        regions.iter().for_each(|&(_, function)| annotations::remove_hints(function));
    }
    for_each_region(&mut bundles::bundle);
    Ok(())
}

fn vectorize(context: &Context, kernel: &Kernel, function: Function, primitives: &Primitives) -> Draft {
    if let Some((at, reason)) = obstacles::find(function, primitives) {
        stays_scalar(kernel, function, Some(at), reason);
        return Draft::new(function);
    }
    mark_unshared(function);
    let mut storage = Storage::of_tile(0);
    let cycles_per_cost = timing::cycles(function, 1.0, primitives);
    allocas::of(function).into_iter().for_each(|variable| storage.adopt(variable, true));
    let tile_bytes_per_item = storage.bytes_per_item;
    let planner = Planner { context, kernel, function, primitives };
    let Some(candidates) = planner.plan() else {
        stays_scalar(kernel, function, None, "gathers or lane-by-lane work would make vector code slower");
        return Draft::Scalar { function, tile_bytes_per_item };
    };
    let best = &candidates[0];
    let estimator = planner.estimator(&best.shapes, best.form.tile);
    remarks::vectorized(kernel, function, &estimator);
    let streamed = if kernel.may_stream && !best.form.is_partial {
        streaming::stores(function, &estimator)
    } else {
        Vec::new()
    };
    let layout = context.module.layout();
    let body = Body {
        code: Code::Vector(candidates.iter().map(|candidate| emit(&planner, candidate, &streamed)).collect()),
        tile_bytes_per_item,
        streamed_bytes: streamed.iter().map(|store| layout.store_size(store.operand(0).ty())).sum(),
        cycles: cycles_per_cost.map(|cycles| cycles * best.cost),
    };
    function.erase_function();
    Draft::Vectorized(body)
}

fn emit(planner: &Planner, candidate: &Candidate, streamed: &[Value]) -> Variant {
    let (source, shapes, form) = (planner.function, &candidate.shapes, candidate.form);
    let suffix = format!("{}{}", if form.is_partial { "partial" } else { "tile" }, form.tile);
    let function = work_item_function::sibling(source, &suffix, source.module().void());
    let builder = Builder::at_end(function.append_block("entry"));
    let mut values = Values::default();
    for (parameter, rows) in parameter_rows(&builder, source, shapes, form.tile) {
        values.define(parameter, rows.into_iter().map(values::scalar).collect());
    }
    let (primitives, isa) = (planner.primitives, planner.context.target.isa);
    let streamed = if form.is_partial { &[] } else { streamed };
    Linearizer::emit(Widener { builder, shapes, primitives, isa, form, values, masks: Vec::new(), streamed });
    finish_atomics(function, planner.kernel);
    Variant { form, function, test: guess::assumption_test(source, shapes, form.tile) }
}

/// Each parameter of `source` with its value for the first work-item of each row, in the function
/// that is being built. The caller passes those of the first row.
fn parameter_rows<'a>(
    builder: &'a Builder,
    source: Function,
    shapes: &'a Shapes,
    tile: Tile,
) -> impl Iterator<Item = (Value, Vec<Value>)> + 'a {
    let function = builder.function();
    source.parameters().zip(function.parameters()).map(move |(parameter, first)| {
        let row = |row: u32| match shapes.of(parameter).y {
            Step::Fixed(stride) => guess::advance(builder, first, stride * i64::from(row)),
            // Only the linear id has a stride that is not constant.
            _ => builder.add(
                first,
                builder.mul(Input::Id(Id::LocalSize(0)).of(function), builder.module.i64(row.into())),
            ),
        };
        let rows = if shapes.of(parameter).y == Step::Fixed(0) { 1 } else { tile.rows };
        (parameter, (0..rows).map(row).collect())
    })
}
