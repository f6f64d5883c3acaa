// What the compiler needs of LLVM and LLD beyond their C API.

#include <lld/Common/Driver.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/Regex.h>
#include <llvm/Target/TargetMachine.h>
#include <sys/random.h>
#include <versions/plugin.h>

using namespace llvm;

LLD_HAS_DRIVER(elf)

// Debian's Clang and LLD ask for Polly's passes, which ncpu never runs.
PassPluginLibraryInfo getPollyPluginInfo() { return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](PassBuilder &) {}}; }

namespace {
struct Remarks final : DiagnosticHandler {
  std::optional<Regex> passed, missed;
  bool isPassedOptRemarkEnabled(StringRef pass) const override { return passed && passed->match(pass); }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return missed && missed->match(pass); }
  bool isAnyRemarkEnabled() const override { return passed || missed; }
};
} // namespace

extern "C" {

// Stands for the functions that start the parts of LLVM which are left out.
void ncpuNothing() {}

// LLVM makes up the names of temporary files with this. glibc has it only from 2.36 on, and ncpu needs only 2.35.
uint32_t arc4random() noexcept {
  uint32_t number = 0;
  return getentropy(&number, sizeof number) == 0 ? number : random();
}

// Either pattern may be null. Returns whether they are valid.
bool ncpuShowRemarks(LLVMContext *context, const char *passed, const char *missed) {
  auto remarks = std::make_unique<Remarks>();
  bool isValid = (!passed || remarks->passed.emplace(passed).isValid()) &&
                 (!missed || remarks->missed.emplace(missed).isValid());
  context->setDiagnosticHandler(std::move(remarks));
  return isValid;
}

// Otherwise constructors would go to `.ctors`, which not every linker runs.
void ncpuUseInitArray(TargetMachine *machine) { machine->Options.UseInitArray = true; }

// Returns whether it succeeded.
bool ncpuRunLinker(const char *const *arguments, size_t count) {
  lld::Result result = lld::lldMain(ArrayRef(arguments, count), outs(), errs(), {{lld::Gnu, &lld::elf::link}});
  outs().flush();
  if (!result.canRunAgain)
    _Exit(1);
  return result.retCode == 0;
}
}
