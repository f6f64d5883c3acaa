//! Checks a launch, and calls the kernel's entry on each thread that takes part.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ops;

use crate::abi::kernel_flag::{FLUSHES_DENORMALS, MAY_WAIT, OBSERVES_GROUP, ONE_THREAD};
use crate::abi::{self, ArgumentKind, GroupRange, SCRATCH_ALIGN};
use crate::argument::{self, Argument};
use crate::errno::KeptErrno;
use crate::error::{Error, Result, error};
use crate::float_mode::FloatMode;
use crate::grid::Grid;
use crate::job::{self, Job};
use crate::pool::{Division, Outcome, Task};
use crate::range::{Groups, Range};
use crate::{Kernel, schedule, settings, workspace};

impl Kernel<'_> {
    /// Runs the kernel over the range and returns when it is done. After an error nothing has run.
    ///
    /// # Safety
    /// The arguments' addresses are valid for all that the kernel does with them over this range.
    #[inline]
    pub unsafe fn launch(self, arguments: &[Argument], range: &Range) -> Result<()> {
        match Tiny::new(self, arguments, range) {
            Some(tiny) => {
                tiny.run();
                Ok(())
            }
            None => launch_any(self, arguments, range),
        }
    }
}

#[inline(never)]
fn launch_any(kernel: Kernel, arguments: &[Argument], range: &Range) -> Result<()> {
    let _errno = KeptErrno::new();
    Launch::new(kernel, arguments, range, usize::MAX)?.as_ref().map_or(Ok(()), job::run)
}

/// A valid launch that is not worth a second thread, and whose scratch memory fits on the stack.
///
/// It is the case in which the runtime's own time shows. So all of its code is inlined, and its address never
/// leaves that code, which lets the compiler keep it in registers. Any other launch is checked a second time.
pub struct Tiny<'launch>(Launch<'launch>);

/// The scratch memory of a tiny launch.
#[repr(align(128))]
struct TinyScratch(MaybeUninit<[u8; 2048]>);

const _: () = assert!(align_of::<TinyScratch>() == SCRATCH_ALIGN as usize);

impl<'launch> Tiny<'launch> {
    #[inline(always)]
    pub fn new(kernel: Kernel<'launch>, arguments: &'launch [Argument], range: &Range) -> Option<Self> {
        let launch = Launch::new(kernel, arguments, range, 1).ok()??;
        (launch.is_small() && launch.scratch_bytes() <= size_of::<TinyScratch>()).then_some(Self(launch))
    }

    /// A kernel whose time has a bound makes no deep calls, so it can use the caller's stack.
    #[inline(always)]
    pub fn run(self) {
        let (_errno, mut scratch) = (KeptErrno::new(), TinyScratch(MaybeUninit::uninit()));
        self.0.run_all(scratch.0.as_mut_ptr().cast());
    }
}

#[cold]
fn launch_error(kernel: Kernel, cause: &Error) -> Error {
    Error::new(cause.kind(), format_args!("cannot launch kernel {}: {cause}", kernel.readable_name()))
}

/// A launch that has been checked.
///
/// Each thread lays out its own scratch memory: the argument slots, the sizes of the local arguments,
/// their memory, and then the kernel's part.
#[derive(Clone, Copy)]
pub struct Launch<'launch> {
    pub kernel: Kernel<'launch>,
    pub arguments: &'launch [Argument],
    groups: Groups,
    local_span: usize,
    cache_bytes: u64,
    threads: usize,
    /// The compiler's upper bound on the time that one thread would need.
    pub bound_nanos: u64,
}

impl Job for Launch<'_> {
    fn begin(&self) -> Result<Option<Division>> {
        let count = self.groups.count;
        let is_for_one_thread = count[0] | count[1] | count[2] == 1 || self.threads == 1 || self.is_small();
        let begun = workspace::enter(self.scratch_bytes(), |scratch| {
            if is_for_one_thread {
                self.run_all(scratch);
                None
            } else {
                self.begin_in_cells(scratch)
            }
        });
        begun.map_err(|cause| launch_error(self.kernel, &cause))
    }

    fn end(&self, outcome: Outcome) -> Result<()> {
        if !outcome.is_whole {
            let bytes = self.scratch_bytes();
            let cause =
                error!(OutOfMemory, "no thread can allocate {bytes} bytes of local and private memory");
            return Err(launch_error(self.kernel, &cause));
        }
        let nanos = outcome.nanos.saturating_mul(self.grid().cell_count()) / outcome.cells;
        schedule::record(self.kernel, self.groups.items, nanos);
        Ok(())
    }
}

