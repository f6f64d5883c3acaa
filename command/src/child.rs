//! Runs the program as a child that gets this process's signals, and ends this process as the child ended.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitCode, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{fs, io, thread};

use anyhow::{Context, Result};
use ncpu_journal::Record;
use ncpu_journal::variables::{JOURNAL, Tool};
use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use signal_hook::consts::{SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;

use crate::journal::Journal;
use crate::launch::NotStarted;

const PASSED_ON: [i32; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM];
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Runs the command under the tool. `take` gets each record while it runs, with the process that wrote it.
pub fn observe(mut command: Command, tool: Tool, mut take: impl FnMut(u64, Record)) -> Result<ExitStatus> {
    let mut journal = Journal::new()?;
    command.env(JOURNAL, tool.with_journal(journal.folder()));
    // Its stored programs have no source lines.
    command.env("PYOPENCL_NO_CACHE", "1");

    // The child would no longer ignore a signal that is caught here, as `nohup` wants it to.
    let ignored = ignored_signals();
    let caught = PASSED_ON.into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0).chain([SIGCHLD]);
    let mut signals = SignalsInfo::<WithOrigin>::new(caught).context("cannot catch signals")?;
    let (sender, receiver) = mpsc::channel();
    let relay = move || signals.forever().try_for_each(|origin| sender.send(origin).ok());
    thread::Builder::new().spawn(relay).context("cannot start a thread")?;

    let mut child = spawn(&mut command).map_err(|cause| NotStarted(command.get_program().into(), cause))?;
    // The program is not left behind if its records cannot be read.
    let mut reading = Ok(());
    loop {
        let status = child.try_wait().context("cannot wait for the program")?;
        reading = reading.and_then(|()| journal.read(&mut take));
        if let Some(status) = status {
            return reading.map(|()| status);
        }
        match receiver.recv_timeout(POLL_INTERVAL) {
            // A terminal sends its two keys' signals to the child too.
            Ok(origin) if origin.process.is_none() && [SIGINT, SIGQUIT].contains(&origin.signal) => {}
            Ok(origin) => {
                if let Some(signal) =
                    Signal::from_named_raw(origin.signal).filter(|&signal| signal != Signal::CHILD)
                {
                    let _ = process::kill_process(Pid::from_child(&child), signal);
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL_INTERVAL),
        }
    }
}

/// A hook makes Rust use `execvp`, as `ncpu run` does. Unlike `posix_spawnp`, that runs a script with no `#!` line.
#[allow(unsafe_code)]
fn spawn(command: &mut Command) -> io::Result<Child> {
    // SAFETY: the hook does nothing.
    unsafe { command.pre_exec(|| Ok(())) }.spawn()
}

/// A bit for each, from signal 1.
fn ignored_signals() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
}

/// If a signal ended the child, it ends this process too.
pub fn end_as(status: ExitStatus) -> ExitCode {
    if let Some(signal) = status.signal() {
        // A core of ours would replace the child's.
        let _ = process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    ExitCode::from(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}
