//! The IR of the oneAPI Construction Kit, to which DPC++'s Native CPU target partly lowers its own. Built-ins are named
//! `__mux_*`, and the attribute `"mux-kernel"` marks kernels.

use super::opencl::combination;
use crate::llvm::{Function, Module, Operand};
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::kernel_function::{self, KERNEL_ATTRIBUTE, SPIR_FUNCTION_CONVENTION};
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
    let is_entry =
        |function: Function| function.function_attributes().string(KERNEL).as_deref() == Some("entry-point");
    let has_entry = module.definitions().any(is_entry);
    let is_wanted = |&function: &Function| {
        kernel_function::is_kernel(function)
            || if has_entry { is_entry(function) } else { is_kernel(function) }
    };
    let wanted = Vec::from_iter(module.definitions().filter(is_wanted));
    wanted.iter().for_each(|function| function.function_attributes().set_string(KERNEL_ATTRIBUTE, ""));
    let origins = error::collect(wanted.iter().map(|&function| origin(function)))?;
    for (vectorized, origin) in wanted.into_iter().zip(origins).filter(|(kernel, origin)| kernel != origin) {
        vectorized.set_convention(SPIR_FUNCTION_CONVENTION);
        vectorized.function_attributes().remove_string(KERNEL_ATTRIBUTE);
        origin.function_attributes().set_string(KERNEL_ATTRIBUTE, "");
    }
    module.functions().for_each(|function| function.function_attributes().remove_string(KERNEL));
    Ok(())
}

fn origin(kernel: Function) -> Result<Function> {
    let refuse = |state: &str| {
        let cause = format!("the Construction Kit {state}; take the IR from before its passes");
        Err(Error::new(ErrorKind::Unsupported, cause).at(*kernel).into())
    };
    let origin = match kernel.attachment(VECTORIZED_FROM).as_deref() {
        None => Some(kernel),
        Some([_, Operand::Constant(origin)]) => origin.as_function(),
        Some(_) => None,
    };
    match origin.filter(|origin| !origin.is_declaration() && origin.attachment(VECTORIZED_FROM).is_none()) {
        None => refuse("has vectorized this kernel, and the scalar one is missing"),
        Some(origin) if SCHEDULED.iter().any(|kind| origin.attachment(kind).is_some()) => {
            refuse("has given this kernel its scheduling parameters or its loops")
        }
        Some(origin) => Ok(origin),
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
