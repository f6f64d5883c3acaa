//! How work-items that run in step go through divergent control flow (partial linearization; Moll
//! and Hack, PLDI 2018).
//!
//! They visit the nodes of an [`Order`] front to back. At a divergent branch some go on and the
//! others *wait* at their target. From any node, control goes to the first node at which anyone may
//! be. So uniform branches stay branches, and only what is between a divergent branch and its
//! reconvergence runs under a mask.
//!
//! ```text
//!      A   divergent         A        waiting
//!     / \                    |
//!    B   C                   B        {C}       skipped if no work-item is there
//!     \ /                    |
//!      D                     C        {D}
//!                            |
//!                            D        {}        all are here again: a join
//! ```
//!
//! The sets say who *may* wait, and only grow, so a stale member costs a test but is never wrong.
//! The function must be reducible, with one return.

use std::collections::BTreeSet;

use crate::analysis::order::{Node, Order};

#[derive(Clone, Default)]
pub struct Arrival {
    /// The later nodes at which work-items may be waiting.
    waiting: BTreeSet<usize>,
    /// Work-items may have waited here, so perhaps there are none.
    awaited: bool,
    /// Work-items may meet here that came by different edges, or in different iterations.
    pub is_join: bool,
}

impl Arrival {
    /// Whether all work-items that entered the function are here.
    pub fn is_complete(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Where to go if no work-item is here, where that can be.
    pub fn skip(&self) -> Option<usize> {
        self.waiting.first().copied().filter(|_| self.awaited)
    }

    /// Where control goes when the work-items here go to `targets`.
    pub fn next(&self, targets: &[usize]) -> usize {
        self.waiting.first().into_iter().chain(targets).copied().min().expect("a branch has a target")
    }
}

pub struct Flow<'ir> {
    pub order: Order<'ir>,
    pub arrivals: Vec<Arrival>,
    /// Whether a fact was added since this was last cleared.
    pub(super) changed: bool,
}

impl<'ir> Flow<'ir> {
    pub(super) fn new(order: Order<'ir>) -> Flow<'ir> {
        Flow { arrivals: vec![Arrival::default(); order.nodes.len()], order, changed: false }
    }

    /// Whether the phis of the block at `position` may see several edges at once.
    pub fn mixes_edges(&self, position: usize) -> bool {
        self.arrivals[position].is_join
            || self.order.loop_end(position).is_some_and(|end| self.arrivals[end].is_join)
    }

    /// Passes what is known at a node on to those that follow it.
    pub(super) fn leave(&mut self, position: usize, is_divergent: bool) {
        if self.arrivals[position].skip().is_some() {
            self.go(position, &[]);
        }
        match self.order.nodes[position] {
            Node::LoopEnd { header } => self.go(position, &[header]),
            Node::Block(block) => {
                let targets: Vec<usize> =
                    block.successors().into_iter().map(|to| self.order.edge_target(position, to)).collect();
                if is_divergent {
                    self.go(position, &targets);
                } else {
                    targets.into_iter().for_each(|target| self.go(position, &[target]));
                }
            }
        }
    }

    fn go(&mut self, from: usize, targets: &[usize]) {
        let mut places = self.arrivals[from].waiting.clone();
        for &target in targets {
            if !places.insert(target) {
                self.changed |= !std::mem::replace(&mut self.arrivals[target].is_join, true);
            }
        }
        let next = places.pop_first().expect("there is a target, or someone waits");
        for &place in places.iter().chain((targets.len() > 1).then_some(&next)) {
            self.changed |= !std::mem::replace(&mut self.arrivals[place].awaited, true);
        }
        for place in places {
            self.changed |= self.arrivals[next].waiting.insert(place);
        }
    }
}
