//! All blocks of memory that the runtime has allocated, and those that it has freed lately.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use crate::fork::{Lazy, Lock};
use crate::journal;
use crate::sync::now;
use crate::transfer::Span;

/// The unused bytes on each side of a block. A pointer into them belongs to it.
pub const MARGIN_BYTES: usize = 4096;
/// What a byte holds until it is written, as in `passes/checker/watch.h`.
pub const PATTERN: u8 = 0xa5;
/// A freed block keeps its addresses until so many later ones have been freed. It gives up its pages at once.
const MOST_FREED_BLOCKS: usize = 1 << 14;
const MOST_FREED_BYTES: usize = 4 << 30;

pub struct Watched {
    pub span: Span,
    /// When the program freed it, on the clock of [`now`]. The commands that it had submitted may still use it.
    freed_at: AtomicU64,
    is_read_only: AtomicBool,
    written: OnceLock<Bits>,
}

/// Zeroed memory that kernels share with the runtime.
struct Bits(*mut u8);

// SAFETY: it owns its memory, and commands that race for one of its bytes race for the block's too.
unsafe impl Send for Bits {}
// SAFETY: as above.
unsafe impl Sync for Bits {}

impl Drop for Bits {
    fn drop(&mut self) {
        // SAFETY: it came from `calloc`.
        unsafe { libc::free(self.0.cast()) };
    }
}

#[derive(Default)]
struct Blocks {
    by_start: BTreeMap<usize, Arc<Watched>>,
    /// The oldest come first. Dropping the box gives the addresses back.
    freed: VecDeque<(Span, Box<dyn Send>)>,
    freed_bytes: usize,
}

static BLOCKS: Lazy<Lock<Blocks>> = Lazy::new(Lock::default);

#[inline]
pub fn is_on() -> bool {
    journal::tool().is_some_and(|tool| tool.checks())
}

impl Watched {
    fn new(span: Span, freed_at: u64) -> Arc<Self> {
        Arc::new(Self {
            span,
            freed_at: freed_at.into(),
            is_read_only: false.into(),
            written: OnceLock::new(),
        })
    }

    pub fn was_freed_before(&self, time: u64) -> bool {
        self.freed_at.load(Ordering::Relaxed) <= time
    }

    pub fn is_read_only(&self) -> bool {
        self.is_read_only.load(Ordering::Relaxed)
    }

    pub fn holds(&self, span: Span) -> bool {
        let (own, other) = (self.span.addresses(), span.addresses());
        own.start <= other.start && other.end <= own.end
    }

    /// A set bit for each bit of the span that has been written. `None` if all count as written.
    pub fn written(&self, span: Span) -> Option<*mut u8> {
        let offset = span.addresses().start.wrapping_sub(self.span.addresses().start);
        self.written.get().filter(|_| self.holds(span)).map(|bits| bits.0.wrapping_add(offset))
    }
}

/// The block has its margins.
pub fn add(span: Span) {
    BLOCKS.lock().by_start.insert(span.addresses().start, Watched::new(span, u64::MAX));
}

/// The block that holds the address, or has it in a margin.
pub fn near(address: usize) -> Option<Arc<Watched>> {
    let blocks = is_on().then(|| BLOCKS.lock())?;
    let (_, block) = blocks.by_start.range(..=address.saturating_add(MARGIN_BYTES)).next_back()?;
    (address < block.span.addresses().end + MARGIN_BYTES).then(|| Arc::clone(block))
}

/// The program has given the block up.
pub fn note_freed(span: Span) {
    near(span.addresses().start).inspect(|block| _ = block.freed_at.fetch_min(now(), Ordering::Relaxed));
}

/// Keeps the `owner` of a block that no command may use any more, so that no other block gets its addresses.
///
/// # Safety
/// Nothing needs the block's contents.
pub unsafe fn retire(span: Span, owner: Box<dyn Send>) {
    // SAFETY: `sysconf` has no preconditions.
    let (page, Range { start, end }) =
        (unsafe { libc::sysconf(libc::_SC_PAGESIZE) } as usize, span.addresses());
    let skipped = start.next_multiple_of(page) - start;
    let whole_pages = (end - start).saturating_sub(skipped) / page * page;
    // SAFETY: the pages lie within the block, and the caller gives up what they hold.
    unsafe { libc::madvise(span.at(skipped).cast(), whole_pages, libc::MADV_DONTNEED) };

    let mut blocks = BLOCKS.lock();
    blocks.by_start.insert(start, Watched::new(span, 0));
    blocks.freed.push_back((span, owner));
    blocks.freed_bytes += span.size();
    while blocks.freed.len() > MOST_FREED_BLOCKS
        || (blocks.freed_bytes > MOST_FREED_BYTES && blocks.freed.len() > 1)
    {
        let (oldest, _owner) = blocks.freed.pop_front().expect("there are several");
        blocks.by_start.remove(&oldest.addresses().start);
        blocks.freed_bytes -= oldest.size();
    }
}

/// Says that the new block at the address is written only by commands, and after [`host_writes`]. Otherwise all of it
/// counts as written. It must not have been written yet.
pub fn track_writes(address: usize) {
    let Some(block) = near(address) else { return };
    // SAFETY: `calloc` has no preconditions.
    let bits = Bits(unsafe { libc::calloc(block.span.size().max(1), 1) }.cast());
    if !bits.0.is_null() && block.written.set(bits).is_ok() {
        // SAFETY: the block is ours, and the contents of a new one are anything.
        unsafe { block.span.at(0).write_bytes(PATTERN, block.span.size()) };
    }
}

/// Says that the host may write these bytes, as it does through a map.
pub fn host_writes(span: Span) {
    let block = near(span.addresses().start);
    if let Some(written) = block.as_ref().and_then(|block| block.written(span)) {
        // SAFETY: the block has a byte of these for each of its own.
        unsafe { written.write_bytes(u8::MAX, span.size()) };
    }
}

/// Says that kernels may only read the block at the address.
pub fn forbid_writes(address: usize) {
    near(address).inspect(|block| block.is_read_only.store(true, Ordering::Relaxed));
}
