// What LLVM's C API does not reach. Each function wraps one LLVM facility; decisions are made in Rust.

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>
#include <versions/llvm.h>

using namespace llvm;

namespace llvm {
// From VectorUtils.h, which is slow to compile.
bool isTriviallyVectorizable(Intrinsic::ID);
} // namespace llvm

namespace {
// The serial number of each value that a checked handle refers to. See liveness.rs.
struct Watch final : CallbackVH {
  uint64_t serial;
  Watch(Value *value, uint64_t serial) : CallbackVH(value), serial(serial) {}
  void deleted() override;
};
// Never destroyed, since LLVM may delete values after this thread's variables have gone.
thread_local auto &watches = *new DenseMap<Value *, std::unique_ptr<Watch>>;
thread_local uint64_t lastSerial;
void Watch::deleted() { watches.erase(getValPtr()); }
} // namespace

extern "C" {

uint64_t ncpuWatch(Value *value) {
  std::unique_ptr<Watch> &watch = watches[value];
  if (!watch)
    watch = std::make_unique<Watch>(value, ++lastSerial);
  return watch->serial;
}

// 0 if the value has been erased.
uint64_t ncpuSerialOf(Value *value) {
  auto found = watches.find(value);
  return found == watches.end() ? 0 : found->second->serial;
}

// Returns the gate that was in force. With null, every pass runs.
OptPassGate *ncpuSwapPassGate(Module *module, OptPassGate *gate) {
  static OptPassGate open;
  OptPassGate &old = module->getContext().getOptPassGate();
  module->getContext().setOptPassGate(gate ? *gate : open);
  return &old;
}

void ncpuUnderlyingObjects(Value *pointer, void *list, void (*push)(void *, const Value *)) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  for (const Value *object : objects)
    push(list, object);
}

void ncpuEmitError(Module *module, const char *text, size_t size) {
  module->getContext().emitError(StringRef(text, size));
}

void ncpuEmitWarning(Module *module, const char *text, size_t size) {
  module->getContext().diagnose(versions::TextDiagnostic(StringRef(text, size), DS_Warning));
}

void ncpuClear(Module *module) {
  module->dropAllReferences();
  for (GlobalValue &global : make_early_inc_range(module->global_values()))
    global.eraseFromParent();
  for (NamedMDNode &node : make_early_inc_range(module->named_metadata()))
    node.eraseFromParent();
  module->getComdatSymbolTable().clear();
  module->setModuleInlineAsm("");
}

bool ncpuRemarksEnabled(Module *module) {
  LLVMContext &context = module->getContext();
  return context.getLLVMRemarkStreamer() || context.getDiagHandlerPtr()->isAnyRemarkEnabled("ncpu");
}

void ncpuEmitRemark(Instruction *at, bool missed, const char *name, const char *text, size_t size,
                    DILocation *location) {
  DiagnosticLocation where{DebugLoc(location)};
  if (missed)
    at->getContext().diagnose(OptimizationRemarkMissed("ncpu", name, where, at->getParent())
                              << StringRef(text, size));
  else
    at->getContext().diagnose(OptimizationRemark("ncpu", name, where, at->getParent())
                              << StringRef(text, size));
}

bool ncpuIsCpuValid(TargetMachine *machine, const char *cpu) {
  return machine->getMCSubtargetInfo()->isCPUStringValid(cpu);
}

void ncpuEnabledFeatures(TargetMachine *machine, void *list, void (*push)(void *, const char *)) {
  for (const SubtargetFeatureKV &feature : machine->getMCSubtargetInfo()->getEnabledProcessorFeatures())
    push(list, feature.Key);
}

// The reciprocal throughput of a gather or a scatter of `vector` in `function`, with all lanes active.
unsigned ncpuScatteredAccessCost(TargetMachine *machine, Function *function, Type *vector, bool isStore) {
  Value *pointer = PoisonValue::get(PointerType::getUnqual(function->getContext()));
  Align alignment = function->getDataLayout().getABITypeAlign(vector->getScalarType());
  InstructionCost cost =
      versions::scatteredCost(machine->getTargetTransformInfo(*function), isStore, vector, pointer, alignment);
  return cost.isValid() ? versions::validCost(cost) : std::numeric_limits<uint16_t>::max();
}

