//! Checks a launch, and calls the kernel's entry on each thread that takes part.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ops;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use crate::abi::kernel_flag::{
    FLUSHES_DENORMALS, MAY_WAIT, OBSERVES_GROUP, ONE_THREAD, TUNABLE, UNEVEN_GROUPS,
};
use crate::abi::{self, ArgumentKind, GroupRange, SCRATCH_ALIGN};
use crate::argument::{self, Argument};
use crate::errno::KeptErrno;
use crate::error::{Error, Result, error};
use crate::float_mode::FloatMode;
use crate::grid::Grid;
use crate::job::{self, Job};
use crate::pool::{Division, Outcome, Task};
use crate::range::{Groups, Range};
use crate::settings::Tuning;
use crate::tuning::{self, Code, Pick, Sample, Situation, Slices, Tuner};
use crate::{Kernel, schedule, settings, workspace};

/// A launch this long is cut into slices, so that it can change to a version that arrives meanwhile.
const SLICED_NANOS: u64 = 20_000_000;
/// Two versions share a launch that is this long, if each thread gets this many of the smallest slices.
const PAIRED_NANOS: u64 = 400_000;
const PAIRED_UNITS: u64 = 8;
/// A sliced launch has this much more scratch memory, for versions that are still to come. Only the pages that are touched use memory.
const SPARE_SCRATCH_BYTES: usize = 1 << 20;

impl Kernel<'_> {
    /// The version that its latest launch ran, in words.
    pub fn chosen_version(self) -> String {
        Tuner::of(self).map_or_else(|| "general".to_owned(), |tuner| tuner.describe())
    }

    /// Loads the versions that earlier runs chose, so that its first launch has them. This reads the cache, and so suits
    /// a front end that has just taken the kernel from there. Otherwise they arrive in the background.
    pub fn load_winners(self) {
        Tuner::of(self).inspect(|tuner| tuner.recall_now(self));
    }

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
        (launch.is_small()
            && launch.scratch_bytes_for(&Code::of(kernel.descriptor())) <= size_of::<TinyScratch>())
        .then_some(Self(launch))
    }

    /// A kernel whose time has a bound makes no deep calls, so it can use the caller's stack.
    #[inline(always)]
    pub fn run(self) {
        let (_errno, mut scratch) = (KeptErrno::new(), TinyScratch(MaybeUninit::uninit()));
        self.0.run_all(&Code::of(self.0.kernel.descriptor()), scratch.0.as_mut_ptr().cast());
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
pub struct Launch<'launch> {
    pub kernel: Kernel<'launch>,
    pub arguments: &'launch [Argument],
    groups: Groups,
    local_span: usize,
    cache_bytes: u64,
    threads: usize,
    /// The compiler's upper bound on the time that one thread would need.
    pub bound_nanos: u64,
    ride: OnceLock<Ride>,
    /// The threads' times, if the tuner wants them, and the number of threads.
    nanos: AtomicU64,
    team: AtomicU64,
}

/// How a launch of a kernel that is being tuned runs. It is settled when the launch begins.
#[derive(Clone, Copy)]
struct Ride {
    pick: Pick,
    /// Otherwise one version runs all of it.
    is_sliced: bool,
    /// The time that one thread is expected to need.
    expected_nanos: u64,
    threads: u64,
}

impl Job for Launch<'_> {
    fn begin(&self) -> Result<Option<Division>> {
        let ride = self
            .tuner()
            .filter(|tuner| !tuner.skips_launch(self.groups.items))
            .map(|tuner| self.ride.get_or_init(|| self.plan_ride(tuner)));
        let count = self.groups.count;
        let is_for_one_thread = count[0] | count[1] | count[2] == 1 || self.threads == 1 || self.is_small();
        let begun = workspace::enter(self.scratch_bytes(), |scratch| {
            if is_for_one_thread && ride.is_none_or(|ride| !ride.is_sliced) {
                self.timed(|| self.run_all(&self.code(), scratch));
                None
            } else {
                self.begin_in_cells(scratch)
            }
        });
        let division = begun.map_err(|cause| launch_error(self.kernel, &cause))?;
        match &division {
            Some(division) => self.team.store(division.threads as u64, Relaxed),
            None => self.book(is_for_one_thread),
        }
        Ok(division)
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
        self.book(false);
        Ok(())
    }
}

