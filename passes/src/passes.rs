//! The passes that the plugin registers, as runs of the pipeline.

use ncpu_protocol::Options;

use crate::llvm::{Module, OwnedModule};
use crate::model::context::{Context, Version};
use crate::model::error::{self, Error, ErrorKind, Result};
use crate::model::target;
use crate::pipeline::{self, Step};
use crate::stages::{import, prepare, retarget};
use crate::{processors, refusals};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    Pipeline,
    Prepare,
    /// Prints the plans that `Pipeline` would choose, and changes nothing.
    Print,
    Import,
    /// Runs `Import` first.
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
        let kernels = import::kernels(module);
        let has_kernels = !kernels.is_empty() || import::gpu_of(module).is_some();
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

pub(crate) fn run_with(pass: Pass, options: Options, module: Module) -> Result {
    let mut versions = processors::options_for_each(module, &options)?;
    if pass != Pass::Pipeline && !versions.is_empty() {
        return Err(Error::new(ErrorKind::Invalid, "only the pass `ncpu` takes cpus=").into());
    }
    let version = Version { rank: 0, count: versions.len().max(1) };
    let copy = (pass == Pass::Print).then(|| OwnedModule::copy_of(module));
    let mut context = Context::for_version(
        copy.as_ref().map_or(module, OwnedModule::module),
        if versions.is_empty() { options } else { versions.remove(0) },
        version,
    )?;
    let steps = match pass {
        Pass::Pipeline | Pass::Prepare | Pass::Print | Pass::Import | Pass::Retarget
            if !import::has_device_code(module) =>
        {
            return Ok(());
        }
        Pass::Prepare => return context.stage("prepare", prepare::run),
        Pass::Import => return context.stage("import", import::run),
        Pass::Retarget => return bring_to_host(&context),
        Pass::Pipeline => {
            bring_to_host(&context)?;
            return processors::lower_for_each(&context, &versions, lower);
        }
        Pass::Print => {
            context.prints = true;
            bring_to_host(&context)?;
            Step::Builtins..=Step::Vectorize
        }
        Pass::Builtins => Step::Builtins..=Step::Builtins,
        Pass::Canonicalize => Step::Canonicalize..=Step::Canonicalize,
        Pass::State => Step::State..=Step::State,
        Pass::Regions => Step::Regions..=Step::Regions,
        Pass::Vectorize => Step::Regions..=Step::Vectorize,
        Pass::Entries => Step::Regions..=Step::Entries,
        Pass::Optimize => Step::Optimize..=Step::Optimize,
    };
    pipeline::run(&context, steps)
}

/// The stages that run once, however many processors there are.
fn bring_to_host(context: &Context) -> Result {
    context.stage("import", import::run)?;
    context.stage("retarget", retarget::run)
}

/// Lowers a retargeted module for one processor.
fn lower(context: &Context) -> Result {
    refusals::defer(context, |context| {
        processors::refuse_changing_tables(context)?;
        pipeline::run(context, pipeline::ALL)
    })
}
