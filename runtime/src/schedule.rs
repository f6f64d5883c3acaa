//! Decides how many threads a launch is worth.
//!
//! The compiler's upper bound on a kernel's time identifies the smallest launches, which run on the calling
//! thread without reading the clock. For the rest, the forecast is the kernel's time per work-item in its
//! last launch. That can change with its arguments, so a caller that starts alone runs the cells in growing
//! *steps*, times each, and brings in the workers if the forecast proves too low.

use std::time::Instant;

use crate::Kernel;
use crate::pool::{self, Task};
use crate::scratch::Scratch;

/// The least work, in nanoseconds, that repays handing it to another thread and waiting for the result.
const NANOS_PER_THREAD: u64 = 2000;
/// An assumed clock rate of 3 GHz, which is close enough for any current processor.
const CYCLES_PER_NANO: u64 = 3;
/// A caller that works alone starts with a step of one thread's share divided by this.
const FIRST_STEP_DIVISOR: u64 = 4;
/// While the caller works alone, each step is this many times larger than the one before.
const STEP_GROWTH: u64 = 3;
const HISTORY_SLOTS: usize = 64;

/// The compiler's upper bound on the time of this many work-items.
#[inline]
fn bound_nanos(kernel: Kernel, items: u64) -> u64 {
    match kernel.descriptor().cycles_per_64_items {
        0 => u64::MAX,
        cycles => items.div_ceil(64).saturating_mul(cycles) / CYCLES_PER_NANO,
    }
}

#[inline]
pub fn is_surely_small(kernel: Kernel, items: u64) -> bool {
    bound_nanos(kernel, items) < NANOS_PER_THREAD
}

/// A direct-mapped cache of the times of one thread's recent kernels. It only feeds forecasts, so kernels may
/// evict each other.
pub struct History([Cost; HISTORY_SLOTS]);

#[derive(Clone, Copy)]
struct Cost {
    kernel: usize,
    picos_per_item: u64,
}

impl History {
    pub const fn new() -> Self {
        Self([Cost { kernel: 0, picos_per_item: 0 }; HISTORY_SLOTS])
    }

    /// Forecasts the nanoseconds that one thread would need for `items` work-items.
    pub fn expect(&self, kernel: Kernel, items: u64) -> u64 {
        let (identity, slot) = Self::locate(kernel);
        match self.0[slot] {
            cost if cost.kernel == identity => cost.picos_per_item.saturating_mul(items) / 1000,
            _ => bound_nanos(kernel, items),
        }
    }

    pub fn record(&mut self, kernel: Kernel, items: u64, nanos: u64) {
        let (identity, slot) = Self::locate(kernel);
        self.0[slot] = Cost { kernel: identity, picos_per_item: nanos.saturating_mul(1000).div_ceil(items) };
    }

    fn locate(kernel: Kernel) -> (usize, usize) {
        let identity = std::ptr::from_ref(kernel.descriptor()).addr();
        // Fibonacci hashing spreads out descriptors whose addresses are evenly spaced.
        (identity, identity.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - HISTORY_SLOTS.ilog2()))
    }
}

/// Runs all cells, and gives the nanoseconds that the threads spent on them together.
pub fn run(task: &Task, cells: u64, mut expected_nanos: u64, threads: usize, scratch: &Scratch) -> u64 {
    let first_step = cells.div_ceil(FIRST_STEP_DIVISOR * threads as u64);
    let (mut done, mut step, mut spent) = (0, first_step, 0);
    let mut start = None;
    while done < cells {
        let wanted = threads_worth(expected_nanos, (cells - done).min(threads as u64));
        if wanted > 1 {
            if let Some(shared) = pool::try_run(task, done..cells, wanted, scratch) {
                return spent + shared;
            }
            // Another thread's launch is using the workers. Take a small step, so as to try again soon.
            step = first_step;
        }
        let start = *start.get_or_insert_with(Instant::now);
        let run = step.min(cells - done);
        (task.run)(done..done + run, scratch.address());
        done += run;
        let before = std::mem::replace(&mut spent, start.elapsed().as_nanos() as u64);
        // The time of a short step is mostly fixed overhead, and so does not predict the remaining cells.
        if spent - before >= NANOS_PER_THREAD {
            expected_nanos = (spent - before).saturating_mul(cells - done) / run;
        }
        step = step.saturating_mul(STEP_GROWTH);
    }
    spent
}

/// The number of threads that `nanos` of work is worth, up to `most`. Below `most` it is a power of two, so
/// that timing noise seldom changes which thread runs which cells.
fn threads_worth(nanos: u64, most: u64) -> usize {
    let worth = (nanos / NANOS_PER_THREAD).max(1);
    (if worth >= most { most } else { 1 << worth.ilog2() }) as usize
}
