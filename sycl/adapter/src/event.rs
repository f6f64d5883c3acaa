//! Events.

use std::io::Write;

use ncpu_boundary::Fault;
use ncpu_runtime::Stage;

use crate::ffi::*;
use crate::ur::*;

pub struct Event {
    // The handles' addresses: an event only reports them.
    pub queue: usize,
    pub context: usize,
    pub command: ur_command_t,
    pub profiles: bool,
    pub inner: ncpu_runtime::Event,
    /// For a sequence of commands, the first. `inner` is then that of the last.
    pub first: Option<ncpu_runtime::Event>,
}

impl UrType for Event {
    type Opaque = ur_event_handle_t_;
}

pub type WaitList<'call> = List<'call, Nullable<'call, Event>>;

/// The runtime's events behind a list of handles.
#[inline(always)]
pub fn wait_list(events: WaitList<'_>) -> Result<impl Iterator<Item = &ncpu_runtime::Event>> {
    if events.is_null() && events.count() > 0 {
        return Err(Fault::NullPointer.into());
    }
    let events = events.values().map(Nullable::object);
    if events.clone().any(|event| event.is_none()) {
        return Err(failure!(UR_RESULT_ERROR_INVALID_EVENT_WAIT_LIST));
    }
    Ok(events.flatten().map(|event| &event.inner))
}

pub fn urEventRetain(event: Handle<Event>) -> Result {
    event.retain();
    Ok(())
}

pub fn urEventRelease(_event: Released<Event>) -> Result {
    Ok(())
}

pub fn urEventWait(events: WaitList) -> Result {
    let mut events = wait_list(events)?.filter(|event| !event.ran_at_once());
    let Some(first) = events.next() else { return Ok(()) };
    // It waits for all of them, even after one has failed.
    let result = events.fold(first.wait(), |result, event| result.and(event.wait()));
    // If this wait is that of a buffer's destructor, the SYCL library drops the exception.
    if let Err(ncpu_runtime::Failure::Error(error)) = &result {
        let _ = writeln!(std::io::stderr(), "ncpu: a command failed: {error}");
    }
    Ok(result?)
}

pub fn urEventSetCallback(
    event: Handle<Event>,
    status: ur_execution_info_t,
    callback: EventCallback,
) -> Result {
    let stage = match status {
        UR_EXECUTION_INFO_QUEUED => Stage::Queued,
        UR_EXECUTION_INFO_SUBMITTED => Stage::Ready,
        UR_EXECUTION_INFO_RUNNING => Stage::Running,
        UR_EXECUTION_INFO_COMPLETE => Stage::Finished,
        _ => return Err(failure!(UR_RESULT_ERROR_INVALID_ENUMERATION)),
    };
    let kept = event.share();
    event.inner.on(stage, move |_| callback.call(&kept, status));
    Ok(())
}

pub fn urEventGetInfo(event: Handle<Event>, name: ur_event_info_t, reply: Reply) -> Result {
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
        _ => UNKNOWN_QUERY,
    }
}

pub fn urEventGetProfilingInfo(event: Handle<Event>, name: ur_profiling_info_t, reply: Reply) -> Result {
    if event.profiles {
        event.inner.wait()?;
    }
    let times = event.inner.times().ok_or(failure!(UR_RESULT_ERROR_PROFILING_INFO_NOT_AVAILABLE))?;
    let first = event.first.as_ref().and_then(|first| first.times()).unwrap_or(times);
    match name {
        UR_PROFILING_INFO_COMMAND_QUEUED => reply.value(first.submitted),
        UR_PROFILING_INFO_COMMAND_SUBMIT => reply.value(first.ready),
        UR_PROFILING_INFO_COMMAND_START => reply.value(first.started),
        UR_PROFILING_INFO_COMMAND_END | UR_PROFILING_INFO_COMMAND_COMPLETE => reply.value(times.ended),
        _ => UNKNOWN_QUERY,
    }
}
