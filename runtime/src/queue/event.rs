//! Events, through which the user follows commands.

use std::sync::Arc;

use super::calls::call_back;
use super::failure::Failure;
use super::node::{Node, Times};
use super::progress::Stage;
use crate::error::Result;
use crate::process::Process;

/// The state of a command or of a [`UserEvent`]. Dropping it does not affect the command.
#[derive(Clone)]
pub struct Event(pub(super) State);

#[derive(Clone)]
pub(super) enum State {
    /// The command completed while it was being submitted.
    Complete,
    /// The same on a queue that profiles.
    Timed(Arc<Times>),
    Deferred(Arc<Node>),
}

impl Event {
    pub(super) fn of(node: Arc<Node>) -> Self {
        Self(State::Deferred(node))
    }

    #[inline]
    pub(super) fn node(&self) -> Option<&Arc<Node>> {
        match &self.0 {
            State::Complete | State::Timed(_) => None,
            State::Deferred(node) => Some(node),
        }
    }

    #[inline]
    pub fn stage(&self) -> Stage {
        self.node().map_or(Stage::Finished, |node| node.stage())
    }

    /// Whether the command completed inside `submit` because it was short.
    #[inline]
    pub fn ran_at_once(&self) -> bool {
        self.node().is_none()
    }

    /// How the command ended, or `None` if it has not finished. A failure then counts as reported.
    #[inline]
    pub fn result(&self) -> Option<std::result::Result<(), Failure>> {
        let Some(node) = self.node() else { return Some(Ok(())) };
        (node.stage() == Stage::Finished).then(|| node.incident().map_or(Ok(()), |cause| Err(cause.report())))
    }

    /// Waits until the command has finished, and meanwhile takes part in it and in those that it waits for.
    #[inline]
    pub fn wait(&self) -> std::result::Result<(), Failure> {
        let Some(node) = self.node() else { return Ok(()) };
        node.wait();
        self.result().unwrap_or(Ok(()))
    }

    /// The command's times, if it has finished and its queue profiles.
    pub fn times(&self) -> Option<Times> {
        match &self.0 {
            State::Complete => None,
            State::Timed(times) => Some(**times),
            State::Deferred(node) => {
                (node.progress.news().stage() == Stage::Finished).then(|| node.times())?
            }
        }
    }

    /// Calls a function once the command has reached or passed a stage: now, or later on whichever thread
    /// moves it on. The function may submit commands, but should not wait. Where callbacks cause each other in a
    /// long chain, a worker takes over.
    pub fn on(&self, stage: Stage, callback: impl FnOnce(&Event) + Send + 'static) {
        match self.node() {
            Some(node) => node.on_stage(stage, Box::new(|node| callback(&Self::of(node)))),
            None => {
                let event = self.clone();
                call_back(move || callback(&event));
            }
        }
    }
}

/// An event that the program finishes itself, and that commands can wait for. Until then it is
/// [`Stage::Ready`]. Dropping it unfinished fails it with [`Failure::Abandoned`].
pub struct UserEvent(Arc<Node>);

impl UserEvent {
    /// It fails if a setting is invalid.
    pub fn new() -> Result<Self> {
        Ok(Self(Node::user_event(Process::current()?)))
    }

    pub fn event(&self) -> Event {
        Event::of(Arc::clone(&self.0))
    }

    pub fn complete(self) {
        self.finish(Ok(()));
    }

    /// Fails it, and the commands that wait for it, with [`Failure::Cancelled`].
    pub fn cancel(self, code: i32) {
        self.finish(Err(Failure::Cancelled(code)));
    }

    fn finish(&self, result: std::result::Result<(), Failure>) {
        if self.0.stage() != Stage::Finished {
            self.0.conclude(result, None);
        }
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        self.finish(Err(Failure::Abandoned));
    }
}
