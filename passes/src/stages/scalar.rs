//! Finishes each region that is not vectorized, so that it can run for one work-item at a time.
//!
//! Vector code performs sub-group collectives in registers. Scalar code cannot, so the region is split again
//! at them, as the kernel was at its barriers, and the work-items of a sub-group take turns to run each
//! piece.

use super::regions;
use crate::analysis::order::Order;
use crate::analysis::{allocas, timing};
use crate::emit::annotations;
use crate::emit::atomics::{finish_atomics, mark_unshared};
use crate::emit::remarks::stays_scalar;
use crate::emit::storage::Storage;
use crate::llvm::Function;
use crate::model::body::{self, Body, Code, Draft, Kernels};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::kernel::Kernel;
use crate::model::primitive::Primitives;

/// Allocas above this size in bytes move to scratch memory, since the calling thread's stack may be small.
const MAX_STACK_ALLOCA: u64 = 4 << 10;

pub fn run<'ir>(
    context: &Context<'ir>,
    kernels: Kernels<'ir, Draft<'ir>>,
) -> Result<Kernels<'ir, Body<'ir>>> {
    let primitives = Primitives::of(context.module);
    body::map_regions(kernels, |kernel, draft| match draft {
        Draft::Vectorized(body) => Ok(body),
        Draft::Scalar(function) => {
            if !context.options.vectorizes() {
                stays_scalar(kernel, function, None, "vectorisation is off");
            }
            finish(kernel, function, &primitives)
        }
    })
}

fn finish<'ir>(
    kernel: &Kernel<'ir>,
    function: Function<'ir>,
    primitives: &Primitives<'ir>,
) -> Result<Body<'ir>> {
    // A prefetch for each work-item would cost more than it gains.
    annotations::remove_hints(function);
    mark_unshared(function);
    finish_atomics(function, kernel);
    let mut storage = Storage::of_tile();
    for alloca in allocas::larger_than(MAX_STACK_ALLOCA, function) {
        storage.adopt(alloca, false);
    }
    let cycles = timing::cycles(function, timing::of_scalar(&Order::of(function)), primitives);
    let code = Code::Scalar(regions::split_at_sub_group_collectives(
        function,
        kernel.may_wait,
        &mut storage,
        primitives,
    )?);
    Ok(Body {
        code,
        busy_counts: [None; 2],
        tile_bytes_per_item: storage.bytes_per_item,
        streamed_bytes: 0,
        cycles,
    })
}
