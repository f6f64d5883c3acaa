//! The memory behind a buffer or a unified allocation.

use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::abi::SCRATCH_ALIGN;
use crate::blocks::Listing;
use crate::error::{Result, error};
use crate::queue::pending;
use crate::transfer::Span;
use crate::watch::blocks::{self as watched, MARGIN_BYTES};

const HUGE_PAGE_BYTES: usize = 2 << 20;
/// Blocks from this size on ask for huge pages, which spare kernels most misses of the TLB.
const LARGE_BYTES: usize = 2 * HUGE_PAGE_BYTES;
/// Large blocks start this far apart within their first huge page. Else the same index of every array would
/// fall in the same set of each cache.
const STAGGER_BYTES: usize = 4096 + 128;
const STAGGER_STEPS: usize = 32;

/// Memory for commands. When it is dropped, the memory stays until its [`Span::users`] have finished.
///
/// It comes from `malloc`'s heap and ends where its allocation does, so sanitizers see an overrun. Under `ncpu check` it has
/// margins.
pub struct Block {
    span: Span,
    allocation: Arc<Allocation>,
    _listing: Listing,
}

/// With the span that `ncpu check` watches, if it does.
struct Allocation(NonNull<u8>, Layout, Option<Span>);

// SAFETY: it owns its memory, and never reads or writes it.
unsafe impl Send for Allocation {}
// SAFETY: as above.
unsafe impl Sync for Allocation {}

impl Block {
    /// `alignment` is a power of two, or 0. The block is aligned to at least 128 bytes.
    pub fn new(size: usize, alignment: usize) -> Result<Self> {
        static LARGE_BLOCKS: AtomicUsize = AtomicUsize::new(0);
        if alignment != 0 && !alignment.is_power_of_two() {
            return Err(error!(InvalidValue, "the alignment {alignment} is not a power of two"));
        }
        let mut alignment = alignment.max(SCRATCH_ALIGN as usize);
        let mut skipped = 0;
        let (is_watched, mut margin) = (watched::is_on(), 0);
        if is_watched {
            (skipped, margin) = (MARGIN_BYTES.next_multiple_of(alignment), MARGIN_BYTES);
        } else if size >= LARGE_BYTES {
            let step = LARGE_BLOCKS.fetch_add(1, Ordering::Relaxed) % STAGGER_STEPS;
            skipped = (step * STAGGER_BYTES).next_multiple_of(alignment);
            alignment = alignment.max(HUGE_PAGE_BYTES);
        }
        let out_of_memory = || error!(OutOfMemory, "cannot allocate {size} bytes");
        let layout = Layout::from_size_align(size.max(1).saturating_add(skipped + margin), alignment);
        let layout = layout.map_err(|_| out_of_memory())?;
        // SAFETY: the size is not 0.
        let start = NonNull::new(unsafe { alloc::alloc(layout) }).ok_or_else(out_of_memory)?;
        if size >= LARGE_BYTES && !is_watched {
            // SAFETY: it is advice on our own memory, and may fail.
            unsafe { libc::madvise(start.as_ptr().cast(), layout.size(), libc::MADV_HUGEPAGE) };
        }
        let span = Span::new(start.as_ptr().wrapping_add(skipped), size)?;
        if is_watched {
            watched::add(span);
        }
        let allocation = Arc::new(Allocation(start, layout, is_watched.then_some(span)));
        Ok(Self { span, allocation, _listing: Listing::new(span.addresses()) })
    }

    #[inline]
    pub fn span(&self) -> Span {
        self.span
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        watched::note_freed(self.span);
        pending::keep_for(&self.span.users(), Arc::clone(&self.allocation));
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        match self.2 {
            // A kernel that outlives `exit` may reach this block through a pointer in another.
            _ if pending::are_left_running() => {}
            // SAFETY: the block has gone, and so have its commands.
            Some(span) => unsafe { watched::retire(span, Box::new(Allocation(self.0, self.1, None))) },
            // SAFETY: `Block::new` allocated it with this layout.
            None => unsafe { alloc::dealloc(self.0.as_ptr(), self.1) },
        }
    }
}
