//! Events, and how the runtime's stages and failures read in OpenCL.

use std::sync::atomic::{AtomicBool, Ordering};

use ncpu_runtime::fork::Lock;
use ncpu_runtime::{Failure, Stage, UserEvent};

use super::{Context, Queue};
use crate::cl::*;
use crate::error::{Result, code_of};
use crate::ffi::{Kind, Ref, flush_stdout};

/// Whether a kernel that can call `printf` has ever been launched.
static HAS_PRINTER: AtomicBool = AtomicBool::new(false);

pub struct Event {
    pub state: ncpu_runtime::Event,
    /// For a sequence of commands, the first. `state` is then that of the last.
    pub first: Option<ncpu_runtime::Event>,
    pub context: Ref<Context>,
    /// `None` for a user event.
    pub queue: Option<Ref<Queue>>,
    pub command: cl_command_type,
    /// Only a user event has one, which is empty once its status is set.
    pub trigger: Option<Lock<Option<UserEvent>>>,
}

impl Kind for Event {
    const INVALID: cl_int = CL_INVALID_EVENT;
}

impl Event {
    pub fn status(&self) -> cl_int {
        match self.state.stage() {
            Stage::Queued => CL_QUEUED,
            Stage::Ready => CL_SUBMITTED,
            Stage::Running => CL_RUNNING,
            Stage::Finished => match self.state.result() {
                Some(Err(Failure::Cancelled(code))) if self.queue.is_none() => code,
                result => wait(&self.context, result.unwrap_or(Ok(()))).err().unwrap_or(CL_COMPLETE),
            },
        }
    }

    /// Has what a launch prints appear when it ends, and before any wait for it returns.
    pub fn flush_after(launch: &ncpu_runtime::Event) {
        HAS_PRINTER.store(true, Ordering::Relaxed);
        launch.on(Stage::Finished, |_| flush_stdout());
    }
}

#[inline]
pub fn flush_prints() {
    if HAS_PRINTER.load(Ordering::Relaxed) {
        flush_stdout();
    }
}

/// Concludes a wait that had this outcome.
#[inline]
pub fn wait(context: &Context, outcome: std::result::Result<(), Failure>) -> Result {
    flush_prints();
    outcome.map_err(|failure| match failure {
        Failure::Error(error) => {
            context.report(&format!("ncpu: {error}"));
            code_of(error)
        }
        _ => CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
    })
}
