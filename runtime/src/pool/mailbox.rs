//! The hand-over of a job between a caller and one worker.
//!
//! ```text
//!   ASLEEP <--worker-- IDLE <-------------worker--------------+
//!      |               |  ^                        |          |
//!      |        caller |  | caller                 |          |
//!      |               v  |                        |          |
//!      +---caller---> OFFERED ------worker------> BUSY --caller--> AWAITED
//! ```
//!
//! Both sides spin before they sleep. The lock is touched only to sleep or to wake a sleeper.

use super::sync::Ordering::{Acquire, Relaxed, Release};
use super::sync::{AtomicPtr, AtomicU32, Condvar, Mutex, spin_until};

const IDLE: u32 = 0;
/// Idle, and the worker must be woken.
const ASLEEP: u32 = 1;
const OFFERED: u32 = 2;
const BUSY: u32 = 3;
/// Busy, and the caller must be woken.
const AWAITED: u32 = 4;

#[repr(align(128))]
pub struct Mailbox {
    state: AtomicU32,
    job: AtomicPtr<()>,
    lock: Mutex<()>,
    changed: Condvar,
}

impl Mailbox {
    pub fn new() -> Self {
        Self {
            state: AtomicU32::new(IDLE),
            job: AtomicPtr::new(std::ptr::null_mut()),
            lock: Mutex::new(()),
            changed: Condvar::new(),
        }
    }

    /// Offers a job to the worker. The caller must `collect` before it offers another.
    pub fn offer(&self, job: *const ()) {
        self.job.store(job.cast_mut(), Relaxed);
        if self.state.swap(OFFERED, Release) == ASLEEP {
            self.wake();
        }
    }

    /// Withdraws the offer or, if it was accepted, waits for the worker to finish. Afterwards the worker no
    /// longer uses the job, and all its writes are visible.
    pub fn collect(&self) {
        if self.shift(OFFERED, IDLE) || spin_until(|| self.state.load(Acquire) != BUSY) {
            return;
        }
        if self.shift(BUSY, AWAITED) {
            self.sleep_while(AWAITED);
        }
    }

    /// The worker's side: waits for one job and runs it.
    pub fn serve(&self, run: impl FnOnce(*const ())) {
        while !spin_until(|| self.state.load(Relaxed) == OFFERED && self.shift(OFFERED, BUSY)) {
            if self.shift(IDLE, ASLEEP) {
                self.sleep_while(ASLEEP);
            }
        }
        run(self.job.load(Relaxed));
        if self.state.swap(IDLE, Release) == AWAITED {
            self.wake();
        }
    }

    fn shift(&self, from: u32, to: u32) -> bool {
        self.state.compare_exchange(from, to, Acquire, Acquire).is_ok()
    }

    fn sleep_while(&self, state: u32) {
        let mut guard = self.lock.lock().expect("nothing panics under this lock");
        while self.state.load(Acquire) == state {
            guard = self.changed.wait(guard).expect("nothing panics under this lock");
        }
    }

    fn wake(&self) {
        // Taking the lock prevents a lost wake-up: once we have held it, the sleeper is either already
        // waiting or has yet to check the state.
        drop(self.lock.lock());
        self.changed.notify_all();
    }
}
