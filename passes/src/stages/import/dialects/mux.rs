//! The IR of the oneAPI Construction Kit, to which DPC++'s Native CPU target partly lowers its own. Built-ins are named
//! `__mux_*`, and the attribute `"mux-kernel"` marks kernels.

use super::opencl::combination;
use crate::llvm::{Function, Module, Operand};
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::kernel_function::{
    self, KERNEL_ATTRIBUTE, SPIR_FUNCTION_CONVENTION, SPIR_KERNEL_CONVENTION,
};
use crate::stages::import::builtin::{Builtin, Decoded, GroupFunction, Scope, Source};

pub const PREFIX: &str = "__mux_";

const KERNEL: &str = "mux-kernel";
/// On a function that runs several work-items in a call. It names the kernel from which that was made.
const VECTORIZED_FROM: &str = "codeplay_ca_vecz.derived";
/// On a function that takes the ids as parameters, and on one that loops over the work-items.
const SCHEDULED: [&str; 2] = ["mux_scheduled_fn", "codeplay_ca_wrapper"];

pub fn is_kernel(function: Function) -> bool {
    function.function_attributes().string(KERNEL).is_some()
}

/// Marks the entry points, or if there is none, all that the Kit calls kernels. A kernel must describe one work-item, so
/// one that the Kit has vectorized gives way to its origin.
pub fn mark_kernels(module: Module) -> Result {
    let role = |function: Function| function.function_attributes().string(KERNEL);
    let is_entry = |function| role(function).as_deref() == Some("entry-point");
    let has_entry = module.definitions().any(is_entry);
    for function in module.definitions() {
        if is_entry(function) || (!has_entry && is_kernel(function)) {
            function.function_attributes().set_string(KERNEL_ATTRIBUTE, "");
        }
    }
    module.functions().for_each(|function| function.function_attributes().remove_string(KERNEL));
    kernel_function::kernels(module).into_iter().for_each(prefer_scalar_origin);

    let is_scheduled = |kernel: &Function| SCHEDULED.iter().any(|kind| kernel.attachment(kind).is_some());
    let refuse = |kernel: Function| {
        let cause = "the Construction Kit has given this kernel its scheduling parameters or its loops; \
                     take the IR from before its passes";
        Error::new(ErrorKind::Unsupported, cause).at(*kernel)
    };
    error::all_of(kernel_function::kernels(module).into_iter().filter(is_scheduled).map(refuse).collect())
}

fn prefer_scalar_origin(kernel: Function) {
    let Some(link) = kernel.attachment(VECTORIZED_FROM) else { return };
    if kernel.convention() == SPIR_KERNEL_CONVENTION {
        kernel.set_convention(SPIR_FUNCTION_CONVENTION);
    }
    kernel.function_attributes().remove_string(KERNEL_ATTRIBUTE);
    let origin = if let [_, Operand::Constant(origin)] = link[..] { origin.as_function() } else { None };
    match origin.filter(|origin| !origin.is_declaration() && origin.attachment(VECTORIZED_FROM).is_none()) {
        Some(origin) => origin.function_attributes().set_string(KERNEL_ATTRIBUTE, ""),
        None => kernel.module().emit_warning(&format!(
            "ncpu: '{}' is left out: the Construction Kit has vectorized it, and its scalar kernel is missing",
            ncpu_names::readable(&kernel.name_bytes())
        )),
    }
}

pub fn decode(name: &str) -> Option<Decoded> {
    // The first argument of a barrier or of a work-group collective only identifies the call, and is skipped.
    match name {
        "mem_barrier" => return Some(Builtin::function("__ncpu_fence").into()),
        "work_group_barrier" | "sub_group_barrier" => {
            return Some(Builtin::Function(format!("__ncpu_{name}")).skipping(1));
        }
        _ => {}
    }
    let (scope, skipped, name) = match name.strip_prefix("work_group_") {
        Some(name) => (Scope::Group, 1, name),
        None => (Scope::SubGroup, 0, name.strip_prefix("sub_group_")?),
    };
    let (name, _type) = name.rsplit_once('_')?;
    let mut is_unsigned = false;
    let collective = match name {
        "all" | "any" => GroupFunction::vote(name == "all"),
        "broadcast" => GroupFunction::Broadcast,
        "shuffle" => GroupFunction::Shuffle(Source::Index),
        "shuffle_xor" => GroupFunction::Shuffle(Source::Xor),
        "shuffle_up" => GroupFunction::Shuffle(Source::Up),
        "shuffle_down" => GroupFunction::Shuffle(Source::Down),
        _ => {
            let (span, operator) = name.rsplit_once('_')?;
            is_unsigned = operator.starts_with('u');
            combination(&format!("{span}_{}", operator.strip_prefix(['f', 's', 'u']).unwrap_or(operator)))?
        }
    };
    Some(Decoded { skipped, ..Builtin::GroupFunction(Some(scope), collective).with_sign(is_unsigned) })
}
