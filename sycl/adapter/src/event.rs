//! Events.

use std::ffi::c_void;
use std::io::Write;

use ncpu_runtime::Stage;

use crate::ffi::{Handle, Object, Result, UrType, failure, functions, queries};
use crate::ur::*;

pub struct Event {
    // The handles' addresses: an event only reports them.
    pub queue: usize,
    pub context: usize,
    pub command: ur_command_t,
    pub profiles: bool,
    pub inner: ncpu_runtime::Event,
}

impl UrType for Event {
    type Opaque = ur_event_handle_t_;
}

/// The runtime's events behind a list of handles.
///
/// # Safety
/// `first` is null, or holds `count` handles that are null or valid for `'call`.
#[inline]
pub unsafe fn wait_list<'call>(
    count: u32,
    first: *const ur_event_handle_t,
) -> Result<impl Iterator<Item = &'call ncpu_runtime::Event>> {
    // SAFETY: the caller's promise.
    let events = unsafe { crate::ffi::array(first.cast::<Option<&Object<Event>>>(), count as usize) }?;
    if events.iter().any(Option::is_none) {
        return Err(failure!(UR_RESULT_ERROR_INVALID_EVENT_WAIT_LIST));
    }
    Ok(events.iter().flatten().map(|event| &event.inner))
}

functions!(
    fn urEventRetain(event: Handle<Event>) -> Result {
        event.retain()
    }

    fn urEventRelease(event: Handle<Event>) -> Result {
        event.release()
    }

    fn urEventWait(count: u32, events: *const ur_event_handle_t) -> Result {
        // SAFETY: the API's caller passes this many.
        let mut events = unsafe { wait_list(count, events) }?.filter(|event| !event.ran_at_once());
        let Some(first) = events.next() else { return Ok(()) };
        // It waits for all of them, even after one has failed.
        let result = events.fold(first.wait(), |result, event| result.and(event.wait()));
        // If this wait is that of a buffer's destructor, the SYCL library drops the exception.
        if let Err(ncpu_runtime::Failure::Error(error)) = &result {
            let _ = writeln!(std::io::stderr(), "ncpu: a command failed: {error}");
        }
        Ok(result?)
    }

    fn urEventSetCallback(
        event: Handle<Event>,
        status: ur_execution_info_t,
        callback: ur_event_callback_t,
        data: *mut c_void,
    ) -> Result {
        let callback = callback.ok_or(failure!(UR_RESULT_ERROR_INVALID_NULL_POINTER))?;
        let stage = match status {
            UR_EXECUTION_INFO_QUEUED => Stage::Queued,
            UR_EXECUTION_INFO_SUBMITTED => Stage::Ready,
            UR_EXECUTION_INFO_RUNNING => Stage::Running,
            UR_EXECUTION_INFO_COMPLETE => Stage::Finished,
            _ => return Err(failure!(UR_RESULT_ERROR_INVALID_ENUMERATION)),
        };
        let (kept, data) = (event.share(), data.expose_provenance());
        // SAFETY: the caller asked for this call, on any thread.
        let call =
            move || unsafe { callback(kept.raw(), status, std::ptr::with_exposed_provenance_mut(data)) };
        event.inner.on(stage, move |_| call());
        Ok(())
    }
);

queries!(
    fn urEventGetInfo(reply: Reply, event: Handle<Event>, name: ur_event_info_t) -> Result {
        match name {
            UR_EVENT_INFO_COMMAND_QUEUE => reply.value(event.queue),
            UR_EVENT_INFO_CONTEXT => reply.value(event.context),
            UR_EVENT_INFO_COMMAND_TYPE => reply.value(event.command),
            // SYCL has no status for a command that failed. A wait reports that.
            UR_EVENT_INFO_COMMAND_EXECUTION_STATUS => reply.value(match event.inner.stage() {
                Stage::Queued => UR_EVENT_STATUS_QUEUED,
                Stage::Ready => UR_EVENT_STATUS_SUBMITTED,
                Stage::Running => UR_EVENT_STATUS_RUNNING,
                Stage::Finished => UR_EVENT_STATUS_COMPLETE,
            }),
            UR_EVENT_INFO_REFERENCE_COUNT => reply.value(event.reference_count()),
            _ => reply.unsupported(),
        }
    }

    fn urEventGetProfilingInfo(reply: Reply, event: Handle<Event>, name: ur_profiling_info_t) -> Result {
        if event.profiles {
            event.inner.wait()?;
        }
        let times = event.inner.times().ok_or(failure!(UR_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE))?;
        match name {
            UR_PROFILING_INFO_COMMAND_QUEUED => reply.value(times.submitted),
            UR_PROFILING_INFO_COMMAND_SUBMIT => reply.value(times.ready),
            UR_PROFILING_INFO_COMMAND_START => reply.value(times.started),
            UR_PROFILING_INFO_COMMAND_END | UR_PROFILING_INFO_COMMAND_COMPLETE => reply.value(times.ended),
            _ => reply.unsupported(),
        }
    }
);
