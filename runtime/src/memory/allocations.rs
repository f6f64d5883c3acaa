//! Memory that is allocated and freed by its address, as SYCL's USM and OpenCL's SVM are.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{Arc, PoisonError, RwLock};

use super::{Block, Span};
use crate::error::{Result, error};
use crate::queue::pending;

/// A set of blocks, each with a label of its owner's choice. Dropping it frees them all, once the commands
/// that are then unfinished have finished.
pub struct Allocations<Label>(RwLock<BTreeMap<usize, (Block, Label)>>);

impl<Label> Default for Allocations<Label> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Label> Drop for Allocations<Label> {
    fn drop(&mut self) {
        let all = std::mem::take(self.0.get_mut().unwrap_or_else(PoisonError::into_inner));
        if !all.is_empty() {
            // Nobody has said that these are unused, and a kernel may reach one through a pointer in another.
            let blocks = Vec::from_iter(all.into_values().map(|(block, _)| block));
            pending::keep_for(&pending::all(), Arc::new(blocks));
        }
    }
}

impl<Label> Allocations<Label> {
    pub const fn new() -> Self {
        Self(RwLock::new(BTreeMap::new()))
    }

    /// `alignment` is as for [`Block::new`].
    pub fn allocate(&self, size: usize, alignment: usize, label: Label) -> Result<*mut c_void> {
        let block = Block::new(size, alignment)?;
        let start = block.span().address();
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(start.addr(), (block, label));
        Ok(start)
    }

    /// Waits for the [`Span::users`] of the allocation that starts at the address, and frees it.
    pub fn free(&self, address: *const c_void) -> Result<()> {
        pending::wait_for(&self.take(address)?.span().users());
        Ok(())
    }

    /// Removes the allocation that starts at the address. Dropping the result frees it without waiting.
    pub fn take(&self, address: *const c_void) -> Result<Block> {
        let taken = self.0.write().unwrap_or_else(PoisonError::into_inner).remove(&address.addr());
        let unknown = || error!(InvalidValue, "cannot free {address:p}: no allocation starts there");
        taken.map(|(block, _)| block).ok_or_else(unknown)
    }

    /// The allocation in which the address lies.
    pub fn find(&self, address: *const c_void) -> Option<(Span, Label)>
    where
        Label: Clone,
    {
        let allocations = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let (_, (block, label)) = allocations.range(..=address.addr()).next_back()?;
        block.span().addresses().contains(&address.addr()).then(|| (block.span(), label.clone()))
    }
}
