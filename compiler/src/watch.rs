//! Watches the thread that does the steps. It ends the process when the client has gone or a step is past a limit,
//! and tells the client that the step is making progress, so that others who wait for its product keep waiting.

use std::fs;
use std::io;
use std::os::unix::net::UnixStream;
use std::os::unix::process::parent_id;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use ncpu_protocol::Limits;
use ncpu_protocol::wire::{self, PULSE, Signal};
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::net::SendFlags;

use crate::ffi::system;

pub struct Watch {
    pub socket: UnixStream,
    is_idle: bool,
    step: Mutex<Option<Step>>,
}

struct Step {
    limits: Limits,
    /// Processor time, and for a step that is blocked, as on a file system that hangs, the time that it has waited.
    taken: Duration,
}

impl Watch {
    pub fn new(socket: UnixStream, is_idle: bool) -> Self {
        Self { socket, is_idle, step: Mutex::new(None) }
    }

    /// The watch writes to the socket only while this runs.
    pub fn during<T>(&self, limits: Limits, work: impl FnOnce() -> T) -> T {
        *self.step() = Some(Step { limits, taken: Duration::ZERO });
        let result = work();
        *self.step() = None;
        result
    }

    pub fn run(&self, worker: &JoinHandle<()>) -> ! {
        let (parent, mut before) = (parent_id(), Duration::ZERO);
        // A child that the client has forked may keep the socket open.
        while !self.has_closed_within(PULSE) && parent_id() == parent {
            // The worker ends early only by a panic, which has printed its message.
            let Some(now) = system::processor_time(worker).filter(|_| !worker.is_finished()) else {
                system::exit_at_once(101);
            };
            let used = now - std::mem::replace(&mut before, now);
            if let Some(step) = &mut *self.step() {
                self.account(step, used);
            }
        }
        system::exit_at_once(0)
    }

    fn account(&self, step: &mut Step, used: Duration) {
        step.taken += if used.is_zero() { PULSE } else { used };
        let Limits { seconds, mebibytes } = step.limits;
        if step.taken.as_secs() >= seconds {
            refuse(&format!("{seconds} s"), Limits::SECONDS_VARIABLE);
        }
        if memory_bytes().is_ok_and(|bytes| bytes >> 20 >= mebibytes) {
            refuse(&format!("{mebibytes} MiB of memory"), Limits::MEMORY_VARIABLE);
        }
        // Work on idle cores is worth waiting for only while it has one.
        if used > if self.is_idle { PULSE / 2 } else { Duration::ZERO } {
            // A client that has been stopped does not read, and must not block the watch.
            let flags = SendFlags::DONTWAIT | SendFlags::NOSIGNAL;
            let _ = rustix::net::send(&self.socket, &wire::to_bytes(&Signal::Working), flags);
        }
    }

    fn has_closed_within(&self, time: Duration) -> bool {
        let mut sockets = [PollFd::new(&self.socket, PollFlags::RDHUP)];
        rustix::event::poll(&mut sockets, Timespec::try_from(time).ok().as_ref()).is_ok_and(|ready| ready > 0)
    }

    fn step(&self) -> MutexGuard<'_, Option<Step>> {
        self.step.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn refuse(limit: &str, variable: &str) -> ! {
    eprintln!(
        "\nerror: ncpu: over a limit: a step of the build takes more than {limit}. {variable} sets that limit"
    );
    system::exit_at_once(1)
}

/// What the process has allocated and used, and its messages, which are in memory too.
fn memory_bytes() -> io::Result<u64> {
    let counts = fs::read_to_string("/proc/self/statm")?;
    let pages = |column| counts.split(' ').nth(column).and_then(|count| count.parse().ok()).unwrap_or(0u64);
    let (resident, of_files) = (pages(1), pages(2));
    let messages = rustix::fs::fstat(io::stderr())?.st_size as u64;
    Ok(resident.saturating_sub(of_files) * rustix::param::page_size() as u64 + messages)
}