// Only the code generator checks inline assembly, so this compiles a function that holds just the call.
bool ncpuAssembles(TargetMachine *machine, CallInst *call) {
  LLVMContext &context = call->getContext();
  Module probe("", context);
  versions::setTriple(probe, machine->getTargetTriple());
  probe.setDataLayout(machine->createDataLayout());
  probe.setModuleInlineAsm(call->getModule()->getModuleInlineAsm());
  auto *function = Function::Create(FunctionType::get(call->getType(), false), Function::ExternalLinkage, "f", probe);
  BasicBlock *block = BasicBlock::Create(context, "", function);
  SmallVector<Value *> arguments;
  for (Value *argument : call->args())
    arguments.push_back(isa<ConstantData>(argument) ? argument : Constant::getNullValue(argument->getType()));
  CallInst *copy = CallInst::Create(call->getFunctionType(), call->getCalledOperand(), arguments, "", block);
  copy->setAttributes(call->getAttributes());
  ReturnInst::Create(context, call->getType()->isVoidTy() ? nullptr : copy, block);

  // The context sets `HasErrors` in whichever handler it has.
  struct Silent : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
  };
  std::unique_ptr<DiagnosticHandler> handler = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<Silent>());
  raw_null_ostream nowhere;
  legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, nowhere, nullptr, CodeGenFileType::AssemblyFile);
  passes.run(probe);
  bool assembles = !context.getDiagHandlerPtr()->HasErrors;
  context.setDiagnosticHandler(std::move(handler), true);
  return assembles;
}

const char *ncpuConstantString(Value *pointer, size_t *size) {
  StringRef text;
  if (!getConstantStringInfo(pointer, text))
    return nullptr;
  *size = text.size();
  return text.data();
}

void ncpuKeepInObject(Module *module, GlobalValue *global) { appendToUsed(*module, {global}); }

void ncpuTakeName(Value *to, Value *from) { to->takeName(from); }

bool ncpuHasLibraryName(GlobalValue *global) {
  static const TargetLibraryInfoImpl library{Triple()};
  LibFunc function;
  return library.getLibFunc(global->getName(), function);
}

void ncpuRemoveDeadConstantUsers(Constant *constant) { constant->removeDeadConstantUsers(); }

void ncpuExpandConstantUsers(Constant *constant) { convertUsersOfConstantsToInstructions({constant}); }

const char *ncpuGlobalAttribute(GlobalVariable *global, const char *key, size_t *size) {
  StringRef value = global->getAttribute(key).getValueAsString();
  *size = value.size();
  return value.data();
}

void ncpuSetGlobalAttribute(GlobalVariable *global, const char *key, const char *value) {
  global->addAttribute(key, value);
}

// `to` has the parameters of `from`, and perhaps more.
void ncpuMoveBody(Function *to, Function *from) {
  to->copyAttributesFrom(from);
  to->copyMetadata(from, 0);
  from->clearMetadata();
  to->splice(to->end(), from);
  for (auto [before, after] : zip(from->args(), to->args())) {
    after.takeName(&before);
    before.replaceAllUsesWith(&after);
  }
}

void ncpuCopyAttributes(Value *to, Value *from) {
  if (auto *call = dyn_cast<CallBase>(to))
    call->setAttributes(cast<CallBase>(from)->getAttributes());
  else
    cast<Function>(to)->setAttributes(cast<Function>(from)->getAttributes());
}

void ncpuCopyMetadata(Instruction *to, Instruction *from) { to->copyMetadata(*from); }

// Debug locations stay.
void ncpuKeepOnlyMetadata(Instruction *instruction, const unsigned *kinds, size_t count) {
  instruction->dropUnknownNonDebugMetadata(ArrayRef(kinds, count));
}

void ncpuCopyFlags(Value *to, Instruction *from) {
  if (auto *instruction = dyn_cast<Instruction>(to))
    instruction->copyIRFlags(from);
}

void ncpuDropUndefinedBehavior(Instruction *instruction) { instruction->dropUBImplyingAttrsAndMetadata(); }

// Gives each class of accesses an alias scope, and says that it overlaps none of the others.
void ncpuSeparateAccesses(Instruction **accesses, unsigned *classes, size_t count, unsigned classCount) {
  LLVMContext &context = accesses[0]->getContext();
  MDBuilder builder(context);
  MDNode *domain = builder.createAnonymousAliasScopeDomain();
  SmallVector<Metadata *> scopes;
  for (unsigned index = 0; index < classCount; index++)
    scopes.push_back(builder.createAnonymousAliasScope(domain));
  for (size_t index = 0; index < count; index++) {
    auto add = [&](unsigned kind, ArrayRef<Metadata *> list) {
      accesses[index]->setMetadata(kind, MDNode::concatenate(accesses[index]->getMetadata(kind), MDNode::get(context, list)));
    };
    SmallVector<Metadata *> others(scopes);
    others.erase(others.begin() + classes[index]);
    add(LLVMContext::MD_alias_scope, scopes[classes[index]]);
    add(LLVMContext::MD_noalias, others);
  }
}

// LLVMSetFastMathFlags can only add flags.
void ncpuClearFastMath(Instruction *instruction) { instruction->copyFastMathFlags(FastMathFlags()); }

void ncpuDropPoisonFlags(Instruction *instruction) {
  instruction->dropPoisonGeneratingAnnotations();
  instruction->dropUBImplyingAttrsAndMetadata();
}

