//! The primitives under `pool` and `queue::progress`. Tests replace them, to model those protocols.

pub use std::cell::Cell;
pub use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering, fence};
pub use std::sync::{Condvar, Mutex, MutexGuard};

/// After spinning for this many nanoseconds, a thread yields its core between polls.
const YIELD_AFTER: u64 = 20_000;
/// After spinning for this many nanoseconds, a thread gives up and sleeps. It is a few times the cost of
/// sleeping and being woken.
const SLEEP_AFTER: u64 = 200_000;
const LOOKS_PER_CLOCK_READ: u32 = 32;

/// The clock of profiling, in nanoseconds. It is `CLOCK_MONOTONIC`, as C++'s `steady_clock` is.
pub fn now() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes `time`, and cannot fail for this clock.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// Polls `ready` for a short while, and returns whether it became true. A thread that `shares_core` with
/// another yields from the start.
pub fn spin_until(shares_core: bool, mut ready: impl FnMut() -> bool) -> bool {
    let mut start = None;
    loop {
        for _ in 0..LOOKS_PER_CLOCK_READ {
            if ready() {
                return true;
            }
            std::hint::spin_loop();
        }
        let time = now();
        match time - *start.get_or_insert(time) {
            waited if waited > SLEEP_AFTER => return false,
            waited if waited > YIELD_AFTER || shares_core => std::thread::yield_now(),
            _ => {}
        }
    }
}

#[inline(always)]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("nothing panics under the runtime's locks")
}
