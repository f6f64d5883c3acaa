//! Commands that safe code may submit.

use ncpu_runtime::{Command, Event, Kernel, Queue, Range, Result};

use crate::arguments::Arguments;
use crate::memory::{Memory, Rows};

/// A command whose memory stays valid until it has finished. See [`Command`] for each kind.
pub struct Work<'submit>(Command<'submit>);

impl<'submit> Work<'submit> {
    pub const NOTHING: Self = Self(Command::Nothing);
    pub const MARKER: Self = Self(Command::Marker);
    pub const BARRIER: Self = Self(Command::Barrier);

    /// The kernel is the caller's own code, and gets only addresses that the caller chose. A failure gives the index
    /// of the first argument that is unset or unusable, and its label if it is set.
    #[inline(always)]
    pub fn launch<Label>(
        kernel: Kernel<'submit>,
        arguments: &'submit Arguments<Label>,
        is_usable: impl Fn(&Label) -> bool,
        range: &'submit Range,
    ) -> std::result::Result<Self, (usize, Option<&'submit Label>)> {
        Ok(Self(Command::Launch { kernel, arguments: arguments.complete(is_usable)?, range }))
    }

    #[inline]
    pub fn copy(target: Memory<'submit>, source: Memory<'submit>) -> Self {
        Self(Command::Copy { target: target.span(), source: source.span() })
    }

    pub fn copy_rows(target: Rows<'submit>, source: Rows<'submit>) -> Self {
        Self(Command::CopyRectangle { target: target.rectangle(), source: source.rectangle() })
    }

    pub fn fill(target: Memory<'submit>, pattern: &'submit [u8]) -> Self {
        Self(Command::Fill { target: target.span(), pattern })
    }

    pub fn fill_rows(target: Rows<'submit>, pattern: &'submit [u8]) -> Self {
        Self(Command::FillRectangle { target: target.rectangle(), pattern })
    }

    pub fn call(function: impl FnOnce() + Send + 'static) -> Self {
        Self(Command::Call(Box::new(|| {
            function();
            Ok(())
        })))
    }

    /// If it `blocks`, the command has finished when this returns.
    #[inline(always)]
    pub fn submit<'event>(
        self,
        queue: &Queue,
        after: impl Iterator<Item = &'event Event>,
        blocks: bool,
    ) -> Result<Event> {
        // SAFETY: `Memory` and `Rows` stay valid for the command, and a program keeps its code for its launches.
        unsafe { if blocks { queue.submit_and_wait(self.0, after) } else { queue.submit(self.0, after) } }
    }
}