bool ncpuIsScalable(Type *type) { return type->isScalableTy(); }

void ncpuSetType(Value *value, Type *type) { value->mutateType(type); }

// Copies `blocks` into `to`, which has the same parameters as their function, and replaces each with
// its copy. `outside[i]` becomes `inside[i]`. What refers to any other block or value is dropped from
// phis and debug records.
void ncpuCloneBlocks(Function *to, BasicBlock **blocks, size_t blockCount, Value **outside,
                     Value **inside, size_t valueCount) {
  ValueToValueMapTy map;
  for (auto [before, after] : zip(blocks[0]->getParent()->args(), to->args()))
    map[&before] = &after;
  for (size_t i = 0; i < valueCount; ++i)
    map[outside[i]] = inside[i];
  for (BasicBlock *&block : MutableArrayRef(blocks, blockCount)) {
    BasicBlock *copy = CloneBasicBlock(block, map, "", to);
    map[block] = copy;
    block = copy;
  }
  remapInstructionsInBlocks(ArrayRef(blocks, blockCount), map);
  auto isForeign = [to](Value *value) {
    auto *instruction = dyn_cast_or_null<Instruction>(value);
    return instruction && instruction->getFunction() != to;
  };
  for (BasicBlock *block : ArrayRef(blocks, blockCount)) {
    for (PHINode &phi : block->phis())
      phi.removeIncomingValueIf([&](unsigned i) { return phi.getIncomingBlock(i)->getParent() != to; },
                                false);
    for (Instruction &instruction : *block)
      for (DbgVariableRecord &record : make_early_inc_range(filterDbgVars(instruction.getDbgRecordRange())))
        if (any_of(record.location_ops(), isForeign) || isForeign(record.getAddress()))
          record.eraseFromParent();
  }
}

bool ncpuInline(CallBase *call, void *newCalls, void (*push)(void *, Value *)) {
  InlineFunctionInfo info;
  if (!InlineFunction(*call, info, false, nullptr, false).isSuccess())
    return false;
  for (CallBase *inlined : info.InlinedCallSites)
    push(newCalls, inlined);
  return true;
}

void ncpuReplaceInitializer(GlobalVariable *global, Constant *value) { versions::replaceInitializer(global, value); }

Constant *ncpuWithOperands(ConstantExpr *expression, Constant **operands) {
  return expression->getWithOperands(ArrayRef(operands, expression->getNumOperands()));
}

void ncpuCopyAttachments(Function *to, Function *from) { to->copyMetadata(from, 0); }

void ncpuCopyParameterAttributes(CallBase *call, Function *callee) {
  call->setAttributes(callee->getAttributes().removeFnAttributes(call->getContext()));
}

// `value` may be null.
void ncpuSetLoopOption(Instruction *latch, const char *name, Constant *value) {
  LLVMContext &context = latch->getContext();
  SmallVector<Metadata *> option{MDString::get(context, name)};
  if (value)
    option.push_back(ConstantAsMetadata::get(value));
  MDNode *loop = MDNode::getDistinct(context, {nullptr, MDNode::get(context, option)});
  loop->replaceOperandWith(0, loop);
  latch->setMetadata(LLVMContext::MD_loop, loop);
}

// The loop keeps its other options.
void ncpuForbidVectorizing(Instruction *latch) {
  LLVMContext &context = latch->getContext();
  MDNode *option = MDNode::get(context, {MDString::get(context, "llvm.loop.vectorize.enable"),
                                         ConstantAsMetadata::get(ConstantInt::getFalse(context))});
  MDNode *old = latch->getMetadata(LLVMContext::MD_loop);
  latch->setMetadata(LLVMContext::MD_loop,
                     makePostTransformationMetadata(context, old, {"llvm.loop.vectorize."}, {option}));
}

// `index` is 0 for the result, and counts parameters from 1.
void ncpuSetRange(Function *function, unsigned index, uint64_t first, uint64_t end) {
  ConstantRange range(APInt(64, first), APInt(64, end));
  function->addAttributeAtIndex(index, Attribute::get(function->getContext(), Attribute::Range, range));
}

BasicBlock *ncpuSplitBefore(Instruction *first) { return first->getParent()->splitBasicBlock(first); }

BasicBlock *ncpuSplitEdge(BasicBlock *from, BasicBlock *to) { return SplitBlockPredecessors(to, {from}, ".edge"); }

void ncpuRemoveUnreachableBlocks(Function *function) { EliminateUnreachableBlocks(*function); }

