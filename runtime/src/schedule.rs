//! Decides how many threads a launch is worth.
//!
//! The compiler's upper bound on a kernel's time identifies the smallest launches, which run on one thread
//! without reading the clock. For the rest, the forecast is the kernel's time per work-item in its last
//! launch. That can change with its arguments, so a thread that starts alone runs the cells in growing
//! *steps*, times each, and brings in the workers if the forecast proves too low.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::pool::Division;
use crate::sync::now;
use crate::{Kernel, job};

/// The least work, in nanoseconds, that repays handing it to another thread and waiting for the result.
pub const NANOS_PER_THREAD: u64 = 2000;
/// An assumed clock rate of 3 GHz, which is close enough for any current processor.
const CYCLES_PER_NANO: u64 = 3;
/// A thread that works alone starts with a step of one thread's share divided by this.
const FIRST_STEP_DIVISOR: u64 = 4;
/// While a thread works alone, each step is this many times larger than the one before.
const STEP_GROWTH: u64 = 3;
/// An ordered launch is claimed in chunks of about this many work-items, which repay the shared counter.
const ITEMS_PER_ORDERED_CHUNK: u64 = 4096;
/// Its chunks are smaller if they would otherwise give each thread fewer than this many.
const ORDERED_CHUNKS_PER_THREAD: u64 = 8;

/// A direct-mapped cache of the times of recent kernels. It only feeds forecasts, so kernels may evict each
/// other. Each slot has a tag for the kernel above its picoseconds for each work-item.
static HISTORY: [AtomicU64; 256] = [const { AtomicU64::new(0) }; 256];
const PICOS: u64 = (1 << 40) - 1;

/// The compiler's upper bound on the time of this many work-items.
#[inline]
pub fn bound_nanos(kernel: Kernel, items: u64) -> u64 {
    match kernel.descriptor().cycles_per_64_items {
        0 => u64::MAX,
        cycles => items.div_ceil(64).saturating_mul(cycles) / CYCLES_PER_NANO,
    }
}

/// Forecasts the nanoseconds that one thread would need for `items` work-items, if the kernel has run lately.
pub fn expect(kernel: Kernel, items: u64) -> Option<u64> {
    let (slot, tag) = locate(kernel);
    let cost = slot.load(Relaxed);
    (cost & !PICOS == tag).then(|| (cost & PICOS).saturating_mul(items) / 1000)
}

pub fn record(kernel: Kernel, items: u64, nanos: u64) {
    let (slot, tag) = locate(kernel);
    slot.store(tag | nanos.saturating_mul(1000).div_ceil(items).min(PICOS), Relaxed);
}

fn locate(kernel: Kernel) -> (&'static AtomicU64, u64) {
    // Fibonacci hashing spreads out descriptors whose addresses are evenly spaced.
    let hash = (std::ptr::from_ref(kernel.descriptor()).addr() as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let index_bits = HISTORY.len().ilog2();
    // The tag's lowest bit tells it from an empty slot.
    (&HISTORY[(hash >> (u64::BITS - index_bits)) as usize], (hash << index_bits) & !PICOS | (PICOS + 1))
}

/// Runs cells for as long as they are not worth a second thread. Gives the nanoseconds that they all took,
/// or else how to share out the rest.
pub fn run_alone(
    run: impl Fn(Range<u64>),
    cells: u64,
    mut expected_nanos: u64,
    threads: usize,
) -> Result<u64, Division> {
    let (mut done, mut step, mut spent) = (0, cells.div_ceil(FIRST_STEP_DIVISOR * threads as u64), 0);
    let mut start = None;
    while done < cells {
        if let Some(division) = job::divide(done..cells, threads_worth(expected_nanos, threads as u64)) {
            return Err(division);
        }
        let start = *start.get_or_insert_with(now);
        let size = step.min(cells - done);
        run(done..done + size);
        done += size;
        let before = std::mem::replace(&mut spent, now() - start);
        // The time of a short step is mostly fixed overhead, and so does not predict the remaining cells.
        if spent - before >= NANOS_PER_THREAD {
            expected_nanos = (spent - before).saturating_mul(cells - done) / size;
        }
        step = step.saturating_mul(STEP_GROWTH);
    }
    Ok(spent)
}

/// Divides a launch whose groups may wait for each other. It gets every thread, whatever it cost before, and
/// if it has no more groups than threads, each group gets a thread of its own.
pub fn in_order(groups: u64, items: u64, threads: usize) -> Division {
    let chunk = (ITEMS_PER_ORDERED_CHUNK / (items / groups))
        .min(groups / (ORDERED_CHUNKS_PER_THREAD * threads as u64));
    Division {
        cells: 0..groups,
        threads: groups.min(threads as u64) as usize,
        ordered_chunk: Some(chunk.max(1)),
    }
}

/// The number of threads that `nanos` of work is worth, up to `most`. Below `most` it is a power of two, so
/// that timing noise seldom changes which thread runs which cells.
fn threads_worth(nanos: u64, most: u64) -> usize {
    let worth = (nanos / NANOS_PER_THREAD).max(1);
    (if worth >= most { most } else { 1 << worth.ilog2() }) as usize
}
