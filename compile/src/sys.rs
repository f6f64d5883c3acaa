//! The calls to the C library that Rust's own lacks, and all of this crate's `unsafe`.

use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::mem::{self, MaybeUninit};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr;
use std::time::Duration;

/// Gives this thread a table of descriptors of its own, in which only the standard three are open, on `/dev/null`.
/// Returns whether it could: Linux before 5.9 cannot.
///
/// The caller must own no descriptor, and must hand none to another thread.
pub fn leave_shared_descriptors() -> bool {
    // SAFETY: the other threads keep the old table, so nothing that they own is closed.
    let has_left =
        unsafe { libc::syscall(libc::SYS_close_range, 0, u32::MAX, libc::CLOSE_RANGE_UNSHARE) } == 0;
    if has_left {
        // What a panic or a preloaded library prints must not reach a socket or the cache. These close with the thread.
        (0..3).for_each(|_| mem::forget(File::options().write(true).open("/dev/null")));
    }
    has_left
}

/// Runs `start` with all signals blocked, so that a thread which it starts never runs the program's handlers.
pub fn without_signals<T>(start: impl FnOnce() -> T) -> T {
    let [mut all, mut before] = [MaybeUninit::uninit(); 2];
    // SAFETY: the first call fills one set, and the second the other.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::pthread_sigmask(libc::SIG_SETMASK, all.as_ptr(), before.as_mut_ptr());
    }
    let result = start();
    // SAFETY: the set was filled above.
    unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), ptr::null_mut()) };
    result
}

pub fn glibc_version() -> &'static [u8] {
    // SAFETY: the result is a constant C string.
    unsafe { CStr::from_ptr(libc::gnu_get_libc_version()) }.to_bytes()
}

pub fn processor_time_of(process: u32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: each call writes only its result.
    let is_known = unsafe {
        libc::clock_getcpuclockid(process as libc::pid_t, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// The file that holds this code, by the name with which it was loaded.
pub fn own_library() -> Option<PathBuf> {
    let mut found = MaybeUninit::<libc::Dl_info>::uninit();
    // SAFETY: `dladdr` fills in `found`, with a C string, if it succeeds.
    unsafe {
        let is_found = libc::dladdr(own_library as *const libc::c_void, found.as_mut_ptr()) != 0;
        is_found.then(|| OsStr::from_bytes(CStr::from_ptr(found.assume_init().dli_fname).to_bytes()).into())
    }
}
