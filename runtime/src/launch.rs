//! Checks a launch, and calls the kernel's entry on each thread that takes part.

use std::cell::RefCell;
use std::ffi::{c_int, c_void};

use crate::abi::kernel_flag::{FLUSHES_DENORMALS, OBSERVES_GROUP};
use crate::abi::{self, GroupRange, SCRATCH_ALIGN, argument_kind};
use crate::argument::{self, Argument};
use crate::error::{Error, Result};
use crate::float_mode::FloatMode;
use crate::grid::Grid;
use crate::pool::Task;
use crate::range::{Groups, Range};
use crate::schedule::{self, History};
use crate::scratch::Scratch;
use crate::{Kernel, settings};

/// What a thread that launches kernels keeps for its next launch.
struct Caller {
    scratch: Scratch,
    history: History,
}

impl Caller {
    const fn new() -> Self {
        Self { scratch: Scratch::new(), history: History::new() }
    }
}

thread_local! {
    static CALLER: RefCell<Caller> = const { RefCell::new(Caller::new()) };
}

impl Kernel<'_> {
    /// Runs the kernel over the range and returns when it is done. After an error nothing has run.
    ///
    /// # Safety
    /// The arguments' addresses are valid for all that the kernel does with them over this range.
    #[inline]
    pub unsafe fn launch(self, arguments: &[Argument], range: &Range) -> Result<()> {
        let _errno = KeptErrno::new();
        launch(self, arguments, range).map_err(|cause| launch_error(self, &cause))
    }
}

/// Restores the calling thread's `errno` when dropped. The C library may set it during a kernel's math calls,
/// or while we wait for workers.
struct KeptErrno {
    place: *mut c_int,
    value: c_int,
}

impl KeptErrno {
    #[inline]
    fn new() -> Self {
        // SAFETY: the C library gives the address of this thread's `errno`.
        unsafe {
            let place = libc::__errno_location();
            Self { place, value: *place }
        }
    }
}

impl Drop for KeptErrno {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the address is valid for as long as this thread runs.
        unsafe { *self.place = self.value };
    }
}

#[cold]
fn launch_error(kernel: Kernel, cause: &Error) -> Error {
    Error::new(cause.kind(), format_args!("cannot launch kernel {}: {cause}", kernel.name()))
}

#[inline]
fn launch(kernel: Kernel, arguments: &[Argument], range: &Range) -> Result<()> {
    let settings = settings()?;
    let local_span = argument::check(kernel, arguments)?;
    let Some(groups) = Groups::new(kernel, range)? else { return Ok(()) };
    let job = Job { kernel, arguments, groups, local_span, cache_bytes: settings.cache_bytes };
    let kept = CALLER.try_with(|caller| Some(job.run(&mut *caller.try_borrow_mut().ok()?, settings.threads)));
    kept.ok().flatten().unwrap_or_else(|| run_without_kept_state(&job, settings.threads))
}

/// Runs a launch with a temporary `Caller`. The thread's own is already destroyed in an exit handler, and is
/// in use if the launch comes from inside a kernel.
#[cold]
fn run_without_kept_state(job: &Job, threads: usize) -> Result<()> {
    job.run(&mut Caller::new(), threads)
}

/// A launch that has been checked.
///
/// Each thread lays out its own scratch memory: the argument slots, the sizes of the local arguments,
/// their memory, and then the kernel's part.
struct Job<'launch> {
    kernel: Kernel<'launch>,
    arguments: &'launch [Argument],
    groups: Groups,
    local_span: usize,
    cache_bytes: u64,
}

impl Job<'_> {
    #[inline(always)]
    fn run(&self, caller: &mut Caller, threads: usize) -> Result<()> {
        let scratch_bytes = self.scratch_bytes();
        caller.scratch.reserve(scratch_bytes)?;
        let count = self.groups.count;
        let one_group = count[0] | count[1] | count[2] == 1;
        if one_group || threads == 1 || schedule::is_surely_small(self.kernel, self.groups.items) {
            self.enter(caller.scratch.address(), |run| run(&GroupRange { first: [0; 3], end: count }));
        } else {
            self.run_in_cells(caller, threads, scratch_bytes);
        }
        Ok(())
    }

    #[inline(never)]
    fn run_in_cells(&self, caller: &mut Caller, threads: usize, scratch_bytes: usize) {
        let grid = if self.kernel.has_flag(OBSERVES_GROUP) {
            Grid::of_groups(self.groups.count)
        } else {
            Grid::of_tiles(self.groups.count, self.kernel.descriptor().tile, threads)
        };
        let task = Task {
            scratch_bytes,
            run: &|cells, scratch| self.enter(scratch, |run| grid.for_each_box(cells, run)),
        };
        let expected = caller.history.expect(self.kernel, self.groups.items);
        let spent = schedule::run(&task, grid.cell_count(), expected, threads, &caller.scratch);
        caller.history.record(self.kernel, self.groups.items, spent);
    }

    #[inline]
    fn table_span(&self) -> usize {
        let entry = size_of::<*mut c_void>() + size_of::<u64>();
        (self.arguments.len() * entry).next_multiple_of(SCRATCH_ALIGN as usize)
    }

    /// The scratch memory that each thread needs. The sum saturates, so that an overflow shows as a failed
    /// allocation.
    #[inline]
    fn scratch_bytes(&self) -> usize {
        let kernel_part = self.kernel.descriptor().scratch_bytes(self.groups.local_size.iter().product());
        (kernel_part.unwrap_or(u64::MAX) as usize).saturating_add(self.table_span() + self.local_span)
    }

    /// Sets up this thread's floating-point mode and scratch memory, and passes `body` a function that runs
    /// one box of groups.
    #[inline(always)]
    fn enter(&self, scratch: *mut u8, body: impl FnOnce(&dyn Fn(&GroupRange))) {
        let slots = scratch.cast::<*mut c_void>();
        let local_sizes = slots.wrapping_add(self.arguments.len()).cast::<u64>();
        let mut free = scratch.wrapping_add(self.table_span());
        for (index, argument) in self.arguments.iter().enumerate() {
            let mut slot = (argument.address.cast_mut(), 0);
            if argument.kind == argument_kind::LOCAL {
                slot = (free.cast(), argument.size as u64);
                free = free.wrapping_add(argument.local_span());
            }
            // SAFETY: the scratch memory is this thread's, and `scratch_bytes` counted both tables.
            unsafe { (*slots.add(index), *local_sizes.add(index)) = slot };
        }
        let launch = abi::Launch {
            global_size: self.groups.global_size,
            local_size: self.groups.local_size,
            group_count: self.groups.count,
            global_offset: self.groups.global_offset,
            local_argument_bytes: local_sizes,
            streaming_threshold: self.cache_bytes,
            work_dim: self.groups.dimensions.into(),
        };
        let entry = self.kernel.descriptor().entry;
        let _mode = FloatMode::enter(self.kernel.has_flag(FLUSHES_DENORMALS));
        // SAFETY: the arguments match the descriptor, the box lies in the range, `free` is the kernel's
        // part of the scratch memory, and the caller of `launch` answers for the rest.
        body(&|groups| unsafe { entry(slots, &launch, groups, free) });
    }
}
