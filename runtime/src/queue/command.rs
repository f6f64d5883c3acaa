//! What a queue can be asked to do: as the user gives it, once checked, and as it is kept for later.

use std::ops;
use std::sync::Mutex;

use super::calls::Due;
use super::failure::Failure;
use crate::abi::ArgumentKind;
use crate::abi::kernel_flag::MAY_WAIT;
use crate::error::Result;
use crate::job::{self, Job};
use crate::kernel::array;
use crate::launch::Launch;
use crate::sync::lock;
use crate::transfer::{Rectangle, Span, Transfer};
use crate::{Argument, Kernel, Range};

/// A command that is sure to take less than this costs about as much to hand over as to run.
const SHORT_NANOS: u64 = 8000;

type Function = Box<dyn FnOnce() -> std::result::Result<(), i32> + Send>;

/// What it borrows is copied, if need be, before [`Queue::submit`](crate::Queue::submit) returns. That
/// includes the bytes of each [`Argument::value`].
#[non_exhaustive]
pub enum Command<'submit> {
    Launch {
        kernel: Kernel<'submit>,
        arguments: &'submit [Argument],
        range: &'submit Range,
    },
    /// Copies all of `source` to the start of `target`. The two may overlap.
    Copy {
        target: Span,
        source: Span,
    },
    /// The two have the same size, and share no byte.
    CopyRectangle {
        target: Rectangle,
        source: Rectangle,
    },
    /// The target holds a whole number of patterns.
    Fill {
        target: Span,
        pattern: &'submit [u8],
    },
    /// Each row of the target holds a whole number of patterns.
    FillRectangle {
        target: Rectangle,
        pattern: &'submit [u8],
    },
    /// Calls a function on some thread. An error's code becomes [`Failure::Cancelled`].
    Call(Function),
    /// Does nothing, in its turn. It stands for a command that has no work on a CPU, such as a map.
    Nothing,
    /// Does nothing. If it is given no events to wait for, it waits for all earlier commands of its queue.
    Marker,
    /// A marker that all later commands of its queue wait for.
    Barrier,
}

