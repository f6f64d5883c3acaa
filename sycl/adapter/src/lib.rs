//! The Unified Runtime adapter `native_cpu`: DPC++'s SYCL library calls it, and it calls ncpu's runtime.
//!
//! `exports` hands the API's functions to the loader, and `ffi` has the types that stand for C's pointers, handles and
//! callbacks. Only those two may have `unsafe`. Each other module translates one kind of object.

#![deny(unsafe_code)]
#![allow(non_snake_case, clippy::too_many_arguments, reason = "the API's own names and parameters")]

#[forbid(unsafe_code)]
mod bindless;
#[forbid(unsafe_code)]
mod buffer;
#[forbid(unsafe_code)]
mod context;
#[forbid(unsafe_code)]
mod device;
#[forbid(unsafe_code)]
mod event;
#[allow(unsafe_code)]
mod exports;
#[allow(unsafe_code)]
mod ffi;
#[forbid(unsafe_code)]
mod graph;
#[forbid(unsafe_code)]
mod image;
#[forbid(unsafe_code)]
mod kernel;
#[forbid(unsafe_code)]
mod manifests;
#[forbid(unsafe_code)]
mod partition;
#[forbid(unsafe_code)]
mod platform;
#[forbid(unsafe_code)]
mod program;
#[forbid(unsafe_code)]
mod queue;
#[forbid(unsafe_code)]
mod usm;

/// The types of the toolchain's `ur_api.h`.
#[allow(warnings, unsafe_code, clippy::undocumented_unsafe_blocks, reason = "generated")]
mod ur {
    include!(concat!(env!("OUT_DIR"), "/ur.rs"));
}
