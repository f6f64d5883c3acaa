//! A list of commands that may not have finished.
//!
//! The threads that finish commands never touch it. Whoever adds to it or asks about it removes those that
//! have finished, so that no worker holds a queue's lock.

use std::collections::VecDeque;
use std::sync::Arc;

use super::failure::Incident;
use super::node::Node;
use super::progress::Stage;

#[derive(Default)]
pub struct Backlog {
    /// Oldest first.
    nodes: VecDeque<Arc<Node>>,
    /// The length at which the whole list is next searched, and not only its front.
    sweep_at: usize,
    /// The first failure among the removed commands of which the user has not been told.
    pub incident: Option<Arc<Incident>>,
}

impl Backlog {
    pub fn push(&mut self, node: Arc<Node>) {
        self.trim();
        if self.nodes.len() >= self.sweep_at {
            self.sweep();
        }
        self.nodes.push_back(node);
    }

    /// Removes finished commands from the front, so that the list is empty only if all have finished.
    #[inline]
    pub fn trim(&mut self) {
        while self.nodes.front().is_some_and(|node| node.stage() == Stage::Finished) {
            self.nodes.pop_front().inspect(|node| note_failure(&mut self.incident, node));
        }
    }

    /// Removes all finished commands, and gives the rest.
    pub fn sweep(&mut self) -> &VecDeque<Arc<Node>> {
        self.nodes.retain(|node| {
            let is_finished = node.stage() == Stage::Finished;
            if is_finished {
                note_failure(&mut self.incident, node);
            }
            !is_finished
        });
        self.sweep_at = 2 * self.nodes.len() + 1;
        &self.nodes
    }

    /// Some of them may have finished.
    #[inline]
    pub fn nodes(&self) -> &VecDeque<Arc<Node>> {
        &self.nodes
    }
}

fn note_failure(first: &mut Option<Arc<Incident>>, node: &Node) {
    if let Some(incident) = node.incident()
        && first.as_ref().is_none_or(|first| first.is_known())
    {
        *first = Some(incident);
    }
}
