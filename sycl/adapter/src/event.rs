//! Events, which are records of commands that have finished.

use std::collections::VecDeque;
use std::ffi::c_void;
use std::sync::Arc;

use crate::ffi::{Handle, Object, Result, UrType, failure, functions, queries};
use crate::ur::*;

/// A queue stops watching an event that is still held when it has this many others.
const MAX_WATCHED_EVENTS: usize = 256;
/// More than one, so that a few events that are held for long cause no allocation.
const TRIES_TO_REUSE: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub struct Event {
    // The handles' addresses: an event only reports them.
    pub queue: usize,
    pub context: usize,
    pub command: ur_command_t,
    /// The start and the end, on a queue that profiles.
    pub times: Option<[u64; 2]>,
}

impl UrType for Event {
    type Opaque = ur_event_handle_t_;
}

/// Nanoseconds on the clock of `std::chrono::steady_clock`.
pub fn now() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes `time`, and cannot fail for this clock.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// A queue's recent events, oldest first. It uses the memory of one again once nobody else holds it.
#[derive(Default)]
pub struct EventPool(VecDeque<Arc<Object<Event>>>);

impl EventPool {
    #[inline]
    pub fn issue(&mut self, event: Event) -> Arc<Object<Event>> {
        match self.0.back() {
            // Without times, nothing tells one finished command from the like one before.
            Some(latest) if ***latest == event => Arc::clone(latest),
            _ => self.issue_another(event),
        }
    }

    fn issue_another(&mut self, event: Event) -> Arc<Object<Event>> {
        let reused = (0..TRIES_TO_REUSE).find_map(|_| self.reuse_oldest(event));
        let issued = reused.unwrap_or_else(|| Object::new(event));
        self.0.push_back(Arc::clone(&issued));
        issued
    }

    fn reuse_oldest(&mut self, event: Event) -> Option<Arc<Object<Event>>> {
        let mut oldest = self.0.pop_front()?;
        if let Some(unheld) = Arc::get_mut(&mut oldest) {
            **unheld = event;
            return Some(oldest);
        }
        if self.0.len() < MAX_WATCHED_EVENTS {
            self.0.push_back(oldest);
        }
        None
    }
}

functions!(
    fn urEventRetain(event: Handle<Event>) -> Result {
        event.retain()
    }

    fn urEventRelease(event: Handle<Event>) -> Result {
        event.release()
    }

    fn urEventWait(_count: u32, _events: *const ur_event_handle_t) -> Result {
        Ok(())
    }

    fn urEventSetCallback(
        event: Handle<Event>,
        status: ur_execution_info_t,
        callback: ur_event_callback_t,
        data: *mut c_void,
    ) -> Result {
        let callback = callback.ok_or(failure!(UR_RESULT_ERROR_INVALID_NULL_POINTER))?;
        // SAFETY: the caller asked for this call once the event has reached the status, which it has.
        unsafe { callback(event.raw(), status, data) };
        Ok(())
    }
);

queries!(
    fn urEventGetInfo(reply: Reply, event: Handle<Event>, name: ur_event_info_t) -> Result {
        match name {
            UR_EVENT_INFO_COMMAND_QUEUE => reply.value(event.queue),
            UR_EVENT_INFO_CONTEXT => reply.value(event.context),
            UR_EVENT_INFO_COMMAND_TYPE => reply.value(event.command),
            UR_EVENT_INFO_COMMAND_EXECUTION_STATUS => reply.value(UR_EVENT_STATUS_COMPLETE),
            UR_EVENT_INFO_REFERENCE_COUNT => reply.value(event.reference_count()),
            _ => reply.unsupported(),
        }
    }

    fn urEventGetProfilingInfo(reply: Reply, event: Handle<Event>, name: ur_profiling_info_t) -> Result {
        let [start, end] = event.times.ok_or(failure!(UR_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE))?;
        match name {
            UR_PROFILING_INFO_COMMAND_QUEUED..=UR_PROFILING_INFO_COMMAND_START => reply.value(start),
            UR_PROFILING_INFO_COMMAND_END | UR_PROFILING_INFO_COMMAND_COMPLETE => reply.value(end),
            _ => reply.unsupported(),
        }
    }
);

#[cfg(test)]
mod tests {
    use super::*;

    fn event(command: ur_command_t) -> Event {
        Event { queue: 0, context: 0, command, times: None }
    }

    #[test]
    fn a_held_event_keeps_its_values_and_the_pool_stays_bounded() {
        let mut pool = EventPool::default();
        let held = Vec::from_iter((0..1000).map(|command| pool.issue(event(command))));
        assert!(held.iter().map(|event| event.command).eq(0..1000));
        assert!(pool.0.len() <= MAX_WATCHED_EVENTS + 1);
    }

    #[test]
    fn released_events_are_used_again_beside_one_that_is_held() {
        let mut pool = EventPool::default();
        let _held = pool.issue(event(0));
        let issued = std::collections::HashSet::<_>::from_iter(
            (1..1000).map(|command| pool.issue(event(command)).raw()),
        );
        assert!(issued.len() <= 2);
    }
}
