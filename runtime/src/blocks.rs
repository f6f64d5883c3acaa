//! The addresses of all blocks of memory that the runtime has allocated. Pointers into two of them lead to different memory.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::fork::{Lazy, Lock};

/// Each block's end, by its start.
static BLOCKS: Lazy<Lock<BTreeMap<usize, usize>>> = Lazy::new(Lock::default);

/// A block is listed for as long as this lives.
pub struct Listing(usize);

impl Listing {
    pub fn new(addresses: Range<usize>) -> Self {
        BLOCKS.lock().insert(addresses.start, addresses.end);
        Self(addresses.start)
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        BLOCKS.lock().remove(&self.0);
    }
}

/// Calls `body` with a function that finds the block into which a pointer leads. No block is freed meanwhile.
pub fn with_finder<T>(body: impl FnOnce(&dyn Fn(usize) -> Option<Range<usize>>) -> T) -> T {
    let blocks = BLOCKS.lock();
    body(&|address| {
        let mut before = blocks.range(..=address).rev();
        let (&start, &end) = before.next()?;
        // A pointer to the end of one block may be the start of the next.
        let is_ambiguous = address == start && before.next().is_some_and(|(_, &end)| end == start);
        (address <= end && !is_ambiguous).then_some(start..end)
    })
}
