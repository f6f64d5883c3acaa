// Lets llvm-plugin 0.6 compile against LLVM 22. See compat/README.md.
#pragma once

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

// Three extension points gained an LTO phase argument, which the crate's callbacks do not take.
template <typename Callback> auto ignoringPhase(Callback callback) {
  return [callback](llvm::ModulePassManager &passes, llvm::OptimizationLevel level,
                    llvm::ThinOrFullLTOPhase) { callback(passes, level); };
}

#define registerOptimizerLastEPCallback(...) \
  registerOptimizerLastEPCallback(ignoringPhase(__VA_ARGS__))
#define registerOptimizerEarlyEPCallback(...) \
  registerOptimizerEarlyEPCallback(ignoringPhase(__VA_ARGS__))
#define registerPipelineEarlySimplificationEPCallback(...) \
  registerPipelineEarlySimplificationEPCallback(ignoringPhase(__VA_ARGS__))
