//! All of ncpu that reads or rewrites IR. [`pipeline`] is the table of contents.

#![deny(unsafe_code)]

mod address;
mod annotations;
mod back_end;
pub mod builtins;

mod call_graph;
mod canonicalise;
mod context;
mod control;
mod division;
mod entries;
mod error;
mod heap;
mod ids;
mod imports;
mod isolate;
mod kernel;
mod lanes;
#[allow(unsafe_code)]
mod llvm;
mod normalise;
mod optimise;
pub mod options;
mod prepare;
mod primitive;
mod regions;
mod report;
mod retarget;
mod shapes;
mod state;
mod subhandler;
mod subnormals;
mod synchronisation;
mod target;
mod variables;
mod vectorise;

use std::panic::{self, AssertUnwindSafe};

use context::Context;
use error::{Error, ErrorKind, Result};
use llvm::Module;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Pipeline,
    Prepare,
    Retarget,
    Builtins,
    Canonicalise,
    State,
    /// This and the next two hand each other more than IR, so each runs those before it.
    Regions,
    Vectorise,
    Entries,
    Optimise,
}

/// Runs a pass. Any failure, a panic included, becomes an LLVM error diagnostic.
pub fn run(pass: Pass, parameters: &str, module: &inkwell::module::Module) {
    let module = Module::of(module);
    let outcome =
        panic::catch_unwind(AssertUnwindSafe(|| try_run(pass, parameters, module))).unwrap_or_else(|panic| {
            let message =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Err(Error::new(ErrorKind::Internal, message.unwrap_or("a panic")).into())
        });
    if let Err(errors) = outcome {
        error::report(module, &errors);
    }
}

fn try_run(pass: Pass, parameters: &str, module: Module) -> Result {
    let options = parameters.parse().map_err(|cause: String| Error::new(ErrorKind::Invalid, cause))?;
    let context = Context::new(module, options)?;
    match pass {
        Pass::Pipeline if kernel::has_device_code(module) => pipeline(&context),
        Pass::Prepare if kernel::has_kernel_code(module) => context.stage("prepare", prepare::run),
        Pass::Retarget if kernel::has_device_code(module) => context.stage("retarget", retarget::run),
        Pass::Pipeline | Pass::Prepare | Pass::Retarget => Ok(()),
        Pass::Builtins => context.stage("builtins", resolve_builtins),
        Pass::Canonicalise => context.stage("canonicalize", canonicalise::run),
        Pass::State => context.stage("state", pass_state_to_helpers),
        Pass::Regions | Pass::Vectorise | Pass::Entries => lower(&context, pass),
        Pass::Optimise => context.stage("optimize", optimise::run),
    }
}

fn pipeline(context: &Context) -> Result {
    context.stage("retarget", retarget::run)?;
    context.stage("builtins", resolve_builtins)?;
    context.stage("canonicalize", canonicalise::run)?;
    context.stage("state", pass_state_to_helpers)?;
    lower(context, Pass::Entries)?;
    context.stage("optimize", optimise::run)
}

fn resolve_builtins(context: &Context) -> Result {
    let module = context.module;
    error::all_of(
        [builtins::run(module), ids::run(module)].into_iter().filter_map(Result::err).flatten().collect(),
    )?;
    imports::run(context)?;
    subnormals::run(context);
    for function in module.definitions() {
        context.target.stamp(function);
        division::guard_all(function);
    }
    Ok(())
}

fn pass_state_to_helpers(context: &Context) -> Result {
    state::run(context.module, kernel::kernels(context.module), state::Kernels::MakeState).map(drop)
}

/// The stages from regions to entries, up to `last`.
fn lower(context: &Context, last: Pass) -> Result {
    let kernels = context.stage("regions", regions::run)?;
    context.verify()?;
    if last != Pass::Regions {
        let kernels = context.stage("vectorize", |context| vectorise::run(context, kernels))?;
        if last != Pass::Vectorise {
            context.stage("entries", |context| entries::run(context, kernels))?;
        }
        context.verify()?;
    }
    Ok(())
}
