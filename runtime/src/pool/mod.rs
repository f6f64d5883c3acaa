//! The worker threads.
//!
//! Only one launch uses the workers at a time, and a caller that finds them in use works alone instead of
//! waiting. The caller assigns each worker a share of the cells (`shares`), offers it the job (`mailbox`),
//! runs the first share itself and steals from the others, and then withdraws the offers that were not
//! accepted. So it never waits for a worker to wake up, and a launch still finishes in a forked child, which
//! has no workers.
//!
//! Workers start at the first launch that needs them and never exit.

mod mailbox;
mod shares;
mod sync;

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::scratch::Scratch;
use crate::settings;
use mailbox::Mailbox;
use shares::Shares;

/// The size of a worker's stack. A kernel's helpers may recurse, and those in objects from earlier releases
/// keep large arrays on the stack. Only the pages that are touched use memory.
const STACK_BYTES: usize = 64 << 20;

/// Work on numbered cells.
pub struct Task<'work> {
    pub scratch_bytes: usize,
    /// Runs some cells, given the running thread's scratch memory.
    pub run: &'work (dyn Fn(Range<u64>, *mut u8) + Sync),
}

struct Pool {
    workers: Vec<Worker>,
    shares: Shares,
}

struct Worker {
    mailbox: Arc<Mailbox>,
    scratch: Scratch,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { workers: Vec::new(), shares: Shares::new() });

/// What the threads of one launch share. It lives on the caller's stack.
struct Job<'launch> {
    task: &'launch Task<'launch>,
    pool: &'launch Pool,
    spent_nanos: OwnLine<AtomicU64>,
}

#[repr(align(128))]
struct OwnLine<T>(T);

/// Runs the cells on up to `threads` threads, including the caller, and returns the sum of their times in
/// nanoseconds. `None` means that the workers are in use and that nothing has run.
pub fn try_run(task: &Task, cells: Range<u64>, threads: usize, scratch: &Scratch) -> Option<u64> {
    let mut pool = POOL.try_lock().ok()?;
    let helpers = pool.prepare(threads - 1, task.scratch_bytes);
    pool.shares.divide(cells, helpers + 1);
    let job = Job { task, pool: &pool, spent_nanos: OwnLine(AtomicU64::new(0)) };
    let workers = &pool.workers[..helpers];
    workers.iter().for_each(|worker| worker.mailbox.offer(std::ptr::from_ref(&job).cast()));
    take_part(&job, 0, scratch);
    workers.iter().for_each(|worker| worker.mailbox.collect());
    Some(job.spent_nanos.0.into_inner())
}

/// Calls `work` on disjoint parts that together make `0..count`, on up to `threads` threads. This is for
/// host work beside kernels, such as a large copy. A panic in `work` aborts the process.
pub fn share_out(count: u64, threads: usize, work: impl Fn(Range<u64>) + Sync) {
    let threads = threads.min(settings().map_or(1, |settings| settings.threads));
    let task = Task { scratch_bytes: 0, run: &|part, _| work(part) };
    if threads <= 1 || try_run(&task, 0..count, threads, &Scratch::new()).is_none() {
        work(0..count);
    }
}

impl Pool {
    /// Starts up to `wanted` workers, reserves their scratch memory, and returns how many are ready. If
    /// threads or memory run out, the launch goes on with fewer.
    fn prepare(&mut self, wanted: usize, scratch_bytes: usize) -> usize {
        while self.workers.len() < wanted {
            let Ok(worker) = Worker::spawn(self.workers.len()) else { break };
            self.workers.push(worker);
        }
        let workers = self.workers.iter_mut().take(wanted);
        workers.map_while(|worker| worker.scratch.reserve(scratch_bytes).ok()).count()
    }
}

impl Worker {
    #[cold]
    fn spawn(index: usize) -> std::io::Result<Self> {
        let mailbox = Arc::new(Mailbox::new());
        let own_mailbox = Arc::clone(&mailbox);
        let serve = move || {
            loop {
                own_mailbox.serve(|job| {
                    // SAFETY: the caller keeps the job until it has collected from this mailbox.
                    let job = unsafe { &*job.cast::<Job>() };
                    take_part(job, index + 1, &job.pool.workers[index].scratch);
                });
            }
        };
        std::thread::Builder::new()
            .name(format!("ncpu-{}", index + 1))
            .stack_size(STACK_BYTES)
            .spawn(serve)?;
        Ok(Self { mailbox, scratch: Scratch::new() })
    }
}

/// `extern "C"` turns a panic into an abort: unwinding would free the job while others use it.
extern "C" fn take_part(job: &Job, own_share: usize, scratch: &Scratch) {
    let start = Instant::now();
    let mut spent = 0;
    for share in job.pool.shares.in_claiming_order(own_share) {
        let mut claimed = false;
        while let Some(cells) = share.claim() {
            (job.task.run)(cells, scratch.address());
            claimed = true;
        }
        // Do not count the final, fruitless search for work as the kernel's time.
        if claimed {
            spent = start.elapsed().as_nanos() as u64;
        }
    }
    job.spent_nanos.0.fetch_add(spent, Ordering::Relaxed);
}
