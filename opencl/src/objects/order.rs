//! What all calls that enqueue a command have in common.

use super::{Buffer, Event, Queue, wait};
use crate::cl::*;
use crate::error::{Result, code_of, require};
use crate::ffi::{Bytes, Handle, List, Memory, Object, Out, Ref, Work};

/// Where a command goes, what it waits for, and where its event goes.
pub struct Order<'call> {
    pub queue: Ref<Queue>,
    after: Vec<Ref<Event>>,
    event: Out<'call, Handle<Event>>,
    blocks: bool,
}

impl<'call> Order<'call> {
    /// Takes the first parameter of such a call, and its last two.
    #[inline]
    pub fn new(
        queue: Handle<Queue>,
        after: List<Handle<Event>>,
        event: Out<'call, Handle<Event>>,
    ) -> Result<Self> {
        let mut order = Self { queue: queue.get()?, after: Vec::new(), event, blocks: false };
        for earlier in after.consistent().ok_or(CL_INVALID_EVENT_WAIT_LIST)? {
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
    pub fn launch(&self, kind: cl_command_type, work: Work) -> Result<ncpu_runtime::Event> {
        let Self { queue, after, event, blocks } = self;
        let after = after.iter().map(|earlier| &earlier.state);
        let state = work.submit(&queue.commands, after, *blocks).map_err(code_of)?;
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
    pub fn submit(&self, kind: cl_command_type, work: Work) -> Result {
        self.launch(kind, work).map(drop)
    }

    /// The two must share no byte.
    pub fn copy(&self, kind: cl_command_type, target: Memory, source: Memory) -> Result {
        let distance = target.span().address().addr().abs_diff(source.span().address().addr());
        require(distance >= source.span().size(), CL_MEM_COPY_OVERLAP)?;
        self.submit(kind, Work::copy(target, source))
    }

    /// The pattern must be of the size of one of OpenCL C's types.
    pub fn fill(&self, kind: cl_command_type, target: Memory, pattern: Bytes) -> Result {
        require(pattern.count().is_power_of_two() && pattern.count() <= 128, CL_INVALID_VALUE)?;
        self.submit(kind, Work::fill(target, pattern.get().ok_or(CL_INVALID_VALUE)?))
    }
}
