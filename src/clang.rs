//! `clang -fpass-plugin=libncpu.so`, which has no way to name a pass, so the plugin adds its own.
//!
//! Lowering comes first, because Clang's passes know nothing of other work-items: they would forward a local
//! variable, or a store through a `restrict` pointer, across a barrier.

use std::cell::Cell;
use std::rc::Rc;

use llvm_plugin::inkwell::module::Module;
use llvm_plugin::{LlvmModulePass, ModuleAnalysisManager, OptimizationLevel, PassBuilder, PreservedAnalyses};
use ncpu_passes::Pass;

use crate::compat;

/// Whether Clang loaded the plugin. Under `opt`, `default<O2>` must not lower: the user names the passes.
pub fn is_host() -> bool {
    let program = std::env::current_exe().unwrap_or_default();
    program.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"clang"))
}

pub fn register(builder: &mut PassBuilder) {
    let parameters = Parameters::default();
    let shared = parameters.clone();
    builder.add_pipeline_start_ep_callback(move |passes, level| {
        let level = match level {
            OptimizationLevel::O0 => "O0",
            OptimizationLevel::O1 => "O1",
            OptimizationLevel::O3 => "O3",
            OptimizationLevel::O2 | OptimizationLevel::Os | OptimizationLevel::Oz => "O2",
        };
        compat::add_pass(passes, &format!("ncpu<{level}>"), Lowering(level, shared.clone()));
    });
    builder.add_optimizer_last_ep_callback(move |passes, _| {
        compat::add_pass(passes, "ncpu-optimize<O0>", Workarounds(parameters.clone()));
    });
}

/// Those with which the module was lowered, if it was.
type Parameters = Rc<Cell<Option<String>>>;

struct Lowering(&'static str, Parameters);

impl LlvmModulePass for Lowering {
    fn run_pass(&self, module: &mut Module, _: &ModuleAnalysisManager) -> PreservedAnalyses {
        let (Lowering(level, shared), module) = (self, compat::rewrap(module));
        let Some(parameters) = ncpu_passes::parameters_from_clang(&module) else {
            return PreservedAnalyses::All;
        };
        ncpu_passes::run(Pass::Pipeline, &format!("{level};{parameters}"), &module);
        shared.set(Some(parameters));
        PreservedAnalyses::None
    }
}

/// Avoids the code generator's faults again, since Clang's passes may have brought their patterns back.
struct Workarounds(Parameters);

impl LlvmModulePass for Workarounds {
    fn run_pass(&self, module: &mut Module, _: &ModuleAnalysisManager) -> PreservedAnalyses {
        let Some(parameters) = self.0.take() else { return PreservedAnalyses::All };
        ncpu_passes::run(Pass::Optimize, &format!("O0;{parameters}"), &compat::rewrap(module));
        PreservedAnalyses::None
    }
}
