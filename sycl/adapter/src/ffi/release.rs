//! Tells whether the SYCL library in this process is of the release that the adapter was built for.
//!
//! The Unified Runtime's version says too little: it is 0.12 in DPC++ 2025.2, 2025.3 and 2026.2, whose
//! tables all differ. The loaders of older releases lack some of our functions, and the SYCL libraries of
//! newer ones have another major version.

use std::ffi::CString;

use super::libraries;

/// The API's functions, separated by spaces.
const FUNCTIONS: &str = include_str!(concat!(env!("OUT_DIR"), "/functions.txt"));
const SYCL_MAJOR_VERSION: &str = "8";

/// How the process's DPC++ differs from ours, if it does.
pub fn difference() -> Option<String> {
    let other = loaded_libraries().into_iter().find(|path| is_other_sycl_library(path));
    let other = other.map(|path| format!("this process has loaded {path}"));
    other.or_else(|| Some(format!("this process's Unified Runtime lacks {}", missing_function()?)))
}

fn is_other_sycl_library(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let version = name.strip_prefix("libsycl.so.").or(name.strip_prefix("libsycl-preview.so."));
    version.is_some_and(|version| version.split('.').next() != Some(SYCL_MAJOR_VERSION))
}

fn loaded_libraries() -> Vec<String> {
    let mut paths = Vec::new();
    libraries::for_each(|library| paths.push(library.path().to_string_lossy().into_owned()));
    paths
}

/// `None` too if the loader is no library of its own.
fn missing_function() -> Option<&'static str> {
    // SAFETY: with `RTLD_NOLOAD` nothing is loaded, and so no code runs.
    let loader = unsafe { libc::dlopen(c"libur_loader.so.0".as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
    if loader.is_null() {
        return None;
    }
    // SAFETY: the handle is open.
    let lacks = |name: CString| unsafe { libc::dlsym(loader, name.as_ptr()) }.is_null();
    let missing = FUNCTIONS.split(' ').find(|&name| CString::new(name).is_ok_and(lacks));
    // SAFETY: this gives up only the reference taken above.
    unsafe { libc::dlclose(loader) };
    missing
}
