//! The primitives under `mailbox` and `shares`. `tests/model.rs` replaces them with loom's.

pub use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, Ordering};
pub use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

/// After spinning for this long, a thread yields its core between polls.
const YIELD_AFTER: Duration = Duration::from_micros(20);
/// After spinning for this long, a thread gives up and sleeps. It is a few times the cost of sleeping and
/// being woken.
const SLEEP_AFTER: Duration = Duration::from_micros(200);
const LOOKS_PER_CLOCK_READ: u32 = 32;

/// Polls `ready` for a short while, and returns whether it became true.
pub fn spin_until(mut ready: impl FnMut() -> bool) -> bool {
    let mut start = None;
    loop {
        for _ in 0..LOOKS_PER_CLOCK_READ {
            if ready() {
                return true;
            }
            std::hint::spin_loop();
        }
        match start.get_or_insert_with(Instant::now).elapsed() {
            waited if waited > SLEEP_AFTER => return false,
            waited if waited > YIELD_AFTER => std::thread::yield_now(),
            _ => {}
        }
    }
}
