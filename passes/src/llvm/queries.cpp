// Questions for LLVM's analyses, which its C API does not reach. Nothing here changes IR.

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

using namespace llvm;

extern "C" {

// Reports each loop that asks to be unrolled, with the most copies of its body that this would make, or 0
// if that is unknown.
void ncpuFindUnrollRequests(Function *function, void *list, void (*push)(void *, BasicBlock *, unsigned)) {
  DominatorTree tree(*function);
  LoopInfo loops(tree);
  TargetLibraryInfoImpl names(function->getParent()->getTargetTriple());
  TargetLibraryInfo library(names);
  AssumptionCache assumptions(*function);
  ScalarEvolution evolution(*function, library, assumptions, tree, loops);
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (std::optional<int> count = getOptionalIntLoopAttribute(loop, "llvm.loop.unroll.count"))
      push(list, loop->getHeader(), *count);
    else if (getBooleanLoopAttribute(loop, "llvm.loop.unroll.enable") ||
             getBooleanLoopAttribute(loop, "llvm.loop.unroll.full"))
      push(list, loop->getHeader(), evolution.getSmallConstantTripCount(loop));
  }
}

// Writes a number for each block, in their order in the function.
void ncpuBlockFrequencies(Function *function, uint64_t *frequencies) {
  DominatorTree tree(*function);
  LoopInfo loops(tree);
  BranchProbabilityInfo probabilities(*function, loops, nullptr, &tree);
  BlockFrequencyInfo info(*function, probabilities, loops);
  for (BasicBlock &block : *function)
    *frequencies++ = info.getBlockFreq(&block).getFrequency();
}

// Whether the processor has an instruction for a masked load, store, gather or scatter.
bool ncpuHasMaskedAccess(TargetMachine *machine, IntrinsicInst *access) {
  TargetTransformInfo target = machine->getTargetTransformInfo(*access->getFunction());
  bool isStore = access->getType()->isVoidTy();
  auto *type = cast<VectorType>(isStore ? access->getArgOperand(0)->getType() : access->getType());
  Align alignment = access->getParamAlign(isStore).valueOrOne();
  if (!access->getArgOperand(isStore)->getType()->isVectorTy())
    return isStore ? target.isLegalMaskedStore(type, alignment, 0) : target.isLegalMaskedLoad(type, alignment, 0);
  return isStore ? target.isLegalMaskedScatter(type, alignment) && !target.forceScalarizeMaskedScatter(type, alignment)
                 : target.isLegalMaskedGather(type, alignment) && !target.forceScalarizeMaskedGather(type, alignment);
}

// The result of `instruction` for these operands, or null.
Constant *ncpuEvaluate(Instruction *instruction, Constant **operands) {
  return ConstantFoldInstOperands(instruction, ArrayRef(operands, instruction->getNumOperands()),
                                  instruction->getDataLayout());
}
}
