//! Finds *twins*: kernels that differ only in their names. Template libraries have many, since each set of
//! template arguments names a kernel, whether or not it changes the code.

use rustc_hash::FxHashMap;

use crate::llvm::Function;

/// A kernel is compared with at most this many others, which keeps the search linear.
const MAX_COMPARISONS: usize = 8;

/// The metadata of a kernel that the stages read.
const DECLARED: [&str; 3] = ["reqd_work_group_size", "intel_reqd_sub_group_size", "kernel_arg_addr_space"];

/// For each kernel, the position of the first that it is a twin of, or else its own.
pub fn originals(kernels: &[Function]) -> Vec<usize> {
    let mut known = FxHashMap::<_, Vec<usize>>::default();
    let original = |(position, &kernel): (usize, &Function)| {
        // Debug information leads to a kernel's own source, and a caller needs the function itself.
        if kernels.len() == 1 || kernel.subprogram().is_some() || kernel.is_used() {
            return position;
        }
        let declared = DECLARED.map(|kind| kernel.metadata_integers(kind));
        // LLVM's comparison takes a pointer for an integer of its size.
        let pointers = Vec::from_iter(kernel.parameters().map(|parameter| parameter.ty().is_pointer()));
        let similar = known.entry((kernel.code_hash(), declared, pointers)).or_default();
        let mut candidates = similar.iter().copied().rev().take(MAX_COMPARISONS);
        candidates.find(|&other| kernels[other].has_same_code_as(kernel)).unwrap_or_else(|| {
            similar.push(position);
            position
        })
    };
    kernels.iter().enumerate().map(original).collect()
}
