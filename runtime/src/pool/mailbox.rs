//! How other threads call on one worker.
//!
//! ```text
//!   UNBORN ──────┐
//!   ASLEEP ──────┼── anyone ──► a call ── worker ──► BUSY ── worker ──► IDLE
//!     ▲          │                │
//!   worker       │                │ its sender withdraws it
//!     └──────── IDLE ◄────────────┘
//! ```
//!
//! The worker spins before it sleeps. The lock is touched only to sleep or to wake a sleeper.

use std::time::Duration;

use crate::sync::Ordering::{AcqRel, Acquire, Relaxed};
use crate::sync::{AtomicUsize, Condvar, Mutex, lock, spin_until};

/// The worker's thread has not been started.
const UNBORN: usize = 0;
const IDLE: usize = 1;
/// Idle, and the worker must be woken.
const ASLEEP: usize = 2;
const BUSY: usize = 3;
/// The call to look at the board. Any greater call is the address of a seat.
pub const LOOK: usize = 4;

#[derive(Default)]
#[repr(align(128))]
pub struct Mailbox {
    state: AtomicUsize,
    lock: Mutex<()>,
    changed: Condvar,
}

/// How a worker waits for a call.
#[derive(Clone, Copy)]
pub struct Patience {
    pub spins: bool,
    pub shares_core: bool,
    /// After sleeping for this long, it looks at the board without being called.
    pub alarm: Option<Duration>,
}

impl Mailbox {
    /// Leaves a call if the worker is free, and returns whether it was. The first call runs `start_thread`.
    pub fn send(&self, call: usize, start_thread: impl FnOnce() -> bool) -> bool {
        match self.state.fetch_update(AcqRel, Relaxed, |state| (state < BUSY).then_some(call)) {
            Ok(UNBORN) => start_thread() || !self.shift(call, UNBORN),
            Ok(ASLEEP) => {
                // Taking the lock prevents a lost wake-up: once we have held it, the sleeper is either
                // already waiting or has yet to check the state.
                drop(lock(&self.lock));
                self.changed.notify_one();
                true
            }
            sent => sent.is_ok(),
        }
    }

    /// Takes a call back, and returns false if the worker has accepted it.
    pub fn withdraw(&self, call: usize) -> bool {
        self.state.load(Relaxed) == call && self.shift(call, IDLE)
    }

    /// Waits for a call, and leaves the worker busy.
    pub fn receive(&self, patience: Patience) -> usize {
        let mut call = IDLE;
        let mut accept = || {
            call = self.state.load(Relaxed);
            call > BUSY && self.shift(call, BUSY)
        };
        while !(if patience.spins { spin_until(patience.shares_core, &mut accept) } else { accept() }) {
            if self.shift(IDLE, ASLEEP) && self.sleep(patience.alarm) {
                return LOOK;
            }
        }
        call
    }

    /// Makes the worker free for calls, if it is not already.
    pub fn release(&self) {
        self.shift(BUSY, IDLE);
    }

    /// Makes the worker busy again, unless it has been called since it was released.
    pub fn occupy(&self) -> bool {
        self.shift(IDLE, BUSY)
    }

    fn shift(&self, from: usize, to: usize) -> bool {
        self.state.compare_exchange(from, to, AcqRel, Acquire).is_ok()
    }

    /// Returns true, with the worker busy, if the alarm ended the sleep.
    fn sleep(&self, alarm: Option<Duration>) -> bool {
        let mut guard = lock(&self.lock);
        while self.state.load(Acquire) == ASLEEP {
            let Some(alarm) = alarm else {
                guard = self.changed.wait(guard).expect("nothing panics under this lock");
                continue;
            };
            let outcome;
            (guard, outcome) =
                self.changed.wait_timeout(guard, alarm).expect("nothing panics under this lock");
            if outcome.timed_out() {
                return self.shift(ASLEEP, BUSY);
            }
        }
        false
    }
}
