//! SPIR's address spaces. They stay in the IR to the end, because they identify local memory.

use crate::llvm::Value;

pub const PRIVATE_SPACE: u32 = 0;
pub const GLOBAL_SPACE: u32 = 1;
pub const CONSTANT_SPACE: u32 = 2;
pub const LOCAL_SPACE: u32 = 3;
pub const GENERIC_SPACE: u32 = 4;

/// Whether a pointer's type says that it points into the group's local memory.
pub fn is_local(pointer: Value) -> bool {
    pointer.ty().address_space() == LOCAL_SPACE
}
