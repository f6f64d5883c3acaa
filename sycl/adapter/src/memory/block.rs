//! The memory behind a buffer or a USM allocation.

use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};

use ncpu_runtime::abi::SCRATCH_ALIGN;

use super::transfer::Span;
use crate::ffi::{Result, failure};
use crate::ur::*;

const HUGE_PAGE_BYTES: usize = 2 << 20;
/// Blocks from this size on ask for huge pages, which spare kernels most misses of the TLB.
const LARGE_BYTES: usize = 2 * HUGE_PAGE_BYTES;
/// Large blocks start this far apart within their first huge page. Else the same index of every array would
/// fall in the same set of each cache.
const STAGGER_BYTES: usize = 4096 + 128;
const STAGGER_STEPS: usize = 32;

/// It comes from `malloc`'s heap and ends where its allocation does, so sanitizers see an overrun.
pub struct Block {
    allocation: NonNull<u8>,
    layout: Layout,
    pub span: Span,
}

// SAFETY: it owns its allocation, and never reads or writes it.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Block {
    /// `alignment` is a power of two, or 0 for that of any type.
    pub fn new(size: usize, alignment: usize) -> Result<Self> {
        static LARGE_BLOCKS: AtomicUsize = AtomicUsize::new(0);
        if alignment != 0 && !alignment.is_power_of_two() {
            return Err(failure!(UR_RESULT_ERROR_UNSUPPORTED_ALIGNMENT));
        }
        let mut alignment = alignment.max(SCRATCH_ALIGN as usize);
        let mut skipped = 0;
        if size >= LARGE_BYTES {
            let step = LARGE_BLOCKS.fetch_add(1, Ordering::Relaxed) % STAGGER_STEPS;
            skipped = (step * STAGGER_BYTES).next_multiple_of(alignment);
            alignment = alignment.max(HUGE_PAGE_BYTES);
        }
        let out_of_memory = || failure!(UR_RESULT_ERROR_OUT_OF_HOST_MEMORY);
        let layout = Layout::from_size_align(size.max(1).saturating_add(skipped), alignment);
        let layout = layout.map_err(|_| out_of_memory())?;
        // SAFETY: the size is not 0.
        let allocation = NonNull::new(unsafe { alloc::alloc(layout) }).ok_or_else(out_of_memory)?;
        if size >= LARGE_BYTES {
            // SAFETY: it is advice on our own memory, and may fail.
            unsafe { libc::madvise(allocation.as_ptr().cast(), layout.size(), libc::MADV_HUGEPAGE) };
        }
        // SAFETY: this part of the allocation lives as long as the block.
        let span = unsafe { Span::new(allocation.as_ptr().add(skipped).cast(), size) }?;
        Ok(Self { allocation, layout, span })
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: `new` allocated it with this layout.
        unsafe { alloc::dealloc(self.allocation.as_ptr(), self.layout) };
    }
}
