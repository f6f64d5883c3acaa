//! The one adapter and its one platform.

use std::ffi::{c_char, c_void};

use crate::ffi::{Out, Result, Singleton, Text, failure, functions, last_failure, queries};
use crate::ur::*;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Answers a call that lists handles of a kind of which there is one.
pub fn list_singleton<Opaque>(capacity: u32, handles: Out<*mut Opaque>, count: Out<u32>) -> Result {
    if capacity > 0 {
        handles.offer(Singleton::raw);
    }
    count.offer(|| 1);
    Ok(())
}

functions!(
    fn urAdapterGet(capacity: u32, adapters: Out<ur_adapter_handle_t>, count: Out<u32>) -> Result {
        list_singleton(capacity, adapters, count)
    }

    fn urAdapterRetain(_adapter: ur_adapter_handle_t) -> Result {
        Ok(())
    }

    fn urAdapterRelease(_adapter: ur_adapter_handle_t) -> Result {
        Ok(())
    }

    /// The adapter has nothing to log: each failure goes to its caller.
    fn urAdapterSetLoggerCallback(
        _adapter: ur_adapter_handle_t,
        _callback: ur_logger_callback_t,
        _data: *mut c_void,
        _level: ur_logger_level_t,
    ) -> Result {
        Ok(())
    }

    fn urAdapterSetLoggerCallbackLevel(_adapter: ur_adapter_handle_t, _level: ur_logger_level_t) -> Result {
        Ok(())
    }

    fn urAdapterGetLastError(
        _adapter: ur_adapter_handle_t,
        message: Out<*const c_char>,
        code: Out<i32>,
    ) -> Result {
        let (last_code, last_message) = last_failure();
        message.set(|| last_message)?;
        code.set(|| last_code as i32)?;
        // The SYCL library names this call's result in its exception.
        Err(failure!(last_code))
    }

    fn urPlatformGet(
        _adapter: ur_adapter_handle_t,
        capacity: u32,
        platforms: Out<ur_platform_handle_t>,
        count: Out<u32>,
    ) -> Result {
        list_singleton(capacity, platforms, count)
    }

    fn urPlatformGetApiVersion(_platform: ur_platform_handle_t, version: Out<ur_api_version_t>) -> Result {
        version.set(|| UR_API_VERSION_CURRENT)
    }

    /// Kernels are compiled ahead of time, so no option means anything here.
    fn urPlatformGetBackendOption(
        _platform: ur_platform_handle_t,
        _option: Text,
        ours: Out<*const c_char>,
    ) -> Result {
        ours.set(|| c"".as_ptr())
    }
);

queries!(
    fn urAdapterGetInfo(reply: Reply, _adapter: ur_adapter_handle_t, name: ur_adapter_info_t) -> Result {
        match name {
            UR_ADAPTER_INFO_BACKEND => reply.value(UR_BACKEND_NATIVE_CPU),
            UR_ADAPTER_INFO_REFERENCE_COUNT | UR_ADAPTER_INFO_VERSION => reply.value(1u32),
            _ => reply.unsupported(),
        }
    }

    fn urPlatformGetInfo(reply: Reply, _platform: ur_platform_handle_t, name: ur_platform_info_t) -> Result {
        match name {
            UR_PLATFORM_INFO_NAME | UR_PLATFORM_INFO_VENDOR_NAME => reply.text("ncpu"),
            UR_PLATFORM_INFO_VERSION => reply.text(VERSION),
            UR_PLATFORM_INFO_EXTENSIONS => reply.text(""),
            UR_PLATFORM_INFO_PROFILE => reply.text("FULL_PROFILE"),
            UR_PLATFORM_INFO_BACKEND => reply.value(UR_BACKEND_NATIVE_CPU),
            UR_PLATFORM_INFO_ADAPTER => reply.value::<ur_adapter_handle_t>(Singleton::raw()),
            _ => reply.unsupported(),
        }
    }
);
