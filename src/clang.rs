//! `clang -fpass-plugin=libncpu.so`, which has no way to name a pass: lowering ends Clang's own pipeline.

use llvm_plugin::inkwell::module::Module;
use llvm_plugin::{
    LlvmModulePass, ModuleAnalysisManager, ModulePassManager, OptimizationLevel, PreservedAnalyses,
};
use ncpu_passes::Pass;

use crate::compat;

/// Whether Clang loaded the plugin. Under `opt`, `default<O2>` must not lower: the user names the passes.
pub fn is_host() -> bool {
    let program = std::env::current_exe().unwrap_or_default();
    program.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"clang"))
}

pub fn add_lowering(passes: &mut ModulePassManager, level: OptimizationLevel) {
    let level = match level {
        OptimizationLevel::O0 => "O0",
        OptimizationLevel::O1 => "O1",
        OptimizationLevel::O3 => "O3",
        OptimizationLevel::O2 | OptimizationLevel::Os | OptimizationLevel::Oz => "O2",
    };
    compat::add_pass(passes, &format!("ncpu<{level}>"), Lowering { level });
}

struct Lowering {
    level: &'static str,
}

impl LlvmModulePass for Lowering {
    fn run_pass(&self, module: &mut Module, _: &ModuleAnalysisManager) -> PreservedAnalyses {
        let module = compat::rewrap(module);
        let cpu = ncpu_passes::cpu_of_kernels(&module).map(|cpu| format!(";cpu={cpu}")).unwrap_or_default();
        ncpu_passes::run(Pass::Pipeline, &format!("{}{cpu}", self.level), &module);
        PreservedAnalyses::None
    }
}
