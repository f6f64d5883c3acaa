//! ncpu as an OpenCL 3.1 driver, which the system's OpenCL library loads.
//!
//! It translates OpenCL's calls and error codes. `ncpu-runtime` does the work of queues and memory, and
//! `ncpu-compile` that of programs.
//!
//! | Folder | Job |
//! |---|---|
//! | `icd/` | the table and the symbols through which the loader reaches `api/` |
//! | `api/` | one function for each of OpenCL's, which checks its arguments by the specification's rules |
//! | `objects/` | what handles stand for |
//! | `ffi/` | the types that stand for C's pointers, handles and callbacks |
//! | `formats/` | readers of build options, SPIR-V and program binaries |
//!
//! Each uses only those below it, and only `icd/` and `ffi/` may have `unsafe`.
#![deny(unsafe_code)]

#[forbid(unsafe_code)]
mod api;
#[forbid(unsafe_code)]
mod error;
#[allow(unsafe_code)]
mod ffi;
#[forbid(unsafe_code)]
mod formats;
#[allow(unsafe_code)]
mod icd;
#[forbid(unsafe_code)]
mod objects;

use std::sync::{Mutex, MutexGuard, PoisonError};

use opencl_sys as cl;

/// A panic fails one call, and leaves the object usable.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
