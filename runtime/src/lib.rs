//! Runs kernels that the `ncpu` pipeline has lowered. It knows nothing of LLVM or SYCL.
//!
//! A [`Program`] looks up a [`Kernel`] by name, once. [`Kernel::launch`] then checks the arguments and the
//! [`Range`] (`argument`, `range`), divides the range into numbered *cells* (`grid`), decides how many
//! threads the work is worth (`schedule`) and distributes the cells among them (`pool`). It returns when the
//! kernel is done, and in the steady state allocates nothing.
//!
//! [`tuning`] chooses by the clock among the versions of a kernel's code.
//!
//! A [`Queue`] runs launches, copies and other [`Command`]s on a [`Device`] while the program goes on, and
//! gives an [`Event`] for each. [`Block`] and [`Allocations`] provide memory for them.

mod argument;
mod blocks;
mod c_api;
mod cgroup;
mod device;
mod errno;
mod error;
mod features;
mod float_mode;
#[doc(hidden)]
pub mod fork;
mod grid;
mod helping;
mod image;
mod in_memory;
mod job;
mod journal;
mod kept_code;
mod kernel;
mod launch;
mod library;
mod limits;
mod mapped;
mod memory;
mod overflow;
mod pool;
mod process;
#[doc(hidden)]
pub mod processor;
mod program;
mod queue;
mod range;
mod schedule;
mod settings;
mod sync;
mod topology;
mod transfer;
pub mod tuning;
mod variables;
#[doc(hidden)]
pub mod watch;
mod workspace;

pub use argument::Argument;
pub use device::Device;
pub use error::{Error, ErrorKind, Result};
pub use image::ImageLayout;
pub use job::share_out;
#[doc(hidden)]
pub use journal::note_compiled;
pub use kernel::Kernel;
pub use memory::{Allocations, Block};
pub use ncpu_abi as abi;
pub use program::{HeldKernel, Program};
pub use queue::pending::{keep_for, wait_for};
pub use queue::{Command, Event, Failure, Queue, QueueOptions, Stage, Times, UserEvent, call_back};
pub use range::Range;
pub use settings::{Settings, settings};
pub use sync::now;
pub use transfer::{Placement, Rectangle, Span};
pub use variables::{BoundKernel, Variables};
