//! Chooses by the clock which version of a kernel runs, and has versions compiled for the launches that it gets.
//!
//! | File | Job |
//! |---|---|
//! | `situation` | reads the facts of a launch, and finds those that have held so far |
//! | `search` | decides what to try next, within a budget. This is all that a later run inherits |
//! | `trial` | decides from pairs of times whether a challenger is faster |
//! | `fetch` | gets versions and earlier searches from the workshop, and loads them |
//! | `tuner` | keeps one kernel's search and its code, and sends errands to the [`Workshop`] |
//! | `slices` | has versions take turns within one launch |
//!
//! All versions of a kernel take the same boxes and give the same results, so any of them can run any part of a launch.

mod fetch;
mod search;
mod situation;
mod slices;
mod trial;
mod tuner;

use std::sync::OnceLock;

pub(crate) use self::search::Code;
pub(crate) use self::situation::Situation;
pub(crate) use self::slices::Slices;
pub(crate) use self::tuner::{Pick, Sample, Tuner};
use crate::abi::tuning::Workshop;
use crate::sync;

static WORKSHOP: OnceLock<&'static dyn Workshop> = OnceLock::new();
static CLOCK: OnceLock<fn() -> u64> = OnceLock::new();

/// Without a workshop, the choice is among the versions that were built ahead of time. Only the first call counts.
pub fn use_workshop(workshop: &'static dyn Workshop) {
    crate::fork::uninterrupted(|| _ = WORKSHOP.set(workshop));
}

/// For tests. The clock need only count the nanoseconds of the calling thread.
#[doc(hidden)]
pub fn use_clock(clock: fn() -> u64) {
    _ = CLOCK.set(clock);
}

/// Runs `body`, and gives the nanoseconds that it took.
pub(crate) fn time(body: impl FnOnce()) -> u64 {
    let clock = CLOCK.get().copied().unwrap_or(sync::now);
    let start = clock();
    body();
    clock() - start
}
