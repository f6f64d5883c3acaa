//! Runs LLVM's optimizations for the target, each function with the [`Effort`] that it deserves, and
//! AddressSanitizer if it is asked for.
//!
//! `opt -load-pass-plugin libncpu.so -passes=ncpu-optimize`

mod compact;
mod divisions;
mod indices;
mod long_conversions;
mod long_products;
mod masks;
mod routines;
mod workarounds;

use crate::analysis::address;
use crate::llvm::{Builder, Function};
use crate::model::context::Context;
use crate::model::effort::Effort;
use crate::model::error::Result;
use crate::model::routine::Routine;
use crate::model::target::VectorIsa;

/// What is left of the default pipeline without the passes that gain nothing on our vector code.
const CLEANUP: &str = "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,correlated-propagation,\
    loop-mssa(licm,simple-loop-unswitch),early-cse<memssa>,aggressive-instcombine,instcombine<no-verify-fixpoint>,\
    vector-combine,adce,simplifycfg";
const COMBINE_INTO_VECTORS: &str = "slp-vectorizer,vector-combine,instcombine<no-verify-fixpoint>";

pub fn run(context: &Context) -> Result {
    if context.options.optimizes() {
        optimize_with_variants(context)?;
        for function in context.module.definitions() {
            divisions::hoist(function);
            if matches!(context.target.isa, VectorIsa::Avx2 | VectorIsa::Avx512) {
                indices::shorten(function);
                long_products::expand(function);
            }
            compact::run(function, context);
            if context.target.isa == VectorIsa::Avx2 {
                long_conversions::shorten(function);
                masks::keep_as_words(function);
            }
        }
    } else {
        finish_routines(context);
    }
    context.module.functions().for_each(|function| Effort::Full.mark(function));
    context.module.definitions().for_each(|function| workarounds::avoid_faults(function, context));
    if context.options.sanitize_address {
        context.module.definitions().for_each(expose_to_sanitizer);
        context.run_llvm("asan")?;
    }
    Ok(())
}

/// The part of this stage without which the module cannot be compiled.
pub fn finish_routines(context: &Context) {
    routines::prepare(context.module);
    context.module.definitions().for_each(|function| _ = routines::finish(function, context.target.isa));
    context.module.functions().for_each(Routine::unmark);
}

fn optimize_with_variants(context: &Context) -> Result {
    let (module, isa) = (context.module, context.target.isa);
    routines::prepare(module);
    let may_vectorize =
        |&function: &Function| context.options.vectorizes() && Effort::of(function) >= Effort::Straight;
    let (open, others): (Vec<_>, Vec<_>) = module.definitions().partition(may_vectorize);
    others.into_iter().for_each(|function| _ = routines::finish(function, isa));
    routines::offer_variants(module, &open, isa);
    optimize(context)?;
    let mut changed = routines::withdraw_variants(module, isa);
    changed.extend(module.definitions().filter(|&function| routines::finish(function, isa)));
    module.functions().for_each(Routine::unmark);
    changed.into_iter().try_for_each(|function| context.run_optional_llvm_on(function, CLEANUP))?;
    context.run_llvm("globaldce")
}

fn optimize(context: &Context) -> Result {
    let is_light = |&function: &Function| Effort::of(function) < Effort::Full;
    let (light, full): (Vec<Function>, Vec<Function>) = context.module.definitions().partition(is_light);
    for &function in &light {
        if Effort::of(function) == Effort::None {
            // The code generator then takes its quickest path too.
            ["noinline", "optnone"].into_iter().for_each(|name| function.function_attributes().add(name));
            continue;
        }
        context.run_optional_llvm_on(function, CLEANUP)?;
        if Effort::of(function) == Effort::Straight && context.options.vectorizes() {
            context.run_optional_llvm_on(function, COMBINE_INTO_VECTORS)?;
        }
    }
    if full.is_empty() {
        return Ok(());
    }
    // The `default` pipelines cannot be limited to some functions, but their passes skip those with `optnone`.
    // Nor have they an option for leaving out the vectorizers, but those skip functions with `noimplicitfloat`.
    light.iter().for_each(|function| function.function_attributes().add("optnone"));
    let scalar = || context.module.definitions().filter(|_| !context.options.vectorizes());
    scalar().for_each(|function| function.function_attributes().add("noimplicitfloat"));
    context.run_optional_llvm(&format!("default<O{}>", context.options.level))?;
    scalar().for_each(|function| function.function_attributes().remove("noimplicitfloat"));
    context
        .module
        .definitions()
        .filter(|function| is_light(function) && Effort::of(*function) != Effort::None)
        .for_each(|function| function.function_attributes().remove("optnone"));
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
