//! Rewrites a region before planning, to expose access patterns that vectorize well. Scalar code is made from a copy
//! that has none of this.
//!
//! | File | Does |
//! |---|---|
//! | `indices` | makes strides easier to prove |
//! | `choices` | removes small branches |
//! | `private` | takes apart the vectors in private arrays |
//! | `copies` | turns copies of small structs into loads and stores |
//! | `bundles` | merges adjacent accesses that would otherwise be gathers or scatters |
//! | `words` | turns short vectors into integers, and keeps those whole where it can |

mod bundles;
mod choices;
mod copies;
mod indices;
mod private;
mod words;

use super::plan::obstacles::{self, Obstacle};
use super::plan::tiles::{Packing, Planner};
use crate::analysis::order::Order;
use crate::analysis::{allocas, timing};
use crate::emit::{annotations, control, normalize};
use crate::model::error::Result;

/// Operations on the kernel's own vector types are scalarized, since each component is then vectorized across
/// work-items.
const SCALARIZE: &str = "scalarizer,early-cse";
const TIDY_CHOICES: &str = "instsimplify,early-cse,simplifycfg";
const UNROLL_AS_REQUESTED: &str =
    "loop-unroll<no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>";

/// It stops early for a region that must stay scalar.
pub fn run<'ir>(planner: &Planner<'_, 'ir>) -> Result<std::result::Result<Packing, Obstacle<'ir>>> {
    let Planner { context, function, primitives, .. } = *planner;
    let packing = scalarize(planner)?;
    function.remove_unreachable_blocks();
    control::merge_returns(function);
    indices::extend_early(function);
    context.run_llvm_on(function, "early-cse,loop-mssa(licm)")?;
    normalize::run(context, function)?;
    if let Some((at, reason)) = obstacles::find(function, primitives) {
        return Ok(Err(Obstacle { at, reason }));
    }
    if choices::flatten(&planner.certain_shapes()) {
        context.run_llvm_on(function, TIDY_CHOICES)?;
        control::merge_returns(function);
        normalize::run(context, function)?;
    }
    if !allocas::of(function).is_empty() {
        private::take_vectors_apart(function, &planner.plain_shapes());
    }
    if bundles::unroll_row_walks(&planner.plain_shapes()) {
        context.run_llvm_on(function, UNROLL_AS_REQUESTED)?;
        normalize::run(context, function)?;
        annotations::remove_hints(function);
    }
    bundles::bundle(&planner.plain_shapes());
    if function.instructions().any(|copy| copies::words_in(copy).is_some()) {
        copies::expand(&planner.plain_shapes());
    }
    if words::pack(function) {
        context.run_llvm_on(function, "dce")?;
    }
    Ok(Ok(packing))
}

fn scalarize(&Planner { context, function, .. }: &Planner) -> Result<Packing> {
    let has_vectors = function.instructions().any(|instruction| instruction.ty().is_vector());
    if !has_vectors || obstacles::excess_of_vector_indexing(function).is_some() {
        return Ok(Packing { time: 1.0, size: 1.0 });
    }
    let size = || function.instructions().len() as f64;
    let before = (timing::with_vectors(&Order::of(function), context.target.isa), size());
    context.run_llvm_on(function, SCALARIZE)?;
    let after = (timing::of_scalar(&Order::of(function)), size());
    Ok(Packing { time: (before.0 / after.0).min(1.0), size: (before.1 / after.1).min(1.0) })
}
