//! Simplifies the kernels again, with what the options promise of every launch. This follows the `arithmetic` stage,
//! so that a fact changes no result.

use ncpu_abi::fact::{Fact, Place};

use super::{
    SIMPLIFY, UNROLL, alignment, fold_known_sizes, global_ids, lone_items, memories, tolerated, unrolling,
};
use crate::analysis::arguments;
use crate::emit::held;
use crate::llvm::{Function, Opcode, Value};
use crate::model::context::Context;
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::id_ranges::range_of;
use crate::model::kernel::Requirements;
use crate::model::kernel_function;
use crate::model::primitive::Primitives;

/// These settle the bounds checks that the ids' ranges decide.
const USE_RANGES: &str = "sccp,correlated-propagation,simplifycfg";

pub fn run(context: &Context) -> Result {
    let wanted = &context.options.kernel;
    let mut kernels = kernel_function::kernels(context.module);
    kernels.retain(|kernel| wanted.as_ref().is_none_or(|name| *name == kernel.name_bytes()));
    kernels.into_iter().try_for_each(|kernel| {
        tolerated::allow_wrapping(kernel);
        tolerated::define_conversions(kernel);
        apply(context, kernel)
    })
}

fn apply<'ir>(context: &Context<'ir>, kernel: Function<'ir>) -> Result {
    let facts = &context.options.facts;
    facts.iter().try_for_each(|&fact| substitute(kernel, fact))?;
    let requirements = Requirements::of(kernel, &context.target)?;
    let use_ids = || {
        fold_known_sizes(kernel, requirements, &Primitives::of(context.module));
        if context.options.optimizes() && !context.options.checks() {
            global_ids::recognize(kernel, requirements.full_size, &Primitives::of(context.module));
        }
        narrow_ids(kernel, facts);
    };
    if requirements.local_size == Some([1; 3]) && context.options.vectorizes() {
        lone_items::dissolve_groups(kernel);
    }
    use_ids();
    if context.options.optimizes() {
        memories::separate(kernel, |object| arguments::allocation_of(object, facts));
        context.run_llvm_on(kernel, &[USE_RANGES, SIMPLIFY].join(","))?;
        // The ranges may have removed a truncation that hid a global id.
        use_ids();
        unrolling::limit(
            kernel,
            requirements.sub_group_size.div_ceil(context.target.default_sub_group_size()),
        );
        context.run_llvm_on(kernel, UNROLL)?;
        held::in_registers(context, kernel)?;
        alignment::lower_in_accesses(kernel);
    }
    Ok(())
}

/// Tells LLVM the ids' ranges, and replaces each id that has only one value.
fn narrow_ids(kernel: Function, facts: &[Fact]) {
    let primitives = Primitives::of(kernel.module());
    for (declaration, primitive) in primitives.declarations() {
        if let Some((first, end)) = primitive.id().and_then(|id| range_of(id, facts)) {
            declaration.set_result_range(first, end);
        }
    }
    for call in kernel.instructions() {
        let range = primitives.id(call).and_then(|id| range_of(id, facts));
        if let Some((only, _)) = range.filter(|(first, end)| first + 1 == *end) {
            call.replace_and_erase(kernel.module().i64(only));
        }
    }
}

fn substitute(kernel: Function, fact: Fact) -> Result {
    let module = kernel.module();
    let values_at = |place: Place, within: Option<u32>| {
        if place.argument as usize >= kernel.parameter_count() {
            let cause = format!("{fact} names an argument that the kernel does not have. They count from 0");
            return Err(Error::new(ErrorKind::Invalid, cause).at(*kernel));
        }
        let is_there = move |&value: &Value| match within {
            None => arguments::place_of(value) == Some(place),
            Some(within) => arguments::pointee_of(value) == Some((place, within)),
        };
        let loads = kernel.instructions().filter(|load| load.is(Opcode::LLVMLoad));
        Ok(Vec::from_iter(kernel.parameters().chain(loads).filter(is_there)))
    };
    match fact {
        Fact::LocalSize(sizes) => Requirements::add_local_size(kernel, sizes)?,
        Fact::Value { place, within, bits, value } => {
            for known in values_at(place, within)?.into_iter().filter(|known| known.ty() == module.int(bits))
            {
                known.replace_uses_with(known.ty().int(value as i64));
            }
        }
        Fact::Alignment { place, bytes } => {
            for pointer in values_at(place, None)?.into_iter().filter(|pointer| pointer.ty().is_pointer()) {
                match pointer.parameter_index() {
                    Some(index) => kernel.parameter_attributes(index).add_number("align", bytes.into()),
                    None => pointer.set_metadata("align", Some(module.node(&[module.i64(bytes.into())]))),
                }
            }
        }
        Fact::Allocation { place, .. } => _ = values_at(place, None)?,
        _ => {}
    }
    Ok(())
}
