//! Events.

use ncpu_runtime::fork::Lock;
use ncpu_runtime::{Stage, UserEvent};

use super::*;

counted!(Event: clRetainEvent, clReleaseEvent);

/// A list that must have at least one.
pub(super) fn events_of(events: After) -> Result<Vec<Ref<Event>>> {
    events.non_empty().ok_or(CL_INVALID_VALUE)?.map(Handle::get).collect()
}

pub fn clWaitForEvents(events: After) -> Result {
    let events = events_of(events)?;
    let context = &events[0].context;
    events.iter().try_for_each(|event| context.require_same(&event.context))?;
    let failures = events.iter().filter(|event| wait(context, event.state.wait()).is_err()).count();
    require(failures == 0, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
}

pub fn clGetEventInfo(event: Handle<Event>, name: cl_event_info, reply: Reply) -> Result {
    let event = event.get()?;
    match name {
        CL_EVENT_COMMAND_QUEUE => reply.value(Handle::of_any(event.queue.as_ref())),
        CL_EVENT_CONTEXT => reply.value(event.context.handle()),
        CL_EVENT_COMMAND_TYPE => reply.uint(event.command),
        CL_EVENT_COMMAND_EXECUTION_STATUS => reply.value(event.status()),
        CL_EVENT_REFERENCE_COUNT => reply.uint(event.references()),
        _ => Err(CL_INVALID_VALUE),
    }
}

pub fn clGetEventProfilingInfo(event: Handle<Event>, name: cl_profiling_info, reply: Reply) -> Result {
    let event = event.get()?;
    let times = event.state.times().filter(|_| event.status() == CL_COMPLETE);
    let times = times.ok_or(CL_PROFILING_INFO_NOT_AVAILABLE)?;
    let first = event.first.as_ref().and_then(|first| first.times()).unwrap_or(times);
    let time = match name {
        CL_PROFILING_COMMAND_QUEUED => first.submitted,
        CL_PROFILING_COMMAND_SUBMIT => first.ready,
        CL_PROFILING_COMMAND_START => first.started,
        CL_PROFILING_COMMAND_END | CL_PROFILING_COMMAND_COMPLETE => times.ended,
        _ => return Err(CL_INVALID_VALUE),
    };
    reply.ulong(time)
}

pub fn clSetEventCallback(event: Handle<Event>, status: cl_int, callback: EventCallback<Event>) -> Result {
    let event = event.get()?;
    require(!callback.is_null(), CL_INVALID_VALUE)?;
    let stage = match status {
        CL_SUBMITTED => Stage::Ready,
        CL_RUNNING => Stage::Running,
        CL_COMPLETE => Stage::Finished,
        _ => return Err(CL_INVALID_VALUE),
    };
    event.state.clone().on(stage, move |_| {
        // The callback is told the status that it asked for, unless the command has failed.
        let failure = Some(event.status()).filter(|&status| status < 0);
        callback.call(event.handle(), failure.unwrap_or(status));
    });
    Ok(())
}

pub fn clCreateUserEvent(context: Handle<Context>) -> Result<Handle<Event>> {
    let (context, trigger) = (context.get()?, UserEvent::new().map_err(code_of)?);
    let (state, trigger) = (trigger.event(), Some(Lock::new(Some(trigger))));
    Ok(Object::create(Event { state, first: None, context, queue: None, command: CL_COMMAND_USER, trigger }))
}

pub fn clSetUserEventStatus(event: Handle<Event>, status: cl_int) -> Result {
    let event = event.get()?;
    let trigger = event.trigger.as_ref().ok_or(CL_INVALID_EVENT)?;
    require(status <= CL_COMPLETE, CL_INVALID_VALUE)?;
    let trigger = trigger.lock().take().ok_or(CL_INVALID_OPERATION)?;
    match status {
        CL_COMPLETE => trigger.complete(),
        failure => trigger.cancel(failure),
    }
    Ok(())
}
