//! What the driver needs of the process that has loaded it.

use std::ffi::{CStr, OsStr};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

/// The folder of this library. The loader may know it by a relative path, so ask before the program has had a
/// chance to change its working folder.
pub fn own_folder() -> Option<PathBuf> {
    let mut library = MaybeUninit::uninit();
    // SAFETY: on success `dladdr` fills in the struct, whose name lives as long as this library.
    let name = unsafe {
        (libc::dladdr(own_folder as *const _, library.as_mut_ptr()) != 0)
            .then(|| CStr::from_ptr(library.assume_init().dli_fname))?
    };
    Some(Path::new(OsStr::from_bytes(name.to_bytes())).canonicalize().ok()?.parent()?.to_owned())
}

/// Flushes the C library's stream, to which kernels print.
pub fn flush_stdout() {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: the C library's streams may be used from any thread.
    unsafe { libc::fflush(stdout) };
}
