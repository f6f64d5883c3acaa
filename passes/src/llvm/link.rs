//! Reading bitcode lazily, and linking it.

use inkwell::llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::linker::LLVMLinkModules2;

use super::Module;
use super::raw::{FromRaw, IntoRaw};

/// A module of our own, whose functions' bodies are read only when they are linked.
pub struct LazyModule(Module);

impl LazyModule {
    /// Reads the declarations of `bitcode` into the context of `destination`, and for its target.
    pub fn read(bitcode: &'static [u8], destination: Module) -> Option<LazyModule> {
        let mut raw = std::ptr::null_mut();
        // SAFETY: the bytes outlive the buffer, which the new module takes over; the context is alive.
        let failed = unsafe {
            let start = bitcode.as_ptr().cast();
            let buffer = LLVMCreateMemoryBufferWithMemoryRange(start, bitcode.len(), c"library".as_ptr(), 0);
            LLVMGetBitcodeModuleInContext2(destination.context(), buffer, &mut raw) != 0
        };
        let module = (!failed).then(|| Module::from_raw(raw))?;
        module.set_triple(&destination.triple());
        module.set_layout(destination.layout());
        Some(LazyModule(module))
    }

    /// The handle is dead once `self` is dropped or linked.
    pub fn module(&self) -> Module {
        self.0
    }

    /// Moves the external definitions, and all that they use, to `destination`. Whether that worked.
    pub fn link_into(self, destination: Module) -> bool {
        let source = std::mem::ManuallyDrop::new(self).0;
        // SAFETY: both are alive and of one context. LLVM destroys the source, and we do not.
        unsafe { LLVMLinkModules2(destination.into_raw(), source.into_raw()) == 0 }
    }
}

impl Drop for LazyModule {
    fn drop(&mut self) {
        // SAFETY: the module is ours, and is not used again.
        unsafe { LLVMDisposeModule(self.0.into_raw()) }
    }
}
