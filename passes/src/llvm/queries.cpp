// Questions for LLVM's analyses, which its C API does not reach. Nothing here changes IR.

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/StructuralHash.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/FunctionComparator.h>
#include <versions/llvm.h>

using namespace llvm;

namespace {
// Compares the metadata of two functions. Each has nodes of its own for its loops and its alias scopes, so
// those are paired off as they are met.
class MetadataComparator {
  DenseMap<MDNode *, MDNode *> forward, backward;

  bool match(Metadata *one, Metadata *other, bool ignoresNames) {
    auto *first = dyn_cast_or_null<MDNode>(one), *second = dyn_cast_or_null<MDNode>(other);
    if (!first || !second)
      return one == other || (ignoresNames && isa_and_nonnull<MDString>(one) && isa_and_nonnull<MDString>(other));
    bool isNew = forward.try_emplace(first, second).second;
    if (forward[first] != second || backward.try_emplace(second, first).first->second != first)
      return false;
    auto isPair = [&](Metadata *own, Metadata *its) { return match(own, its, ignoresNames); };
    return !isNew || all_of_zip(first->operands(), second->operands(), isPair);
  }

public:
  // Only LLVM's own kinds count.
  bool match(Instruction &one, Instruction &other) {
#define LLVM_FIXED_MD_KIND(kind, name, number) LLVMContext::kind,
    for (unsigned kind : {
#include <llvm/IR/FixedMetadataKinds.def>
         }) {
      MDNode *first = one.getMetadata(kind), *second = other.getMetadata(kind);
      bool isScope = kind == LLVMContext::MD_alias_scope || kind == LLVMContext::MD_noalias;
      if (isScope || kind == LLVMContext::MD_loop ? !match(first, second, isScope) : first != second)
        return false;
    }
    return true;
  }
};

// ScalarEvolution, and all that it refers to.
struct Analyses {
  Function &function;
  DominatorTree tree{function};
  LoopInfo loops{tree};
  TargetLibraryInfoImpl names{Triple(function.getParent()->getTargetTriple())};
  TargetLibraryInfo library{names};
  AssumptionCache assumptions{function};
  ScalarEvolution evolution{function, library, assumptions, tree, loops};
  explicit Analyses(Function &function) : function(function) {}
};

// The order is that of `Term` in evolution.rs.
enum class Term : uint8_t { Unknown, Value, Sum, Product, Quotient, Truncation, SignExtension, ZeroExtension, Least, Greatest, Recurrence };
using PushTerm = void (*)(void *list, Term, Value *, unsigned bits, unsigned operands, const void *identity);

// Reports an expression's operands and then itself. Past `budget` terms, the rest is unknown.
void describe(ScalarEvolution &evolution, const SCEV *expression, int &budget, void *list, PushTerm push) {
  if (isa<SCEVCouldNotCompute>(expression) || --budget < 0)
    return push(list, Term::Unknown, nullptr, 0, 0, expression);
  auto report = [&](Term term, Value *value, ArrayRef<const SCEV *> operands) {
    for (const SCEV *operand : operands)
      describe(evolution, operand, budget, list, push);
    push(list, term, value, evolution.getTypeSizeInBits(expression->getType()), operands.size(), expression);
  };
  if (auto *constant = dyn_cast<SCEVConstant>(expression))
    return report(Term::Value, constant->getValue(), {});
  if (auto *unknown = dyn_cast<SCEVUnknown>(expression)) {
    auto *cast = dyn_cast<AddrSpaceCastInst>(unknown->getValue());
    return cast ? report(Term::Sum, nullptr, evolution.getSCEV(cast->getOperand(0))) : report(Term::Value, unknown->getValue(), {});
  }
  if (auto *loop = dyn_cast<SCEVAddRecExpr>(expression); loop && loop->isAffine())
    return report(Term::Recurrence, nullptr,
                  {loop->getStart(), loop->getOperand(1), evolution.getSymbolicMaxBackedgeTakenCount(loop->getLoop())});
  for (auto [kind, term] : {std::pair(scAddExpr, Term::Sum), {scMulExpr, Term::Product}, {scUDivExpr, Term::Quotient},
                            {scTruncate, Term::Truncation}, {scSignExtend, Term::SignExtension},
                            {scZeroExtend, Term::ZeroExtension}, {scSMinExpr, Term::Least}, {scUMinExpr, Term::Least},
                            {scSMaxExpr, Term::Greatest}, {scUMaxExpr, Term::Greatest}})
    if (expression->getSCEVType() == kind)
      return report(term, nullptr, expression->operands());
  report(Term::Unknown, nullptr, {});
}
} // namespace

