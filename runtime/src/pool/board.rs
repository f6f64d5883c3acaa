//! The list of work that has no thread yet: commands that are ready, and vacant seats. Workers take the
//! oldest entry that is meant for them.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::team::TeamRef;
use super::{Command, STAND_IN};
use crate::sync::Ordering::{Relaxed, SeqCst};
use crate::sync::{AtomicUsize, Mutex, fence, lock, now};

/// The stand-in leaves an entry to a thread that may yet wait for it, until it is this many nanoseconds old.
const GRACE_NANOS: u64 = 100_000;
/// The stand-in stops its alarm after finding the board unused this many times in a row.
const LOOKS_BEFORE_REST: u32 = 20;

pub enum Opening {
    Command(Arc<dyn Command>),
    Seats(TeamRef, Range<usize>),
}

pub struct Entry {
    pub opening: Opening,
    /// The address of the task, by which a waiting thread finds its own.
    pub task: usize,
    /// The workers that may take it at once.
    pub workers: Range<usize>,
    /// If the stand-in may take it too, the time from which its age counts.
    pub since: Option<u64>,
}

/// Whether work that has gone without a waiting thread since this time is now the stand-in's.
pub fn is_overdue(since: u64) -> bool {
    now() >= since + GRACE_NANOS
}

impl Entry {
    fn is_meant_for(&self, worker: usize) -> bool {
        self.workers.contains(&worker) || (worker == STAND_IN && self.since.is_some())
    }
}

#[derive(Default)]
#[repr(align(128))]
pub struct Board {
    contents: Mutex<Contents>,
    urgent: Urgent,
}

/// The number of entries that some worker may take at once. Workers read it without the lock.
#[derive(Default)]
#[repr(align(128))]
struct Urgent(AtomicUsize);

#[derive(Default)]
struct Contents {
    entries: VecDeque<Entry>,
    /// While this is not 0, the stand-in looks at the board unasked.
    looks_left: u32,
}

impl Contents {
    /// The stand-in never passes over an entry that is too young, so all workers go in the same order.
    fn first_for(&self, worker: usize) -> Option<usize> {
        let index = self.entries.iter().position(|entry| entry.is_meant_for(worker))?;
        let entry = &self.entries[index];
        (entry.workers.contains(&worker) || entry.since.is_some_and(is_overdue)).then_some(index)
    }
}

impl Board {
    /// Adds entries with no other between them. The caller must then call on a free worker: one that is busy
    /// now will see them when it becomes free.
    pub fn post(&self, entries: impl IntoIterator<Item = Entry>) {
        let mut contents = lock(&self.contents);
        for entry in entries {
            if !entry.workers.is_empty() {
                self.urgent.0.fetch_add(1, Relaxed);
            }
            contents.entries.push_back(entry);
        }
        drop(contents);
        // With the fence in `may_have_work`: the worker sees the entry, or the caller sees the worker free.
        fence(SeqCst);
    }

    /// For a worker that has just become free.
    pub fn may_have_work(&self) -> bool {
        fence(SeqCst);
        self.urgent.0.load(Relaxed) > 0
    }

    pub fn has_work_for(&self, worker: usize) -> bool {
        (self.may_have_work() || worker == STAND_IN) && lock(&self.contents).first_for(worker).is_some()
    }

    /// Gives the worker a command or one seat. If more is left for it, also the workers that may take that.
    pub fn take(&self, worker: usize) -> Option<(Opening, Option<Range<usize>>)> {
        let mut contents = lock(&self.contents);
        let index = contents.first_for(worker)?;
        let opening = self.take_at(&mut contents, index);
        let next = contents.entries.iter().find(|entry| entry.workers.contains(&worker));
        Some((opening, next.map(|entry| entry.workers.clone())))
    }

    /// Gives a waiting thread a vacant seat at its task.
    pub fn take_seat(&self, task: usize) -> Option<Opening> {
        let mut contents = lock(&self.contents);
        let is_seat = |entry: &Entry| entry.task == task && matches!(entry.opening, Opening::Seats(..));
        let index = contents.entries.iter().position(is_seat)?;
        Some(self.take_at(&mut contents, index))
    }

    /// Removes a task's entries, and returns how many seats they offered.
    pub fn retract(&self, task: usize) -> usize {
        let mut seats = 0;
        lock(&self.contents).entries.retain(|entry| {
            if entry.task == task {
                self.forget(entry);
                if let Opening::Seats(_, vacant) = &entry.opening {
                    seats += vacant.len();
                }
            }
            entry.task != task
        });
        seats
    }

    /// Asks for the stand-in's alarm. True means that it was off, so the stand-in must be called.
    pub fn set_alarm(&self) -> bool {
        std::mem::replace(&mut lock(&self.contents).looks_left, LOOKS_BEFORE_REST) == 0
    }

    /// Whether the stand-in must set its alarm before it sleeps.
    pub fn needs_alarm(&self) -> bool {
        let mut contents = lock(&self.contents);
        contents.looks_left = match contents.entries.iter().any(|entry| entry.since.is_some()) {
            true => LOOKS_BEFORE_REST,
            false => contents.looks_left.saturating_sub(1),
        };
        contents.looks_left > 0
    }

    fn take_at(&self, contents: &mut Contents, index: usize) -> Opening {
        if let Opening::Seats(team, seats) = &mut contents.entries[index].opening
            && seats.len() > 1
        {
            seats.start += 1;
            return Opening::Seats(*team, seats.start - 1..seats.start);
        }
        let entry = contents.entries.remove(index).expect("the caller found it");
        self.forget(&entry);
        entry.opening
    }

    fn forget(&self, entry: &Entry) {
        if !entry.workers.is_empty() {
            self.urgent.0.fetch_sub(1, Relaxed);
        }
    }
}
