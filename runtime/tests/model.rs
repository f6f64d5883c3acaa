//! The pool and the progress of commands under loom, which tries each order of events that the memory model
//! allows. It reports a thread that sleeps for ever, and any access to a `Cell` that is not ordered with the others.

#[expect(dead_code, reason = "the models use a part")]
#[path = "../src/pool/mod.rs"]
mod pool;
#[path = "../src/queue/progress.rs"]
mod progress;

mod sync {
    pub use loom::cell::Cell;
    pub use loom::sync::atomic::{AtomicU64, AtomicUsize, Ordering, fence};
    pub use loom::sync::{Condvar, Mutex, MutexGuard};

    /// Loom has no time-outs. So each look at the clock is a second after the last, which makes all work
    /// overdue, and the stand-in is called for it instead of being woken by its alarm.
    pub fn now() -> u64 {
        static TIME: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(0);
        TIME.fetch_add(1_000_000_000, Ordering::Relaxed)
    }

    /// One look stands for a spin of any length.
    pub fn spin_until(_shares_core: bool, mut ready: impl FnMut() -> bool) -> bool {
        ready()
    }

    pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
        mutex.lock().unwrap()
    }
}

use std::convert::identity;
use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use loom::thread;
use pool::{Command, Crew, Division, Next, Outcome, Pool, Task};
use progress::{Progress, Stage};
use sync::{Cell, Condvar, Mutex, lock};

/// `NCPU_LOOM_PREEMPTIONS` adds to each model's bound, for a deeper search by hand.
fn check(preemptions: usize, body: impl Fn() + Send + Sync + 'static) {
    let mut model = loom::model::Builder::new();
    let more = std::env::var("NCPU_LOOM_PREEMPTIONS").map_or(0, |count| count.parse().unwrap());
    (model.preemption_bound, model.max_branches) = (Some(preemptions + more), 10_000);
    model.check(body);
}

/// A pool whose workers can be stopped. Its own flag and list are not part of the model.
struct Machine {
    pool: Pool,
    crew: Crew,
    stops: AtomicBool,
    threads: std::sync::Mutex<Vec<(usize, thread::JoinHandle<()>)>>,
}

// SAFETY: loom runs one thread at a time, and checks each access to a cell.
unsafe impl Sync for Machine {}
// SAFETY: as above.
unsafe impl Send for Machine {}

impl Machine {
    fn new(workers: usize, keeps_seat: bool) -> Arc<Self> {
        Arc::new_cyclic(|machine: &Weak<Self>| {
            let machine = machine.clone();
            let start_thread = move |worker| {
                let [machine, own] = [(); 2].map(|()| machine.upgrade().unwrap());
                let thread = thread::spawn(move || {
                    while !own.stops.load(Relaxed) {
                        own.pool.serve(worker, true);
                    }
                });
                machine.threads.lock().unwrap().push((worker, thread));
                true
            };
            let (pool, crew) =
                (Pool::new(workers, start_thread), Crew::new(0, &vec![0; workers], keeps_seat));
            Self { pool, crew, stops: AtomicBool::new(false), threads: Default::default() }
        })
    }

    fn stop(&self) {
        self.stops.store(true, Relaxed);
        while let Some((worker, thread)) = { self.threads.lock().unwrap().pop() } {
            sync::fence(sync::Ordering::SeqCst);
            self.pool.call(worker);
            thread.join().unwrap();
        }
    }
}

/// A launch with a cell for each thread, which counts how often each has run.
struct Launch {
    machine: Arc<Machine>,
    runs: Vec<Cell<u32>>,
    /// In an ordered launch, each cell waits until all have begun.
    meeting: Option<(Mutex<usize>, Condvar)>,
    progress: Progress<()>,
}

// SAFETY: as for `Machine`.
unsafe impl Sync for Launch {}

impl Launch {
    fn new(machine: &Arc<Machine>, cells: usize, is_ordered: bool) -> Arc<Self> {
        Arc::new(Self {
            machine: Arc::clone(machine),
            runs: (0..cells).map(|_| Cell::new(0)).collect(),
            meeting: is_ordered.then(|| (Mutex::new(0), Condvar::new())),
            progress: Progress::new(Stage::Ready, 0),
        })
    }

    fn division(&self) -> Division {
        let threads = self.runs.len();
        Division { cells: 0..threads as u64, threads, ordered_chunk: self.meeting.as_ref().map(|_| 1) }
    }

    fn run_blocking(&self) {
        assert!(self.machine.pool.run(&self.machine.crew, self, self.division()).is_whole);
    }

    fn post(self: &Arc<Self>) {
        self.machine.pool.post(&self.machine.crew, Arc::clone(self) as _, sync::now());
    }

    fn begin(self: Arc<Self>, worker: Option<usize>) -> Next {
        self.progress.advance(Stage::Running, identity)?;
        let Machine { pool, crew, .. } = &*self.machine;
        if worker.is_none() {
            pool.retract(&*self);
        }
        // SAFETY: the launch holds the machine.
        unsafe { pool.launch(crew, Arc::clone(&self) as _, self.division(), worker, None) }
    }

