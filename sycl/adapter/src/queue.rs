//! Queues. They hold no commands, since each runs when it is submitted.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::context::Context;
use crate::device::device;
use crate::event::{Event, EventPool, now};
use crate::ffi::{Handle, Object, Out, Result, UrType, failure, functions, queries};
use crate::ur::*;

pub struct Queue {
    context: Arc<Object<Context>>,
    flags: ur_queue_flags_t,
    /// An in-order queue holds this lock for the whole of each command.
    events: Mutex<EventPool>,
}

impl UrType for Queue {
    type Opaque = ur_queue_handle_t_;
}

impl Queue {
    fn lock(&self) -> MutexGuard<'_, EventPool> {
        self.events.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Runs a command, and gives its event if the caller wants one.
#[inline]
pub fn run(
    queue: Handle<Queue>,
    command: ur_command_t,
    event: Out<ur_event_handle_t>,
    work: impl FnOnce() -> Result,
) -> Result {
    let turn = (queue.flags & UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0).then(|| queue.lock());
    let start = (queue.flags & UR_QUEUE_FLAG_PROFILING_ENABLE != 0).then(now);
    work()?;
    event.offer(|| {
        let times = start.map(|start| [start, now()]);
        let event = Event { queue: queue.raw().addr(), context: queue.context.raw().addr(), command, times };
        turn.unwrap_or_else(|| queue.lock()).issue(event).give()
    });
    Ok(())
}

/// Defines `urEnqueue…` functions, less the queue with which they start and the events with which they end.
macro_rules! commands {
    ($(#[command($kind:ident)] fn $name:ident($($parameter:ident: $type:ty),* $(,)?) -> Result $body:block)*) => {$(
        $crate::ffi::functions! {
            fn $name(
                queue: $crate::ffi::Handle<$crate::queue::Queue>,
                $($parameter: $type,)*
                _wait_count: u32,
                _wait_list: *const $crate::ur::ur_event_handle_t,
                event: $crate::ffi::Out<$crate::ur::ur_event_handle_t>,
            ) -> Result {
                $crate::queue::run(queue, $kind, event, || $body)
            }
        }
    )*};
}
pub(crate) use commands;

functions!(
    fn urQueueCreate(
        context: Handle<Context>,
        _device: ur_device_handle_t,
        properties: Option<&ur_queue_properties_t>,
        queue: Out<ur_queue_handle_t>,
    ) -> Result {
        let flags = properties.map_or(0, |properties| properties.flags);
        if flags & UR_QUEUE_FLAG_ON_DEVICE != 0 {
            return Err(failure!(UR_RESULT_ERROR_INVALID_QUEUE_PROPERTIES));
        }
        queue.set(|| Object::create(Queue { context: context.share(), flags, events: Mutex::default() }))
    }

    fn urQueueRetain(queue: Handle<Queue>) -> Result {
        queue.retain()
    }

    fn urQueueRelease(queue: Handle<Queue>) -> Result {
        queue.release()
    }

    fn urQueueFinish(_queue: Handle<Queue>) -> Result {
        Ok(())
    }

    fn urQueueFlush(_queue: Handle<Queue>) -> Result {
        Ok(())
    }
);

commands!(
    #[command(UR_COMMAND_EVENTS_WAIT)]
    fn urEnqueueEventsWait() -> Result {
        Ok(())
    }

    #[command(UR_COMMAND_EVENTS_WAIT_WITH_BARRIER)]
    fn urEnqueueEventsWaitWithBarrier() -> Result {
        Ok(())
    }

    #[command(UR_COMMAND_EVENTS_WAIT_WITH_BARRIER)]
    fn urEnqueueEventsWaitWithBarrierExt(_hints: *const ur_exp_enqueue_ext_properties_t) -> Result {
        Ok(())
    }
);

queries!(
    fn urQueueGetInfo(reply: Reply, queue: Handle<Queue>, name: ur_queue_info_t) -> Result {
        match name {
            UR_QUEUE_INFO_CONTEXT => reply.value(queue.context.raw()),
            UR_QUEUE_INFO_DEVICE => reply.value(device()),
            UR_QUEUE_INFO_FLAGS => reply.value(queue.flags),
            UR_QUEUE_INFO_REFERENCE_COUNT => reply.value(queue.reference_count()),
            UR_QUEUE_INFO_EMPTY => reply.value(true),
            _ => reply.unsupported(),
        }
    }
);
