//! The Unified Runtime adapter `native_cpu`: DPC++'s SYCL library calls it, and it calls ncpu's runtime.
//!
//! Every command runs at once, on the thread that submits it, and has finished when the call returns. So
//! every event is complete from birth, and no wait list needs a look. The SYCL library itself holds back
//! the commands that depend on a host task or a host accessor.
//!
//! `ffi` turns the loader's raw calls into typed ones. `memory` holds and copies bytes, and `tables` hands
//! the functions to the loader. Each other module serves one kind of object.

mod arguments;
mod buffer;
mod context;
mod device;
mod event;
mod ffi;
mod kernel;
mod memory;
mod platform;
mod processor;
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