impl Task for Launch<'_> {
    fn take_part(&self, claims: &mut dyn Iterator<Item = ops::Range<u64>>) {
        let grid = self.grid();
        // A thread that cannot get the memory leaves the cells to the others.
        let _ = workspace::enter(self.scratch_bytes(), |scratch| self.run_cells(&grid, claims, scratch));
    }
}

/// The part that concerns tuning.
impl Launch<'_> {
    #[inline(always)]
    fn tuner(&self) -> Option<&Arc<Tuner>> {
        if self.is_small() { None } else { Tuner::of(self.kernel) }
    }

    fn situation(&self, tuner: &Tuner) -> Situation {
        // SAFETY: the launch has been checked and has begun, and the probes are its kernel's.
        unsafe { Situation::of(self.kernel, &tuner.probes, self.arguments, &self.groups) }
    }

    fn plan_ride(&self, tuner: &Arc<Tuner>) -> Ride {
        let expected = schedule::expect(self.kernel, self.groups.items);
        let pick = tuner.pick(self.kernel, &self.situation(tuner), expected);
        let (expected_nanos, threads) = (expected.unwrap_or(self.bound_nanos), self.threads as u64);
        let is_sliced = pick.is_timed && {
            let grid = self.grid_for(pick.common_tile());
            match pick.challenger {
                _ if expected.is_none() && self.bound_nanos == u64::MAX => grid.cell_count() > 1,
                Some(_) => {
                    expected_nanos >= PAIRED_NANOS
                        && grid.cell_count() >= PAIRED_UNITS * threads * pick.cells_for_tiles(&grid)
                }
                None => expected_nanos >= SLICED_NANOS && grid.cell_count() > 1,
            }
        };
        Ride { pick, is_sliced, expected_nanos, threads }
    }

    /// The version that runs a launch which is not sliced.
    #[inline(always)]
    fn code(&self) -> Code {
        match self.ride.get() {
            Some(Ride { pick, is_sliced: false, .. }) => {
                pick.challenger.filter(|_| pick.is_challengers_turn).unwrap_or(pick.best)
            }
            _ => Code::of(self.kernel.descriptor()),
        }
    }

    fn timed(&self, body: impl FnOnce()) {
        match self.ride.get() {
            Some(ride) if ride.pick.is_timed => _ = self.nanos.fetch_add(tuning::time(body), Relaxed),
            _ => body(),
        }
    }

    /// Tells the tuner of a launch that has ended, unless its slices have.
    fn book(&self, lacks_forecast: bool) {
        let Some((ride, tuner)) =
            self.ride.get().filter(|ride| ride.pick.is_timed && !ride.is_sliced).zip(self.tuner())
        else {
            return;
        };
        let nanos = self.nanos.load(Relaxed);
        if lacks_forecast {
            schedule::record(self.kernel, self.groups.items, nanos);
        }
        let sample = Sample::Whole { nanos, was_challenger: ride.pick.is_challengers_turn };
        tuner.book(self.kernel, &self.situation(tuner), &ride.pick, sample, self.team.load(Relaxed));
    }

    fn run_cells(&self, grid: &Grid, claims: &mut dyn Iterator<Item = ops::Range<u64>>, scratch: *mut u8) {
        let Some((ride, tuner)) = self.ride.get().filter(|ride| ride.is_sliced).zip(self.tuner()) else {
            let run = |run: &dyn Fn(&GroupRange)| claims.for_each(|cells| grid.for_each_box(cells, run));
            return self.timed(|| self.enter(&self.code(), scratch, run));
        };
        let room = self.scratch_bytes();
        let slices = Slices {
            tuner,
            kernel: self.kernel,
            situation: self.situation(tuner),
            grid,
            threads: ride.threads,
            has_room_for: &|code| self.scratch_bytes_for(code) <= room,
            run: &|code, cells| self.enter(code, scratch, |run| grid.for_each_box(cells, run)),
        };
        slices.run_all(ride.pick, ride.expected_nanos / grid.cell_count(), claims);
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
        // A launch that may wait for the compiler has no bound.
        let may_compile = settings.tuning == Tuning::Eager && kernel.has_flag(TUNABLE);
        let bound_nanos = if may_compile { u64::MAX } else { schedule::bound_nanos(kernel, groups.items) };
        let (ride, nanos, team) = (OnceLock::new(), AtomicU64::new(0), AtomicU64::new(1));
        Ok(Some(Self {
            kernel,
            arguments,
            groups,
            local_span,
            cache_bytes,
            threads,
            bound_nanos,
            ride,
            nanos,
            team,
        }))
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
    fn run_all(&self, code: &Code, scratch: *mut u8) {
        let all = GroupRange { first: [0; 3], end: self.groups.count };
        self.enter(code, scratch, |run| run(&all));
    }

    fn grid(&self) -> Grid {
        self.grid_for(
            self.ride
                .get()
                .filter(|ride| ride.is_sliced)
                .map_or_else(|| self.code().tile, |ride| ride.pick.common_tile()),
        )
    }

    fn grid_for(&self, tile: [u32; 2]) -> Grid {
        if self.kernel.has_flag(OBSERVES_GROUP) {
            Grid::of_groups(self.groups.count)
        } else {
            Grid::of_tiles(self.groups.count, tile, self.threads)
        }
    }

    #[inline(never)]
    fn begin_in_cells(&self, scratch: *mut u8) -> Option<Division> {
        let (grid, items) = (self.grid(), self.groups.items);
        if self.kernel.has_flag(MAY_WAIT) && grid.cell_count() > 1 {
            return Some(schedule::in_order(grid.cell_count(), items, self.threads));
        }
        let run = |cells| self.run_cells(&grid, &mut std::iter::once(cells), scratch);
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
        let Some(Ride { pick, .. }) = self.ride.get().filter(|ride| ride.is_sliced) else {
            return self.scratch_bytes_for(&self.code());
        };
        let [best, challenger] =
            [pick.best, pick.challenger.unwrap_or(pick.best)].map(|code| self.scratch_bytes_for(&code));
        best.max(challenger).saturating_add(SPARE_SCRATCH_BYTES)
    }

    #[inline(always)]
    fn scratch_bytes_for(&self, code: &Code) -> usize {
        (code.scratch_bytes(self.groups.local_size.iter().product()) as usize)
            .saturating_add(self.table_span() + self.local_span)
    }

    /// Sets up this thread's floating-point mode and scratch memory, and passes `body` a function that runs
    /// one box of groups.
    #[inline(always)]
    fn enter(&self, code: &Code, scratch: *mut u8, body: impl FnOnce(&dyn Fn(&GroupRange))) {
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
            version: code.version,
        };
        let entry = code.entry;
        let _mode = FloatMode::enter(self.kernel.has_flag(FLUSHES_DENORMALS));
        // SAFETY: the arguments match the descriptor, the box lies in the range, `free` is the kernel's
        // part of the scratch memory, and the caller of `launch` answers for the rest.
        let run = |launch: &abi::Launch, groups: &GroupRange| unsafe { entry(slots, launch, groups, free) };
        if self.kernel.has_flag(UNEVEN_GROUPS) && self.kernel.has_flag(OBSERVES_GROUP) {
            return body(&|all| {
                self.groups.for_each_size(all, |groups, local_size| {
                    run(&abi::Launch { local_size, ..launch }, groups)
                })
            });
        }
        body(&|groups| run(&launch, groups));
    }
}
