//! SPIR's address spaces. They stay in the IR to the end, because they identify local memory.

use crate::llvm::{Function, Value};

pub const PRIVATE_SPACE: u32 = 0;
pub const GLOBAL_SPACE: u32 = 1;
pub const CONSTANT_SPACE: u32 = 2;
pub const LOCAL_SPACE: u32 = 3;
pub const GENERIC_SPACE: u32 = 4;

/// The metadata in which Clang lists the address space of each kernel parameter, whatever the target.
pub const PARAMETER_SPACES: &str = "kernel_arg_addr_space";

/// Whether a pointer's type says that it points into the group's local memory.
pub fn is_local(pointer: Value) -> bool {
    pointer.ty().address_space() == LOCAL_SPACE
}

/// OpenCL C that was compiled for a CPU has no address spaces, and only its metadata tells.
pub fn is_local_parameter(kernel: Function, index: usize) -> bool {
    let parameter = kernel.parameter(index);
    let is_listed = || {
        let spaces = kernel
            .metadata_integers(PARAMETER_SPACES)
            .filter(|spaces| spaces.len() == kernel.parameter_count());
        spaces.is_some_and(|spaces| spaces[index] == LOCAL_SPACE.into())
    };
    is_local(parameter) || (parameter.ty().address_space() == PRIVATE_SPACE && is_listed())
}
