//! The calls to the C library that Rust's own lacks, and all of this crate's `unsafe`.

use std::ffi::{CStr, OsStr, c_void};
use std::fs::File;
use std::mem::{self, MaybeUninit};
use std::os::unix::ffi::OsStrExt;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::time::Duration;
use std::{io, ptr};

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

/// A thread that never runs the program's signal handlers. Unlike Rust's own, it starts without the dynamic linker's lock,
/// which a library's constructor holds while it waits for a build.
pub struct Thread(Option<libc::pthread_t>);

impl Thread {
    pub fn start<F: FnOnce() + Send + 'static>(name: &'static CStr, body: F) -> io::Result<Self> {
        const STACK_BYTES: usize = 2 << 20;
        extern "C" fn run<F: FnOnce()>(boxed: *mut c_void) -> *mut c_void {
            // SAFETY: `start` has given up the box, and the name is a C string.
            let (_, body) = *unsafe {
                let boxed = Box::from_raw(boxed.cast::<(&CStr, F)>());
                libc::pthread_setname_np(libc::pthread_self(), boxed.0.as_ptr());
                boxed
            };
            let _ = panic::catch_unwind(AssertUnwindSafe(body));
            ptr::null_mut()
        }
        let (boxed, mut attributes, mut thread) =
            (Box::into_raw(Box::new((name, body))), MaybeUninit::uninit(), 0);
        // SAFETY: the attributes are set up before their use, and the box is either the thread's or still ours.
        without_signals(|| unsafe {
            libc::pthread_attr_init(attributes.as_mut_ptr());
            libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), STACK_BYTES);
            let error = libc::pthread_create(&mut thread, attributes.as_ptr(), run::<F>, boxed.cast());
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
            if error != 0 {
                drop(Box::from_raw(boxed));
                return Err(io::Error::from_raw_os_error(error));
            }
            Ok(Self(Some(thread)))
        })
    }

    pub fn has_ended(&mut self) -> bool {
        // SAFETY: the thread has been neither joined nor detached.
        self.0.take_if(|thread| unsafe { libc::pthread_tryjoin_np(*thread, ptr::null_mut()) } == 0);
        self.0.is_none()
    }

    pub fn join(mut self) {
        // SAFETY: as above.
        self.0.take().map(|thread| unsafe { libc::pthread_join(thread, ptr::null_mut()) });
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        // SAFETY: the thread has been neither joined nor detached.
        self.0.map(|thread| unsafe { libc::pthread_detach(thread) });
    }
}

/// A thread inherits the signals that are blocked while it is started.
fn without_signals<T>(start: impl FnOnce() -> T) -> T {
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
