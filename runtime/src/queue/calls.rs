//! Calls of the program's own functions: callbacks and host functions. They are counted, so that `exit` can
//! wait for them.

use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use crate::fork::{self, Lazy, Lock};
use crate::pool::{Command, Next, Outcome, Task};
use crate::process::Process;

/// A callback may cause another, and so on without end. One that would be nested deeper than this goes to a worker.
const MAX_DEPTH: usize = 16;

static BEGUN: AtomicUsize = AtomicUsize::new(0);
static ENDED: AtomicUsize = AtomicUsize::new(0);
/// The calls that are owed by threads that are waiting for a command.
static HELD_UP: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
    /// The calls that this thread has begun, or will begin next.
    static OWED: Cell<usize> = const { Cell::new(0) };
    /// How many of those are in `HELD_UP`.
    static OWED_AND_HELD_UP: Cell<usize> = const { Cell::new(0) };
}

/// A call that the thread owes, from the moment at which it is due until it has returned.
pub struct Due(PhantomData<*const ()>);

impl Due {
    pub fn new() -> Self {
        fn forget_other_threads() {
            BEGUN.store(OWED.get(), SeqCst);
            ENDED.store(0, SeqCst);
            HELD_UP.store(OWED_AND_HELD_UP.get(), SeqCst);
        }
        static FORK_HANDLER: Lazy<()> = Lazy::new(|| fork::in_each_child(forget_other_threads));
        let () = *FORK_HANDLER;
        BEGUN.fetch_add(1, SeqCst);
        OWED.set(OWED.get() + 1);
        Self(PhantomData)
    }

    /// `None` after a panic, which has printed its message and must not stop the commands that follow.
    pub fn call<T>(self, function: impl FnOnce() -> T) -> Option<T> {
        DEPTH.set(DEPTH.get() + 1);
        let result = catch_unwind(AssertUnwindSafe(function)).ok();
        DEPTH.set(DEPTH.get() - 1);
        result
    }

    /// Makes the call now, unless the thread is too deep in others.
    pub fn call_back(self, callback: impl FnOnce() + Send + 'static) {
        match (DEPTH.get() >= MAX_DEPTH).then(Process::current) {
            Some(Ok(process)) => {
                BEGUN.fetch_add(1, SeqCst);
                let handed = HandedOver(Lock::new(Some(Box::new(callback))));
                // No thread will come to wait for it, so it counts as overdue from the start.
                process.pool.post(&process.crew, Arc::new(handed), 0);
            }
            _ => _ = self.call(callback),
        }
    }
}

impl Drop for Due {
    fn drop(&mut self) {
        OWED.set(OWED.get() - 1);
        ENDED.fetch_add(1, SeqCst);
    }
}

/// Calls a function of the program's as the callback of an event is called: at once unless callbacks are nested
/// deeply, and so that `exit` waits for it.
pub fn call_back(callback: impl FnOnce() + Send + 'static) {
    Due::new().call_back(callback);
}

/// A callback on its way to a worker. It counts as begun.
struct HandedOver(Lock<Option<Box<dyn FnOnce() + Send>>>);

impl Task for HandedOver {
    fn take_part(&self, _: &mut dyn Iterator<Item = Range<u64>>) {}
}

impl Command for HandedOver {
    fn start(self: Arc<Self>, _: usize) -> Next {
        let (due, callback) = (Due::new(), self.0.lock().take());
        ENDED.fetch_add(1, SeqCst);
        due.call(callback?);
        None
    }

    fn announce_seats(&self) {}

    fn finish(self: Arc<Self>, _: Outcome, _: Option<usize>) -> Next {
        None
    }
}

/// Notes, while it lives, that the calls which this thread owes depend on a command.
pub struct HeldUp(usize);

impl HeldUp {
    pub fn begin() -> Self {
        let added = OWED.get() - OWED_AND_HELD_UP.replace(OWED.get());
        if added > 0 {
            HELD_UP.fetch_add(added, SeqCst);
        }
        Self(added)
    }
}

impl Drop for HeldUp {
    fn drop(&mut self) {
        if self.0 > 0 {
            OWED_AND_HELD_UP.set(OWED_AND_HELD_UP.get() - self.0);
            HELD_UP.fetch_sub(self.0, SeqCst);
        }
    }
}

pub fn is_inside_one() -> bool {
    DEPTH.get() > 0
}

/// What the other threads owe.
pub struct Census {
    /// All that have ever been due.
    pub begun: usize,
    pub unfinished: usize,
    /// Whether one of them is waiting for no command.
    pub is_any_free: bool,
}

/// Counts the calls that are unfinished at any time while `look` runs. So if there are none, `look` has seen all
/// the commands that calls have submitted.
pub fn census<T>(look: impl FnOnce() -> T) -> (Census, T) {
    let (ended, seen, begun) = (ENDED.load(SeqCst), look(), BEGUN.load(SeqCst));
    let unfinished = (begun - ended).saturating_sub(OWED.get());
    let held_up = HELD_UP.load(SeqCst).saturating_sub(OWED_AND_HELD_UP.get());
    (Census { begun, unfinished, is_any_free: unfinished > held_up }, seen)
}
