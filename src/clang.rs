//! `clang -fpass-plugin=libncpu.so`, which has no way to name a pass, so the plugin adds its own.
//!
//! Lowering comes first, because Clang's passes know nothing of other work-items: they would forward a local
//! variable, or a store through a `restrict` pointer, across a barrier.

use std::cell::Cell;
use std::rc::Rc;

use llvm_plugin::inkwell::module::Module;
use llvm_plugin::{LlvmModulePass, ModuleAnalysisManager, OptimizationLevel, PassBuilder, PreservedAnalyses};
use ncpu_passes::{ClangProcessor, Pass};

use crate::compat;

/// Whether Clang loaded the plugin. Under `opt`, `default<O2>` must not lower: the user names the passes.
pub fn is_host() -> bool {
    let program = std::env::current_exe().unwrap_or_default();
    program.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"clang"))
}

pub fn register(builder: &mut PassBuilder) {
    let processor = LoweredFor::default();
    let shared = processor.clone();
    builder.add_pipeline_start_ep_callback(move |passes, level| {
        let level = match level {
            OptimizationLevel::O0 => 0,
            OptimizationLevel::O1 => 1,
            OptimizationLevel::O3 => 3,
            OptimizationLevel::O2 | OptimizationLevel::Os | OptimizationLevel::Oz => 2,
        };
        compat::add_pass(passes, &format!("ncpu<O{level}>"), Lowering(level, shared.clone()));
    });
    builder.add_optimizer_last_ep_callback(move |passes, _| {
        compat::add_pass(passes, "ncpu-optimize<O0>", Workarounds(processor.clone()));
    });
}

/// The processor for which the module was lowered, if it was.
type LoweredFor = Rc<Cell<Option<ClangProcessor>>>;

struct Lowering(u8, LoweredFor);

impl LlvmModulePass for Lowering {
    fn run_pass(&self, module: &mut Module, _: &ModuleAnalysisManager) -> PreservedAnalyses {
        let (Lowering(level, shared), module) = (self, compat::rewrap(module));
        let Some(processor) = ClangProcessor::of(&module) else {
            return PreservedAnalyses::All;
        };
        processor.run(Pass::Pipeline, *level, &module);
        shared.set(Some(processor));
        PreservedAnalyses::None
    }
}

/// Avoids the code generator's faults again, since Clang's passes may have brought their patterns back.
struct Workarounds(LoweredFor);

impl LlvmModulePass for Workarounds {
    fn run_pass(&self, module: &mut Module, _: &ModuleAnalysisManager) -> PreservedAnalyses {
        let Some(processor) = self.0.take() else { return PreservedAnalyses::All };
        processor.run(Pass::Optimize, 0, &compat::rewrap(module));
        PreservedAnalyses::None
    }
}
