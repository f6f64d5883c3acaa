//! What a caller may ask of a kernel's groups before it launches.

use crate::abi::kernel_flag::OBSERVES_GROUP;
use crate::abi::{MAX_GROUP_SIZE, SCRATCH_ITEM_MULTIPLE};
use crate::error::Result;
use crate::processor::PROCESSOR;
use crate::range::{Groups, Range};
use crate::{Kernel, settings};

/// The private memory of the groups that run at one time may take this part of the memory.
const MEMORY_DIVISOR: u64 = 4;

impl Kernel<'_> {
    /// Checks a range as a launch would, and gives the size that its groups would have.
    pub fn local_size_for(self, range: &Range) -> Result<[u64; 3]> {
        let groups = Groups::new(self, range)?;
        Ok(self.required_local_size().or(groups.map(|groups| groups.local_size)).unwrap_or([1; 3]))
    }

    /// The most work-items in a group for which every thread can get the private memory.
    pub fn largest_group(self) -> u64 {
        if let Some(required) = self.required_local_size() {
            return required.iter().product();
        }
        let bytes_per_item =
            if self.has_flag(OBSERVES_GROUP) { self.descriptor().scratch_per_item } else { 0 };
        let threads = settings().map_or(1, |settings| settings.threads as u64);
        let fitting = (PROCESSOR.memory_bytes / MEMORY_DIVISOR / threads).checked_div(bytes_per_item);
        // A smaller group would take no less.
        1 << fitting.unwrap_or(MAX_GROUP_SIZE).clamp(SCRATCH_ITEM_MULTIPLE, MAX_GROUP_SIZE).ilog2()
    }
}
