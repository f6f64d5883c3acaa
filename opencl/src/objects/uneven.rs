//! Code for launches whose local size does not divide their range.
//!
//! A kernel's ordinary code takes all groups to be full, and is faster for it. So such a launch gets code of its own, which is
//! compiled for its local size.

use std::collections::HashMap;
use std::sync::Arc;

use ncpu_runtime::fork::Lock;
use ncpu_runtime::{BoundKernel, HeldKernel, Kernel, Range};

use super::toolchain::{self, Built};
use crate::ffi::Library;

/// By the kernel's name and the local size.
type Key = (Vec<u8>, [u64; 3]);

#[derive(Default)]
pub struct UnevenCode(Lock<HashMap<Key, Arc<BoundKernel>>>);

/// The launch's local size, if it is one that the kernel takes, and does not divide the range.
#[inline]
pub fn local_size(kernel: Kernel, range: &Range) -> Option<[u64; 3]> {
    let (used, required) = (|axis: usize| axis < range.dimensions as usize, kernel.required_local_size());
    let given = (range.local_size[0] != 0)
        .then(|| [0, 1, 2].map(|axis| if used(axis) { range.local_size[axis] } else { 1 }));
    let sizes = given.or(required)?;
    let is_uneven = (0..3)
        .any(|axis| used(axis) && sizes[axis] > 1 && !range.global_size[axis].is_multiple_of(sizes[axis]));
    let is_valid = || {
        (1..=ncpu_runtime::abi::MAX_GROUP_SIZE).contains(&sizes.iter().product())
            && required.is_none_or(|own| own == sizes)
    };
    (is_uneven && is_valid()).then_some(sizes)
}

impl UnevenCode {
    pub fn get(
        &self,
        ordinary: &HeldKernel,
        name: &[u8],
        sizes @ [x, y, z]: [u64; 3],
    ) -> Built<Arc<BoundKernel>> {
        let key = (name.to_vec(), sizes);
        if let Some(known) = self.0.lock().get(&key) {
            return Ok(Arc::clone(known));
        }
        let describe = |cause: String| {
            format!("ncpu: cannot load kernel '{}' for uneven groups: {cause}\n", ncpu_names::readable(name))
        };
        let recipe = ordinary.kernel().recipe().expect("the driver's kernels carry their source");
        let step =
            ncpu_compile::step_for(&recipe, &format!("uneven-groups={x}x{y}x{z}")).map_err(describe)?;
        let lowered = toolchain::run(step, &mut String::new())?;
        let _held = ncpu_compile::hold_standard_descriptors();
        let code = Library::load(&lowered.code).and_then(|library| library.find_beside(ordinary, name));
        let code = Arc::new(code.map_err(|error| describe(error.to_string()))?);
        Ok(Arc::clone(self.0.lock().entry(key).or_insert(code)))
    }
}
