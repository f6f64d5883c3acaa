//! The plugin: registers ncpu's passes with LLVM's new pass manager.
//!
//! ```text
//! opt -load-pass-plugin libncpu.so -passes='ncpu<O3;cpu=x86-64-v3>' kernel.bc -o lowered.bc
//! ```

mod clang;
mod compat;

use llvm_plugin::inkwell::module::Module;
use llvm_plugin::{LlvmModulePass, ModuleAnalysisManager, PassBuilder, PipelineParsing, PreservedAnalyses};
use ncpu_passes::Pass;

const PASSES: &[(&str, Pass)] = &[
    ("ncpu", Pass::Pipeline),
    ("ncpu-prepare", Pass::Prepare),
    ("ncpu-print", Pass::Print),
    ("ncpu-import", Pass::Import),
    ("ncpu-retarget", Pass::Retarget),
    ("ncpu-builtins", Pass::Builtins),
    ("ncpu-canonicalize", Pass::Canonicalize),
    ("ncpu-state", Pass::State),
    ("ncpu-regions", Pass::Regions),
    ("ncpu-vectorize", Pass::Vectorize),
    ("ncpu-entries", Pass::Entries),
    ("ncpu-optimize", Pass::Optimize),
];

/// The parameters are read when the pass runs, since only then can a mistake be a diagnostic.
struct Invocation {
    pass: Pass,
    parameters: String,
}

impl Invocation {
    fn parse(text: &str) -> Option<Invocation> {
        let (name, parameters) = match text.split_once('<') {
            Some((name, rest)) => (name, rest.strip_suffix('>')?),
            None => (text, ""),
        };
        let &(_, pass) = PASSES.iter().find(|(known, _)| *known == name)?;
        Some(Invocation { pass, parameters: parameters.to_owned() })
    }
}

impl LlvmModulePass for Invocation {
    fn run_pass(&self, module: &mut Module, _: &ModuleAnalysisManager) -> PreservedAnalyses {
        ncpu_passes::run(self.pass, &self.parameters, &compat::rewrap(module));
        PreservedAnalyses::None
    }
}

fn register(builder: &mut PassBuilder) {
    // A process may build several pass pipelines; the first sets up the log.
    let _ = env_logger::Builder::from_env(env_logger::Env::new().filter("NCPU_LOG")).try_init();
    builder.add_module_pipeline_parsing_callback(|text, passes| match Invocation::parse(text) {
        Some(invocation) => {
            compat::add_pass(passes, text, invocation);
            PipelineParsing::Parsed
        }
        None => PipelineParsing::NotParsed,
    });
    if clang::is_host() {
        clang::register(builder);
    }
}
