//! The pool's synchronisation under loom, which tries each order of events that the memory model allows.

#[path = "../src/pool/mailbox.rs"]
mod mailbox;
#[path = "../src/pool/shares.rs"]
mod shares;

mod sync {
    pub use loom::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, Ordering};
    pub use loom::sync::{Condvar, Mutex};

    /// One look stands for a spin of any length.
    pub fn spin_until(mut ready: impl FnMut() -> bool) -> bool {
        ready() || {
            loom::thread::yield_now();
            false
        }
    }
}

use loom::cell::Cell;
use loom::sync::Arc;
use loom::thread;
use mailbox::Mailbox;
use shares::Shares;
use sync::{Condvar, Mutex};

/// loom reports any access to `counter` that is not ordered with the others.
struct Job {
    counter: Cell<u32>,
    /// Set by the worker in the last job, which the caller must not take back.
    last: Option<(Mutex<bool>, Condvar)>,
}

/// Serves jobs up to the last, and says how many.
fn serve_all(mailbox: &Mailbox) -> u32 {
    let (mut served, mut stop) = (0, false);
    while !stop {
        mailbox.serve(|job| {
            // SAFETY: the caller keeps the job until it has collected.
            let job = unsafe { &*job.cast::<Job>() };
            if let Some((taken, changed)) = &job.last {
                *taken.lock().unwrap() = true;
                changed.notify_one();
                stop = true;
            }
            job.counter.set(job.counter.get() + 1);
            served += 1;
        });
    }
    served
}

#[test]
fn a_job_is_run_whole_or_taken_back_and_no_wake_up_is_lost() {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(4);
    model.check(|| {
        let mailbox = Arc::new(Mailbox::new());
        let workers_side = Arc::clone(&mailbox);
        let worker = thread::spawn(move || serve_all(&workers_side));
        let mut counted = 0;
        for last in [None, Some((Mutex::new(false), Condvar::new()))] {
            let job = Job { counter: Cell::new(0), last };
            job.counter.set(counted);
            mailbox.offer(std::ptr::from_ref(&job).cast());
            if let Some((taken, changed)) = &job.last {
                let mut taken = taken.lock().unwrap();
                while !*taken {
                    taken = changed.wait(taken).unwrap();
                }
            }
            mailbox.collect();
            counted = job.counter.get();
        }
        assert_eq!(worker.join().unwrap(), counted);
    });
}

#[test]
fn each_cell_is_claimed_once() {
    loom::model(|| {
        let mut shares = Shares::new();
        shares.divide(10..13, 2);
        let shares = Arc::new(shares);
        let claim_all = |shares: &Shares, own| {
            let claims = shares.in_claiming_order(own).flat_map(|share| std::iter::from_fn(|| share.claim()));
            Vec::from_iter(claims.flatten())
        };
        let workers_side = Arc::clone(&shares);
        let worker = thread::spawn(move || claim_all(&workers_side, 1));
        let mut cells = claim_all(&shares, 0);
        cells.extend(worker.join().unwrap());
        cells.sort();
        assert_eq!(cells, [10, 11, 12]);
    });
}
