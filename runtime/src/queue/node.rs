//! A command that did not run at once, in the graph of those that wait for each other.
//!
//! The thread that removes a command's last blocker makes it ready. A worker goes straight on to it if it can.
//! Otherwise it goes to the pool, unless a thread is known to wait for it, which then starts it itself.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, OnceLock};

use super::calls::{self, Due, HeldUp};
use super::command::KeptWork;
use super::failure::{Failure, Incident};
use super::observation::Observation;
use super::progress::{Progress, Stage};
use crate::Device;
use crate::errno::KeptErrno;
use crate::helping::Helping;
use crate::pool::{self, Next, Outcome, STAND_IN, Task};
use crate::process::Process;
use crate::sync::{lock, now};

/// When a command reached each stage, on the clock of [`now`](crate::now).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Times {
    pub submitted: u64,
    pub ready: u64,
    pub started: u64,
    pub ended: u64,
}

pub type Callback = Box<dyn FnOnce(Arc<Node>) + Send>;

pub enum Follower<Call = Callback> {
    Command(Arc<Node>),
    Callback(Call),
}

pub struct Node {
    pub work: KeptWork,
    observation: Option<Box<Observation>>,
    pub progress: Progress<Follower>,
    pub process: &'static Process,
    /// `None` for a user event.
    device: Option<Device>,
    /// The commands that it waits for, oldest last. They are forgotten once it is ready.
    dependencies: Mutex<Vec<Arc<Node>>>,
    /// Whether it was submitted behind a user event that had not finished.
    pub is_gated: bool,
    /// Whether waiting for it may be in vain until the program does something more.
    pub may_stall: bool,
    /// Whether a callback or a host function submitted it.
    pub is_from_call: bool,
    /// Its position among the commands of all queues.
    pub number: AtomicU64,
    /// Whether its work has begun, which follows the callbacks for [`Stage::Running`].
    has_begun: AtomicBool,
    /// Whether a thread has taken more groups of a kernel that may wait, since somebody last asked.
    has_taken_groups: AtomicBool,
    /// Whether a thread waits for it, and so will take part in it.
    is_awaited: AtomicBool,
    incident: OnceLock<Arc<Incident>>,
    /// When it was submitted.
    pub since: u64,
    /// When it reached each later stage, if its queue profiles.
    times: Option<[AtomicU64; 3]>,
}

/// What is left to do after commands have reached new stages.
#[derive(Default)]
struct Aftermath {
    unblocked: Vec<Arc<Node>>,
    callbacks: Vec<(Due, Arc<Node>, Callback)>,
}

impl Node {
    /// It stays queued until it is given to [`Node::release`].
    pub fn command(
        work: KeptWork,
        observation: Option<Box<Observation>>,
        process: &'static Process,
        device: Device,
        dependencies: Vec<Arc<Node>>,
        profiles: bool,
    ) -> Arc<Self> {
        let may_hold_up = |node: &Arc<Node>| node.may_stall && node.stage() != Stage::Finished;
        Arc::new(Self {
            may_stall: !work.ends_unaided() || !device.is_whole() || dependencies.iter().any(may_hold_up),
            is_from_call: calls::is_inside_one(),
            number: AtomicU64::new(0),
            has_begun: AtomicBool::new(false),
            has_taken_groups: AtomicBool::new(false),
            work,
            observation,
            progress: Progress::new(Stage::Queued, dependencies.len() + 1),
            process,
            device: Some(device),
            is_gated: dependencies.iter().any(|node| node.is_gated && node.stage() != Stage::Finished),
            dependencies: Mutex::new(dependencies),
            is_awaited: AtomicBool::new(false),
            incident: OnceLock::new(),
            since: now(),
            times: profiles.then(Default::default),
        })
    }

    pub fn user_event(process: &'static Process) -> Arc<Self> {
        Arc::new(Self {
            work: KeptWork::NOTHING,
            observation: None,
            progress: Progress::new(Stage::Ready, 0),
            process,
            device: None,
            is_gated: true,
            may_stall: true,
            is_from_call: false,
            number: AtomicU64::new(0),
            has_begun: AtomicBool::new(false),
            has_taken_groups: AtomicBool::new(false),
            dependencies: Mutex::default(),
            is_awaited: AtomicBool::new(false),
            incident: OnceLock::new(),
            since: 0,
            times: None,
        })
    }

    /// In a forked child, a command of the parent's has finished. None of its locks may be taken there.
    #[inline]
    pub fn stage(&self) -> Stage {
        match self.progress.news().stage() {
            Stage::Finished => Stage::Finished,
            _ if !self.process.is_current() => Stage::Finished,
            stage => stage,
        }
    }