impl Task for Launch<'_> {
    fn take_part(&self, claims: &mut dyn Iterator<Item = ops::Range<u64>>) {
        let grid = self.grid();
        // A thread that cannot get the memory leaves the cells to the others.
        let _ = workspace::enter(self.scratch_bytes(), |scratch| {
            self.enter(scratch, |run| (&mut *claims).for_each(|cells| grid.for_each_box(cells, run)));
        });
    }
}

impl<'launch> Launch<'launch> {
    /// Checks a launch that may use up to `threads` threads. `None` is an empty one.
    #[inline(always)]
    pub fn new(
        kernel: Kernel<'launch>,
        arguments: &'launch [Argument],
        range: &Range,
        threads: usize,
    ) -> Result<Option<Self>> {
        let refuse = |cause| launch_error(kernel, &cause);
        let settings = settings().map_err(refuse)?;
        let local_span = argument::check(kernel, arguments).map_err(refuse)?;
        let Some(groups) = Groups::new(kernel, range).map_err(refuse)? else { return Ok(None) };
        let threads = if kernel.has_flag(ONE_THREAD) { 1 } else { threads };
        let (cache_bytes, threads) = (settings.cache_bytes, threads.min(settings.threads));
        let bound_nanos = schedule::bound_nanos(kernel, groups.items);
        Ok(Some(Self { kernel, arguments, groups, local_span, cache_bytes, threads, bound_nanos }))
    }

    /// The same launch with a copy of its arguments.
    ///
    /// # Safety
    /// The kernel's code stays loaded for `'copy`.
    pub unsafe fn with_arguments<'copy>(self, arguments: &'copy [Argument]) -> Launch<'copy> {
        // SAFETY: the caller's promise.
        let unbound = unsafe { std::mem::transmute::<Launch<'launch>, Launch<'copy>>(self) };
        Launch { arguments, ..unbound }
    }

    #[inline(always)]
    fn is_small(&self) -> bool {
        self.bound_nanos < schedule::NANOS_PER_THREAD && !self.kernel.has_flag(MAY_WAIT)
    }

    #[inline(always)]
    fn run_all(&self, scratch: *mut u8) {
        let all = GroupRange { first: [0; 3], end: self.groups.count };
        self.enter(scratch, |run| run(&all));
    }

    fn grid(&self) -> Grid {
        if self.kernel.has_flag(OBSERVES_GROUP) {
            Grid::of_groups(self.groups.count)
        } else {
            Grid::of_tiles(self.groups.count, self.kernel.descriptor().tile, self.threads)
        }
    }

    #[inline(never)]
    fn begin_in_cells(&self, scratch: *mut u8) -> Option<Division> {
        let (grid, items) = (self.grid(), self.groups.items);
        if self.kernel.has_flag(MAY_WAIT) && grid.cell_count() > 1 {
            return Some(schedule::in_order(grid.cell_count(), items, self.threads));
        }
        let run = |cells| self.enter(scratch, |run| grid.for_each_box(cells, run));
        let expected = schedule::expect(self.kernel, items).unwrap_or(self.bound_nanos);
        let alone = schedule::run_alone(run, grid.cell_count(), expected, self.threads);
        alone.map(|nanos| schedule::record(self.kernel, items, nanos)).err()
    }

    #[inline]
    fn table_span(&self) -> usize {
        let entry = size_of::<*mut c_void>() + size_of::<u64>();
        (self.arguments.len() * entry).next_multiple_of(SCRATCH_ALIGN as usize)
    }

    /// The scratch memory that each thread needs. The sum saturates, so that an overflow shows as a failed
    /// allocation.
    #[inline(always)]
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
            if argument.is(ArgumentKind::Local) {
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
            variables: self.kernel.variable_addresses(),
        };
        let entry = self.kernel.descriptor().entry;
        let _mode = FloatMode::enter(self.kernel.has_flag(FLUSHES_DENORMALS));
        // SAFETY: the arguments match the descriptor, the box lies in the range, `free` is the kernel's
        // part of the scratch memory, and the caller of `launch` answers for the rest.
        body(&|groups| unsafe { entry(slots, &launch, groups, free) });
    }
}
