//! Queues, and the steps that all commands share.

use std::sync::{Arc, OnceLock};

use ncpu_runtime::{Command, QueueOptions};

use crate::context::Context;
use crate::event::{Event, wait_list};
use crate::ffi::{Handle, Object, Out, Result, UrType, failure, functions, queries};
use crate::partition::Device;
use crate::ur::*;

/// The kinds of command below this number are all that we run.
const COMMAND_KINDS: usize = 32;

pub struct Queue {
    inner: ncpu_runtime::Queue,
    context: Arc<Object<Context>>,
    pub device: Device,
    flags: ur_queue_flags_t,
    /// Without times, nothing tells one completed command from another of its kind, so they share an event.
    completed: [OnceLock<Arc<Object<Event>>>; COMMAND_KINDS],
}

impl UrType for Queue {
    type Opaque = ur_queue_handle_t_;
}

/// The parameters that every `urEnqueue…` function has.
pub struct Submission {
    pub queue: Handle<Queue>,
    pub kind: ur_command_t,
    pub wait_list: (u32, *const ur_event_handle_t),
    pub event: Out<ur_event_handle_t>,
}

impl Submission {
    #[inline(always)]
    pub fn submit(self, command: Command) -> Result {
        self.submit_or_run(false, command)
    }

    #[inline(always)]
    pub fn submit_or_run(self, blocks: bool, command: Command) -> Result {
        // SAFETY: the API's caller passes this many events, and answers for the memory that its command touches.
        let inner = unsafe {
            let (queue, after) = (&self.queue.inner, wait_list(self.wait_list.0, self.wait_list.1)?);
            if blocks { queue.submit_and_wait(command, after) } else { queue.submit(command, after) }
        }?;
        if blocks {
            inner.wait()?;
        }
        if self.event.is_wanted() {
            let event = self.wrap(inner).give();
            self.event.offer(|| event);
        }
        Ok(())
    }

    #[inline(always)]
    fn wrap(&self, inner: ncpu_runtime::Event) -> Arc<Object<Event>> {
        let Self { queue, kind, .. } = self;
        let profiles = queue.flags & UR_QUEUE_FLAG_PROFILING_ENABLE != 0;
        let shared = queue.completed.get(*kind as usize).filter(|_| !profiles && inner.ran_at_once());
        let make = || {
            let (queue, context) = (queue.raw().addr(), queue.context.raw().addr());
            Object::new(Event { queue, context, command: *kind, profiles, inner })
        };
        match shared {
            Some(shared) => Arc::clone(shared.get_or_init(make)),
            None => make(),
        }
    }
}

/// Defines `urEnqueue…` functions. The first parameter stands for the queue with which they start and the
/// events with which they end.
macro_rules! commands {
    ($(
        #[command($kind:ident)]
        fn $name:ident($submission:ident: Submission $(, $parameter:ident: $type:ty)* $(,)?) -> Result $body:block
    )*) => {$(
        $crate::ffi::functions! {
            fn $name(
                queue: $crate::ffi::Handle<$crate::queue::Queue>,
                $($parameter: $type,)*
                wait_count: u32,
                waits: *const $crate::ur::ur_event_handle_t,
                event: $crate::ffi::Out<$crate::ur::ur_event_handle_t>,
            ) -> Result {
                let $submission =
                    $crate::queue::Submission { queue, kind: $kind, wait_list: (wait_count, waits), event };
                $body
            }
        }
    )*};
}
pub(crate) use commands;

functions!(
    fn urQueueCreate(
        context: Handle<Context>,
        device: Device,
        properties: Option<&ur_queue_properties_t>,
        queue: Out<ur_queue_handle_t>,
    ) -> Result {
        let flags = properties.map_or(0, |properties| properties.flags);
        if flags & UR_QUEUE_FLAG_ON_DEVICE != 0 {
            return Err(failure!(UR_RESULT_ERROR_INVALID_QUEUE_PROPERTIES));
        }
        let mut options = QueueOptions::default();
        options.out_of_order = flags & UR_QUEUE_FLAG_OUT_OF_ORDER_EXEC_MODE_ENABLE != 0;
        options.profiling = flags & UR_QUEUE_FLAG_PROFILING_ENABLE != 0;
        let (inner, context) = (ncpu_runtime::Queue::new(&device.threads()?, options), context.share());
        queue.set(|| Object::create(Queue { inner, context, device, flags, completed: Default::default() }))
    }

    fn urQueueRetain(queue: Handle<Queue>) -> Result {
        queue.retain()
    }

    fn urQueueRelease(queue: Handle<Queue>) -> Result {
        queue.release()
    }

    fn urQueueFinish(queue: Handle<Queue>) -> Result {
        Ok(queue.inner.finish()?)
    }

    /// No command is ever held back for a flush.
    fn urQueueFlush(_queue: Handle<Queue>) -> Result {
        Ok(())
    }
);

commands!(
    #[command(UR_COMMAND_EVENTS_WAIT)]
    fn urEnqueueEventsWait(submission: Submission) -> Result {
        submission.submit(Command::Marker)
    }

    #[command(UR_COMMAND_EVENTS_WAIT_WITH_BARRIER)]
    fn urEnqueueEventsWaitWithBarrier(submission: Submission) -> Result {
        submission.submit(Command::Barrier)
    }

    #[command(UR_COMMAND_EVENTS_WAIT_WITH_BARRIER)]
    fn urEnqueueEventsWaitWithBarrierExt(
        submission: Submission,
        _hints: *const ur_exp_enqueue_ext_properties_t,
    ) -> Result {
        submission.submit(Command::Barrier)
    }
);

queries!(
    fn urQueueGetInfo(reply: Reply, queue: Handle<Queue>, name: ur_queue_info_t) -> Result {
        match name {
            UR_QUEUE_INFO_CONTEXT => reply.value(queue.context.raw()),
            UR_QUEUE_INFO_DEVICE => reply.value(queue.device.raw()),
            UR_QUEUE_INFO_FLAGS => reply.value(queue.flags),
            UR_QUEUE_INFO_REFERENCE_COUNT => reply.value(queue.reference_count()),
            UR_QUEUE_INFO_EMPTY => reply.value(queue.inner.is_empty()),
            _ => reply.unsupported(),
        }
    }
);
