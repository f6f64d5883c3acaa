// One spelling for each part of LLVM's C++ API that differs between its releases.
#pragma once

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Intrinsics.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

namespace llvm {
// From VectorUtils.h, which is slow to compile.
#if LLVM_VERSION_MAJOR < 20
bool isVectorIntrinsicWithScalarOpAtArg(Intrinsic::ID, unsigned);
#else
bool isVectorIntrinsicWithScalarOpAtArg(Intrinsic::ID, unsigned, const TargetTransformInfo *);
#endif
} // namespace llvm

namespace versions {
using namespace llvm;

#if LLVM_VERSION_MAJOR < 20
using TextDiagnostic = DiagnosticInfoInlineAsm;

inline bool staysScalar(Intrinsic::ID id, unsigned argument) { return isVectorIntrinsicWithScalarOpAtArg(id, argument); }

inline Intrinsic::ID findIntrinsic(StringRef name) { return Function::lookupIntrinsicID(name); }

inline Function *declareIntrinsic(Module *module, Intrinsic::ID id, ArrayRef<Type *> overloads) {
  return Intrinsic::getDeclaration(module, id, overloads);
}

inline void replaceInitializer(GlobalVariable *global, Constant *value) {
  // The variable's type has no setter, and is protected.
  struct Opened : GlobalVariable {
    using GlobalVariable::ValueType;
  };
  global->*&Opened::ValueType = value->getType();
  global->setInitializer(value);
}
#else
using TextDiagnostic = DiagnosticInfoGeneric;

inline bool staysScalar(Intrinsic::ID id, unsigned argument) {
  return isVectorIntrinsicWithScalarOpAtArg(id, argument, nullptr);
}

inline Intrinsic::ID findIntrinsic(StringRef name) { return Intrinsic::lookupIntrinsicID(name); }

inline Function *declareIntrinsic(Module *module, Intrinsic::ID id, ArrayRef<Type *> overloads) {
  return Intrinsic::getOrInsertDeclaration(module, id, overloads);
}

inline void replaceInitializer(GlobalVariable *global, Constant *value) { global->replaceInitializer(value); }
#endif

#if LLVM_VERSION_MAJOR < 21
inline void setTriple(Module &module, const Triple &triple) { module.setTargetTriple(triple.str()); }

inline int64_t validCost(InstructionCost cost) { return *cost.getValue(); }

inline bool hasMaskedRun(const TargetTransformInfo &target, bool isStore, Type *vector, Align alignment) {
  return isStore ? target.isLegalMaskedStore(vector, alignment) : target.isLegalMaskedLoad(vector, alignment);
}
#else
inline void setTriple(Module &module, const Triple &triple) { module.setTargetTriple(triple); }

inline int64_t validCost(InstructionCost cost) { return cost.getValue(); }

inline bool hasMaskedRun(const TargetTransformInfo &target, bool isStore, Type *vector, Align alignment) {
  return isStore ? target.isLegalMaskedStore(vector, alignment, 0) : target.isLegalMaskedLoad(vector, alignment, 0);
}
#endif

// The reciprocal throughput of a gather or a scatter with all lanes active.
inline InstructionCost scatteredCost(const TargetTransformInfo &target, bool isStore, Type *vector, Value *pointer,
                                     Align alignment) {
  constexpr auto kind = TargetTransformInfo::TCK_RecipThroughput;
#if LLVM_VERSION_MAJOR < 22
  unsigned opcode = isStore ? Instruction::Store : Instruction::Load;
  return target.getGatherScatterOpCost(opcode, vector, pointer, false, alignment, kind);
#else
  Intrinsic::ID id = isStore ? Intrinsic::masked_scatter : Intrinsic::masked_gather;
  return target.getMemIntrinsicInstrCost(MemIntrinsicCostAttributes(id, vector, pointer, false, alignment), kind);
#endif
}
} // namespace versions
