//! Gives each kernel its range entry, its subhandler and its descriptor.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-entries`
//!
//! The *range entry* runs a box of groups, and holds all of the kernel's code. The *subhandler*, the exported
//! function that upstream's interface expects, calls it for one group. The *descriptor* tells the runtime of both.
//!
//! ```text
//!   K.SYCLNCPU                      one_group
//!     K.range                       range, frame
//!       for each group
//!         for each region in turn   group, exchange
//!           for each tile           sweep
//! ```

mod checker;
mod descriptor;
mod exchange;
mod frame;
mod group;
mod one_group;
mod range;
mod routines;
mod sweep;
mod thread_state;

use self::checker::Checker;
use self::descriptor::Descriptors;
use self::frame::ScratchLayout;
use self::range::RangeEntry;
use crate::emit::annotations;
use crate::model::body::{Body, Code, Kernels};
use crate::model::context::Context;
use crate::model::error::Result;

pub fn run(context: &Context, kernels: Kernels<Body>) -> Result {
    let mut descriptors = Descriptors::new(context);
    for (kernel, split) in &kernels {
        let tile_bytes = |body: &Body| {
            body.tile_bytes_per_item
                * u64::from(match &body.code {
                    Code::Vector { variants, .. } => variants[0].form.tile.items(),
                    Code::Scalar(split) if split.progress.is_some() => kernel.requirements.sub_group_size,
                    Code::Scalar(_) => 1,
                })
        };
        let most_tile_bytes = split.regions.iter().map(|region| tile_bytes(&region.body)).max().unwrap_or(0);
        let checker = Checker::new(context, kernel);
        let scratch = ScratchLayout::new(kernel, checker.table_bytes(), most_tile_bytes);
        let entry = RangeEntry { context, kernel, split, scratch, checker }.emit()?;
        if kernel.may_retype_memory {
            annotations::drop_type_based_aliasing(entry);
        }
        for export in &kernel.exports {
            let descriptor = descriptors.add(kernel, export, split, scratch, entry);
            if context.version.rank == 0 {
                let subhandler = one_group::add_subhandler(
                    kernel,
                    export,
                    context.target.isa,
                    entry,
                    scratch,
                    descriptors.homes(),
                );
                descriptors.list(export, descriptor, subhandler);
            }
        }
    }
    descriptors.finish();
    routines::finish(context);
    checker::link_hooks(context)?;
    context.run_llvm("globaldce")
}
