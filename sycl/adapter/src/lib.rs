//! The Unified Runtime adapter `native_cpu`: DPC++'s SYCL library calls it, and it calls ncpu's runtime.
//!
//! `exports` hands the API's functions to the loader, and `ffi` has the types that stand for C's pointers, handles and
//! callbacks. Only those two may have `unsafe`. Each other module translates one kind of object.

#![deny(unsafe_code)]
#![allow(non_snake_case, clippy::too_many_arguments, reason = "the API's own names and parameters")]

mod buffer;
mod context;
mod device;
mod event;
#[allow(unsafe_code)]
mod exports;
#[allow(unsafe_code)]
mod ffi;
mod kernel;
mod manifests;
mod partition;
mod platform;
mod program;
mod queue;
mod usm;

/// The types of the toolchain's `ur_api.h`.
#[allow(warnings, unsafe_code, clippy::undocumented_unsafe_blocks, reason = "generated")]
mod ur {
    include!(concat!(env!("OUT_DIR"), "/ur.rs"));
}