/// A command that has been checked.
pub enum Work<'submit> {
    Launch(Launch<'submit>),
    Transfer(Transfer<'submit>),
    Call(Mutex<Option<Function>>),
    Nothing,
}

impl<'submit> Work<'submit> {
    pub fn new(command: Command<'submit>, threads: usize) -> Result<Self> {
        Ok(match command {
            Command::Launch { kernel, arguments, range } => {
                Launch::new(kernel, arguments, range, threads)?.map_or(Self::Nothing, Self::Launch)
            }
            Command::Copy { target, source } => Self::Transfer(Transfer::copy(target, source, threads)?),
            Command::CopyRectangle { target, source } => {
                Self::Transfer(Transfer::copy_rows(target, source, threads)?)
            }
            Command::Fill { target, pattern } => Self::Transfer(Transfer::fill(target, pattern, threads)?),
            Command::FillRectangle { target, pattern } => {
                Self::Transfer(Transfer::fill_rows(target, pattern, threads)?)
            }
            Command::Call(function) => Self::Call(Mutex::new(Some(function))),
            Command::Nothing | Command::Marker | Command::Barrier => Self::Nothing,
        })
    }

    /// Whether it is sure to be short, whatever the memory holds.
    pub fn is_short(&self) -> bool {
        match self {
            Self::Launch(launch) => launch.bound_nanos < SHORT_NANOS,
            Self::Transfer(transfer) => transfer.bound_nanos() < SHORT_NANOS,
            Self::Call(_) => false,
            Self::Nothing => true,
        }
    }

    /// Runs work that [`is_short`](Self::is_short).
    pub fn run_short(&self) -> Result<()> {
        match self {
            Self::Launch(launch) => job::run(launch),
            Self::Transfer(transfer) => job::run(transfer),
            Self::Call(_) | Self::Nothing => Ok(()),
        }
    }

    pub fn job(&self) -> Option<&dyn Job> {
        match self {
            Self::Launch(launch) => Some(launch),
            Self::Transfer(transfer) => Some(transfer),
            Self::Call(_) | Self::Nothing => None,
        }
    }

    pub fn take_function(&self) -> Option<Function> {
        if let Self::Call(function) = self { lock(function).take() } else { None }
    }

    /// Makes the call, if it is one.
    pub fn call(&self) -> std::result::Result<(), Failure> {
        let Some(function) = self.take_function() else { return Ok(()) };
        Due::new().call(function).ok_or(Failure::Abandoned)?.map_err(Failure::Cancelled)
    }
}

/// Work that borrows nothing from its submitter.
pub struct KeptWork {
    /// `'static` stands for "as long as the fields below".
    work: Work<'static>,
    arguments: Vec<Argument>,
    values: Vec<u8>,
}

impl KeptWork {
    pub const NOTHING: Self = Self { work: Work::Nothing, arguments: Vec::new(), values: Vec::new() };

    /// # Safety
    /// A launch's values are readable, and its kernel's code stays loaded until it has run.
    pub unsafe fn new(work: Work) -> Self {
        let (mut arguments, mut values) = (Vec::new(), Vec::new());
        let work = match work {
            Work::Launch(launch) => {
                arguments = launch.arguments.to_vec();
                let room = |argument: &Argument| argument.size.next_multiple_of(size_of::<usize>());
                let is_value = |argument: &Argument| argument.is(ArgumentKind::Value);
                values.reserve_exact(arguments.iter().filter(|argument| is_value(argument)).map(room).sum());
                for argument in arguments.iter_mut().filter(|argument| is_value(argument)) {
                    let start = values.len();
                    // SAFETY: the caller's promise.
                    values.extend_from_slice(unsafe { array(argument.address.cast(), argument.size as u64) });
                    values.resize(start + room(argument), 0);
                    argument.address = values.as_ptr().wrapping_add(start).cast();
                }
                // SAFETY: the caller's promise. Neither vector changes again, so their elements stay in place.
                Work::Launch(unsafe {
                    launch.with_arguments(array(arguments.as_ptr(), arguments.len() as u64))
                })
            }
            Work::Transfer(transfer) => Work::Transfer(transfer.into_owned()),
            Work::Call(function) => Work::Call(function),
            Work::Nothing => Work::Nothing,
        };
        Self { work, arguments, values }
    }

    pub fn get(&self) -> &Work<'_> {
        &self.work
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self.work, Work::Nothing)
    }

    /// Whether, once it runs, it waits for nothing that the program does.
    pub fn ends_unaided(&self) -> bool {
        !self.may_wait() && !matches!(self.work, Work::Call(_))
    }

    pub fn may_wait(&self) -> bool {
        matches!(&self.work, Work::Launch(launch) if launch.kernel.has_flag(MAY_WAIT))
    }

    /// The addresses that it names, a launch's kernel among them. Each aligned word of a value is taken for a
    /// pointer.
    pub fn named(&self) -> impl Iterator<Item = ops::Range<usize>> {
        let (launch, transfer) = match &self.work {
            Work::Launch(launch) => (Some(launch), None),
            Work::Transfer(transfer) => (None, Some(transfer)),
            Work::Call(_) | Work::Nothing => (None, None),
        };
        let pointers = self.arguments.iter().filter(|argument| argument.is(ArgumentKind::Pointer));
        let words = self.values.as_chunks().0.iter().map(|&word| usize::from_ne_bytes(word));
        let addresses = pointers.map(|pointer| pointer.address.addr()).chain(words);
        (addresses.filter(|&address| address != 0).map(|address| address..address.saturating_add(1)))
            .chain(launch.map(|launch| address_of(launch.kernel)))
            .chain(transfer.into_iter().flat_map(Transfer::spans).map(Span::addresses))
    }
}

/// The address by which a launch names its kernel.
pub fn address_of(kernel: Kernel) -> ops::Range<usize> {
    let address = std::ptr::from_ref(kernel.descriptor()).addr();
    address..address + 1
}
