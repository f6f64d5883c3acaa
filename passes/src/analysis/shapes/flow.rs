//! Models how work-items that run in lockstep pass through divergent control flow (partial linearization;
//! Moll and Hack, PLDI 2018).
//!
//! The work-items visit the nodes of an [`Order`] from front to back. At a divergent branch some go on, and
//! the others *wait* at their target. From any node, control passes to the earliest node at which any
//! work-item may be. So uniform branches stay branches, and only the code between a divergent branch and its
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
//! The sets hold the nodes at which work-items *may* wait, and they only grow. A needless member costs a
//! run-time test for an empty mask, but never gives a wrong result. The function must be reducible, and have
//! one return.

use std::collections::BTreeSet;

use crate::analysis::order::{Node, Order};

/// What is known about the work-items when control arrives at a node.
#[derive(Clone, Default)]
pub struct Arrival {
    /// The later nodes at which work-items may be waiting.
    waiting: BTreeSet<usize>,
    /// Whether work-items may have waited for this node. If so, control may arrive with no work-item active.
    awaited: bool,
    /// Whether work-items that came by different edges, or in different iterations, may meet here.
    pub is_join: bool,
}

impl Arrival {
    /// Whether all work-items that entered the function are here.
    pub fn is_complete(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The node to skip to if no work-item is active here. `None` if some always are.
    pub fn skip(&self) -> Option<usize> {
        self.waiting.first().copied().filter(|_| self.awaited)
    }

    /// The node that control passes to when the active work-items branch to `targets`.
    pub fn next(&self, targets: &[usize]) -> usize {
        self.waiting.first().into_iter().chain(targets).copied().min().expect("a branch has a target")
    }
}

pub struct Flow<'ir> {
    pub order: Order<'ir>,
    pub arrivals: Vec<Arrival>,
    /// Whether the analysis has changed anything since this flag was last cleared.
    pub(super) changed: bool,
}

impl<'ir> Flow<'ir> {
    pub(super) fn new(order: Order<'ir>) -> Flow<'ir> {
        Flow { arrivals: vec![Arrival::default(); order.nodes.len()], order, changed: false }
    }

    /// Whether the phis of the block at `position` may have to blend values from several edges, because
    /// different work-items came by different ones.
    pub fn mixes_edges(&self, position: usize) -> bool {
        self.arrivals[position].is_join
            || self.order.loop_end(position).is_some_and(|end| self.arrivals[end].is_join)
    }

    /// Propagates the facts at a node to the nodes that can follow it.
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