extern "C" {

uint64_t ncpuHashCode(Function *function) { return StructuralHash(*function, true); }

bool ncpuHaveSameCode(Function *one, Function *other) {
  GlobalNumberState globals;
  if (one->getInstructionCount() != other->getInstructionCount() || one->size() != other->size() ||
      FunctionComparator(one, other, &globals).compare() != 0)
    return false;
  // The comparator overlooks most metadata. It pairs blocks by the edges, and the loop below by their order.
  MetadataComparator metadata;
  DenseMap<BasicBlock *, BasicBlock *> pairs;
  for (auto [first, second] : zip(*one, *other))
    pairs[&first] = &second;
  for (auto [first, second] : zip(instructions(*one), instructions(*other))) {
    if (first.getOpcode() != second.getOpcode() || !metadata.match(first, second))
      return false;
    auto isPair = [&](BasicBlock *own, BasicBlock *its) { return pairs[own] == its; };
    if (first.isTerminator() && !all_of_zip(successors(&first), successors(&second), isPair))
      return false;
  }
  return true;
}

// Reports each loop that asks to be unrolled, with the most copies of its body that this would make, or 0
// if that is unknown.
void ncpuFindUnrollRequests(Function *function, void *list, void (*push)(void *, BasicBlock *, unsigned)) {
  Analyses analyses(*function);
  for (Loop *loop : analyses.loops.getLoopsInPreorder()) {
    if (std::optional<int> count = getOptionalIntLoopAttribute(loop, "llvm.loop.unroll.count"))
      push(list, loop->getHeader(), *count);
    else if (getBooleanLoopAttribute(loop, "llvm.loop.unroll.enable") ||
             getBooleanLoopAttribute(loop, "llvm.loop.unroll.full"))
      push(list, loop->getHeader(), analyses.evolution.getSmallConstantTripCount(loop));
  }
}

// Reports ScalarEvolution's expression for each of some integers or pointers, in postfix order.
void ncpuDescribeEvolutions(Function *function, Value **values, size_t count, int maxTerms, void *list, PushTerm push) {
  Analyses analyses(*function);
  for (Value *value : ArrayRef(values, count)) {
    int budget = maxTerms;
    describe(analyses.evolution, analyses.evolution.getSCEV(value), budget, list, push);
  }
}

// For each pair of loads or stores, writes whether they may access the same memory.
void ncpuMayOverlap(Function *function, Instruction **pairs, size_t count, bool *answers) {
  Analyses analyses(*function);
  BasicAAResult basic(function->getDataLayout(), *function, analyses.library, analyses.assumptions, &analyses.tree);
  ScopedNoAliasAAResult scoped;
  AAResults all(analyses.library);
  all.addAAResult(basic);
  all.addAAResult(scoped);
  for (size_t i = 0; i < count; i++)
    answers[i] = !all.isNoAlias(MemoryLocation::get(pairs[2 * i]), MemoryLocation::get(pairs[2 * i + 1]));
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
bool ncpuHasMaskedAccess(TargetMachine *machine, IntrinsicInst *access, unsigned alignedTo) {
  TargetTransformInfo target = machine->getTargetTransformInfo(*access->getFunction());
  bool isStore = access->getType()->isVoidTy();
  auto *type = cast<VectorType>(isStore ? access->getArgOperand(0)->getType() : access->getType());
  Align alignment(alignedTo);
  if (!access->getArgOperand(isStore)->getType()->isVectorTy())
    return versions::hasMaskedRun(target, isStore, type, alignment);
  return isStore ? target.isLegalMaskedScatter(type, alignment) && !target.forceScalarizeMaskedScatter(type, alignment)
                 : target.isLegalMaskedGather(type, alignment) && !target.forceScalarizeMaskedGather(type, alignment);
}

// The result of `instruction` for these operands, or null.
Constant *ncpuEvaluate(Instruction *instruction, Constant **operands) {
  return ConstantFoldInstOperands(instruction, ArrayRef(operands, instruction->getNumOperands()),
                                  instruction->getDataLayout());
}
}
