//! Handles on LLVM's IR, and all of this crate's `unsafe`.
//!
//! inkwell types its values by kind, which suits a front end. A rewriter meets instructions of every kind, so
//! here there is one [`Value`], bound to the C API that inkwell carries and to `bridge.cpp`. What concerns a
//! whole module or the target goes through inkwell itself.
//!
//! LLVM's C API trusts its caller in three ways, and this module answers for each:
//!
//! - **The owner is alive.** A handle has the lifetime `'ir` of the module or the machine that it came from.
//! - **The handle is of the right kind, and an index is in range.** Each method checks that first, and panics.
//!   The pass then fails with an internal error.
//! - **The value has not been erased.** No lifetime can say that, since LLVM's own passes erase values. With the
//!   feature `check-handles`, which the tests use, every use of an erased value panics; see `liveness`.

/// Defines methods that each forward to one C function, converting arguments and result. A condition after
/// `if` is what the function requires of its arguments.
macro_rules! bind {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident($this:ident $(, $arg:ident: $ty:ty)*) $(-> $ret:ty)?
        = $function:ident($($actual:expr),*) $(if $requirement:expr)?;)*) => {$(
        $(#[$doc])*
        $vis fn $name($this $(, $arg: $ty)*) $(-> $ret)? {
            $(assert!($requirement, concat!("`", stringify!($name), "` requires ", stringify!($requirement)));)?
            // SAFETY: the handles' lifetime keeps their owner alive, the assertion has checked their kinds,
            // and each temporary outlives the call. For erased values, see this module's header.
            $crate::llvm::raw::FromRaw::from_raw(unsafe {
                $function($($crate::llvm::raw::IntoRaw::into_raw($actual)),*)
            })
        }
    )*};
}

mod attachment;
mod attributes;
mod bridge;
mod builder;
mod evolution;
mod function;
mod instruction;
mod link;
mod liveness;
mod machine;
mod masked;
mod module;
mod modules;
mod queries;
mod raw;
#[cfg(test)]
mod tests;
mod types;
mod value;

pub use attachment::Operand;
pub use builder::Builder;
pub use evolution::{Evolution, Term};
pub use function::{Block, Function};
pub use inkwell::llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as AtomicOp, LLVMIntPredicate as Predicate,
    LLVMLinkage as Linkage, LLVMOpcode as Opcode, LLVMRealPredicate as FloatPredicate,
    LLVMTypeKind as TypeKind,
};
use instruction::Metadata;
pub use instruction::{Location, Subprogram, fast_math};
pub use link::{OwnedModule, parse};
pub use machine::Machine;
pub use masked::MaskedAccess;
pub use module::{Layout, Module};
pub use types::Type;
pub use value::Value;
