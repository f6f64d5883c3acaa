//! ncpu as an OpenCL 3.0 driver, which the system's OpenCL library loads.
//!
//! It translates OpenCL's calls and error codes. `ncpu-runtime` does the work of queues and memory, and
//! `ncpu-compile` that of programs.
//!
//! | Folder | Job |
//! |---|---|
//! | `api/` | one function for each of OpenCL's, which checks its arguments by the specification's rules |
//! | `objects/` | what handles stand for |
//! | `formats/` | readers of build options, SPIR-V and program binaries, which use nothing else of this crate |
//! | `ffi/` | the C boundary: pointers, handles, callbacks and the loader's table |

mod api;
mod error;
mod ffi;
mod formats;
mod objects;

use std::sync::{Mutex, MutexGuard, PoisonError};

use opencl_sys as cl;

/// A panic fails one call, and leaves the object usable.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
