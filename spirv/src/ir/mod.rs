//! Checked handles on LLVM's IR, and all of the crate's `unsafe`.
//!
//! LLVM's C API trusts its caller, and its builder folds constants without looking at their types. So each method
//! here checks whatever LLVM relies on before the verifier can run, and gives an error instead. `inkwell`'s own
//! handles cannot serve: they panic on a value of an unexpected kind, and lack the types of images.
//!
//! **No handle leaves the call of `read` that made it.** The module therefore outlives them all, which is what
//! "live" means in the comments on safety.

mod builder;
mod debug;
mod globals;
mod metadata;
mod types;
mod values;

use std::cell::Cell;
use std::ffi::CStr;
use std::marker::PhantomData;

use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::*;
use inkwell::llvm_sys::target::{LLVMGetModuleDataLayout, LLVMTargetDataRef};
pub use inkwell::llvm_sys::{
    LLVMIntPredicate as IntPredicate, LLVMLinkage as Linkage, LLVMOpcode as Opcode,
    LLVMRealPredicate as FloatPredicate,
};
use inkwell::module::Module;

pub use self::debug::{DebugBuilder, File, Location, Subprogram};
pub use self::globals::{Attribute, Function, Place};
pub use self::metadata::Metadata;
pub use self::types::{Float, Type};
pub use self::values::{Block, Value};

const TRIPLE: &CStr = c"spir64-unknown-unknown";
const LAYOUT: &CStr =
    c"e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";

/// A module that is being built, and the place where the next instruction goes.
pub struct Ir<'m> {
    context: LLVMContextRef,
    module: LLVMModuleRef,
    layout: LLVMTargetDataRef,
    builder: LLVMBuilderRef,
    /// LLVM's flags for the floating-point operations that are built next.
    pub fast_math: Cell<u32>,
    owner: PhantomData<&'m ()>,
}

impl<'m> Ir<'m> {
    pub fn new(owner: &'m Module) -> Self {
        let module = owner.as_mut_ptr();
        // SAFETY: the module is live, and both strings end with NUL.
        unsafe {
            LLVMSetTarget(module, TRIPLE.as_ptr());
            LLVMSetDataLayout(module, LAYOUT.as_ptr());
            let context = LLVMGetModuleContext(module);
            let (layout, builder) = (LLVMGetModuleDataLayout(module), LLVMCreateBuilderInContext(context));
            Self { context, module, layout, builder, fast_math: Cell::new(0), owner: PhantomData }
        }
    }
}

impl Drop for Ir<'_> {
    fn drop(&mut self) {
        // SAFETY: `new` made the builder, and nothing else owns it.
        unsafe { LLVMDisposeBuilder(self.builder) }
    }
}

// `ncpu-compiler` brings its own LLVM.
#[cfg(test)]
#[link(name = "LLVM")]
unsafe extern "C" {}
