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
//! are never the ones that are vectorised.
//!
//! | File | Phase |
//! |---|---|
//! | `obstacles`, `plan`, `cost`, `streaming`, `remarks` | whether, in which tiles, and why |
//! | `indices`, `bundles` | making patterns of access visible |
//! | `guess` | testing strides |
//! | `linearise` | control flow |
//! | `widener`, `values`, `wide`, `pitch` | values |
//! | `operations`, `reciprocal_root`, `each_lane`, `atomics`, `memory`, `transpose` | instructions |

mod atomics;
mod bundles;
mod cost;
mod each_lane;
mod guess;
mod indices;
mod linearise;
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

use std::fmt;

use crate::context::Context;
use crate::control;
use crate::error::{self, Result};
use crate::llvm::{Builder, Function, Value};
use crate::primitive::{Id, Primitives};
use crate::regions::inputs::{self, Input};
use crate::regions::storage::Storage;
use crate::regions::{self, Kernel, Split};
use crate::shapes::{Order, Shapes, Step};
use crate::{annotations, normalise, variables};
use linearise::Lineariser;
use plan::{Candidate, Planner};
use values::Values;
use widener::Widener;

const CLEAN: &str =
    "function(sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm))";
/// Vector types are taken apart, since each component is vectorised across work-items.
const SCALARISE: &str = "function(scalarizer,early-cse)";
const UNROLL_AS_REQUESTED: &str =
    "function(loop-unroll<no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>)";
/// Private variables above this size are kept off the stack, since the caller's may be small.
const MAX_STACK_VARIABLE: u64 = 4 << 10;

#[derive(Clone, Copy, PartialEq)]
pub struct Tile {
    pub lanes: u32,
    pub columns: u32,
    pub rows: u32,
}

impl Tile {
    pub fn width(self) -> u32 {
        self.lanes * self.columns
    }

    pub fn items(self) -> u32 {
        self.width() * self.rows
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width(), self.rows)
    }
}

#[derive(Clone, Copy)]
pub struct Form {
    pub tile: Tile,
    /// Whether a row may have fewer work-items than the tile is wide. There is then one column.
    pub is_partial: bool,
}

pub struct Variant {
    pub form: Form,
    pub function: Function,
    /// Says whether `function` is right for a tile.
    pub test: Option<Function>,
}

pub enum Code {
    /// Split again, if it has sub-group collectives.
    Scalar(Split<Function>),
    Vector(Vec<Variant>),
}

/// A region, ready to be run.
pub struct Body {
    pub code: Code,
    pub tile_bytes_per_item: u64,
    /// What each work-item writes with stores that may go past the caches.
    pub streamed_bytes: u64,
    /// An estimate for one work-item, unless a loop or a call hides it.
    pub cycles: Option<f64>,
}

pub fn run(context: &Context, kernels: Vec<(Kernel, Split<Function>)>) -> Result<Vec<(Kernel, Split<Body>)>> {
    if context.options.optimises() {
        context.run_llvm(CLEAN)?;
    }
    if context.options.vectorises() {
        let regions = kernels
            .iter()
            .flat_map(|(kernel, split)| split.regions.iter().map(move |region| (kernel, region.body)));
        expose_patterns(context, &regions.collect::<Vec<_>>())?;
    }
    let primitives = Primitives::of(context.module);
    let lower = |(kernel, split): (Kernel, Split<Function>)| {
        let bodies = split.try_map(|function| body(context, &kernel, function, &primitives));
        let bodies = bodies.map_err(|errors| error::in_kernel(errors, &kernel.name))?;
        Ok((kernel, bodies))
    };
    kernels.into_iter().map(lower).collect()
}

/// Rewrites the scalar regions so that their accesses show the patterns that vectors serve well.
fn expose_patterns(context: &Context, regions: &[(&Kernel, Function)]) -> Result {
    context.run_llvm(SCALARISE)?;
    for &(_, function) in regions {
        function.remove_unreachable_blocks();
        control::merge_returns(function);
        indices::extend_early(function);
    }
    context.run_llvm("function(early-cse,loop-mssa(licm))")?;
    normalise::run(context)?;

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
        normalise::run(context)?;
        regions.iter().for_each(|&(_, function)| annotations::remove_hints(function));
    }
    for_each_region(&mut bundles::bundle);
    Ok(())
}

fn body(context: &Context, kernel: &Kernel, function: Function, primitives: &Primitives) -> Result<Body> {
    let mut storage = Storage::of_tile();
    atomics::mark_unshared(function);
    let is_open_ended = Order::of(function).has_loops()
        || function.instructions().any(|call| primitives.is_foreign_effect(call));
    let cycles = |cost: f64| (!is_open_ended).then_some(cost / cost::ISSUE_WIDTH);

    if !context.options.vectorises() {
        remarks::scalar(kernel, function, None, "vectorisation is off");
    } else if let Some((at, reason)) = obstacles::find(function, primitives) {
        remarks::scalar(kernel, function, Some(at), reason);
    } else {
        variables::of(function).into_iter().for_each(|variable| storage.adopt(variable, true));
        let planner = Planner { context, kernel, function, primitives };
        if let Some(candidates) = planner.plan() {
            let best = &candidates[0];
            let estimator = planner.estimator(&best.shapes, best.form.tile);
            remarks::vectorised(kernel, function, &estimator);
            let streamed = if kernel.may_stream && !best.form.is_partial {
                streaming::stores(function, &estimator)
            } else {
                Vec::new()
            };
            let layout = context.module.layout();
            let body = Body {
                code: Code::Vector(
                    candidates.iter().map(|candidate| emit(&planner, candidate, &streamed)).collect(),
                ),
                tile_bytes_per_item: storage.bytes_per_item,
                streamed_bytes: streamed.iter().map(|store| layout.store_size(store.operand(0).ty())).sum(),
                cycles: cycles(best.cost),
            };
            function.erase_function();
            return Ok(body);
        }
        remarks::scalar(kernel, function, None, "gathers or lane-by-lane work would make vector code slower");
    }

    atomics::finish(function, kernel);
    let cycles = cycles(cost::of_scalar(&Order::of(function)));
    for variable in variables::larger_than(MAX_STACK_VARIABLE, function) {
        storage.adopt(variable, false);
    }
    let code = Code::Scalar(regions::split_at_sub_group_collectives(function, &mut storage, primitives)?);
    Ok(Body { code, tile_bytes_per_item: storage.bytes_per_item, streamed_bytes: 0, cycles })
}

fn emit(planner: &Planner, candidate: &Candidate, streamed: &[Value]) -> Variant {
    let (source, shapes, form) = (planner.function, &candidate.shapes, candidate.form);
    let suffix = format!("{}{}", if form.is_partial { "partial" } else { "tile" }, form.tile);
    let function = inputs::sibling(source, &suffix, source.module().void());
    let builder = Builder::at_end(function.append_block("entry"));
    let mut values = Values::default();
    for (parameter, rows) in parameter_rows(&builder, source, shapes, form.tile) {
        values.define(parameter, rows.into_iter().map(values::scalar).collect());
    }
    let (primitives, isa) = (planner.primitives, planner.context.target.isa);
    let streamed = if form.is_partial { &[] } else { streamed };
    Lineariser::emit(Widener { builder, shapes, primitives, isa, form, values, masks: Vec::new(), streamed });
    atomics::finish(function, planner.kernel);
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
