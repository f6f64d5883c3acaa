//! Queues, and what all calls that enqueue a command have in common.

use ncpu_runtime::{Command, Span};

use super::{Buffer, Context, Device, Event, wait};
use crate::cl::*;
use crate::error::{Result, code_of, require};
use crate::ffi::{Handle, In, Kind, Object, Out, Ref, submit};

pub struct Queue {
    pub commands: ncpu_runtime::Queue,
    pub context: Ref<Context>,
    pub device: Ref<Device>,
    pub flags: cl_command_queue_properties,
    pub properties: Vec<cl_queue_properties>,
}

impl Kind for Queue {
    const INVALID: cl_int = CL_INVALID_COMMAND_QUEUE;

    /// The context outlives the commands.
    fn destroy(&mut self, _: Handle<Self>) {
        ncpu_runtime::keep_for(&self.commands.last_commands(), self.context.clone());
    }
}

/// Where a command goes, what it waits for, and where its event goes.
pub struct Order {
    pub queue: Ref<Queue>,
    after: Vec<Ref<Event>>,
    event: Out<Handle<Event>>,
    blocks: bool,
}

impl Order {
    /// Takes the first parameter of such a call, and its last three.
    #[inline]
    pub fn new(
        queue: Handle<Queue>,
        count: u32,
        after: In<Handle<Event>>,
        event: Out<Handle<Event>>,
    ) -> Result<Self> {
        let mut order = Self { queue: queue.get()?, after: Vec::new(), event, blocks: false };
        for earlier in after.list(count).ok_or(CL_INVALID_EVENT_WAIT_LIST)? {
            let earlier = earlier.get().or(Err(CL_INVALID_EVENT_WAIT_LIST))?;
            order.queue.context.require_same(&earlier.context)?;
            order.after.push(earlier);
        }
        Ok(order)
    }

    pub fn blocking(self, blocks: cl_bool) -> Self {
        Self { blocks: blocks != CL_FALSE, ..self }
    }

    /// A buffer that this queue may use.
    pub fn buffer(&self, buffer: Handle<Buffer>) -> Result<Ref<Buffer>> {
        let buffer = buffer.get()?;
        self.queue.context.require_same(&buffer.context)?;
        Ok(buffer)
    }

    #[inline(always)]
    pub fn launch(&self, kind: cl_command_type, command: Command) -> Result<ncpu_runtime::Event> {
        let Self { queue, after, event, blocks } = self;
        let after = after.iter().map(|earlier| &earlier.state);
        let state = submit(&queue.commands, command, after, *blocks).map_err(code_of)?;
        if *blocks {
            wait(&queue.context, state.wait())?;
        }
        if !event.is_null() {
            let (state, context, queue) = (state.clone(), queue.context.clone(), Some(queue.clone()));
            event.set(Object::create(Event { state, context, queue, command: kind, trigger: None }));
        }
        Ok(state)
    }

    /// As [`launch`](Self::launch), for a caller that needs no event itself.
    pub fn submit(&self, kind: cl_command_type, command: Command) -> Result {
        self.launch(kind, command).map(drop)
    }

    /// The two must share no byte.
    pub fn copy(&self, kind: cl_command_type, target: Span, source: Span) -> Result {
        let distance = target.address().addr().abs_diff(source.address().addr());
        require(distance >= source.size(), CL_MEM_COPY_OVERLAP)?;
        self.submit(kind, Command::Copy { target, source })
    }

    /// The pattern must be of the size of one of OpenCL C's types.
    pub fn fill(&self, kind: cl_command_type, target: Span, pattern: In<u8>, pattern_size: usize) -> Result {
        require(pattern_size.is_power_of_two() && pattern_size <= 128, CL_INVALID_VALUE)?;
        self.submit(
            kind,
            Command::Fill { target, pattern: pattern.bytes(pattern_size).ok_or(CL_INVALID_VALUE)? },
        )
    }
}
