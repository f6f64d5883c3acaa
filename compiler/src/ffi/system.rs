//! What the compiler needs of the C library.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::thread::JoinHandleExt;
use std::ptr;
use std::thread::JoinHandle;
use std::time::Duration;

/// Gives up all that came from the parent, apart from the log and the socket on standard input, which it returns.
/// It must be the first thing that the process does.
pub fn detach_from_parent() -> UnixStream {
    unsafe extern "C" {
        fn closefrom(first: c_int);
    }
    let mut none = MaybeUninit::uninit();
    // SAFETY: nothing owns a descriptor yet, and the set is filled before it is read.
    unsafe {
        closefrom(libc::STDERR_FILENO + 1);
        libc::sigemptyset(none.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), ptr::null_mut());
        // Files in memory count against the limit on size too, and the error then names the cause.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        UnixStream::from_raw_fd(libc::STDIN_FILENO)
    }
}

/// LLVM frees and allocates much, and by default each round of that would fault the same pages in again.
pub fn keep_freed_memory() {
    // SAFETY: these only tune the allocator.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_TOP_PAD, 4 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 16 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 32 << 20);
    }
}

/// Lets the calling thread run only on a core that nothing else wants.
pub fn run_only_when_idle() {
    // SAFETY: the parameter outlives the call. If that fails, the thread keeps its priority.
    unsafe { libc::sched_setscheduler(0, libc::SCHED_IDLE, &libc::sched_param { sched_priority: 0 }) };
}

/// `None` once the thread has ended.
pub fn processor_time<T>(thread: &JoinHandle<T>) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: the handle keeps the thread from being joined, and both results outlive the calls.
    let is_known = unsafe {
        libc::pthread_getcpuclockid(thread.as_pthread_t(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Ends the process without running destructors, which another thread may still depend on.
pub fn exit_at_once(status: c_int) -> ! {
    // SAFETY: it has no preconditions.
    unsafe { libc::_exit(status) }
}

/// A library of the system, which stays loaded.
pub struct SystemLibrary {
    handle: *mut c_void,
    pub path: CString,
}

// SAFETY: any thread may use a handle from `dlopen`.
unsafe impl Send for SystemLibrary {}
// SAFETY: as above.
unsafe impl Sync for SystemLibrary {}

impl SystemLibrary {
    /// The dynamic linker finds it as it will for the client.
    pub fn open(soname: &CStr) -> Option<Self> {
        /// The start of the dynamic linker's `struct link_map`.
        #[repr(C)]
        struct LinkMap(usize, *const c_char);
        let mut map: *const LinkMap = ptr::null();
        // SAFETY: the name is a C string. The request writes one pointer, to a map that lives while the library is open.
        unsafe {
            let handle = libc::dlopen(soname.as_ptr(), libc::RTLD_LAZY | libc::RTLD_LOCAL);
            (!handle.is_null() && libc::dlinfo(handle, libc::RTLD_DI_LINKMAP, (&raw mut map).cast()) == 0)
                .then(|| Self { handle, path: CStr::from_ptr((*map).1).to_owned() })
        }
    }

    pub fn defines(&self, symbol: &CStr) -> bool {
        // SAFETY: the handle is open, and the name is a C string.
        !unsafe { libc::dlsym(self.handle, symbol.as_ptr()) }.is_null()
    }
}
