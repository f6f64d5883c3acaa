//! Memory that is allocated and freed by its address, as SYCL's USM and OpenCL's SVM are.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Arc;

use super::Block;
use crate::error::{Result, error};
use crate::fork::Lock;
use crate::queue::{Event, pending};
use crate::transfer::Span;
use crate::watch;

/// Once this much freed memory is being kept for unfinished commands, a free waits for them instead.
const MAX_KEPT_BYTES: usize = 256 << 20;

/// A set of blocks, each with a label of its owner's choice. Dropping it frees them all.
///
/// Any command may reach a block through a pointer in other memory. So one that is freed stays until the commands
/// that are then unfinished have finished.
pub struct Allocations<Label: Send + 'static>(Lock<BTreeMap<usize, (Block, Label)>>);

impl<Label: Send> Default for Allocations<Label> {
    fn default() -> Self {
        Self::new()
    }
}

impl<Label: Send> Drop for Allocations<Label> {
    fn drop(&mut self) {
        let all = std::mem::take(&mut *self.0.lock());
        all.into_values().for_each(|(block, _)| keep(block));
    }
}

fn keep(block: Block) {
    let bytes = block.span().size();
    pending::keep_for_all(block, bytes);
}

impl<Label: Send> Allocations<Label> {
    pub fn new() -> Self {
        Self(Lock::default())
    }

    /// `alignment` is as for [`Block::new`].
    pub fn allocate(&self, size: usize, alignment: usize, label: Label) -> Result<*mut c_void> {
        let block = Block::new(size, alignment)?;
        let start = block.span().address();
        self.0.lock().insert(start.addr(), (block, label));
        Ok(start)
    }

    /// Waits for the [`Span::users`] of the allocation that starts at the address, and frees it.
    pub fn free(&self, address: *const c_void) -> Result<()> {
        let block = self.take(address)?;
        pending::wait_for(&block.span().users());
        if pending::kept_bytes() < MAX_KEPT_BYTES {
            keep(block);
        } else {
            // The others may be waiting for this thread, and could hold on to all that it ever frees.
            pending::wait_for(&pending::sure_to_finish());
        }
        Ok(())
    }

    /// Frees the allocation that starts at the address, and waits for nothing. However much is being kept, the block stays
    /// for its users, and for the commands that `declared_users` gives for it.
    pub fn release(&self, address: *const c_void, declared_users: impl FnOnce() -> Vec<Event>) -> Result<()> {
        let block = self.take(address)?;
        if pending::kept_bytes() < MAX_KEPT_BYTES {
            keep(block);
        } else {
            pending::keep_for(&declared_users(), Arc::new(block));
        }
        Ok(())
    }

    /// Removes the allocation that starts at the address. Dropping the result frees it without waiting.
    pub fn take(&self, address: *const c_void) -> Result<Block> {
        let taken = self.0.lock().remove(&address.addr());
        let unknown = || error!(InvalidValue, "cannot free {address:p}: no allocation starts there");
        taken
            .map(|(block, _)| block)
            .inspect(|block| watch::blocks::note_freed(block.span()))
            .ok_or_else(unknown)
    }

    /// The allocation in which the address lies.
    pub fn find(&self, address: *const c_void) -> Option<(Span, Label)>
    where
        Label: Clone,
    {
        let allocations = self.0.lock();
        let (_, (block, label)) = allocations.range(..=address.addr()).next_back()?;
        block.span().addresses().contains(&address.addr()).then(|| (block.span(), label.clone()))
    }
}
