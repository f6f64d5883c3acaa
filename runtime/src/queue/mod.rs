//! Queues, their commands and their events.
//!
//! A command that is ready and sure to be short runs at once on the thread that submits it, and allocates
//! nothing unless it is profiled. It holds its queue's lock meanwhile, so other threads see it as one step.
//! Any other is copied (`command`) into a `node` of a graph, and `submit` returns.

mod backlog;
mod calls;
mod command;
mod event;
mod exit;
mod failure;
mod index;
mod node;
mod observation;
pub mod pending;
mod progress;

use std::sync::{Arc, MutexGuard, Weak};
use std::time::Duration;

pub use calls::call_back;
pub use command::Command;
pub use event::{Event, UserEvent};
pub use failure::Failure;
pub use node::Times;
pub use progress::Stage;

use crate::errno::KeptErrno;
use crate::error::Result;
use crate::fork::Lock;
use crate::launch::Tiny;
use crate::process::Process;
use crate::sync::now;
use crate::{Argument, Device, Kernel, Range, settings};
use backlog::Backlog;
use command::{KeptWork, Work};
use event::State;
use node::Node;
use observation::{Observation, Observer};

/// A thread that gets this many commands ahead of its queue pauses, so that memory stays bounded.
const BACKLOG_LIMIT: usize = 1024;
/// The pause lasts until this many of them have finished.
const PAUSE_COMMANDS: usize = 64;
/// It ends early if one makes no progress for this long, since that one may be waiting for the thread.
const PAUSE_PATIENCE: Duration = Duration::from_millis(10);

/// How a queue runs its commands. The default is in order, without profiling.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct QueueOptions {
    /// A command waits only for the events that it is given, and for barriers.
    pub out_of_order: bool,
    /// Events have [`Times`].
    pub profiling: bool,
}

/// Any thread may use it. Its commands go on after it has been dropped.
pub struct Queue {
    device: Device,
    options: QueueOptions,
    is_synchronous: bool,
    observer: Option<Observer>,
    /// Whether nobody wants to know when a command runs.
    is_untimed: bool,
    contents: Lock<Contents>,
}

struct Contents {
    backlog: Backlog,
    /// The command that all later ones wait for: the latest if the queue is in order, or else the latest barrier.
    gate: Option<Arc<Node>>,
    /// The latest marker or barrier that waits for all earlier commands, and so stands for them in the next.
    join: Weak<Node>,
    pause_at: usize,
}

impl Queue {
    pub fn new(device: &Device, options: QueueOptions) -> Self {
        exit::watch_this_thread();
        let observer = Observer::new();
        Self {
            device: device.clone(),
            options,
            observer,
            is_untimed: !options.profiling && observer.is_none(),
            is_synchronous: settings().is_ok_and(|settings| settings.is_synchronous),
            contents: Lock::new(Contents {
                backlog: Backlog::default(),
                gate: None,
                join: Weak::new(),
                pause_at: BACKLOG_LIMIT,
            }),
        }
    }

