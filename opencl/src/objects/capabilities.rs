//! What the device offers. Queries and checks of arguments both read this.

pub use ncpu_protocol::capabilities::*;

use crate::cl::*;

/// The runtime allows more. Libraries size their blocks by this, so it is what a core's own cache can hold.
pub const LOCAL_BYTES: u64 = 512 << 10;

pub const QUEUE_PROPERTIES: cl_command_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;
