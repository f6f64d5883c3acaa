// Runs a pipeline on one function, which the C API can do only from LLVM 20 on.
#pragma once

#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Function.h>
#if LLVM_VERSION_MAJOR < 20
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#endif

namespace versions {
using namespace llvm;

inline LLVMErrorRef runFunctionPasses(Function &function, const char *pipeline, LLVMTargetMachineRef machine) {
#if LLVM_VERSION_MAJOR < 20
  PassInstrumentationCallbacks callbacks;
  PassBuilder builder(reinterpret_cast<TargetMachine *>(machine), {}, std::nullopt, &callbacks);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager cycles;
  ModuleAnalysisManager modules;
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(cycles);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, cycles, modules);
  // These honour `optnone`, `-opt-bisect-limit` and `-print-after`.
  StandardInstrumentations instruments(function.getContext(), /*DebugLogging=*/false);
  instruments.registerCallbacks(callbacks, &modules);

  FunctionPassManager passes;
  if (Error error = builder.parsePassPipeline(passes, pipeline))
    return wrap(std::move(error));
  passes.run(function, functions);
  return LLVMErrorSuccess;
#else
  LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
  LLVMErrorRef error = LLVMRunPassesOnFunction(wrap(&function), pipeline, machine, options);
  LLVMDisposePassBuilderOptions(options);
  return error;
#endif
}
} // namespace versions
