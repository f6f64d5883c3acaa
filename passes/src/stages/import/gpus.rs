//! Recognizes the IR of GPUs' own targets, which ncpu does not read.

use crate::llvm::Module;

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
