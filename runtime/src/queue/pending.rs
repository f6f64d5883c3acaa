//! The unfinished commands of all queues, for whoever is about to take memory or code away from them: by
//! freeing it, by unloading it, or by ending the process.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use super::Event;
use super::command::Work;
use super::node::Node;
use super::progress::Stage;
use crate::process::Process;
use crate::sync::lock;
use crate::{Kernel, Span};

/// `exit` gives up when no command has finished for this long, unless one is running that is sure to end. A
/// kernel cannot be stopped, and may be waiting for ever.
const EXIT_PATIENCE: Duration = Duration::from_millis(500);

/// Set if `exit` has given up on some commands. Nothing waits for them of its own accord after that.
static HAS_GIVEN_UP: AtomicBool = AtomicBool::new(false);

thread_local! {
    static IS_HELPING: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn register(node: &Arc<Node>) {
    static EXIT_HANDLER: Once = Once::new();
    // SAFETY: the handler's code is never unloaded.
    EXIT_HANDLER.call_once(|| _ = unsafe { libc::atexit(drain_at_exit) });
    lock(&node.process.commands).push(Arc::clone(node));
}

fn select(is_wanted: impl Fn(&Node) -> bool) -> Vec<Event> {
    let Some(process) = Process::existing() else { return Vec::new() };
    let mut commands = lock(&process.commands);
    commands.sweep().iter().filter(|node| is_wanted(node)).cloned().map(Event::of).collect()
}

pub fn all() -> Vec<Event> {
    select(|_| true)
}

pub fn users_of(span: Span) -> Vec<Event> {
    select(|node| node.work.names(span))
}

pub fn launches_of(kernels: &HashSet<Kernel>) -> Vec<Event> {
    select(|node| matches!(node.work.get(), Work::Launch(launch) if kernels.contains(&launch.kernel)))
}

/// Whether kernels may be running while the process ends.
pub fn are_left_running() -> bool {
    HAS_GIVEN_UP.load(Relaxed)
}

/// Keeps something alive until the commands have finished.
pub fn keep_for(commands: &[Event], kept: Arc<impl Send + Sync + 'static>) {
    for command in commands {
        let kept = Arc::clone(&kept);
        command.on(Stage::Finished, move |_| drop(kept));
    }
}

/// Waits for the commands, and leaves their failures to be reported elsewhere.
pub fn wait_for(commands: &[Event]) {
    if !are_left_running() {
        commands.iter().filter_map(Event::node).for_each(Node::wait);
    }
}

/// Notes, while it lives, that the calling thread may be running a part of a command.
pub struct Helping(bool);

impl Helping {
    pub fn begin() -> Self {
        Self(IS_HELPING.replace(true))
    }
}

impl Drop for Helping {
    fn drop(&mut self) {
        IS_HELPING.set(self.0);
    }
}

/// It runs before the destructors of the objects that the program made before its first command, which may
/// free memory that commands use.
extern "C" fn drain_at_exit() {
    let commands = all();
    let nodes = || commands.iter().filter_map(Event::node);
    let finished = || nodes().filter(|node| node.stage() == Stage::Finished).count();
    // If a signal's handler calls `exit` in the middle of a command, that one can never finish.
    let is_sure_to_end =
        |node: &Arc<Node>| node.stage() == Stage::Running && node.work.ends_unaided() && !IS_HELPING.get();
    let mut finished_before = finished();
    for node in nodes() {
        while !finishes_within(node, EXIT_PATIENCE) {
            let is_busy = nodes().any(is_sure_to_end);
            if std::mem::replace(&mut finished_before, finished()) == finished_before && !is_busy {
                HAS_GIVEN_UP.store(true, Relaxed);
                return print_unknown_failure();
            }
        }
    }
    print_unknown_failure();
}

fn finishes_within(node: &Node, patience: Duration) -> bool {
    let deadline = Instant::now() + patience;
    loop {
        let (news, left) = (node.progress.news(), deadline.saturating_duration_since(Instant::now()));
        if news.stage() == Stage::Finished || left.is_zero() {
            return news.stage() == Stage::Finished;
        }
        node.progress.wait(news, Some(left));
    }
}

fn print_unknown_failure() {
    if let Some(process) = Process::existing() {
        let mut commands = lock(&process.commands);
        commands.sweep();
        commands.incident.as_deref().inspect(|incident| incident.print_if_unknown());
    }
}
