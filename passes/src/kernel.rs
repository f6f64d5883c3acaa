//! Which functions are kernels.

use crate::llvm::{Function, Module};

pub const C_CONVENTION: u32 = 0;
pub const SPIR_KERNEL_CONVENTION: u32 = 76;

/// Marks a kernel from the time that it loses its calling convention until it has its entries.
pub const KERNEL_ATTRIBUTE: &str = "ncpu-kernel";

/// Whether a program image can refer to this function. One that has lost its name to a wrapper is a
/// helper like any other.
pub fn is_kernel(function: Function) -> bool {
    let marked = function.convention() == SPIR_KERNEL_CONVENTION
        || function.function_attributes().string(KERNEL_ATTRIBUTE).is_some();
    marked && !function.is_declaration() && !function.name_bytes().is_empty()
}

pub fn kernels(module: Module) -> Vec<Function> {
    module.functions().filter(|&function| is_kernel(function)).collect()
}
