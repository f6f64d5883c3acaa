//! Which functions of a module are kernels.

use ncpu_abi::SUBHANDLER_SUFFIX;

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

fn is_marked(function: Function) -> bool {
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

/// The kind of GPU that a module was compiled for, if any. The triple is not enough, since `-mtriple` replaces it.
pub fn gpu_of(module: Module) -> Option<&'static str> {
    const PTX_KERNEL_CONVENTION: u32 = 71;
    const AMDGPU_KERNEL_CONVENTION: u32 = 91;
    let has = |convention| module.functions().any(|function| function.convention() == convention);
    let is_marked_for = |key, start| {
        module.definitions().any(|function| {
            function
                .function_attributes()
                .string(key)
                .is_some_and(|list| list.split(',').any(|word| word.starts_with(start)))
        })
    };
    match module.triple().split('-').next() {
        Some("nvptx" | "nvptx64") => Some("nvptx"),
        Some("amdgcn" | "r600") => Some("amdgcn"),
        Some("dxil") => Some("DirectX"),
        _ if has(PTX_KERNEL_CONVENTION) || is_marked_for("target-features", "+ptx") => Some("nvptx"),
        _ if has(AMDGPU_KERNEL_CONVENTION) || is_marked_for("target-cpu", "gfx") => Some("amdgcn"),
        _ => None,
    }
}

/// Whether a module is for a device, and has not been lowered. `-mtriple` may have replaced its triple, so its functions count too.
pub fn has_device_code(module: Module) -> bool {
    let is_for_device = |function: Function| {
        let is_built_in = || ["__spirv_", "__mux_"].iter().any(|mark| function.name().contains(mark));
        function.convention() == SPIR_FUNCTION_CONVENTION
            || function.function_attributes().string("mux-kernel").is_some()
            || (function.is_declaration() && function.is_used() && is_built_in())
    };
    let is_lowered = module.definitions().any(|function| function.name().ends_with(SUBHANDLER_SUFFIX));
    ["spir", "native_cpu"].iter().any(|start| module.triple().starts_with(start))
        || gpu_of(module).is_some()
        || module.functions().any(is_marked)
        || (!is_lowered && module.functions().any(is_for_device))
}
