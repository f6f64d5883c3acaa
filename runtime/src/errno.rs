//! The C library's `errno`, which belongs to each thread.

use std::ffi::c_int;

/// Restores the calling thread's `errno` when dropped. The C library may set it during a kernel's math calls,
/// or while we wait for workers.
pub struct KeptErrno {
    place: *mut c_int,
    value: c_int,
}

impl KeptErrno {
    #[inline]
    pub fn new() -> Self {
        // SAFETY: the C library gives the address of this thread's `errno`.
        unsafe {
            let place = libc::__errno_location();
            Self { place, value: *place }
        }
    }
}

impl Drop for KeptErrno {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the address is valid for as long as this thread runs.
        unsafe { *self.place = self.value };
    }
}
