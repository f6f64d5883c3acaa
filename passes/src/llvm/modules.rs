//! The bindings of `modules.cpp`.

use std::ffi::{CStr, c_char};

use inkwell::llvm_sys::error::{LLVMDisposeErrorMessage, LLVMErrorRef, LLVMGetErrorMessage};
use inkwell::llvm_sys::prelude::{LLVMModuleRef, LLVMValueRef};
use inkwell::llvm_sys::target_machine::LLVMTargetMachineRef;

use super::raw::c_string;
use super::{Function, Machine, Module, Value};

unsafe extern "C" {
    fn ncpuFindFunction(module: LLVMModuleRef, name: *const c_char, size: usize) -> LLVMValueRef;
    fn ncpuFindGlobal(module: LLVMModuleRef, name: *const c_char, size: usize) -> LLVMValueRef;
    fn ncpuRunFunctionPasses(
        function: LLVMValueRef,
        pipeline: *const c_char,
        machine: LLVMTargetMachineRef,
    ) -> LLVMErrorRef;
    fn ncpuEraseNamedMetadata(module: LLVMModuleRef, prefix: *const c_char);
    fn ncpuSortGlobals(module: LLVMModuleRef);
    fn ncpuDropDebugDeclarations(module: LLVMModuleRef);
    fn ncpuDropMetadata(module: LLVMModuleRef);
    fn ncpuHasAssembly(module: LLVMModuleRef) -> bool;
}

impl<'ir> Module<'ir> {
    bind! {
        pub fn function(self, name: &str) -> Option<Function<'ir>> = ncpuFindFunction(self, name, name.len());
        pub fn global(self, name: &str) -> Option<Value<'ir>> = ncpuFindGlobal(self, name, name.len());
        /// Erases each list whose name starts so.
        pub fn erase_named_metadata(self, prefix: &str) = ncpuEraseNamedMetadata(self, &c_string(prefix));
        /// Puts the variables in the order of their names.
        pub fn sort_globals(self) = ncpuSortGlobals(self);
        /// Empties the lists in which debug information has all that a source's headers declare.
        pub fn drop_debug_declarations(self) = ncpuDropDebugDeclarations(self);
        pub fn drop_metadata(self) = ncpuDropMetadata(self);
        pub fn has_assembly(self) -> bool = ncpuHasAssembly(self);
    }
}

impl Machine {
    pub fn run_function_passes(&self, function: Function, pipeline: &str) -> Result<(), String> {
        // SAFETY: the function and the machine are alive. An error is consumed once, and its text copied before it is freed.
        unsafe {
            let error = ncpuRunFunctionPasses(function.raw(), c_string(pipeline).as_ptr(), self.raw());
            if error.is_null() {
                return Ok(());
            }
            let message = LLVMGetErrorMessage(error);
            let text = CStr::from_ptr(message).to_string_lossy().into_owned();
            LLVMDisposeErrorMessage(message);
            Err(text)
        }
    }
}
