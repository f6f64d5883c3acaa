//! The one adapter and its one platform.

use std::ffi::{CStr, c_char};

use crate::ffi::*;
use crate::ur::*;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Answers a call that lists handles of a kind of which there is one.
pub fn list_singleton<Opaque>(handles: Room<*mut Opaque>, count: Out<u32>) -> Result {
    handles.fill([Singleton::raw()]);
    count.set(1);
    Ok(())
}

pub fn urAdapterGet(adapters: Room<ur_adapter_handle_t>, count: Out<u32>) -> Result {
    ncpu_runtime::tuning::use_workshop(ncpu_compile::Installation::locate());
    list_singleton(adapters, count)
}

pub fn urAdapterRetain(_adapter: Unused) -> Result {
    Ok(())
}

pub fn urAdapterRelease(_adapter: Unused) -> Result {
    Ok(())
}

/// The adapter has nothing to log: each failure goes to its caller.
pub fn urAdapterSetLoggerCallback(
    _adapter: Unused,
    _callback: Unused,
    _data: Unused,
    _level: ur_logger_level_t,
) -> Result {
    Ok(())
}

pub fn urAdapterSetLoggerCallbackLevel(_adapter: Unused, _level: ur_logger_level_t) -> Result {
    Ok(())
}

pub fn urAdapterGetLastError(_adapter: Unused, message: Out<*const c_char>, code: Out<i32>) -> Result {
    let (last_code, last_message) = last_failure();
    message.give(|| last_message)?;
    code.give(|| last_code as i32)?;
    // The SYCL library names this call's result in its exception.
    Err(failure!(last_code))
}

pub fn urPlatformGet(_adapter: Unused, platforms: Room<ur_platform_handle_t>, count: Out<u32>) -> Result {
    list_singleton(platforms, count)
}

pub fn urPlatformGetApiVersion(_platform: Unused, version: Out<ur_api_version_t>) -> Result {
    Ok(version.give(|| UR_API_VERSION_CURRENT)?)
}

/// Kernels are compiled ahead of time, so no option means anything here.
pub fn urPlatformGetBackendOption(_platform: Unused, _option: &CStr, ours: Out<*const c_char>) -> Result {
    Ok(ours.give(|| c"".as_ptr())?)
}

pub fn urAdapterGetInfo(_adapter: Unused, name: ur_adapter_info_t, reply: Reply) -> Result {
    match name {
        UR_ADAPTER_INFO_BACKEND => reply.value(UR_BACKEND_NATIVE_CPU),
        UR_ADAPTER_INFO_REFERENCE_COUNT | UR_ADAPTER_INFO_VERSION => reply.value(1u32),
        _ => UNKNOWN_QUERY,
    }
}

pub fn urPlatformGetInfo(_platform: Unused, name: ur_platform_info_t, reply: Reply) -> Result {
    match name {
        UR_PLATFORM_INFO_NAME | UR_PLATFORM_INFO_VENDOR_NAME => reply.text("ncpu"),
        UR_PLATFORM_INFO_VERSION => reply.text(VERSION),
        UR_PLATFORM_INFO_EXTENSIONS => reply.text(""),
        UR_PLATFORM_INFO_PROFILE => reply.text("FULL_PROFILE"),
        UR_PLATFORM_INFO_BACKEND => reply.value(UR_BACKEND_NATIVE_CPU),
        UR_PLATFORM_INFO_ADAPTER => reply.value::<ur_adapter_handle_t>(Singleton::raw()),
        _ => UNKNOWN_QUERY,
    }
}
