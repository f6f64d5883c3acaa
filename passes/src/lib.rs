//! All of ncpu that reads or rewrites IR. [`pipeline`] is the table of contents.
//!
//! Each module below uses only those before it.

#![deny(unsafe_code)]

#[allow(unsafe_code)]
mod llvm;

mod model;

mod analysis;

mod emit;

mod stages;

mod pieces;

pub mod whole;

/// The names of built-in functions.
pub mod builtins {
    pub use crate::model::{mangling, vector_math};
}

use ncpu_protocol::Options;

use crate::llvm::Module;
use crate::model::body::{self, Draft};
use crate::model::context::{Context, Version};
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::{kernel_function, target};
use crate::stages::{
    canonicalize, entries, optimize, prepare, processors, refusals, regions, retarget, scalar, state,
    vectorize,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Pipeline,
    Prepare,
    Retarget,
    Builtins,
    Canonicalize,
    State,
    /// This and the next two hand each other more than IR, so each runs those before it.
    Regions,
    Vectorize,
    Entries,
    Optimize,
}

/// The processor for which Clang has compiled a module's kernels.
#[derive(Clone)]
pub struct ClangProcessor {
    cpu: Option<String>,
    extensions: String,
}

impl ClangProcessor {
    /// `None` if the module has no kernel.
    pub fn of(module: &inkwell::module::Module) -> Option<ClangProcessor> {
        let module = Module::of(module);
        let kernels = kernel_function::kernels(module);
        let has_kernels = !kernels.is_empty() || kernel_function::gpu_of(module).is_some();
        has_kernels.then(|| ClangProcessor {
            cpu: kernels.first().and_then(|kernel| kernel.function_attributes().string("target-cpu")),
            extensions: target::common_features(&kernels),
        })
    }

    /// As [`run`], for this processor and a level of optimization.
    pub fn run(&self, pass: Pass, level: u8, module: &inkwell::module::Module) {
        let (cpu, extensions) = (self.cpu.clone(), self.extensions.clone());
        let (module, options) =
            (Module::of(module), Options { level, cpu, extensions, ..Options::default() });
        report_failure(module, || run_with(pass, options, module));
    }
}

/// Runs a pass. Any failure, a panic included, becomes an LLVM error diagnostic.
pub fn run(pass: Pass, parameters: &str, module: &inkwell::module::Module) {
    let module = Module::of(module);
    let parse = || parameters.parse().map_err(|cause: String| Error::new(ErrorKind::Invalid, cause));
    report_failure(module, || run_with(pass, parse()?, module));
}

fn report_failure(module: Module, work: impl FnOnce() -> Result) {
    if let Err(message) = error::catch(work) {
        module.emit_error(&message);
    }
}

fn run_with(pass: Pass, options: Options, module: Module) -> Result {
    let mut versions = processors::options_for_each(module, &options)?;
    if pass != Pass::Pipeline && !versions.is_empty() {
        return Err(Error::new(ErrorKind::Invalid, "only the pass `ncpu` takes cpus=").into());
    }
    let version = Version { rank: 0, count: versions.len().max(1) };
    let context = Context::for_version(
        module,
        if versions.is_empty() { options } else { versions.remove(0) },
        version,
    )?;
    run_in(&context, pass, &versions)
}

fn run_in(context: &Context, pass: Pass, versions: &[Options]) -> Result {
    let module = context.module;
    match pass {
        Pass::Pipeline if kernel_function::has_device_code(module) => pipeline(context, versions),
        Pass::Prepare if kernel_function::has_device_code(module) => context.stage("prepare", prepare::run),
        Pass::Retarget if kernel_function::has_device_code(module) => {
            context.stage("retarget", retarget::run)
        }
        Pass::Pipeline | Pass::Prepare | Pass::Retarget => Ok(()),
        Pass::Builtins => context.stage("builtins", stages::builtins::run),
        Pass::Canonicalize => context.stage("canonicalize", canonicalize::run),
        Pass::State => context.stage("state", state::run),
        Pass::Regions | Pass::Vectorize | Pass::Entries => lower(context, pass),
        Pass::Optimize => context.stage("optimize", optimize::run),
    }
}

/// `better` has the options for each further processor.
fn pipeline(context: &Context, better: &[Options]) -> Result {
    context.stage("retarget", retarget::run)?;
    if better.is_empty() {
        for_one_processor(context)
    } else {
        processors::lower_for_each(context, better, for_one_processor)
    }
}

fn for_one_processor(context: &Context) -> Result {
    if context.options.defer_refusals {
        refusals::defer(context, after_retarget)
    } else {
        after_retarget(context)
    }
}

fn after_retarget(context: &Context) -> Result {
    if context.version.count > 1 {
        processors::refuse_changing_tables(context.module)?;
    }
    context.stage("builtins", stages::builtins::run)?;
    context.stage("canonicalize", canonicalize::run)?;
    context.stage("variables", stages::variables::run)?;
    context.stage("state", state::run)?;
    lower(context, Pass::Entries)?;
    context.stage("optimize", optimize::run)
}

/// The stages from regions to entries, up to `last`.
fn lower(context: &Context, last: Pass) -> Result {
    let kernels = context.stage("regions", regions::run)?;
    context.verify()?;
    if last == Pass::Regions {
        return Ok(());
    }
    if context.options.optimizes() {
        context.stage("simplify", regions::simplify)?;
    }
    let drafts = match context.options.vectorizes() {
        true => context.stage("vectorize", |context| vectorize::run(context, kernels))?,
        false => body::map_regions(kernels, |_, function| Ok(Draft::new(function)))?,
    };
    let bodies = context.stage("scalar", |context| scalar::run(context, drafts))?;
    if last != Pass::Vectorize {
        context.stage("entries", |context| entries::run(context, bodies))?;
    }
    context.verify()
}
