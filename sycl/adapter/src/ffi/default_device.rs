//! Makes ncpu the default device of a program that `ncpu-cxx` linked.
//!
//! DPC++ chooses devices by two environment variables. Setting them would pass them on to the program's children,
//! and would hide from the program that the user had not set them. So DPC++'s two libraries get a `getenv` of ours,
//! which supplies a value where the environment has none when they ask.
//!
//! | Selector | Allow list | Supplied |
//! |---|---|---|
//! | unset | unset | both, so that no other back end is even started |
//! | names `native_cpu`, or any back end (`*:`) | unset | an allow list that hides nothing, since Intel's SYCL library otherwise hides other vendors' devices |
//! | anything else | | nothing |
//!
//! `ncpu run` sets both for programs that use the OpenCL driver. Under it they count as unset.

use std::ffi::{CStr, c_char, c_void};

use super::libraries;

const SELECTOR: &CStr = c"ONEAPI_DEVICE_SELECTOR";
const ALLOW_LIST: &CStr = c"SYCL_DEVICE_ALLOWLIST";
/// The starts of the file names of the libraries that read those.
const READERS: [&str; 3] = ["libsycl.so", "libsycl-preview.so", "libur_loader.so"];

pub fn install() {
    libraries::for_each(|library| {
        if READERS.iter().any(|start| library.file_name().starts_with(start.as_bytes())) {
            // SAFETY: ours has the same signature, and the adapter is never unloaded.
            unsafe { library.redirect_import(c"getenv", getenv_with_defaults as *const c_void) };
        }
    });
}

unsafe extern "C" fn getenv_with_defaults(name: *const c_char) -> *const c_char {
    // SAFETY: `getenv` takes a C string, and gives null or another.
    let (name, read) = unsafe {
        let read = |name: &CStr| libc::getenv(name.as_ptr()).as_ref().map(|text| CStr::from_ptr(text));
        (CStr::from_ptr(name), read)
    };
    if ncpu_journal::variables::is_any_device() && [SELECTOR, ALLOW_LIST].contains(&name) {
        return if name == SELECTOR { c"native_cpu:*" } else { c"BackendName:native_cpu" }.as_ptr();
    }
    read(name)
        .or_else(|| default_of(name, read(SELECTOR), read(ALLOW_LIST)))
        .map_or(std::ptr::null(), CStr::as_ptr)
}

fn default_of(name: &CStr, selector: Option<&CStr>, allow_list: Option<&CStr>) -> Option<&'static CStr> {
    let may_mean_ours = |selector: &CStr| {
        let selector = selector.to_string_lossy().to_ascii_lowercase();
        selector.contains("native_cpu") || selector.contains("*:")
    };
    match (selector, allow_list) {
        (None, None) if name == SELECTOR => Some(c"native_cpu:cpu"),
        (None, None) if name == ALLOW_LIST => Some(c"BackendName:native_cpu"),
        (Some(selector), None) if name == ALLOW_LIST && may_mean_ours(selector) => {
            Some(c"DeviceType:cpu|DeviceType:gpu|DeviceType:acc")
        }
        _ => None,
    }
}
