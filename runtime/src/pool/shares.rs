//! Distributes a launch's cells among the seats of a team, with work stealing.
//!
//! Each seat owns one equal, contiguous *share*, so a repeated launch finds its data in the same core's
//! cache. A thread claims cells from the front of its share in shrinking chunks, and then from other shares
//! in the same way, which balances uneven work.
//!
//! Each seat also records which of its subtrees have no cells left. A thief climbs the [`Tree`] until it
//! meets one that has, so it takes the nearest work, and learns that there is none from its ancestors alone.
//!
//! Both records carry the number of their launch, and one from an earlier launch reads as 0. So a launch
//! starts without writing to every seat.

use std::ops::Range;

use super::tree::Tree;
use crate::sync::AtomicU64;
use crate::sync::Ordering::Relaxed;

/// A share is claimed in up to this many equal parts.
const PARTS: u64 = 32;
/// A claim takes what is left of a share divided by this. Large claims give boxes of many rows, which tile
/// well.
const CLAIM_DIVISOR: u64 = 4;
/// The bit of [`Share::exhausted`] for the seat's own share. Those of its children follow.
const OWN: u32 = 1;

#[derive(Default)]
pub struct Share {
    claimed_parts: Stamped,
    exhausted: Stamped,
}

/// A number that reads as 0 in any launch but the one that wrote it.
#[derive(Default)]
struct Stamped(AtomicU64);

impl Stamped {
    fn value(word: u64, launch: u32) -> u32 {
        if word >> 32 == u64::from(launch) { word as u32 } else { 0 }
    }

    fn get(&self, launch: u32) -> u32 {
        Self::value(self.0.load(Relaxed), launch)
    }

    /// Gives the value before the change, or `None` if `change` declined.
    fn update(&self, launch: u32, change: impl Fn(u32) -> Option<u32>) -> Option<u32> {
        let stamp = |word| Some(u64::from(launch) << 32 | u64::from(change(Self::value(word, launch))?));
        self.0.fetch_update(Relaxed, Relaxed, stamp).ok().map(|word| Self::value(word, launch))
    }
}

impl Share {
    /// Must be called before the launches' numbers repeat.
    pub fn clear(&self) {
        self.claimed_parts.0.store(0, Relaxed);
        self.exhausted.0.store(0, Relaxed);
    }
}

/// The shares of one launch. There are no more seats than cells.
pub struct Shares<'team, Seat> {
    pub seats: &'team [Seat],
    pub tree: &'team Tree,
    pub launch: u32,
    pub cells: Range<u64>,
}

impl<Seat: AsRef<Share>> Shares<'_, Seat> {
    /// The chunks that the thread in this seat gets: those of its own share, and then stolen ones.
    pub fn claims(&self, seat: usize) -> impl Iterator<Item = Range<u64>> {
        let (mut victim, mut top) = (seat, seat);
        std::iter::from_fn(move || {
            loop {
                if let Some(cells) = self.claim(victim) {
                    return Some(cells);
                }
                victim = self.find_victim(&mut top)?;
            }
        })
    }

    pub fn are_all_claimed(&self) -> bool {
        self.open(0) == 0
    }

    fn claim(&self, seat: usize) -> Option<Range<u64>> {
        let (count, seats, index) = (self.cells.end - self.cells.start, self.seats.len() as u64, seat as u64);
        let first = self.cells.start + index * (count / seats) + index.min(count % seats);
        let size = count / seats + u64::from(index < count % seats);
        let parts = size.min(PARTS);
        let after = |claimed: u32| claimed + ((parts - u64::from(claimed)) / CLAIM_DIVISOR).max(1) as u32;
        let advance = |claimed| (u64::from(claimed) < parts).then(|| after(claimed));
        let claimed = self.seats[seat].as_ref().claimed_parts.update(self.launch, advance);
        let taken = claimed.map(|claimed| [claimed, after(claimed)].map(u64::from));
        if taken.is_none_or(|[_, end]| end == parts) {
            self.mark_exhausted(seat, OWN);
        }
        let cell = |part: u64| first + part * (size / parts) + part * (size % parts) / parts;
        taken.map(|[start, end]| cell(start)..cell(end))
    }

    /// The nearest seat whose share may have cells. `top` is the root of the subtree to search, and climbs.
    fn find_victim(&self, top: &mut usize) -> Option<usize> {
        let mut seat = *top;
        loop {
            match self.open(seat) {
                0 => {
                    let (parent, index) = self.tree.parent(seat)?;
                    // The thread that exhausted this subtree may not have told the parent yet.
                    self.mark_exhausted(parent, 2 << index);
                    if seat == *top {
                        *top = parent;
                    }
                    seat = parent;
                }
                open if open & OWN != 0 => return Some(seat),
                open => seat = self.children(seat)[open.trailing_zeros() as usize - 1],
            }
        }
    }

    fn mark_exhausted(&self, seat: usize, bit: u32) {
        let set = |bits| (bits & bit == 0).then_some(bits | bit);
        let before = self.seats[seat].as_ref().exhausted.update(self.launch, set);
        if before.is_some_and(|bits| bits | bit == self.all_bits(seat))
            && let Some((parent, index)) = self.tree.parent(seat)
        {
            self.mark_exhausted(parent, 2 << index);
        }
    }

    /// The bits of the seat's share and subtrees that are not known to be exhausted.
    fn open(&self, seat: usize) -> u32 {
        self.all_bits(seat) & !self.seats[seat].as_ref().exhausted.get(self.launch)
    }

    fn all_bits(&self, seat: usize) -> u32 {
        (2 << self.children(seat).len()) - 1
    }

    fn children(&self, seat: usize) -> &[usize] {
        self.tree.children(seat, self.seats.len())
    }
}
