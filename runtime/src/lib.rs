//! Runs kernels that the `ncpu` pipeline has lowered. It knows nothing of LLVM or SYCL.
//!
//! A [`Program`] looks up a [`Kernel`] by name, once. [`Kernel::launch`] then checks the arguments and the
//! [`Range`] (`argument`, `range`), divides the range into numbered *cells* (`grid`), decides how many
//! threads the work is worth (`schedule`) and distributes the cells among them (`pool`). In the steady state
//! it allocates nothing and waits for no lock.

mod argument;
mod c_api;
mod error;
mod features;
mod float_mode;
mod grid;
mod kernel;
mod launch;
mod library;
mod pool;
mod program;
mod range;
mod schedule;
mod scratch;
mod settings;

pub use argument::Argument;
pub use error::{Error, ErrorKind, Result};
pub use kernel::Kernel;
pub use ncpu_abi as abi;
pub use pool::share_out;
pub use program::Program;
pub use range::Range;
pub use settings::{Settings, settings};
