// Work on a module as a whole that LLVM's C API does not reach.

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <versions/passes.h>

using namespace llvm;

extern "C" {

Function *ncpuFindFunction(Module *module, const char *name, size_t size) { return module->getFunction({name, size}); }

GlobalVariable *ncpuFindGlobal(Module *module, const char *name, size_t size) {
  return module->getNamedGlobal({name, size});
}

LLVMErrorRef ncpuRunFunctionPasses(Function *function, const char *pipeline, LLVMTargetMachineRef machine) {
  return versions::runFunctionPasses(*function, pipeline, machine);
}

void ncpuEraseNamedMetadata(Module *module, const char *prefix) {
  for (NamedMDNode &node : make_early_inc_range(module->named_metadata()))
    if (node.getName().starts_with(prefix))
      node.eraseFromParent();
}

void ncpuSortGlobals(Module *module) {
  SmallVector<GlobalVariable *> globals(make_pointer_range(module->globals()));
  stable_sort(globals, [](auto *one, auto *other) { return one->getName() < other->getName(); });
  for (GlobalVariable *global : globals) {
    module->removeGlobalVariable(global);
    module->insertGlobalVariable(global);
  }
}

void ncpuDropDebugDeclarations(Module *module) {
  for (DICompileUnit *unit : module->debug_compile_units()) {
    unit->replaceEnumTypes(nullptr);
    unit->replaceRetainedTypes(nullptr);
    unit->replaceImportedEntities(nullptr);
  }
}

void ncpuDropMetadata(Module *module) {
  ncpuEraseNamedMetadata(module, "");
  for (GlobalObject &global : module->global_objects())
    global.clearMetadata();
  for (Function &function : *module)
    for (Instruction &instruction : instructions(function)) {
      SmallVector<std::pair<unsigned, MDNode *>> attachments;
      instruction.getAllMetadata(attachments);
      for (auto [kind, _] : attachments)
        instruction.setMetadata(kind, nullptr);
    }
}

bool ncpuHasAssembly(Module *module) { return !module->getModuleInlineAsm().empty(); }
}
