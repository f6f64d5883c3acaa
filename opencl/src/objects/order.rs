//! What all calls that enqueue a command have in common.

use std::cell::RefCell;

use super::{Buffer, Event, Queue, wait};
use crate::cl::*;
use crate::error::{Result, code_of, require};
use crate::ffi::{Handle, List, Memory, Object, Out, Ref, Rows, Work};

/// Where a command goes, what it waits for, and where its event goes.
pub struct Order<'call> {
    pub queue: Ref<Queue>,
    after: Vec<Ref<Event>>,
    event: Out<'call, Handle<Event>>,
    blocks: bool,
    purpose: Purpose,
}

enum Purpose {
    Alone,
    /// The command is only checked.
    Rehearsal,
    /// Each command waits for the one before it, which this holds.
    Sequence(RefCell<ncpu_runtime::Event>),
}

impl<'call> Order<'call> {
    /// Takes the first parameter of such a call, and its last two.
    #[inline]
    pub fn new(
        queue: Handle<Queue>,
        after: List<Handle<Event>>,
        event: Out<'call, Handle<Event>>,
    ) -> Result<Self> {
        let mut order =
            Self { queue: queue.get()?, after: Vec::new(), event, blocks: false, purpose: Purpose::Alone };
        for earlier in after.consistent().ok_or(CL_INVALID_EVENT_WAIT_LIST)? {
            let earlier = earlier.get().or(Err(CL_INVALID_EVENT_WAIT_LIST))?;
            order.queue.context.require_same(&earlier.context)?;
            order.after.push(earlier);
        }
        Ok(order)
    }

    pub fn rehearsal(queue: Ref<Queue>) -> Self {
        Self { queue, after: Vec::new(), event: Out::NULL, blocks: false, purpose: Purpose::Rehearsal }
    }

    #[inline]
    pub fn is_rehearsal(&self) -> bool {
        matches!(self.purpose, Purpose::Rehearsal)
    }

    pub fn blocking(self, blocks: cl_bool) -> Self {
        Self { blocks: blocks != CL_FALSE, ..self }
    }

    /// A buffer or an image that this queue may use.
    pub fn memory(&self, memory: Handle<Buffer>) -> Result<Ref<Buffer>> {
        let memory = memory.get()?;
        self.queue.context.require_same(&memory.context)?;
        Ok(memory)
    }

    pub fn buffer(&self, buffer: Handle<Buffer>) -> Result<Ref<Buffer>> {
        Some(self.memory(buffer)?).filter(|buffer| buffer.pixels.is_none()).ok_or(CL_INVALID_MEM_OBJECT)
    }

    /// The order must not be a rehearsal.
    #[inline(always)]
    pub fn launch(&self, kind: cl_command_type, work: Work) -> Result<ncpu_runtime::Event> {
        let Self { queue, after, blocks, purpose, .. } = self;
        if let Purpose::Sequence(latest) = purpose {
            return self.follow(latest, work);
        }
        let after = after.iter().map(|earlier| &earlier.state);
        let state = work.submit(&queue.commands, after, *blocks).map_err(code_of)?;
        if *blocks {
            wait(&queue.context, state.wait())?;
        }
        self.give_event(kind, &state, None);
        Ok(state)
    }

    #[inline(always)]
    fn give_event(
        &self,
        command: cl_command_type,
        state: &ncpu_runtime::Event,
        first: Option<ncpu_runtime::Event>,
    ) {
        if !self.event.is_null() {
            let (state, context, queue) =
                (state.clone(), self.queue.context.clone(), Some(self.queue.clone()));
            self.event.set(Object::create(Event { state, first, context, queue, command, trigger: None }));
        }
    }

    #[inline(never)]
    fn follow(&self, latest: &RefCell<ncpu_runtime::Event>, work: Work) -> Result<ncpu_runtime::Event> {
        let state =
            work.submit(&self.queue.commands, std::iter::once(&*latest.borrow()), false).map_err(code_of)?;
        latest.replace(state.clone());
        Ok(state)
    }

    /// Makes one command, of this kind, of all those that `submit` orders. They run one after the other.
    pub fn in_sequence(mut self, kind: cl_command_type, submit: impl FnOnce(&Self) -> Result) -> Result {
        let after = self.after.iter().map(|earlier| &earlier.state);
        let first = Work::NOTHING.submit(&self.queue.commands, after, false).map_err(code_of)?;
        self.purpose = Purpose::Sequence(RefCell::new(first.clone()));
        submit(&self)?;
        self.give_event(kind, &self.launch(kind, Work::NOTHING)?, Some(first));
        Ok(())
    }

    /// As [`launch`](Self::launch), for a caller that needs no event itself.
    pub fn submit(&self, kind: cl_command_type, work: Work) -> Result {
        if self.is_rehearsal() { Ok(()) } else { self.launch(kind, work).map(drop) }
    }

    /// The two must share no byte.
    pub fn copy(&self, kind: cl_command_type, target: Memory, source: Memory) -> Result {
        let distance = target.span().address().addr().abs_diff(source.span().address().addr());
        require(distance >= source.span().size(), CL_MEM_COPY_OVERLAP)?;
        self.submit(kind, Work::copy(target, source))
    }

    /// The two must share no byte.
    pub fn copy_rows(&self, kind: cl_command_type, target: Rows, source: Rows) -> Result {
        require(!source.rectangle().overlaps(&target.rectangle()), CL_MEM_COPY_OVERLAP)?;
        self.submit(kind, Work::copy_rows(target, source))
    }

    pub fn fill(&self, kind: cl_command_type, target: Memory, pattern: &[u8]) -> Result {
        require(target.span().size().is_multiple_of(pattern.len()), CL_INVALID_VALUE)?;
        self.submit(kind, Work::fill(target, pattern))
    }
}
