//! The Unified Runtime adapter `native_cpu`: DPC++'s SYCL library calls it, and it calls ncpu's runtime.
//!
//! `ffi` turns the loader's raw calls into typed ones, and `tables` hands the functions to the loader.
//! `libraries`, `manifests`, `default_device` and `release` deal with what else is in the process. Each other module translates one kind of
//! object.

mod arguments;
mod buffer;
mod context;
mod default_device;
mod device;
mod event;
mod ffi;
mod kernel;
mod libraries;
mod manifests;
mod partition;
mod platform;
mod program;
mod queue;
mod release;
mod tables;
mod usm;

/// The toolchain's `ur_api.h`.
#[allow(warnings, clippy::undocumented_unsafe_blocks, reason = "generated")]
mod ur {
    include!(concat!(env!("OUT_DIR"), "/ur.rs"));
}
