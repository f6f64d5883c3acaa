//! Distributes a launch's cells among threads, with work stealing.
//!
//! Each thread owns one equal, contiguous *share*, so a repeated launch finds its data in the same core's
//! cache. A thread claims cells from the front of its share in shrinking chunks, and then from the other
//! shares in the same way, which balances uneven work.
//!
//! A group may safely spin-wait for an earlier one, because the lowest unfinished cell is always running or
//! about to run. If a thread has claimed that cell, it runs its chunk in order. If none has, the share's
//! owner cannot yet be busy with any later cell.

use std::ops::Range;

use super::sync::AtomicU64;
use super::sync::Ordering::Relaxed;

/// A claim takes what is left of a share divided by this. Large claims give boxes of many rows, which tile
/// well.
const CLAIM_DIVISOR: u64 = 4;
/// Every claim but the last takes at least the whole share divided by this.
const LEAST_CLAIM_DIVISOR: u64 = 32;

pub struct Shares(Vec<Share>);

#[repr(align(128))]
pub struct Share {
    next: AtomicU64,
    end: u64,
    least_claim: u64,
}

impl Shares {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn divide(&mut self, cells: Range<u64>, threads: usize) {
        let count = cells.end - cells.start;
        let (size, larger) = (count / threads as u64, count % threads as u64);
        let start = |index: u64| cells.start + index * size + index.min(larger);
        self.0.clear();
        self.0.extend((0..threads as u64).map(|index| Share {
            next: AtomicU64::new(start(index)),
            end: start(index + 1),
            least_claim: (size / LEAST_CLAIM_DIVISOR).max(1),
        }));
    }

    /// A thread's own share, and then all the others.
    pub fn in_claiming_order(&self, own: usize) -> impl Iterator<Item = &Share> {
        let (before, from_own) = self.0.split_at(own);
        from_own.iter().chain(before)
    }
}

impl Share {
    pub fn claim(&self) -> Option<Range<u64>> {
        let claim_end = |first: u64| {
            let left = self.end - first;
            first + (left / CLAIM_DIVISOR).max(self.least_claim).min(left)
        };
        let advance = |first| (first < self.end).then(|| claim_end(first));
        self.next.fetch_update(Relaxed, Relaxed, advance).ok().map(|first| first..claim_end(first))
    }
}
