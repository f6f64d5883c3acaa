//! Queues, and the steps that all commands share.

use std::sync::{Arc, OnceLock};

use ncpu_runtime::QueueOptions;

use crate::context::Context;
use crate::event::{Event, WaitList, wait_list};
use crate::ffi::*;
use crate::partition::{Device, DeviceHandle};
use crate::ur::*;

/// The kinds of command below this number are all that we run.
const COMMAND_KINDS: usize = 32;

pub struct Queue {
    inner: ncpu_runtime::Queue,
    pub context: Arc<Object<Context>>,
    pub device: Device,
    flags: ur_queue_flags_t,
    /// Without times, nothing tells one completed command from another of its kind, so they share an event.
    completed: [OnceLock<Arc<Object<Event>>>; COMMAND_KINDS],
}

impl UrType for Queue {
    type Opaque = ur_queue_handle_t_;
}

/// The events that a command waits for, and the place for its own.
pub type Events<'call> = (WaitList<'call>, Out<'call, ur_event_handle_t>);

impl Handle<'_, Queue> {
    #[inline(always)]
    pub fn submit(&self, kind: ur_command_t, events: Events, work: Work) -> Result {
        self.submit_or_run(false, kind, events, work)
    }

    #[inline(always)]
    pub fn submit_or_run(
        &self,
        blocks: bool,
        kind: ur_command_t,
        (after, event): Events,
        work: Work,
    ) -> Result {
        let inner = work.submit(&self.inner, wait_list(after)?, blocks)?;
        if blocks {
            inner.wait()?;
        }
        if !event.is_null() {
            event.set(self.wrap(kind, inner, None).give());
        }
        Ok(())
    }

    /// Makes one command of all the work that `submit_all` submits, which runs in that order and after `earlier`. It
    /// gives the event of the end.
    pub fn submit_sequence(
        &self,
        kind: ur_command_t,
        (after, event): Events,
        earlier: Option<ncpu_runtime::Event>,
        submit_all: impl FnOnce(&mut dyn FnMut(Work) -> Result) -> Result,
    ) -> Result<ncpu_runtime::Event> {
        let after = Vec::from_iter(wait_list(after)?.cloned().chain(earlier));
        let first = Work::NOTHING.submit(&self.inner, after.iter(), false)?;
        let mut last = first.clone();
        submit_all(&mut |work| {
            last = work.submit(&self.inner, std::iter::once(&last), false)?;
            Ok(())
        })?;
        if !event.is_null() {
            event.set(self.wrap(kind, last.clone(), Some(first)).give());
        }
        Ok(last)
    }

    #[inline(always)]
    fn wrap(
        &self,
        kind: ur_command_t,
        inner: ncpu_runtime::Event,
        first: Option<ncpu_runtime::Event>,
    ) -> Arc<Object<Event>> {
        let profiles = self.flags & UR_QUEUE_FLAG_PROFILING_ENABLE != 0;
        let shared = self.completed.get(kind as usize).filter(|_| !profiles && inner.ran_at_once());
        let make = || {
            let (queue, context) = (self.raw().addr(), self.context.raw().addr());
            Object::new(Event { queue, context, command: kind, profiles, inner, first })
        };
        match shared {
            Some(shared) => Arc::clone(shared.get_or_init(make)),
            None => make(),
        }
    }
}

pub fn urQueueCreate(
    context: Handle<Context>,
    device: DeviceHandle,
    properties: Option<&ur_queue_properties_t>,
    queue: Out<ur_queue_handle_t>,
) -> Result {
    let flags = properties.map_or(0, |properties| properties.flags);
    if flags & UR_QUEUE_FLAG_ON_DEVICE != 0 {
        return Err(failure!(UR_RESULT_ERROR_INVALID_QUEUE_PROPERTIES));
    }
    let device = Device::of(device)?;
    let mut options = QueueOptions::default();
    options.out_of_order = flags & UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0;
    options.profiling = flags & UR_QUEUE_FLAG_PROFILING_ENABLE != 0;
    let (inner, context) = (ncpu_runtime::Queue::new(&device.threads()?, options), context.share());
    Ok(queue
        .give(|| Object::create(Queue { inner, context, device, flags, completed: Default::default() }))?)
}

pub fn urQueueRetain(queue: Handle<Queue>) -> Result {
    queue.retain();
    Ok(())
}

pub fn urQueueRelease(_queue: Released<Queue>) -> Result {
    Ok(())
}

pub fn urQueueFinish(queue: Handle<Queue>) -> Result {
    Ok(queue.inner.finish()?)
}

/// No command is ever held back for a flush.
pub fn urQueueFlush(_queue: Handle<Queue>) -> Result {
    Ok(())
}

pub fn urEnqueueEventsWait(queue: Handle<Queue>, events: Events) -> Result {
    queue.submit(UR_COMMAND_EVENTS_WAIT, events, Work::MARKER)
}

pub fn urEnqueueEventsWaitWithBarrier(queue: Handle<Queue>, events: Events) -> Result {
    queue.submit(UR_COMMAND_EVENTS_WAIT_WITH_BARRIER, events, Work::BARRIER)
}

pub fn urEnqueueEventsWaitWithBarrierExt(queue: Handle<Queue>, _hints: Unused, events: Events) -> Result {
    queue.submit(UR_COMMAND_EVENTS_WAIT_WITH_BARRIER, events, Work::BARRIER)
}

pub fn urQueueGetInfo(queue: Handle<Queue>, name: ur_queue_info_t, reply: Reply) -> Result {
    match name {
        UR_QUEUE_INFO_CONTEXT => reply.value(queue.context.raw()),
        UR_QUEUE_INFO_DEVICE => reply.value(queue.device.raw()),
        UR_QUEUE_INFO_FLAGS => reply.value(queue.flags),
        UR_QUEUE_INFO_REFERENCE_COUNT => reply.value(queue.reference_count()),
        UR_QUEUE_INFO_EMPTY => reply.value(queue.inner.is_empty()),
        _ => UNKNOWN_QUERY,
    }
}
