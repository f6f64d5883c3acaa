//! Queues.

use super::{Context, Device};
use crate::cl::*;
use crate::ffi::{Handle, Kind, Ref};

pub struct Queue {
    pub commands: ncpu_runtime::Queue,
    pub context: Ref<Context>,
    pub device: Ref<Device>,
    pub flags: cl_command_queue_properties,
    pub properties: Vec<cl_queue_properties>,
}

impl Kind for Queue {
    const INVALID: cl_int = CL_INVALID_COMMAND_QUEUE;

    /// The context outlives the commands.
    fn destroy(&mut self, _: Handle<Self>) {
        ncpu_runtime::keep_for(&self.commands.last_commands(), self.context.clone());
    }
}
