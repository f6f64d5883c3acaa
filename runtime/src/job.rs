//! What launches and copies have in common: work that one thread begins, and that a team may finish.

use std::ops::Range;

use crate::error::Result;
use crate::pool::{Division, Outcome, Task};
use crate::process::Process;
use crate::settings;

pub trait Job: Task {
    /// Runs as much as is best run on the calling thread alone, and says how to share out the rest.
    fn begin(&self) -> Result<Option<Division>>;

    /// Called when the team has left.
    fn end(&self, _outcome: Outcome) -> Result<()> {
        Ok(())
    }
}

/// Runs a job on the calling thread, with the help of any workers that it is worth.
pub fn run(job: &impl Job) -> Result<()> {
    match job.begin()? {
        None => Ok(()),
        Some(division) => job.end(run_with_team(job, division)?),
    }
}

fn run_with_team(task: &dyn Task, division: Division) -> Result<Outcome> {
    let process = Process::current()?;
    Ok(process.pool.run(&process.crew, task, division))
}

/// Calls `work` on disjoint parts that together make `0..count`, on up to `threads` threads. This is for
/// host work beside kernels. A panic in `work` aborts the process.
pub fn share_out(count: u64, threads: usize, work: impl Fn(Range<u64>) + Sync) {
    struct Parts<Work>(Work);

    impl<Work: Fn(Range<u64>) + Sync> Task for Parts<Work> {
        fn take_part(&self, claims: &mut dyn Iterator<Item = Range<u64>>) {
            claims.for_each(&self.0);
        }
    }

    let threads = threads.min(settings().map_or(1, |settings| settings.threads));
    let division = divide(0..count, threads);
    if division.is_none_or(|division| run_with_team(&Parts(&work), division).is_err()) {
        work(0..count);
    }
}

/// Shares of the cells for up to `threads` threads. `None` if that makes only one.
#[inline]
pub fn divide(cells: Range<u64>, threads: usize) -> Option<Division> {
    let threads = (cells.end - cells.start).min(threads as u64) as usize;
    (threads > 1).then_some(Division { cells, threads, ordered_chunk: None })
}
