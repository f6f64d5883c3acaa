//! The declarations of `bridge.cpp`.

use std::ffi::{c_char, c_void};

use inkwell::llvm_sys::prelude::{
    LLVMBasicBlockRef as Block, LLVMMetadataRef as Metadata, LLVMModuleRef as Module, LLVMTypeRef as Type,
    LLVMValueRef as Value,
};
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef as Machine;

unsafe extern "C" {
    pub fn ncpuWatch(value: Value) -> u64;
    pub fn ncpuSerialOf(value: Value) -> u64;
    pub fn ncpuSwapPassGate(module: Module, gate: *mut c_void) -> *mut c_void;
    pub fn ncpuUnderlyingObjects(
        pointer: Value,
        list: *mut c_void,
        push: unsafe extern "C" fn(*mut c_void, Value),
    );
    pub fn ncpuEmitError(module: Module, text: *const c_char, size: usize);
    pub fn ncpuEmitWarning(module: Module, text: *const c_char, size: usize);
    pub fn ncpuClear(module: Module);
    pub fn ncpuRemarksEnabled(module: Module) -> bool;
    pub fn ncpuEmitRemark(
        at: Value,
        missed: bool,
        name: *const c_char,
        text: *const c_char,
        size: usize,
        location: Metadata,
    );
    pub fn ncpuIsCpuValid(machine: Machine, cpu: *const c_char) -> bool;
    pub fn ncpuEnabledFeatures(
        machine: Machine,
        list: *mut c_void,
        push: unsafe extern "C" fn(*mut c_void, *const c_char),
    );
    pub fn ncpuScatteredAccessCost(machine: Machine, function: Value, vector: Type, is_store: bool) -> u32;
    pub fn ncpuAssembles(machine: Machine, call: Value) -> bool;
    pub fn ncpuConstantString(pointer: Value, size: *mut usize) -> *const c_char;
    pub fn ncpuKeepInObject(module: Module, global: Value);
    pub fn ncpuTakeName(to: Value, from: Value);
    pub fn ncpuHasLibraryName(global: Value) -> bool;
    pub fn ncpuRemoveDeadConstantUsers(constant: Value);
    pub fn ncpuExpandConstantUsers(constant: Value);
    pub fn ncpuGlobalAttribute(global: Value, key: *const c_char, size: *mut usize) -> *const c_char;
    pub fn ncpuSetGlobalAttribute(global: Value, key: *const c_char, value: *const c_char);
    pub fn ncpuMoveBody(to: Value, from: Value);
    pub fn ncpuCopyAttributes(to: Value, from: Value);
    pub fn ncpuCopyMetadata(to: Value, from: Value);
    pub fn ncpuKeepOnlyMetadata(instruction: Value, kinds: *const u32, count: usize);
    pub fn ncpuCopyFlags(to: Value, from: Value);
    pub fn ncpuDropUndefinedBehavior(instruction: Value);
    pub fn ncpuSeparateAccesses(accesses: *mut Value, classes: *mut u32, count: usize, class_count: u32);
    pub fn ncpuClearFastMath(instruction: Value);
    pub fn ncpuDropPoisonFlags(instruction: Value);
    pub fn ncpuIsScalable(ty: Type) -> bool;
    pub fn ncpuSetType(value: Value, ty: Type);
    pub fn ncpuCloneBlocks(
        to: Value,
        blocks: *mut Block,
        block_count: usize,
        outside: *mut Value,
        inside: *mut Value,
        value_count: usize,
    );
    pub fn ncpuInline(
        call: Value,
        new_calls: *mut c_void,
        push: unsafe extern "C" fn(*mut c_void, Value),
    ) -> bool;
    pub fn ncpuReplaceInitializer(global: Value, value: Value);
    pub fn ncpuWithOperands(expression: Value, operands: *mut Value) -> Value;
    pub fn ncpuCopyAttachments(to: Value, from: Value);
    pub fn ncpuCopyParameterAttributes(call: Value, callee: Value);
    pub fn ncpuForbidVectorizing(latch: Value);
    pub fn ncpuSetLoopOption(latch: Value, name: *const c_char, value: Value);
    pub fn ncpuSetRange(function: Value, index: u32, first: u64, end: u64);
    pub fn ncpuSplitEdge(from: Block, to: Block) -> Block;
    pub fn ncpuSplitBefore(first: Value) -> Block;
    pub fn ncpuRemoveUnreachableBlocks(function: Value);

    pub fn ncpuFindLoops(
        function: Value,
        list: *mut c_void,
        push: unsafe extern "C" fn(*mut c_void, Block, Block, Block),
    );
    pub fn ncpuIsSpeculatable(instruction: Value) -> bool;
    pub fn ncpuMayRead(instruction: Value) -> bool;
    pub fn ncpuMayWrite(instruction: Value) -> bool;
    pub fn ncpuHasSideEffects(instruction: Value) -> bool;
    pub fn ncpuIsAtomicOrVolatile(instruction: Value) -> bool;
    pub fn ncpuLowerAtomic(atomic: Value);
    pub fn ncpuIsElementwise(callee: Value) -> bool;
    pub fn ncpuStaysScalar(callee: Value, argument: u32) -> bool;
    pub fn ncpuIntrinsic(module: Module, name: *const c_char, size: usize, ty: Type) -> Value;
    pub fn ncpuAddArtificialSubprogram(function: Value, model: Metadata) -> Metadata;
    pub fn ncpuDropDebugAddressSpaces(module: Module);
    pub fn ncpuIsDeclared(variable: Value) -> bool;
    pub fn ncpuDeclareThrough(variable: Value, slot: Value);
    pub fn ncpuRepeatDeclarations(slot: Value, before: Value);
}
