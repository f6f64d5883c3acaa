//! The bindings of `modules.cpp`.

use std::ffi::c_char;

use inkwell::llvm_sys::prelude::LLVMModuleRef;

use super::Module;
use super::raw::c_string;

unsafe extern "C" {
    fn ncpuEraseNamedMetadata(module: LLVMModuleRef, prefix: *const c_char);
    fn ncpuSortGlobals(module: LLVMModuleRef);
    fn ncpuDropDebugDeclarations(module: LLVMModuleRef);
    fn ncpuDropMetadata(module: LLVMModuleRef);
    fn ncpuHasAssembly(module: LLVMModuleRef) -> bool;
}

impl Module<'_> {
    bind! {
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
