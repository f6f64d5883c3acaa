//! A thread's *scratch memory*, which holds the local and private memory of the groups that it runs, and is
//! reused from launch to launch.

use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};

use crate::abi::SCRATCH_ALIGN;
use crate::error::{Result, error};

/// An aligned block that only grows. Its contents mean nothing between launches.
pub struct Scratch {
    address: NonNull<u8>,
    bytes: usize,
}

// SAFETY: it owns its block, and never reads or writes it.
unsafe impl Send for Scratch {}
// SAFETY: as above.
unsafe impl Sync for Scratch {}

const ALIGN: usize = SCRATCH_ALIGN as usize;

impl Scratch {
    pub const fn new() -> Self {
        Self { address: NonNull::new(ptr::without_provenance_mut(ALIGN)).unwrap(), bytes: 0 }
    }

    #[inline]
    pub fn address(&self) -> *mut u8 {
        self.address.as_ptr()
    }

    #[inline]
    pub fn reserve(&mut self, bytes: usize) -> Result<()> {
        if bytes <= self.bytes { Ok(()) } else { self.grow(bytes) }
    }

    #[cold]
    fn grow(&mut self, bytes: usize) -> Result<()> {
        *self = Self::new();
        // SAFETY: the size is not 0, as it exceeds the old one.
        let allocate = |layout| NonNull::new(unsafe { alloc::alloc(layout) });
        let Some(address) = Layout::from_size_align(bytes, ALIGN).ok().and_then(allocate) else {
            return Err(error!(OutOfMemory, "cannot allocate {bytes} bytes of local and private memory"));
        };
        *self = Self { address, bytes };
        Ok(())
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.bytes > 0 {
            // SAFETY: `grow` allocated the block with this layout.
            unsafe { alloc::dealloc(self.address(), Layout::from_size_align_unchecked(self.bytes, ALIGN)) };
        }
    }
}
