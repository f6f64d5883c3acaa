//! Rewrites the scalar regions before planning, to expose access patterns that vectorize well. `indices`
//! makes strides easier to prove, `bundles` merges adjacent accesses that would otherwise be gathers or
//! scatters, and `words` turns short vectors into integers.

mod bundles;
mod indices;
mod words;

use super::plan::obstacles;
use super::plan::tiles::Planner;
use crate::analysis::shapes::Shapes;
use crate::emit::{annotations, control, normalize};
use crate::llvm::Function;
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::kernel::Kernel;
use crate::model::primitive::Primitives;

/// Operations on the kernel's own vector types are scalarized, since each component is then vectorized across
/// work-items.
const SCALARIZE: &str = "scalarizer,early-cse";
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
    regions.iter().for_each(|&(_, function)| words::pack(function));
    Ok(())
}
