//! Safe handles on LLVM's IR, and all of this crate's `unsafe`.
//!
//! inkwell types its values by kind, which suits a front end. A rewriter meets instructions of every
//! kind, so here there is one [`Value`], bound to the C API that inkwell carries and to `bridge.cpp`.
//!
//! Handles are made only from the module of a running pass and are never kept past that run. As in
//! LLVM, a handle is dead once its value is erased, and a method that is meant for one kind of value
//! must be given that kind.

/// Defines methods that each forward to one C function, converting arguments and result.
macro_rules! bind {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident($this:ident $(, $arg:ident: $ty:ty)*) $(-> $ret:ty)?
        = $function:ident($($actual:expr),*);)*) => {$(
        $(#[$doc])*
        $vis fn $name($this $(, $arg: $ty)*) $(-> $ret)? {
            // SAFETY: the handles are alive and of the right kind, by this module's contract, and
            // each temporary outlives the call.
            $crate::llvm::raw::FromRaw::from_raw(unsafe {
                $function($($crate::llvm::raw::IntoRaw::into_raw($actual)),*)
            })
        }
    )*};
}

mod attributes;
mod bridge;
mod builder;
mod function;
mod instruction;
mod link;
mod machine;
mod module;
mod raw;
mod types;
mod value;

pub use builder::Builder;
pub use function::{Block, Function};
pub use inkwell::llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as AtomicOp, LLVMIntPredicate as Predicate,
    LLVMLinkage as Linkage, LLVMOpcode as Opcode, LLVMRealPredicate as FloatPredicate,
    LLVMTypeKind as TypeKind,
};
pub use instruction::{Metadata, fast_math};
pub use link::LazyModule;
pub use machine::Machine;
pub use module::{Layout, Module};
pub use types::Type;
pub use value::Value;
