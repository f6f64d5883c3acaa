//! Runs work on all cores, or on as many as make's job server grants.
//!
//! Under a job server a thread works only while it holds a *slot*. The process has one slot of its own, and each
//! further one is a token from the server, which goes back as soon as no thread waits for it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

use jobserver::{Acquired, Client, HelperThread};

/// Clones share their slots.
#[derive(Clone)]
pub struct Jobs(Option<Arc<Server>>);

struct Server {
    slots: Arc<Slots>,
    helper: HelperThread,
}

struct Slots {
    state: Mutex<State>,
    freed: Condvar,
}

struct State {
    /// `None` is the process's own slot.
    free: Vec<Option<Acquired>>,
    waiting: usize,
}

struct Slot<'a>(&'a Slots, Option<Acquired>);

impl Jobs {
    pub fn on_all_cores() -> Self {
        Self(None)
    }

    /// Follows this job server. Only a program should, since a library does not own the process's descriptors.
    pub fn under(client: Client) -> std::io::Result<Self> {
        let state = Mutex::new(State { free: vec![None], waiting: 0 });
        let slots = Arc::new(Slots { state, freed: Condvar::new() });
        let receiver = Arc::clone(&slots);
        // Should the server fail, the process's own slot still does all the work.
        let helper = client.into_helper_thread(move |token| {
            token.into_iter().for_each(|token| receiver.free(Some(token)))
        })?;
        Ok(Self(Some(Arc::new(Server { slots, helper }))))
    }

    /// Maps `items`, beginning them in their order. After a failure no more are begun. `work` must not call this.
    pub fn map<'a, T: Sync, R: Send, E: Send>(
        &self,
        items: &'a [T],
        work: impl Fn(&'a T) -> Result<R, E> + Sync,
    ) -> Result<Vec<R>, E> {
        let next = AtomicUsize::new(0);
        let run = || {
            let _slot = self.0.as_ref().map(|server| server.take_slot());
            let mut results = Vec::new();
            loop {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some(item) = items.get(index) else { return results };
                let result = work(item).inspect_err(|_| next.store(items.len(), Ordering::Relaxed));
                results.push((index, result));
            }
        };
        if items.is_empty() {
            return Ok(Vec::new());
        }
        let threads = thread::available_parallelism().map_or(1, usize::from).min(items.len());
        let mut results = thread::scope(|scope| {
            // A thread that cannot be made leaves its share to the others.
            let others: Vec<_> =
                (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, run)).collect();
            let mut results = run();
            for other in others {
                results.extend(other.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
            }
            results
        });
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

impl Server {
    fn take_slot(&self) -> Slot<'_> {
        let mut state = self.slots.lock();
        state.waiting += 1;
        if state.free.len() < state.waiting {
            self.helper.request_token();
        }
        loop {
            if let Some(token) = state.free.pop() {
                state.waiting -= 1;
                return Slot(&self.slots, token);
            }
            state = self.slots.freed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

impl Slots {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn free(&self, token: Option<Acquired>) {
        let mut state = self.lock();
        state.free.push(token);
        // Waiting threads take the process's own slot first. Dropping a token returns it to the server.
        state.free.sort_by_key(Option::is_none);
        if state.free.len() > state.waiting && state.free[0].is_some() {
            state.free.remove(0);
        }
        self.freed.notify_all();
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.0.free(self.1.take());
    }
}