    /// Why a command that has finished did not complete.
    #[inline]
    pub fn incident(&self) -> Option<Arc<Incident>> {
        match self.progress.news().stage() {
            Stage::Finished => self.incident.get().cloned(),
            _ => (!self.process.is_current()).then(|| Incident::new(Failure::Forked)),
        }
    }

    /// Whether a command that is running needs nothing more of the program.
    pub fn is_sure_to_end(&self) -> bool {
        self.work.ends_unaided() && self.has_begun.load(Relaxed)
    }

    pub fn take_news_of_groups(&self) -> bool {
        self.has_taken_groups.swap(false, Relaxed)
    }

    pub fn times(&self) -> Option<Times> {
        let [ready, started, ended] = self.times.as_ref()?.each_ref().map(|time| time.load(Relaxed));
        Some(Times { submitted: self.since, ready, started, ended })
    }

    /// Lets a new command run once its dependencies have finished.
    pub fn release(self: &Arc<Self>, will_be_awaited: bool) {
        self.is_awaited.store(will_be_awaited && self.takes_help(), Relaxed);
        for dependency in lock(&self.dependencies).iter() {
            let follower = Follower::Command(Arc::clone(self));
            if dependency.stage() == Stage::Finished
                || dependency.progress.follow(Stage::Finished, follower).is_err()
            {
                self.progress.unblock();
            }
        }
        if self.progress.unblock() {
            let mut aftermath = Aftermath::default();
            self.make_ready(&mut None, &mut aftermath);
            aftermath.settle(None);
        }
    }

    pub fn on_stage(self: &Arc<Self>, stage: Stage, callback: Callback) {
        let follower = Follower::Callback(callback);
        let due = if self.stage() >= stage { Err(follower) } else { self.progress.follow(stage, follower) };
        if let Err(Follower::Callback(callback)) = due {
            call(Due::new(), Arc::clone(self), callback);
        }
    }

    /// Finishes the command, and gives a worker the one that it should start next.
    pub fn conclude(self: &Arc<Self>, result: Result<(), Failure>, worker: Option<usize>) -> Next {
        if let Err(failure) = result {
            self.incident.get_or_init(|| Incident::new(failure));
        }
        if let Some(observation) = &self.observation {
            observation.finish(self.work.get());
        }
        let mut aftermath = Aftermath::default();
        self.advance(Stage::Finished, &mut aftermath);
        aftermath.settle(worker)
    }

    /// Waits for the command, taking part in it and in those that it waits for. The thread runs no other
    /// command, since that one might be waiting for the thread's own next step.
    pub fn wait(self: &Arc<Self>) {
        if self.stage() == Stage::Finished {
            return;
        }
        let _during = (KeptErrno::new(), Helping::begin(), HeldUp::begin());
        let mut path = Vec::new();
        loop {
            let node = path.last().unwrap_or(self);
            node.is_awaited.store(node.takes_help(), Relaxed);
            let news = node.progress.news();
            match news.stage() {
                Stage::Finished if path.is_empty() => return,
                Stage::Finished => _ = path.pop(),
                Stage::Queued => match node.unfinished_dependency() {
                    Some(dependency) => path.push(dependency),
                    None => node.progress.wait(news, None),
                },
                Stage::Ready if node.takes_help() => _ = Arc::clone(node).run(None),
                Stage::Running if node.takes_help() && node.process.pool.join(&**node) => {}
                Stage::Ready | Stage::Running => node.progress.wait(news, None),
            }
        }
    }

    fn takes_help(&self) -> bool {
        self.device.as_ref().is_some_and(Device::is_whole)
    }

    /// The oldest, which is the likeliest to be running. Those that have completed are dropped on the way.
    fn unfinished_dependency(&self) -> Option<Arc<Node>> {
        let mut dependencies = lock(&self.dependencies);
        while dependencies
            .pop_if(|node| node.stage() == Stage::Finished && node.incident().is_none())
            .is_some()
        {}
        dependencies.iter().rfind(|node| node.stage() != Stage::Finished).cloned()
    }

