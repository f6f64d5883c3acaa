//! Finds the commands that name some bytes, in a time that does not grow with the number of other commands.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use super::node::Node;
use super::progress::Stage;

/// A range's *class* is the logarithm of its length. A search looks in each class, and starts as far before its
/// own range as one of that class can be long.
#[derive(Default)]
pub struct Index {
    /// By class, start and end. Some of the commands may have finished.
    users: BTreeMap<(u32, usize, usize), Vec<Weak<Node>>>,
    /// A bit for each class that may occur.
    classes: usize,
    /// So many more may be added before those that have finished are removed.
    room: usize,
}

impl Index {
    pub fn add(&mut self, node: &Arc<Node>) {
        for range in node.work.named().filter(|range| !range.is_empty()) {
            if self.room == 0 {
                self.sweep();
            }
            let class = range.len().ilog2();
            self.users.entry((class, range.start, range.end)).or_default().push(Arc::downgrade(node));
            self.classes |= 1 << class;
            self.room -= 1;
        }
    }

    /// A command may be listed more than once.
    pub fn users_of(&mut self, bytes: Range<usize>) -> Vec<Arc<Node>> {
        let (mut found, mut unused) = (Vec::new(), Vec::new());
        for class in (0..usize::BITS).filter(|class| self.classes >> class & 1 != 0) {
            let longest = usize::MAX >> (usize::BITS - 1 - class);
            let candidates = (class, bytes.start.saturating_sub(longest), 0)..(class, bytes.end, 0);
            for (&key, users) in self.users.range_mut(candidates).filter(|((.., end), _)| *end > bytes.start)
            {
                users.retain(|user| unfinished(user).map(|node| found.push(node)).is_some());
                unused.extend(users.is_empty().then_some(key));
            }
        }
        unused.iter().for_each(|key| _ = self.users.remove(key));
        found
    }

    fn sweep(&mut self) {
        self.users.retain(|_, users| {
            users.retain(|user| unfinished(user).is_some());
            !users.is_empty()
        });
        self.room = self.users.values().map(Vec::len).sum::<usize>() + 1;
    }
}

fn unfinished(user: &Weak<Node>) -> Option<Arc<Node>> {
    user.upgrade().filter(|node| node.stage() != Stage::Finished)
}