    /// Waits as a queue does, or else without taking part.
    fn wait(self: &Arc<Self>, takes_part: bool) {
        loop {
            let news = self.progress.news();
            match news.stage() {
                Stage::Finished => return self.assert_runs(1),
                Stage::Ready if takes_part => _ = Arc::clone(self).begin(None),
                Stage::Running if takes_part && self.machine.pool.join(&**self) => {}
                _ => self.progress.wait(news, None),
            }
        }
    }

    fn assert_runs(&self, count: u32) {
        assert!(self.runs.iter().all(|runs| runs.get() == count));
    }
}

impl Task for Launch {
    fn take_part(&self, claims: &mut dyn Iterator<Item = Range<u64>>) {
        for runs in claims.flatten().map(|cell| &self.runs[cell as usize]) {
            runs.set(runs.get() + 1);
            if let Some((arrived, changed)) = &self.meeting {
                let mut arrived = lock(arrived);
                *arrived += 1;
                changed.notify_all();
                while *arrived < self.runs.len() {
                    arrived = changed.wait(arrived).unwrap();
                }
            }
        }
    }
}

impl Command for Launch {
    fn start(self: Arc<Self>, worker: usize) -> Next {
        self.begin(Some(worker))
    }

    fn announce_seats(&self) {
        self.progress.announce();
    }

    fn finish(self: Arc<Self>, outcome: Outcome, _worker: Option<usize>) -> Next {
        assert!(outcome.is_whole && self.progress.advance(Stage::Finished, identity).is_some());
        None
    }
}

#[test]
fn an_offer_is_run_whole_or_taken_back_and_a_team_can_be_used_again() {
    check(4, || {
        let machine = Machine::new(2, false);
        let launch = Launch::new(&machine, 2, false);
        for round in 1..=2 {
            launch.run_blocking();
            launch.assert_runs(round);
        }
        machine.stop();
    });
}

#[test]
fn offers_and_thefts_pass_through_a_tree_of_two_levels() {
    check(2, || {
        let machine = Machine::new(4, false);
        let launch = Launch::new(&machine, 4, false);
        launch.run_blocking();
        launch.assert_runs(1);
        machine.stop();
    });
}

#[test]
fn a_posted_command_is_not_lost_on_a_worker_that_was_busy_or_called_in_vain() {
    check(2, || {
        let machine = Machine::new(2, false);
        let [posted, blocking] = [1, 2].map(|cells| Launch::new(&machine, cells, false));
        let (poster, own) = (Arc::clone(&posted), Arc::clone(&machine));
        // The command is for worker 1 alone, to which the other launch makes its offer.
        let crew = Crew::new(1, &[0], false);
        let poster = thread::spawn(move || own.pool.post(&crew, poster, 0));
        blocking.run_blocking();
        posted.wait(false);
        poster.join().unwrap();
        machine.stop();
    });
}

#[test]
fn a_waiter_starts_or_joins_its_command() {
    for is_ordered in [false, true] {
        check(2, move || {
            let machine = Machine::new(2, true);
            let launch = Launch::new(&machine, 2, is_ordered);
            launch.post();
            launch.wait(true);
            machine.stop();
        });
    }
}

#[test]
fn two_launches_that_need_every_thread_both_finish_without_a_waiter() {
    for keeps_seat in [false, true] {
        check(1, move || {
            let machine = Machine::new(2, keeps_seat);
            let launches = [(); 2].map(|()| Launch::new(&machine, 2, true));
            launches.iter().for_each(Launch::post);
            launches.iter().for_each(|launch| launch.wait(false));
            machine.stop();
        });
    }
}

#[test]
fn a_follower_becomes_ready_once_and_sees_what_both_its_dependencies_wrote() {
    check(3, || {
        let dependencies =
            [(); 2].map(|()| loom::sync::Arc::new((Progress::new(Stage::Running, 0), Cell::new(0))));
        let follower = Arc::new(Progress::<()>::new(Stage::Queued, 3));
        let unblock = |follower: &Progress<()>| {
            follower.unblock().then(|| follower.advance(Stage::Ready, identity).unwrap())
        };
        let threads = dependencies.clone().map(|dependency| {
            thread::spawn(move || {
                dependency.1.set(1);
                let followers: Vec<Arc<_>> = dependency.0.advance(Stage::Finished, identity).unwrap();
                followers.iter().for_each(|follower| _ = unblock(follower));
            })
        });
        for dependency in &dependencies {
            let _ = dependency.0.follow(Stage::Finished, Arc::clone(&follower)).map_err(|own| unblock(&own));
        }
        unblock(&follower);
        while let news = follower.news()
            && news.stage() != Stage::Ready
        {
            follower.wait(news, None);
        }
        assert!(dependencies.iter().all(|dependency| dependency.1.get() == 1));
        threads.into_iter().for_each(|thread| thread.join().unwrap());
    });
}
