//! How far one command has got, who must hear of that, and how a thread waits for it.
//!
//! This file uses nothing of the crate but `sync`, so that tests can run it on other primitives.

use std::time::Duration;

use crate::sync::Ordering::{AcqRel, Acquire, Relaxed, Release};
use crate::sync::{AtomicUsize, Condvar, Mutex, MutexGuard, lock, spin_until};

/// The stages of a command, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// It waits for other commands.
    Queued,
    /// It waits for a thread.
    Ready,
    Running,
    /// It has completed or failed.
    Finished,
}

impl Stage {
    pub(crate) const ALL: [Self; 4] = [Self::Queued, Self::Ready, Self::Running, Self::Finished];
}

pub struct Progress<Follower> {
    /// The stage, plus 4 for each piece of news. It changes only under the lock.
    news: AtomicUsize,
    /// What must still happen before the command is ready.
    blockers: AtomicUsize,
    audience: Mutex<Audience<Follower>>,
    changed: Condvar,
}

struct Audience<Follower> {
    followers: Vec<(Stage, Follower)>,
    sleepers: usize,
}

/// What a thread knew when it last looked.
#[derive(Clone, Copy, PartialEq)]
pub struct News(usize);

impl News {
    pub fn stage(self) -> Stage {
        Stage::ALL[self.0 % Stage::ALL.len()]
    }
}

impl<Follower> Progress<Follower> {
    pub fn new(stage: Stage, blockers: usize) -> Self {
        Self {
            news: AtomicUsize::new(stage as usize),
            blockers: AtomicUsize::new(blockers),
            audience: Mutex::new(Audience { followers: Vec::new(), sleepers: 0 }),
            changed: Condvar::new(),
        }
    }

    #[inline]
    pub fn news(&self) -> News {
        News(self.news.load(Acquire))
    }

    /// Removes one blocker, and returns whether it was the last.
    pub fn unblock(&self) -> bool {
        self.blockers.fetch_sub(1, AcqRel) == 1
    }

    /// Has `advance` hand over the follower once the stage is reached. It is given back if that is so already.
    pub fn follow(&self, stage: Stage, follower: Follower) -> Result<(), Follower> {
        let mut audience = lock(&self.audience);
        if self.news().stage() >= stage {
            return Err(follower);
        }
        audience.followers.push((stage, follower));
        Ok(())
    }

    /// Moves on to a stage, and gives the followers that were waiting for it. `None` means that another
    /// thread got there first. Each follower passes through `prepare` before any thread can see the new stage.
    pub fn advance<T>(&self, stage: Stage, prepare: impl Fn(Follower) -> T) -> Option<Vec<T>> {
        let mut audience = lock(&self.audience);
        let step = (stage as usize).checked_sub(self.news().stage() as usize).filter(|&step| step > 0)?;
        let due = match stage {
            Stage::Finished => std::mem::take(&mut audience.followers),
            _ => audience.followers.extract_if(.., |&mut (awaited, _)| awaited <= stage).collect(),
        };
        let due = due.into_iter().map(|(_, follower)| prepare(follower)).collect();
        self.publish(audience, step);
        Some(due)
    }

    /// Wakes the waiting threads, though the stage stays as it is.
    pub fn announce(&self) {
        self.publish(lock(&self.audience), Stage::ALL.len());
    }

    /// Waits until there is other news than `known`, or until the time limit has passed.
    pub fn wait(&self, known: News, limit: Option<Duration>) {
        if spin_until(false, || self.news() != known) {
            return;
        }
        let mut audience = lock(&self.audience);
        audience.sleepers += 1;
        while self.news() == known {
            if let Some(limit) = limit {
                audience = self.changed.wait_timeout(audience, limit).expect("nothing panics under it").0;
                break;
            }
            audience = self.changed.wait(audience).expect("nothing panics under this lock");
        }
        audience.sleepers -= 1;
    }

    fn publish(&self, audience: MutexGuard<Audience<Follower>>, step: usize) {
        self.news.store(self.news.load(Relaxed) + step, Release);
        let has_sleepers = audience.sleepers > 0;
        drop(audience);
        if has_sleepers {
            self.changed.notify_all();
        }
    }
}
