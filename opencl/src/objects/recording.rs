//! Command buffers. A command is checked when it is recorded, and submitted like any other each time that the buffer
//! is enqueued.

use std::sync::Arc;

use ncpu_runtime::fork::Lock;

use super::{Order, Queue};
use crate::cl::*;
use crate::error::Result;
use crate::ffi::{Kind, Ref};

/// It keeps the objects that it uses alive.
pub type Recorded = Arc<dyn Fn(&Order) -> Result + Send + Sync>;

pub struct CommandBuffer {
    pub queue: Ref<Queue>,
    pub properties: Vec<cl_command_buffer_properties_khr>,
    pub state: Lock<Recording>,
}

#[derive(Clone, Default)]
pub struct Recording {
    /// They run in this order, which satisfies all that they wait for. A command's sync point is its index.
    pub commands: Arc<Vec<Recorded>>,
    pub is_final: bool,
}

impl Kind for CommandBuffer {
    const INVALID: cl_int = CL_INVALID_COMMAND_BUFFER_KHR;
}