    /// Has a command run once the events in `after`, and its turn, have come. After an error nothing has run.
    ///
    /// If one of those events fails, so does the command, without running. So it does if the command before
    /// it in order has failed and nobody has been told yet.
    ///
    /// # Safety
    /// The memory that the command touches, and a kernel's code, stay valid until it has finished.
    #[inline(always)]
    pub unsafe fn submit<'event>(
        &self,
        command: Command,
        after: impl IntoIterator<Item = &'event Event>,
    ) -> Result<Event> {
        // SAFETY: the caller's promise.
        unsafe { self.enqueue(command, after.into_iter(), false) }
    }

    /// As [`submit`](Self::submit), but it returns once the command has finished, which is cheaper than
    /// waiting afterwards. The event says whether the command failed.
    ///
    /// # Safety
    /// As for `submit`.
    #[inline(always)]
    pub unsafe fn submit_and_wait<'event>(
        &self,
        command: Command,
        after: impl IntoIterator<Item = &'event Event>,
    ) -> Result<Event> {
        // SAFETY: the caller's promise.
        unsafe { self.enqueue(command, after.into_iter(), true) }
    }

    /// Waits for all commands that have been submitted, and takes part in them. It gives the first failure of
    /// which nobody has been told.
    #[inline]
    pub fn finish(&self) -> std::result::Result<(), Failure> {
        let mut contents = self.contents.lock();
        contents.backlog.trim();
        if !contents.backlog.nodes().is_empty() {
            contents = self.wait_for_backlog(contents);
        }
        let incident = contents.backlog.incident.take().filter(|incident| !incident.is_known());
        incident.map_or(Ok(()), |incident| Err(incident.report()))
    }

    /// Whether [`finish`](Self::finish) is known to have nothing to do or to report. This never waits.
    #[inline]
    pub fn is_at_rest(&self) -> bool {
        self.contents
            .try_lock()
            .is_some_and(|own| own.backlog.nodes().is_empty() && own.backlog.incident.is_none())
    }

    /// Whether all its commands have finished.
    pub fn is_empty(&self) -> bool {
        let mut contents = self.contents.lock();
        contents.backlog.trim();
        contents.backlog.nodes().is_empty()
    }

    /// When these have finished, so have all the commands that have been submitted.
    pub fn last_commands(&self) -> Vec<Event> {
        let mut contents = self.contents.lock();
        let nodes = contents.backlog.sweep();
        let count = if self.options.out_of_order { nodes.len() } else { 1 };
        nodes.iter().rev().take(count).cloned().map(Event::of).collect()
    }

    fn wait_for_backlog(&self, contents: MutexGuard<Contents>) -> MutexGuard<'_, Contents> {
        let nodes = contents.backlog.nodes();
        // In order, the last command waits for all the others.
        let first = if self.options.out_of_order { 0 } else { nodes.len() - 1 };
        let (last, earlier) =
            (nodes.back().cloned(), Vec::from_iter(nodes.range(first..nodes.len() - 1).cloned()));
        drop(contents);
        earlier.iter().chain(&last).for_each(Node::wait);
        let mut contents = self.contents.lock();
        contents.backlog.sweep();
        contents
    }

    /// # Safety
    /// As for `submit`.
    #[inline(always)]
    unsafe fn enqueue<'event>(
        &self,
        command: Command,
        after: impl Iterator<Item = &'event Event>,
        waits: bool,
    ) -> Result<Event> {
        let mut after = after.peekable();
        if let Command::Launch { kernel, arguments, range } = command {
            while after.next_if(|event| event.ran_at_once()).is_some() {}
            if after.peek().is_none() && self.run_if_tiny(kernel, arguments, range) {
                return Ok(Event(State::Complete));
            }
        }
        // SAFETY: the caller's promise.
        unsafe { self.enqueue_any(command, unmet(after), waits) }
    }

    /// The fastest path, for a launch that waits for no event. False means that nothing has run.
    #[inline(never)]
    fn run_if_tiny(&self, kernel: Kernel, arguments: &[Argument], range: &Range) -> bool {
        let contents = self.contents.lock();
        let is_free = contents.gate.is_none() && self.is_untimed;
        is_free && Tiny::new(kernel, arguments, range).map(Tiny::run).is_some()
    }

    /// # Safety
    /// As for `submit`.
    #[inline(never)]
    unsafe fn enqueue_any(&self, command: Command, mut after: Unmet, waits: bool) -> Result<Event> {
        let is_barrier = matches!(command, Command::Barrier);
        let follows_all = (is_barrier || matches!(command, Command::Marker)) && after.is_empty_list;
        let role = Role { is_barrier, follows_all };
        let _errno = KeptErrno::new();
        let observation = self.observer.and_then(|observer| observer.observe(&command));
        let work = Work::new(command, self.device.threads())?;
        let mut contents = self.contents.lock();
        if contents.gate.is_some() || follows_all {
            self.add_order(&mut contents, follows_all, &mut after.nodes);
        }
        if after.nodes.is_empty() && work.is_short() {
            let started = self.options.profiling.then(now);
            match observation {
                None => work.run_short()?,
                Some(observation) => {
                    observation.around(&work, || work.run_short()).map(|()| observation.finish(&work))?
                }
            }
            let times =
                started.map(|started| Times { submitted: started, ready: started, started, ended: now() });
            return Ok(Event(times.map_or(State::Complete, |times| State::Timed(Arc::new(times)))));
        }
        // SAFETY: the caller's promise.
        self.defer(unsafe { KeptWork::new(work) }, observation, after.nodes, contents, role, waits)
    }

    /// Adds the commands of this queue that a new one must wait for.
    fn add_order(&self, contents: &mut Contents, follows_all: bool, nodes: &mut Vec<Arc<Node>>) {
        if follows_all && self.options.out_of_order {
            contents.backlog.trim();
            for node in contents.backlog.nodes().iter().rev() {
                if node.stage() != Stage::Finished {
                    nodes.push(Arc::clone(node));
                }
                if Arc::as_ptr(node) == contents.join.as_ptr() {
                    break;
                }
            }
        }
        // In a forked child, a queue starts empty.
        let is_passed = |gate: &mut Arc<Node>| {
            let is_settled = || gate.incident().is_none_or(|incident| incident.is_known());
            !gate.process.is_current() || (gate.stage() == Stage::Finished && is_settled())
        };
        contents.gate.take_if(is_passed);
        nodes.extend(contents.gate.clone());
    }

    fn defer(
        &self,
        work: KeptWork,
        observation: Option<Box<Observation>>,
        dependencies: Vec<Arc<Node>>,
        mut contents: MutexGuard<Contents>,
        role: Role,
        waits: bool,
    ) -> Result<Event> {
        let (process, device) = (Process::current()?, self.device.clone());
        let node = Node::command(work, observation, process, device, dependencies, self.options.profiling);
        // A command behind a user event cannot be waited for here, since this thread may be the one to finish it.
        let waits = waits || (self.is_synchronous && !node.is_gated);
        if role.is_barrier || !self.options.out_of_order {
            contents.gate = Some(Arc::clone(&node));
        }
        if role.follows_all {
            contents.join = Arc::downgrade(&node);
        }
        contents.backlog.push(Arc::clone(&node));
        let is_far_ahead = contents.backlog.nodes().len() >= contents.pause_at;
        drop(contents);
        exit::prepare();
        pending::register(&node);
        node.release(waits);
        if waits {
            node.wait();
        } else if is_far_ahead {
            self.pause();
        }
        Ok(Event::of(node))
    }

    /// Lets the workers catch up. If they cannot, the backlog may double before the next pause.
    #[cold]
    fn pause(&self) {
        let oldest =
            Vec::from_iter(self.contents.lock().backlog.sweep().iter().take(PAUSE_COMMANDS).cloned());
        let is_moving = oldest.iter().all(|node| {
            loop {
                let news = node.progress.news();
                if news.stage() == Stage::Finished {
                    return true;
                }
                node.progress.wait(news, Some(PAUSE_PATIENCE));
                if node.progress.news() == news {
                    return false;
                }
            }
        });
        let mut contents = self.contents.lock();
        let length = contents.backlog.sweep().len();
        contents.pause_at =
            BACKLOG_LIMIT.max(if is_moving { length + PAUSE_COMMANDS / 2 } else { 2 * length });
    }
}

/// How a command stands to the others of its queue.
#[derive(Clone, Copy)]
struct Role {
    is_barrier: bool,
    follows_all: bool,
}

/// The events of a wait list that have not completed, last first.
struct Unmet {
    nodes: Vec<Arc<Node>>,
    is_empty_list: bool,
}

#[inline(never)]
fn unmet<'event>(events: impl IntoIterator<Item = &'event Event>) -> Unmet {
    let mut unmet = Unmet { nodes: Vec::new(), is_empty_list: true };
    for event in events {
        unmet.is_empty_list = false;
        let is_unmet = |node: &&Arc<Node>| node.stage() != Stage::Finished || node.incident().is_some();
        unmet.nodes.extend(event.node().filter(is_unmet).cloned());
    }
    unmet.nodes.reverse();
    unmet
}
