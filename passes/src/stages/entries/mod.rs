//! Gives each kernel its range entry, its subhandler and its descriptor.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-entries`
//!
//! The *range entry* runs a box of groups, and holds all of the kernel's code. The *subhandler*, the exported
//! function that upstream's interface expects, calls it for one group. The *descriptor* tells the runtime of both.
//!
//! ```text
//!   K.SYCLNCPU                      one_group
//!     K.range                       dispatch, if there are several versions; range, frame
//!       for each group
//!         for each region in turn   group, exchange
//!           for each tile           sweep
//! ```

mod checker;
mod descriptor;
mod dispatch;
mod exchange;
mod frame;
mod group;
mod one_group;
mod range;
mod sweep;
mod thread_state;
mod tuning;

use ncpu_abi::SCRATCH_ITEM_MULTIPLE;

use self::checker::Checker;
use self::descriptor::{Descriptors, Entry};
use self::frame::ScratchLayout;
use self::range::RangeEntry;
pub use self::tuning::carry_bitcode;
use crate::emit::annotations;
use crate::model::body::{Body, Code, Kernels};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::kernel::Kernel;
use crate::model::region::Split;
use crate::model::version::Role;

pub fn run<'ir>(context: &Context<'ir>, kernels: Kernels<'ir, Body<'ir>>) -> Result {
    let mut descriptors = Descriptors::new(context);
    for family in kernels.chunk_by(|_, (next, _)| next.version.role != Role::Main) {
        let kernel = &family[0].0;
        let entry = match family {
            [(kernel, split)] => emit(context, kernel, split, ".range")?,
            _ => emit_family(context, family)?,
        };
        for export in &kernel.exports {
            let descriptor = descriptors.add(family, export, entry);
            if context.version.rank == 0 {
                let subhandler =
                    one_group::add_subhandler(kernel, export, context.target.isa, entry, descriptors.homes());
                descriptors.list(export, descriptor, subhandler);
            }
        }
    }
    descriptors.finish();
    checker::link_hooks(context)?;
    context.run_llvm("globaldce")
}

fn emit_family<'ir>(
    context: &Context<'ir>,
    family: &[(Kernel<'ir>, Split<'ir, Body<'ir>>)],
) -> Result<Entry<'ir>> {
    let (mut versions, mut scratch_fixed, mut scratch_per_item) = (Vec::new(), 0, 0);
    for (number, (kernel, split)) in (1..).zip(family) {
        let own = emit(context, kernel, split, &format!(".range.{number}"))?;
        (scratch_fixed, scratch_per_item) =
            (own.scratch_fixed.max(scratch_fixed), own.scratch_per_item.max(scratch_per_item));
        versions.push((kernel, own.function));
    }
    Ok(Entry { function: dispatch::emit(context, &versions)?, scratch_fixed, scratch_per_item })
}

fn emit<'ir>(
    context: &Context<'ir>,
    kernel: &Kernel<'ir>,
    split: &Split<'ir, Body<'ir>>,
    suffix: &str,
) -> Result<Entry<'ir>> {
    let tile_bytes = |body: &Body| {
        body.tile_bytes_per_item
            * u64::from(match &body.code {
                Code::Vector(variants) => variants[0].form.tile.items(),
                Code::Scalar(split) if split.progress.is_some() => kernel.requirements.sub_group_size,
                Code::Scalar(_) => 1,
            })
    };
    let most_tile_bytes = split.regions.iter().map(|region| tile_bytes(&region.body)).max().unwrap_or(0);
    let checker = Checker::new(context, kernel);
    let scratch = ScratchLayout::new(kernel, checker.table_bytes(), most_tile_bytes);
    let function = RangeEntry { context, kernel, split, scratch, checker }.emit(suffix)?;
    if kernel.may_retype_memory {
        annotations::drop_type_based_aliasing(function);
    }
    let (scratch_fixed, per_item) = (scratch.group_storage, kernel.group_bytes_per_item);
    Ok(match kernel.version.choices.cut.map(|cut| u64::from(cut).next_multiple_of(SCRATCH_ITEM_MULTIPLE)) {
        Some(capacity) => {
            Entry { function, scratch_fixed: scratch_fixed + capacity * per_item, scratch_per_item: 0 }
        }
        None => Entry { function, scratch_fixed, scratch_per_item: per_item },
    })
}
