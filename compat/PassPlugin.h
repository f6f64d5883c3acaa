// Lets llvm-plugin 0.6 compile against LLVM 19 and later. See compat/README.md.
#pragma once

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

// Three extension points gained an LTO phase argument in LLVM 20, which the crate's callbacks do not take.
template <typename Callback> auto ignoringPhase(Callback callback) {
  return [callback](llvm::ModulePassManager &passes, llvm::OptimizationLevel level, auto...) {
    callback(passes, level);
  };
}

#define registerOptimizerLastEPCallback(...) \
  registerOptimizerLastEPCallback(ignoringPhase(__VA_ARGS__))
#define registerOptimizerEarlyEPCallback(...) \
  registerOptimizerEarlyEPCallback(ignoringPhase(__VA_ARGS__))
#define registerPipelineEarlySimplificationEPCallback(...) \
  registerPipelineEarlySimplificationEPCallback(ignoringPhase(__VA_ARGS__))

extern "C" unsigned ncpuCrateLlvmMajor() { return LLVM_VERSION_MAJOR; }

// How the next pass is spelled in a pipeline. Only one of the crate's files includes this header.
static thread_local std::string nextPassText;
extern "C" void ncpuSetNextPassText(const char *text, size_t size) { nextPassText.assign(text, size); }

// Lets -print-before and -print-after find the passes, all under one name.
extern "C" void ncpuRegisterPassName(llvm::PassBuilder *builder) {
  if (auto *callbacks = builder->getPassInstrumentationCallbacks())
    callbacks->addClassToPassName("ncpu", "ncpu");
}

// The crate has no way to say that a pass must not be skipped, or how it is printed.
namespace llvm {
template <typename> struct NcpuPassMixin {
  std::string text = nextPassText;
  static StringRef name() { return "ncpu"; }
  static bool isRequired() { return true; }
  void printPipeline(raw_ostream &stream, function_ref<StringRef(StringRef)>) { stream << text; }
};
} // namespace llvm
#define PassInfoMixin NcpuPassMixin
