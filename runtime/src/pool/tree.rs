//! The tree along which a team's threads wake each other, steal work and report that they have finished.
//!
//! Seats are numbered so that neighbours share the most hardware. A range of seats is halved where its two
//! sides share the least, and the first seat of the upper half becomes a child of the range's first seat. So
//! a subtree is a range of seats, and only one edge leads into each NUMA node, cache or core.
//!
//! ```text
//!   0 ─┬─ 1                  two nodes of four cores: 0 to 3, and 4 to 7
//!      ├─ 2 ─── 3
//!      └─ 4 ─┬─ 5
//!            └─ 6 ─── 7
//! ```

use std::cmp::Reverse;
use std::ops::Range;

pub struct Tree(Vec<Branch>);

#[derive(Clone, Default)]
struct Branch {
    /// The parent, and this seat's index among its children.
    parent: Option<(usize, usize)>,
    children: Vec<usize>,
}

impl Tree {
    /// `gaps[seat]` grows with the distance between that seat and the one before it.
    pub fn new(gaps: &[u8]) -> Self {
        let mut tree = Self(vec![Branch::default(); gaps.len()]);
        tree.halve(0..gaps.len(), gaps);
        tree
    }

    fn halve(&mut self, seats: Range<usize>, gaps: &[u8]) {
        let Range { start, end } = seats;
        let merit = |&seat: &usize| (gaps[seat], Reverse((2 * seat).abs_diff(start + end)));
        let Some(upper) = (start + 1..end).max_by_key(merit) else { return };
        self.halve(start..upper, gaps);
        self.halve(upper..end, gaps);
        self.0[upper].parent = Some((start, self.0[start].children.len()));
        self.0[start].children.push(upper);
    }

    /// The seat's parent, and the seat's index among that parent's children.
    pub fn parent(&self, seat: usize) -> Option<(usize, usize)> {
        self.0[seat].parent
    }

    /// The seat's children in a team of `seats`, nearest first.
    pub fn children(&self, seat: usize, seats: usize) -> &[usize] {
        let all = &self.0[seat].children;
        &all[..all.partition_point(|&child| child < seats)]
    }
}
