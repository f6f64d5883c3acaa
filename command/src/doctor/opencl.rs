//! Asks an OpenCL loader for its platforms.

use std::ffi::{CStr, OsStr, c_void};
use std::ptr;

use libloading::Library;

const PLATFORM_NAME: u32 = 0x0902;
const DEVICE_NAME: u32 = 0x102b;
const ALL_DEVICES: u64 = 0xffff_ffff;
const MOST_HANDLES: usize = 64;

type Handle = *mut c_void;
type Describe = unsafe extern "C" fn(Handle, u32, usize, *mut u8, *mut usize) -> i32;

/// Each platform's name, with those of its devices. A library that is a driver, and no loader, has none.
pub fn platforms(library: &OsStr) -> Result<Vec<(String, Vec<String>)>, libloading::Error> {
    // SAFETY: this process exists to load the library. The functions have OpenCL's signatures, and get room for as
    // much as they are told.
    unsafe {
        let library = Box::leak(Box::new(Library::new(library)?));
        let Ok(list_platforms) =
            library.get::<unsafe extern "C" fn(u32, *mut Handle, *mut u32) -> i32>(b"clGetPlatformIDs")
        else {
            return Ok(Vec::new());
        };
        let list_devices = library
            .get::<unsafe extern "C" fn(Handle, u64, u32, *mut Handle, *mut u32) -> i32>(b"clGetDeviceIDs")?;
        let (describe_platform, describe_device) =
            (*library.get::<Describe>(b"clGetPlatformInfo")?, *library.get::<Describe>(b"clGetDeviceInfo")?);
        let name = |describe: Describe, handle, query| {
            let mut text = [0; 1024];
            describe(handle, query, text.len() - 1, text.as_mut_ptr(), ptr::null_mut());
            CStr::from_bytes_until_nul(&text).unwrap_or_default().to_string_lossy().trim().to_owned()
        };
        let describe = |platform| {
            let devices = handles(|room, list, count| list_devices(platform, ALL_DEVICES, room, list, count));
            (
                name(describe_platform, platform, PLATFORM_NAME),
                devices.map(|device| name(describe_device, device, DEVICE_NAME)).collect(),
            )
        };
        Ok(handles(|room, list, count| list_platforms(room, list, count)).map(describe).collect())
    }
}

fn handles(list: impl FnOnce(u32, *mut Handle, *mut u32) -> i32) -> impl Iterator<Item = Handle> {
    let (mut handles, mut count) = ([ptr::null_mut(); MOST_HANDLES], 0);
    let has_failed = list(MOST_HANDLES as u32, handles.as_mut_ptr(), &mut count) != 0;
    handles.into_iter().take(if has_failed { 0 } else { count as usize })
}
