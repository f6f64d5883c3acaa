//! The unfinished commands of all queues, for whoever is about to take memory or code away from them: by
//! freeing it, by unloading it, or by ending the process.

use std::collections::{HashSet, VecDeque};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, MutexGuard};
use std::{mem, ptr};

use super::backlog::Backlog;
use super::command::address_of;
use super::event::Event;
use super::index::Index;
use super::node::Node;
use super::progress::Stage;
use crate::fork::{Lazy, Lock};
use crate::kernel::Kernel;
use crate::process::Process;
use crate::transfer::Span;

static PENDING: Lazy<Lock<Pending>> = Lazy::new(Lock::default);
/// Set if `exit` has given up on some commands. Nothing waits for them of its own accord after that.
static HAS_GIVEN_UP: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
struct Pending {
    process: Option<&'static Process>,
    /// In the order of their numbers.
    commands: Backlog,
    latest: u64,
    /// Commands enter it only when somebody asks, so that submitting pays nothing for it.
    index: Index,
    latest_indexed: u64,
    /// Oldest first. While there is one, a callback waits for a command that the first is kept for.
    kept: VecDeque<Kept>,
    kept_bytes: usize,
}

/// Memory that stays until all commands up to a number have finished.
struct Kept {
    until: u64,
    bytes: usize,
    _owner: Box<dyn Send>,
}

fn pending() -> MutexGuard<'static, Pending> {
    refreshed(PENDING.lock())
}

fn refreshed(mut pending: MutexGuard<Pending>) -> MutexGuard<Pending> {
    if pending.process.is_some_and(|process| !process.is_current()) {
        // A forked child leaves its parent's commands, and their failures, to the parent.
        mem::forget(mem::take(&mut *pending));
    }
    pending
}

pub(super) fn register(node: &Arc<Node>) {
    let mut pending = pending();
    pending.process = Some(node.process);
    pending.latest += 1;
    node.number.store(pending.latest, Relaxed);
    pending.commands.push(Arc::clone(node));
}

impl Pending {
    /// How many commands of the list have a number up to this one.
    fn count_up_to(&self, number: u64) -> usize {
        self.commands.nodes().partition_point(|node| node.number.load(Relaxed) <= number)
    }

    fn is_empty(&mut self) -> bool {
        self.commands.trim();
        self.commands.nodes().is_empty()
    }

    fn users_of(&mut self, bytes: std::ops::Range<usize>) -> Vec<Event> {
        if self.is_empty() {
            self.index = Index::default();
            return Vec::new();
        }
        let new = self.commands.nodes().range(self.count_up_to(self.latest_indexed)..);
        new.filter(|node| node.stage() != Stage::Finished).for_each(|node| self.index.add(node));
        self.latest_indexed = self.latest;
        let mut users = self.index.users_of(bytes);
        users.sort_unstable_by_key(|node| node.number.load(Relaxed));
        users.dedup_by(|a, b| ptr::eq(&**a, &**b));
        users.into_iter().map(Event::of).collect()
    }
}

impl Span {
    /// The unfinished commands that name these bytes: as a source, as a target, or by a pointer in a kernel's
    /// arguments. A pointer that a kernel loads from memory is not seen.
    pub fn users(self) -> Vec<Event> {
        pending().users_of(self.addresses())
    }
}

pub fn is_empty() -> bool {
    pending().is_empty()
}

pub fn launches_of(kernels: &HashSet<Kernel>) -> Vec<Event> {
    let mut pending = pending();
    kernels.iter().flat_map(|&kernel| pending.users_of(address_of(kernel))).collect()
}

/// Those that need nothing more of the program in order to finish.
pub fn sure_to_finish() -> Vec<Event> {
    pending().commands.sweep().iter().filter(|node| !node.may_stall).cloned().map(Event::of).collect()
}

/// `None` if the list is busy, as it stays if a signal's handler has interrupted its holder.
pub(super) fn try_all() -> Option<Vec<Arc<Node>>> {
    Some(refreshed(PENDING.try_lock()?).commands.sweep().iter().cloned().collect())
}

pub(super) fn print_unknown_failure() {
    if let Some(mut pending) = PENDING.try_lock().map(refreshed) {
        pending.commands.sweep();
        pending.commands.incident.as_deref().inspect(|incident| incident.print_if_unknown());
    }
}

/// Whether kernels may be running while the process ends.
pub fn are_left_running() -> bool {
    HAS_GIVEN_UP.load(Relaxed)
}

pub(super) fn leave_running() {
    HAS_GIVEN_UP.store(true, Relaxed);
}

/// Keeps something alive until the commands have finished.
pub fn keep_for(commands: &[Event], kept: Arc<impl Send + Sync + 'static>) {
    for command in commands {
        let kept = Arc::clone(&kept);
        command.on(Stage::Finished, move |_| drop(kept));
    }
}

/// Keeps the owner of so many bytes alive until all the commands that are now unfinished have finished.
pub fn keep_for_all(owner: impl Send + 'static, bytes: usize) {
    let mut pending = pending();
    if pending.is_empty() {
        drop(pending);
        return;
    }
    let until = pending.latest;
    pending.kept.push_back(Kept { until, bytes, _owner: Box::new(owner) });
    pending.kept_bytes += bytes;
    if pending.kept.len() == 1 {
        release_kept(pending);
    }
}

/// What [`keep_for_all`] is keeping.
pub fn kept_bytes() -> usize {
    pending().kept_bytes
}

fn release_kept(mut pending: MutexGuard<Pending>) {
    let (mut released, mut awaited) = (Vec::new(), None);
    pending.commands.trim();
    while let Some(&Kept { until, bytes, .. }) = pending.kept.front() {
        // The latest is the likeliest to finish last.
        let mut earlier = pending.commands.nodes().range(..pending.count_up_to(until));
        awaited = earlier.rfind(|node| node.stage() != Stage::Finished).cloned();
        if awaited.is_some() {
            break;
        }
        released.extend(pending.kept.pop_front());
        pending.kept_bytes -= bytes;
    }
    drop(pending);
    if let Some(node) = awaited {
        Event::of(node).on(Stage::Finished, |_| release_kept(self::pending()));
    }
}

/// Waits for the commands, and leaves their failures to be reported elsewhere.
pub fn wait_for(commands: &[Event]) {
    if !are_left_running() {
        commands.iter().filter_map(Event::node).for_each(Node::wait);
    }
}
