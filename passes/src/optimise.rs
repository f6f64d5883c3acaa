//! Runs LLVM's default pipeline for the target, and AddressSanitizer if it is asked for.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-optimize`

use crate::context::Context;
use crate::error::Result;
use crate::llvm::{Builder, Function};
use crate::target::VectorIsa;
use crate::{address, back_end};

pub fn run(context: &Context) -> Result {
    if context.options.optimises() {
        // LLVM's vectorisers heed this attribute, and the named pipelines take no option for it.
        let scalar = || context.module.definitions().filter(|_| !context.options.vectorises());
        scalar().for_each(|function| function.function_attributes().add("noimplicitfloat"));
        context.run_llvm(&format!("default<O{}>", context.options.level))?;
        scalar().for_each(|function| function.function_attributes().remove("noimplicitfloat"));
    }
    if context.target.isa == VectorIsa::Avx512 {
        context.module.definitions().for_each(back_end::avoid_faults);
    }
    if context.options.sanitize_address {
        context.module.definitions().for_each(expose_to_sanitiser);
        context.run_llvm("asan")?;
    }
    Ok(())
}

/// The sanitiser passes over all address spaces but the default one.
fn expose_to_sanitiser(function: Function) {
    function.function_attributes().add("sanitize_address");
    for access in function.instructions() {
        if let Some(pointer) = address::accessed_pointer(access) {
            let plain = Builder::before(access).pointer_cast(pointer, function.module().pointer());
            address::set_accessed_pointer(access, plain);
        }
    }
}
