//! Which functions of a module are kernels.

use crate::llvm::{Function, Module};

pub const C_CONVENTION: u32 = 0;
pub const SPIR_FUNCTION_CONVENTION: u32 = 75;
pub const SPIR_KERNEL_CONVENTION: u32 = 76;

/// Appended to a kernel's name to give that of its body.
pub const BODY_SUFFIX: &str = ".NativeCPUKernel";

/// The attribute that marks a kernel after retargeting has removed its SPIR calling convention.
pub const KERNEL_ATTRIBUTE: &str = "ncpu-kernel";

/// Marks a function that can only run in a launch of one work-group.
pub const ONE_GROUP_ATTRIBUTE: &str = "ncpu-one-group";

pub fn is_marked(function: Function) -> bool {
    !function.is_declaration()
        && (function.convention() == SPIR_KERNEL_CONVENTION
            || function.function_attributes().string(KERNEL_ATTRIBUTE).is_some())
}

/// Whether this is a kernel that a program image can refer to. One whose name has been taken over by a
/// wrapper counts as an ordinary helper.
pub fn is_kernel(function: Function) -> bool {
    is_marked(function) && !function.name_bytes().is_empty()
}

pub fn kernels(module: Module) -> Vec<Function> {
    module.functions().filter(|&function| is_kernel(function)).collect()
}
