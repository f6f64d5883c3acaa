//! `ncpu-entries`: gives each kernel its range entry, its subhandler and its descriptor.
//!
//! The range entry, `K.range`, holds all of the kernel's code: loops over groups, within them the
//! regions in turn, and within those loops over work-items or tiles. The subhandler only calls it.

mod descriptor;
mod exchange;
mod frame;
mod group;
mod one_group;
mod sweep;

use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::llvm::{Builder, Function, Ordering};
use crate::regions::{Kernel, Split, Traversal, sums};
use crate::target::VectorIsa;
use crate::vectorise::{Body, Code};
use descriptor::Descriptors;
use frame::{Frame, ScratchLayout};
use group::Group;
use sweep::Sweep;

/// What a range entry takes over from its kernel's attributes.
const INHERITED: [&str; 5] = [
    "denormal-fp-math",
    "denormal-fp-math-f32",
    "frame-pointer",
    "no-trapping-math",
    "no-signed-zeros-fp-math",
];

pub fn run(context: &Context, kernels: Vec<(Kernel, Split<Body>)>) -> Result {
    let mut descriptors = Descriptors::new(context);
    for (kernel, split) in &kernels {
        let tile_bytes = |body: &Body| {
            body.tile_bytes_per_item
                * u64::from(match &body.code {
                    Code::Vector(variants) => variants[0].form.tile.items(),
                    Code::Scalar(split) if split.progress.is_some() => kernel.requirements.sub_group_size,
                    Code::Scalar(_) => 1,
                })
        };
        let most_tile_bytes = split.regions.iter().map(|region| tile_bytes(&region.body)).max().unwrap_or(0);
        let scratch = ScratchLayout::new(kernel, most_tile_bytes);
        let entry = add_range_entry(context, kernel, split, scratch)?;
        let subhandler = one_group::add_subhandler(kernel, entry, scratch);
        descriptors.add(kernel, split, scratch, entry, subhandler);
    }
    descriptors.finish();
    context.run_llvm("globaldce")
}

fn functions(body: &Body) -> Vec<Function> {
    match &body.code {
        Code::Scalar(split) => split.regions.iter().map(|region| region.body).collect(),
        Code::Vector(variants) => {
            variants.iter().flat_map(|variant| [variant.function].into_iter().chain(variant.test)).collect()
        }
    }
}

fn add_range_entry(
    context: &Context,
    kernel: &Kernel,
    split: &Split<Body>,
    scratch: ScratchLayout,
) -> Result<Function> {
    let module = context.module;
    let parts: Vec<Function> = split.regions.iter().flat_map(|region| functions(&region.body)).collect();
    let entry = module.add_function("", module.void().function(&[module.pointer(); 4], false));
    entry.set_name_bytes(&[&kernel.name, b".range".as_slice()].concat());
    entry.internalise();
    context.target.stamp(entry);
    let attributes = entry.function_attributes();
    for key in INHERITED {
        parts[0]
            .function_attributes()
            .string(key)
            .into_iter()
            .for_each(|value| attributes.set_string(key, &value));
    }
    attributes.add("noinline");
    attributes.add("nounwind");
    attributes.add_number("uwtable", 2);
    for (index, name) in ["args", "launch", "groups", "scratch"].into_iter().enumerate() {
        entry.parameter(index).set_name(name);
    }
    // Nothing writes the launch or the range while the entry runs.
    [1, 2].into_iter().for_each(|index| entry.parameter_attributes(index).add("noalias"));

    let builder = Builder::at_end(entry.append_block("entry"));
    builder.set_location(kernel.subprogram.map(|model| entry.add_artificial_subprogram(model)));
    let streamed_bytes = split.regions.iter().map(|region| region.body.streamed_bytes).sum();
    let mut frame = Frame::new(&builder, kernel, parts[0], scratch, streamed_bytes);
    frame.kept = Some([(); 2].map(|()| builder.variable(module.int(64).array(split.kept_bytes.div_ceil(8)))));
    kernel.deferred_sums.into_iter().for_each(|_| sums::clear(&builder, frame.pending_sums));
    if kernel.traversal == Traversal::Rows {
        Sweep { frame: &frame, turn: None }.run(&split.regions[0].body);
    } else {
        let groups =
            [0, 1, 2].map(|dimension| ((frame.first_group[dimension], frame.end_group[dimension]), 1));
        builder.repeat_nested(groups, |group_id| {
            frame.group_id = Some(group_id);
            Group { frame: &frame, split, is_checked: context.options.check }.run();
        });
    }
    kernel.deferred_sums.into_iter().for_each(|ty| sums::flush(&builder, frame.pending_sums, ty));
    if streamed_bytes > 0 {
        builder.when(frame.streams, || match context.target.isa {
            VectorIsa::Neon => _ = builder.fence(Ordering::LLVMAtomicOrderingSequentiallyConsistent),
            _ => _ = builder.intrinsic("llvm.x86.sse.sfence", module.void(), &[]),
        });
    }
    builder.ret_void();

    // From the back, so that no instruction is moved twice.
    for call in frame.calls.take().into_iter().rev() {
        call.inline().ok_or_else(|| Error::new(ErrorKind::Internal, "a region cannot be inlined"))?;
    }
    parts.into_iter().for_each(Function::erase_function);
    Ok(entry)
}
