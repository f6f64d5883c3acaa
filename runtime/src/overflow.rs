//! Names the cause when a kernel runs out of stack, as one that recurses without end does.
//!
//! The process then ends as it would have anyway. A program that handles `SIGSEGV` itself keeps its handler.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::{mem, ptr};

use crate::fork::Lazy;

/// The inaccessible memory below a stack. It is larger than any frame that does not probe its pages.
pub const GUARD_BYTES: usize = 1 << 20;
/// The handler cannot run on the stack that is full. This holds the largest processor state several times.
const SIGNAL_STACK_BYTES: usize = 64 << 10;

thread_local! {
    static GUARD: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Watches the guard of the calling thread's stack for kernels. It must be dropped by that thread.
pub struct Watch {
    signal_stack: Vec<u8>,
}

impl Watch {
    pub fn new(guard: *const u8) -> Self {
        static HANDLER: Lazy<()> = Lazy::new(install);
        let () = *HANDLER;
        GUARD.set(Some(guard.addr()));
        let mut signal_stack = Vec::<u8>::new();
        if current_signal_stack().ss_flags & libc::SS_DISABLE != 0
            && signal_stack.try_reserve_exact(SIGNAL_STACK_BYTES).is_ok()
        {
            let (ss_sp, ss_size) = (signal_stack.as_mut_ptr().cast(), SIGNAL_STACK_BYTES);
            // SAFETY: the memory stays until `drop` has withdrawn it.
            unsafe { libc::sigaltstack(&libc::stack_t { ss_sp, ss_flags: 0, ss_size }, ptr::null_mut()) };
        }
        Self { signal_stack }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        GUARD.set(None);
        let current = current_signal_stack();
        let withdrawn = libc::stack_t { ss_flags: libc::SS_DISABLE, ..current };
        // SAFETY: this only stops the use of our own memory. It fails if a handler is running there.
        let is_in_use = current.ss_sp == self.signal_stack.as_mut_ptr().cast()
            && unsafe { libc::sigaltstack(&withdrawn, ptr::null_mut()) } != 0;
        if is_in_use {
            mem::take(&mut self.signal_stack).leak();
        }
    }
}

fn current_signal_stack() -> libc::stack_t {
    let mut current = libc::stack_t { ss_sp: ptr::null_mut(), ss_flags: 0, ss_size: 0 };
    // SAFETY: it only writes `current`.
    unsafe { libc::sigaltstack(ptr::null(), &mut current) };
    current
}

fn install() {
    // SAFETY: zeros are a valid action, and the handler's code is never unloaded.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        if libc::sigaction(libc::SIGSEGV, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_DFL
        {
            action.sa_sigaction = on_fault as *const () as usize;
            action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
            libc::sigaction(libc::SIGSEGV, &action, ptr::null_mut());
        }
    }
}

extern "C" fn on_fault(signal: c_int, details: *mut libc::siginfo_t, _: *mut c_void) {
    const MESSAGE: &str =
        "ncpu: a kernel has used up its stack: look for recursion that is too deep, or endless\n";
    // SAFETY: the system passes the details, and these functions may be called in a handler.
    unsafe {
        let is_in_guard = |guard| (*details).si_addr().addr().wrapping_sub(guard) < GUARD_BYTES;
        if !details.is_null() && GUARD.get().is_some_and(is_in_guard) {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
        }
        libc::signal(signal, libc::SIG_DFL);
        // A fault happens again on return, with its own details. A signal that was sent does not.
        if details.is_null() || (*details).si_code <= 0 {
            libc::raise(signal);
        }
    }
}
