//! Modules of our own, and linking them.

use std::ffi::CStr;

use inkwell::context::{AsContextRef, Context};
use inkwell::llvm_sys::bit_reader::LLVMGetBitcodeModuleInContext2;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::linker::LLVMLinkModules2;
use inkwell::module::Module as LlvmModule;

use super::raw::{FromRaw, IntoRaw, take_message};
use super::{Module, Type};

/// Reads text or bitcode, which messages call `name`. inkwell's method for this needs LLVM 22.
pub fn parse<'c>(context: &'c Context, ir: &[u8], name: &CStr) -> Result<LlvmModule<'c>, String> {
    let (mut module, mut message) = (std::ptr::null_mut(), std::ptr::null_mut());
    // SAFETY: the parser takes over the copy of the bytes, and gives the caller either a module or a message.
    unsafe {
        let buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(ir.as_ptr().cast(), ir.len(), name.as_ptr());
        #[expect(deprecated)]
        let parse = inkwell::llvm_sys::ir_reader::LLVMParseIRInContext;
        match parse(context.as_ctx_ref(), buffer, &mut module, &mut message) {
            0 => Ok(LlvmModule::new(module)),
            _ => Err(take_message(message)),
        }
    }
}

/// A module that is freed with this value.
pub struct OwnedModule<'ir>(Module<'ir>);

impl<'ir> OwnedModule<'ir> {
    pub fn copy_of(module: Module<'ir>) -> OwnedModule<'ir> {
        // SAFETY: the module is alive, and the copy belongs to the caller.
        OwnedModule(Module::from_raw(unsafe { LLVMCloneModule(module.into_raw()) }))
    }

    /// Reads the declarations of `bitcode` into the context of `destination`, and for its target. A function's
    /// body is read only when it is linked.
    pub fn read(bitcode: &'static [u8], destination: Module<'ir>) -> Option<OwnedModule<'ir>> {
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
        Some(OwnedModule(module))
    }

    /// The handle cannot outlast the borrow, since dropping or linking `self` frees the module.
    pub fn module(&self) -> Module<'_> {
        self.0
    }

    /// The signature of a function that this module defines. A type belongs to the context, and so outlasts it.
    pub fn signature_of(&self, name: &str) -> Option<Type<'ir>> {
        self.0
            .function(name)
            .filter(|function| !function.is_declaration())
            .map(|function| function.value_type())
    }

    /// Moves the external definitions, and all that they use, to `destination`. Whether that worked.
    pub fn link_into(self, destination: Module<'ir>) -> bool {
        let source = std::mem::ManuallyDrop::new(self).0;
        // SAFETY: both are alive and of one context. LLVM destroys the source, and we do not.
        unsafe { LLVMLinkModules2(destination.into_raw(), source.into_raw()) == 0 }
    }
}

impl<'ir> Drop for OwnedModule<'ir> {
    fn drop(&mut self) {
        // SAFETY: the module is ours, and is not used again.
        unsafe { LLVMDisposeModule(self.0.into_raw()) }
    }
}
