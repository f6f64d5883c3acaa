//! The range that a caller asks for, and its division into work-groups.

use crate::Kernel;
use crate::abi::kernel_flag::{MAY_WAIT, OBSERVES_GROUP, ONE_GROUP, UNEVEN_GROUPS};
use crate::abi::{GroupRange, MAX_GROUP_SIZE};
use crate::error::{Result, error};

/// The most work-items in a group whose size the runtime chooses.
const CHOSEN_GROUP_SIZE: u64 = 256;

/// The work-items of a launch. Index 0 is x, and only the first `dimensions` elements of each array count.
/// It has the layout of `ncpu_range`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Range {
    pub dimensions: u32,
    pub global_size: [u64; 3],
    /// All 0 asks for the kernel's required size, or else leaves the choice to the runtime.
    pub local_size: [u64; 3],
    pub global_offset: [u64; 3],
}

impl Range {
    pub fn new(global_size: &[u64]) -> Self {
        Self { dimensions: global_size.len() as u32, global_size: padded(global_size), ..Self::default() }
    }

    pub fn with_local_size(self, local_size: &[u64]) -> Self {
        Self { local_size: padded(local_size), ..self }
    }

    pub fn with_offset(self, global_offset: &[u64]) -> Self {
        Self { global_offset: padded(global_offset), ..self }
    }
}

fn padded(values: &[u64]) -> [u64; 3] {
    std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(0))
}

/// A range that is valid for its kernel and is not empty. Unused dimensions have size 1.
#[derive(Clone, Copy)]
pub struct Groups {
    pub dimensions: u32,
    pub global_size: [u64; 3],
    pub global_offset: [u64; 3],
    /// All 1 for a kernel that cannot observe its group, so that its range can be divided among threads
    /// anywhere.
    pub local_size: [u64; 3],
    pub count: [u64; 3],
    pub items: u64,
}

impl Groups {
    /// Checks the range. `None` is an empty one.
    #[inline(always)]
    pub fn new(kernel: Kernel, range: &Range) -> Result<Option<Self>> {
        let dimensions = range.dimensions;
        if !(1..=3).contains(&dimensions) {
            return Err(error!(Dimensions, "the range has {dimensions} dimensions, but must have 1 to 3"));
        }
        let used = |[x, y, z]: [u64; 3], unused| {
            [x, if dimensions > 1 { y } else { unused }, if dimensions > 2 { z } else { unused }]
        };
        let global_size = used(range.global_size, 1);
        let global_offset = used(range.global_offset, 0);
        if global_size[0] == 0 || global_size[1] == 0 || global_size[2] == 0 {
            return Ok(None);
        }
        let Some(items) = product(global_size) else {
            let global = Shown(global_size, dimensions);
            return Err(error!(GlobalSize, "the global size {global} has more than 2^64 work-items"));
        };
        let overflows = |axis: usize| global_offset[axis].checked_add(global_size[axis]).is_none();
        if overflows(0) || overflows(1) || overflows(2) {
            let (global, offset) = (Shown(global_size, dimensions), Shown(global_offset, dimensions));
            return Err(error!(GlobalSize, "the offset {offset} plus the global size {global} overflows"));
        }

        let mut groups =
            Self { dimensions, global_size, global_offset, local_size: [1; 3], count: global_size, items };
        let observes_group = kernel.has_flag(OBSERVES_GROUP);
        let required = kernel.required_local_size();
        let [x, y, z] = used(range.local_size, 0);
        let local_size = match required {
            _ if x | y | z != 0 => used(range.local_size, 1),
            Some(required) => required,
            None if kernel.has_flag(ONE_GROUP) => global_size,
            None if observes_group => choose_local_size(global_size, kernel.has_flag(MAY_WAIT)),
            None => return Ok(Some(groups)),
        };
        let count = groups.divide(local_size, required, kernel.has_flag(UNEVEN_GROUPS))?;
        if kernel.has_flag(ONE_GROUP) && count != [1; 3] {
            let count = Shown(count, dimensions);
            return Err(error!(
                GlobalSize,
                "the range has {count} groups, but a kernel with a barrier across work-groups can only run one"
            ));
        }
        if observes_group {
            (groups.local_size, groups.count) = (local_size, count);
        }
        Ok(Some(groups))
    }

    /// Visits in order the parts of a box whose groups have one size, each with that size. The last group along an axis may be short.
    pub fn for_each_size(&self, all: &GroupRange, mut visit: impl FnMut(&GroupRange, [u64; 3])) {
        let size = |axis: usize, group: u64| {
            self.local_size[axis].min(self.global_size[axis] - group * self.local_size[axis])
        };
        let full_end = all.end[0].min(self.global_size[0] / self.local_size[0]);
        for z in all.first[2]..all.end[2] {
            for y in all.first[1]..all.end[1] {
                for (first, end) in [(all.first[0], full_end), (full_end.max(all.first[0]), all.end[0])] {
                    if first < end {
                        visit(
                            &GroupRange { first: [first, y, z], end: [end, y + 1, z + 1] },
                            [size(0, first), size(1, y), size(2, z)],
                        );
                    }
                }
            }
        }
    }

    /// The number of groups of this size in each dimension, if the size is valid.
    #[inline(always)]
    fn divide(
        &self,
        local_size: [u64; 3],
        required: Option<[u64; 3]>,
        may_be_uneven: bool,
    ) -> Result<[u64; 3]> {
        let local = || Shown(local_size, self.dimensions);
        if let Some(required) = required.filter(|&required| required != local_size) {
            let (local, required) = (local(), Shown(required, self.dimensions));
            return Err(error!(LocalSize, "the local size is {local}, but the kernel requires {required}"));
        }
        if product(local_size).is_none_or(|items| items > MAX_GROUP_SIZE) {
            let local = local();
            return Err(error!(
                LocalSize,
                "the local size {local} has more than {MAX_GROUP_SIZE} work-items"
            ));
        }
        let mut count = self.global_size;
        for (count, size) in count.iter_mut().zip(local_size) {
            if size == 1 {
                continue;
            }
            if size == 0 || (*count % size != 0 && !may_be_uneven) {
                let (local, global) = (local(), Shown(self.global_size, self.dimensions));
                return Err(error!(
                    LocalSize,
                    "the local size {local} does not divide the global size {global}"
                ));
            }
            *count = count.div_ceil(size);
        }
        Ok(count)
    }
}

#[inline]
fn product([x, y, z]: [u64; 3]) -> Option<u64> {
    x.checked_mul(y)?.checked_mul(z)
}

/// Chooses the largest group that divides the range, filling x first because the code is vectorized along it.
/// The choice does not depend on the machine.
///
/// With `keeps_order`, a group spans several rows only if it spans their whole length. Running the groups
/// in order then runs the range's work-items in order.
fn choose_local_size(global_size: [u64; 3], keeps_order: bool) -> [u64; 3] {
    let mut room = CHOSEN_GROUP_SIZE;
    global_size.map(|extent| {
        let size = (1..=room.min(extent)).rev().find(|size| extent % size == 0).unwrap_or(1);
        room = if keeps_order && size < extent { 1 } else { room / size };
        size
    })
}

/// Sizes in a message. The axes are named, since SYCL lists them in the opposite order.
struct Shown([u64; 3], u32);

impl std::fmt::Display for Shown {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self([x, 0 | 1, 0 | 1], 1) => write!(formatter, "{x}"),
            Self([x, y, 0 | 1], 1 | 2) => write!(formatter, "(x={x}, y={y})"),
            Self([x, y, z], _) => write!(formatter, "(x={x}, y={y}, z={z})"),
        }
    }
}