// Reports each block of each natural loop with the header of its innermost loop, and for a header
// that of the loop around it.
void ncpuFindLoops(Function *function, void *list,
                   void (*push)(void *, BasicBlock *block, BasicBlock *header, BasicBlock *outer)) {
  DominatorTree tree(*function);
  LoopInfo loops(tree);
  for (BasicBlock &block : *function)
    if (Loop *loop = loops.getLoopFor(&block))
      push(list, &block, loop->getHeader(), loop->isOutermost() ? nullptr : loop->getParentLoop()->getHeader());
}

bool ncpuIsSpeculatable(Instruction *instruction) { return isSafeToSpeculativelyExecute(instruction); }
bool ncpuMayRead(Instruction *instruction) { return instruction->mayReadFromMemory(); }
bool ncpuMayWrite(Instruction *instruction) { return instruction->mayWriteToMemory(); }
bool ncpuHasSideEffects(Instruction *instruction) { return instruction->mayHaveSideEffects(); }
bool ncpuIsAtomicOrVolatile(Instruction *instruction) {
  return instruction->isAtomic() || instruction->isVolatile();
}

void ncpuLowerAtomic(Instruction *atomic) {
  if (auto *update = dyn_cast<AtomicRMWInst>(atomic))
    lowerAtomicRMWInst(update);
  else
    lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(atomic));
}

bool ncpuIsElementwise(Function *callee) { return isTriviallyVectorizable(callee->getIntrinsicID()); }

bool ncpuStaysScalar(Function *callee, unsigned argument) {
  return versions::staysScalar(callee->getIntrinsicID(), argument);
}

// The overload of the intrinsic `name` that has `type`, or null.
Function *ncpuIntrinsic(Module *module, const char *name, size_t size, FunctionType *type) {
  Intrinsic::ID id = versions::findIntrinsic(StringRef(name, size));
  SmallVector<Type *> overloads;
  if (!id || !Intrinsic::getIntrinsicSignature(id, type, overloads))
    return nullptr;
  return versions::declareIntrinsic(module, id, overloads);
}

// Gives `function` a subprogram on the line of `model`, so that code with debug information can be
// inlined into it, and returns a location there.
DILocation *ncpuAddArtificialSubprogram(Function *function, DISubprogram *model) {
  DIBuilder builder(*function->getParent(), true, model->getUnit());
  DISubprogram *subprogram = builder.createFunction(
      model->getFile(), function->getName(), "", model->getFile(), model->getLine(),
      builder.createSubroutineType(builder.getOrCreateTypeArray({})), model->getLine(),
      DINode::FlagArtificial, DISubprogram::toSPFlags(true, true, model->isOptimized()));
  builder.finalizeSubprogram(subprogram);
  function->setSubprogram(subprogram);
  return DILocation::get(function->getContext(), 0, 0, subprogram);
}

bool ncpuIsDeclared(Value *variable) { return !findDVRDeclares(variable).empty(); }

// Tells the debugger that the variables in `variable` are at the address that `slot` holds.
void ncpuDeclareThrough(Value *variable, AllocaInst *slot) {
  DIBuilder builder(*slot->getModule());
  replaceDbgDeclare(variable, slot, builder, DIExpression::DerefBefore, 0);
}

void ncpuRepeatDeclarations(Value *slot, Instruction *before) {
  SmallDenseSet<DebugVariable> seen;
  for (DbgVariableRecord *record : findDVRDeclares(slot))
    if (seen.insert(DebugVariable(record)).second)
      before->getParent()->insertDbgRecordBefore(record->clone(), before->getIterator());
}

// Removes the address space that Clang puts in the location of each variable of device code. Unoptimized code
// keeps no cast's result for the debugger, so a variable is declared at its `alloca` itself.
void ncpuDropDebugAddressSpaces(Module *module) {
  if (module->debug_compile_units().empty())
    return;
  auto plain = [](DIExpression *expression) {
    SmallVector<uint64_t> elements;
    SmallVector<DIExpression::ExprOperand> operations(expression->expr_ops());
    for (size_t i = 0; i < operations.size(); ++i)
      if (i + 2 < operations.size() && operations[i + 1].getOp() == dwarf::DW_OP_swap &&
          operations[i + 2].getOp() == dwarf::DW_OP_xderef)
        i += 2;
      else
        operations[i].appendToVector(elements);
    return DIExpression::get(expression->getContext(), elements);
  };
  for (Function &function : *module)
    for (Instruction &instruction : instructions(function))
      for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange())) {
        record.setExpression(plain(record.getExpression()));
        if (auto *cast = dyn_cast_or_null<AddrSpaceCastInst>(record.isDbgDeclare() ? record.getAddress() : nullptr))
          record.replaceVariableLocationOp(cast, cast->getPointerOperand());
      }
  for (GlobalVariable &global : module->globals()) {
    SmallVector<DIGlobalVariableExpression *> variables;
    global.getDebugInfo(variables);
    for (DIGlobalVariableExpression *variable : variables)
      variable->replaceOperandWith(1, plain(variable->getExpression()));
  }
}
}
