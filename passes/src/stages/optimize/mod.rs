//! Runs LLVM's default pipeline for the target, and AddressSanitizer if it is asked for.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-optimize`

mod workarounds;

use crate::analysis::address;
use crate::llvm::{Builder, Function};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::target::VectorIsa;

pub fn run(context: &Context) -> Result {
    if context.options.optimizes() {
        // If vectorizing is off, LLVM's own vectorizers must not run either. The `default` pipelines have no
        // option for that, but the vectorizers skip functions with `noimplicitfloat`.
        let scalar = || context.module.definitions().filter(|_| !context.options.vectorizes());
        scalar().for_each(|function| function.function_attributes().add("noimplicitfloat"));
        context.run_optional_llvm(&format!("default<O{}>", context.options.level))?;
        scalar().for_each(|function| function.function_attributes().remove("noimplicitfloat"));
    }
    if context.target.isa == VectorIsa::Avx512 {
        context.module.definitions().for_each(workarounds::avoid_faults);
    }
    if context.options.sanitize_address {
        context.module.definitions().for_each(expose_to_sanitizer);
        context.run_llvm("asan")?;
    }
    Ok(())
}

/// Casts each accessed pointer to the default address space, since AddressSanitizer ignores all others.
fn expose_to_sanitizer(function: Function) {
    function.function_attributes().add("sanitize_address");
    for access in function.instructions() {
        if let Some(pointer) = address::accessed_pointer(access) {
            let plain = Builder::before(access).pointer_cast(pointer, function.module().pointer());
            address::set_accessed_pointer(access, plain);
        }
    }
}
