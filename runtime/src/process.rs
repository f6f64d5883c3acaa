//! What the process has one of: its workers.
//!
//! Workers start when they are first called, and never exit. A forked child has none of its parent's, and
//! their locks may be held for ever, so it leaves all this behind and starts afresh.

use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use crate::error::Result;
use crate::fork::{self, Lazy};
use crate::helping::Helping;
use crate::overflow::GUARD_BYTES;
use crate::pool::{Crew, Pool};
use crate::topology::Topology;
use crate::{settings, workspace};

pub struct Process {
    pub pool: Pool,
    /// All the workers.
    pub crew: Crew,
    pub topology: Topology,
}

static CURRENT: AtomicPtr<Process> = AtomicPtr::new(ptr::null_mut());

impl Process {
    #[inline]
    pub fn current() -> Result<&'static Self> {
        Self::existing().map_or_else(Self::create, Ok)
    }

    /// `None` if nothing has needed it since the process began or was forked.
    #[inline]
    pub fn existing() -> Option<&'static Self> {
        // SAFETY: a process that has been published is never freed.
        unsafe { CURRENT.load(Acquire).as_ref() }
    }

    /// False in a child that was forked after this was made.
    #[inline]
    pub fn is_current(&self) -> bool {
        ptr::eq(self, CURRENT.load(Relaxed))
    }

    #[cold]
    fn create() -> Result<&'static Self> {
        static FORK_HANDLER: Lazy<()> =
            Lazy::new(|| fork::in_each_child(|| CURRENT.store(ptr::null_mut(), Relaxed)));
        let () = *FORK_HANDLER;

        let settings = settings()?;
        let topology = Topology::of_system(settings.threads, settings.pinning);
        let (pool, crew) = (Pool::new(settings.threads, start_worker), Crew::new(0, &topology.gaps(), true));
        let made = Box::into_raw(Box::new(Self { pool, crew, topology }));
        if CURRENT.compare_exchange(ptr::null_mut(), made, AcqRel, Acquire).is_err() {
            // SAFETY: another thread was first, so nobody has seen ours.
            drop(unsafe { Box::from_raw(made) });
        }
        Self::current()
    }
}

fn start_worker(worker: usize) -> bool {
    let Some(process) = Process::existing() else { return false };
    let serve = move || {
        process.topology.pin(worker);
        wake_without_preempting();
        workspace::use_own_stack();
        let (_helping, mut has_worked) = (Helping::begin(), false);
        loop {
            has_worked = process.pool.serve(worker, has_worked);
        }
    };
    let thread = || std::thread::Builder::new().name(format!("ncpu-{worker}"));
    // Where address space is short, a worker with a common stack is better than none.
    thread()
        .stack_size(GUARD_BYTES + workspace::STACK_BYTES)
        .spawn(serve)
        .or_else(|_| thread().spawn(serve))
        .is_ok()
}

/// A worker that is woken where no core is free would otherwise take the core of the thread that woke it, in
/// the middle of `submit`. A policy that the user has chosen stays.
fn wake_without_preempting() {
    // SAFETY: these only read and set the calling thread's policy, and may fail.
    unsafe {
        if libc::sched_getscheduler(0) == libc::SCHED_OTHER {
            libc::sched_setscheduler(0, libc::SCHED_BATCH, &std::mem::zeroed());
        }
    }
}
