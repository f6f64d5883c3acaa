//! The threads that talk to compilers. Each *lane* is one thread with at most one process.
//!
//! A lane has a table of descriptors of its own. So the program may close all of its descriptors at any time, and
//! neither a compiler nor a child that the program forks inherits one that is not meant for it. A lane ends, with its
//! process, once it has had no work for a moment.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, mem};

use crate::process::{Priority, Process};
use crate::sys::{self, Thread};

const LOW_NICENESS: i32 = 5;
const LINGER: Duration = Duration::from_millis(500);

pub struct Lane {
    pub priority: Priority,
    pub process: Option<Process>,
    /// Otherwise it may hold a descriptor only while the program waits for it.
    pub has_own_descriptors: bool,
}

type Task = Box<dyn FnOnce(&mut Lane) + Send>;

pub struct Lanes {
    priority: Priority,
    most: usize,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    tasks: VecDeque<Task>,
    threads: Vec<Thread>,
    /// The lanes that take tasks, and those of them that have one.
    open: usize,
    busy: usize,
    is_closed: bool,
}

impl Lanes {
    pub fn new(priority: Priority, most: usize) -> Arc<Self> {
        Arc::new(Self { priority, most, state: Mutex::default(), changed: Condvar::new() })
    }

    /// Tasks begin in order. The lane counts as free before it delivers the result, so that the caller's next task
    /// finds the same lane and process.
    pub fn submit<T>(
        self: &Arc<Self>,
        work: impl FnOnce(&mut Lane) -> T + Send + 'static,
        deliver: impl FnOnce(T) + Send + 'static,
    ) -> io::Result<()> {
        let mut state = self.lock();
        if state.busy + state.tasks.len() >= state.open && state.open < self.most {
            let lanes = Arc::clone(self);
            let thread = Thread::start(c"ncpu-compile", move || lanes.serve())?;
            state.threads.retain_mut(|thread| !thread.has_ended());
            state.threads.push(thread);
            state.open += 1;
        }
        let lanes = Arc::clone(self);
        state.tasks.push_back(Box::new(move |lane| {
            let result = work(lane);
            lane.process.take_if(|_| !lane.has_own_descriptors);
            lanes.lock().busy -= 1;
            deliver(result);
        }));
        self.changed.notify_one();
        Ok(())
    }

    /// Drops the tasks that have not begun, and waits for the lanes and their processes to end.
    pub fn close(&self) {
        let mut state = self.lock();
        state.is_closed = true;
        let (threads, tasks) = (mem::take(&mut state.threads), mem::take(&mut state.tasks));
        drop((state, tasks));
        self.changed.notify_all();
        threads.into_iter().for_each(Thread::join);
    }

    fn serve(&self) {
        let has_own_descriptors = sys::leave_shared_descriptors();
        if self.priority == Priority::Low {
            // On Linux this holds for one thread, and for the process that it starts.
            let _ = rustix::process::nice(LOW_NICENESS);
        }
        let mut lane = Lane { priority: self.priority, process: None, has_own_descriptors };
        let mut state = self.lock();
        loop {
            let has_no_task = |state: &mut State| state.tasks.is_empty() && !state.is_closed;
            state = self
                .changed
                .wait_timeout_while(state, LINGER, has_no_task)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
            let Some(task) = state.tasks.pop_front() else {
                // The lane stays open until its process has gone, so that there are never more of those than of lanes.
                let Some(process) = lane.process.take() else { break };
                drop((state, process));
                state = self.lock();
                continue;
            };
            if has_own_descriptors || self.priority == Priority::Normal {
                state.busy += 1;
                drop(state);
                task(&mut lane);
                state = self.lock();
            }
        }
        state.open -= 1;
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