    /// False if another thread got there first.
    fn advance(self: &Arc<Self>, stage: Stage, aftermath: &mut Aftermath) -> bool {
        if let Some(times) = &self.times {
            // Of two threads that try to start the command, the first sets the time.
            let time = now();
            times[..stage as usize]
                .iter()
                .for_each(|slot| _ = slot.compare_exchange(0, time, Relaxed, Relaxed));
        }
        // A callback is due before the stage shows, so that `exit` cannot slip between the two.
        let prepare = |follower| match follower {
            Follower::Command(node) => Follower::Command(node),
            Follower::Callback(callback) => Follower::Callback((Due::new(), callback)),
        };
        let Some(followers) = self.progress.advance(stage, prepare) else { return false };
        for follower in followers {
            match follower {
                Follower::Command(node) if node.progress.unblock() => aftermath.unblocked.push(node),
                Follower::Command(_) => {}
                Follower::Callback((due, callback)) => {
                    aftermath.callbacks.push((due, Arc::clone(self), callback))
                }
            }
        }
        true
    }

    /// Gives the command if the worker should start it, in which case the worker is no longer free.
    fn make_ready(self: &Arc<Self>, worker: &mut Option<usize>, aftermath: &mut Aftermath) -> Next {
        let dependencies = std::mem::take(&mut *lock(&self.dependencies));
        let incident = dependencies.iter().find_map(|dependency| dependency.incident());
        if incident.is_some() || self.work.is_nothing() {
            incident.map(|incident| self.incident.set(incident));
            // The node may be dropped under a lock, where the user's destructors must not run.
            drop(self.work.get().take_function());
            self.advance(Stage::Finished, aftermath);
            return None;
        }
        self.advance(Stage::Ready, aftermath);
        let (pool, is_awaited) = (&self.process.pool, self.is_awaited.load(Relaxed));
        let is_suited = |worker: &mut usize| {
            !(is_awaited && *worker == STAND_IN) && pool.may_continue(self.crew(), *worker)
        };
        if worker.take_if(is_suited).is_some() {
            return Some(Arc::clone(self) as _);
        }
        if !is_awaited {
            pool.post(self.crew(), Arc::clone(self) as _, self.since);
        }
        None
    }

    fn crew(&self) -> &pool::Crew {
        self.device.as_ref().expect("a user event is never run").crew(self.process)
    }

    /// Starts a ready command, unless another thread has.
    pub fn run(self: Arc<Self>, worker: Option<usize>) -> Next {
        let (pool, mut aftermath) = (&self.process.pool, Aftermath::default());
        if !self.advance(Stage::Running, &mut aftermath) {
            return None;
        }
        if worker.is_none() {
            pool.retract(&*self);
        }
        aftermath.settle(None);
        self.has_begun.store(true, Relaxed);
        let begin = || self.work.get().job().map(|job| job.begin());
        let begun = self
            .observation
            .as_ref()
            .map_or_else(begin, |observation| observation.around(self.work.get(), begin));
        let result = match begun {
            Some(Ok(Some(division))) => {
                let since = (!self.is_awaited.load(Relaxed)).then_some(self.since);
                // SAFETY: the node holds its device, and the process is never freed.
                return unsafe { pool.launch(self.crew(), Arc::clone(&self) as _, division, worker, since) };
            }
            Some(begun) => begun.map(drop).map_err(Failure::Error),
            None => self.work.get().call(),
        };
        self.conclude(result, worker)
    }
}

impl Aftermath {
    /// This is a loop and not a recursion, since a long chain of commands may finish at once.
    fn settle(mut self, mut worker: Option<usize>) -> Next {
        let mut next = None;
        while let Some(node) = self.unblocked.pop() {
            // A callback may take long, so a worker that has one to run hands the commands on.
            worker = worker.filter(|_| self.callbacks.is_empty());
            next = node.make_ready(&mut worker, &mut self).or(next);
        }
        self.callbacks.into_iter().for_each(|(due, node, callback)| call(due, node, callback));
        next
    }
}

fn call(due: Due, node: Arc<Node>, callback: Callback) {
    due.call_back(|| callback(node));
}

impl Task for Node {
    fn take_part(&self, claims: &mut dyn Iterator<Item = Range<u64>>) {
        let Some(job) = self.work.get().job() else { return };
        if !self.work.may_wait() {
            return job.take_part(claims);
        }
        // The flag is seldom written, so the threads share its cache line in peace.
        job.take_part(&mut claims.inspect(|_| {
            if !self.has_taken_groups.load(Relaxed) {
                self.has_taken_groups.store(true, Relaxed);
            }
        }));
    }
}

impl pool::Command for Node {
    fn start(self: Arc<Self>, worker: usize) -> Next {
        self.run(Some(worker))
    }

    fn announce_seats(&self) {
        self.progress.announce();
    }

    fn finish(self: Arc<Self>, outcome: Outcome, worker: Option<usize>) -> Next {
        let result = self.work.get().job().map_or(Ok(()), |job| job.end(outcome));
        self.conclude(result.map_err(Failure::Error), worker)
    }
}
