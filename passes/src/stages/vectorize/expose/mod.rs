//! Rewrites the scalar regions before planning, to expose access patterns that vectorize well. `indices`
//! makes strides easier to prove, `choices` removes small branches, `bundles` merges adjacent accesses that would otherwise be gathers or
//! scatters, and `words` turns short vectors into integers.

mod bundles;
mod choices;
mod indices;
mod words;

use super::plan::obstacles;
use super::plan::tiles::Planner;
use crate::emit::{annotations, control, normalize};
use crate::llvm::Function;
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::kernel::Kernel;
use crate::model::primitive::Primitives;

/// Operations on the kernel's own vector types are scalarized, since each component is then vectorized across
/// work-items.
const SCALARIZE: &str = "scalarizer,early-cse";
const TIDY_CHOICES: &str = "function(instsimplify,early-cse,simplifycfg)";
const UNROLL_AS_REQUESTED: &str =
    "function(loop-unroll<no-partial;no-peeling;no-runtime;no-upperbound;full-unroll-max=0>)";

pub fn run(context: &Context, regions: &[(&Kernel, Function)]) -> Result {
    for &(_, function) in regions {
        if obstacles::excess_of_vector_indexing(function).is_none() {
            context.run_llvm_on(function, SCALARIZE)?;
        }
        function.remove_unreachable_blocks();
        control::merge_returns(function);
        indices::extend_early(function);
    }
    context.run_llvm("function(early-cse,loop-mssa(licm))")?;
    normalize::run(context)?;

    let for_each_region = |rewrite: &mut dyn FnMut(&Planner)| {
        let primitives = &Primitives::of(context.module);
        for &(kernel, function) in
            regions.iter().filter(|(_, function)| obstacles::find(*function, primitives).is_none())
        {
            rewrite(&Planner { context, kernel, function, primitives });
        }
    };
    let mut flattens = false;
    for_each_region(&mut |planner| flattens |= choices::flatten(&planner.certain_shapes()));
    if flattens {
        context.run_llvm(TIDY_CHOICES)?;
        regions.iter().for_each(|&(_, function)| control::merge_returns(function));
        normalize::run(context)?;
    }
    let mut unrolls = false;
    for_each_region(&mut |planner| unrolls |= bundles::unroll_row_walks(&planner.plain_shapes()));
    if unrolls {
        context.run_llvm(UNROLL_AS_REQUESTED)?;
        normalize::run(context)?;
        regions.iter().for_each(|&(_, function)| annotations::remove_hints(function));
    }
    for_each_region(&mut |planner| bundles::bundle(&planner.plain_shapes()));
    regions.iter().for_each(|&(_, function)| words::pack(function));
    Ok(())
}
