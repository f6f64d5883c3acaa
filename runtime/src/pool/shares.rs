//! Who runs which cells.
//!
//! Each thread owns one even, contiguous share, so a repeated launch finds its data in the same core's
//! cache. It claims from the front of its share in shrinking pieces, and then from the others' in the
//! same way, which balances uneven work.
//!
//! The lowest unfinished cell is always running or about to, so a group may wait for an earlier one:
//! whoever has claimed that cell runs its claim in order, and if nobody has, the share's owner is not yet
//! busy with any later cell.

use std::ops::Range;

use super::sync::AtomicU64;
use super::sync::Ordering::Relaxed;

/// A claim takes this fraction of what is left of a share. Large claims make tall boxes.
const CLAIM_DIVISOR: u64 = 4;
/// No claim but the last is below this fraction of the whole share.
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
