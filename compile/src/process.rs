//! One running `ncpu-compiler`, which does one step after another.

use std::env;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use ncpu_protocol::wire::{self, IDLE_ARGUMENT, PULSE, Signal};
use rustix::fs::{MemfdFlags, OFlags};
use rustix::io::Errno;
use rustix::net::{RecvFlags, SendFlags};

use crate::cache::Entry;
use crate::error::Error;
use crate::executable::Executable;
use crate::sys;

/// All that the compiler gets of the program's environment.
const PASSED_VARIABLES: [&str; 3] = ["NCPU_LOG", "LD_LIBRARY_PATH", "SOURCE_DATE_EPOCH"];
/// The status with which LLVM ends a process once it has printed an error, as does the compiler past a limit.
const REFUSAL: i32 = 1;
/// Of more messages than this, the start and the end are kept.
const MOST_MESSAGE_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Priority {
    Normal,
    /// With about a quarter of a core that another thread wants too.
    Low,
    /// Only on cores that nothing else wants.
    Idle,
}

pub struct Process {
    child: Child,
    /// Its standard input. Unlike a pipe, a socket can be written without the risk of SIGPIPE.
    socket: UnixStream,
    /// Its standard output and error, in memory.
    log: File,
}

impl Process {
    pub fn start(executable: &Executable, priority: Priority) -> Result<Self, Error> {
        executable.check_unchanged()?;
        let start = || {
            let log = File::from(rustix::fs::memfd_create("ncpu-messages", MemfdFlags::CLOEXEC)?);
            rustix::fs::fcntl_setfl(&log, OFlags::APPEND)?;
            let (socket, theirs) = UnixStream::pair()?;
            let variables = PASSED_VARIABLES.into_iter().filter_map(|name| Some((name, env::var_os(name)?)));
            let child = Command::new(&executable.path)
                .args((priority == Priority::Idle).then_some(IDLE_ARGUMENT))
                .env_clear()
                .envs(variables)
                // The program may survive a Ctrl-C, which goes to its whole group. If it dies, the socket closes.
                .process_group(0)
                .stdin(OwnedFd::from(theirs))
                .stdout(log.try_clone()?)
                .stderr(log.try_clone()?)
                .spawn()?;
            Ok(Self { child, socket, log })
        };
        start().map_err(|error| Error::Io(format!("cannot run {}", executable.path.display()), error))
    }

    pub fn processor_time(&self) -> Option<Duration> {
        sys::processor_time_of(self.child.id())
    }

    /// The socket of a process that has gone reads as ended.
    pub fn is_waiting(&self) -> bool {
        rustix::net::recv(&self.socket, &mut [0; 1], RecvFlags::DONTWAIT)
            .is_err_and(|error| error == Errno::AGAIN)
    }

    /// Sends the frames, and waits for the product. Meanwhile `tick` is told often whether the compiler has made
    /// progress, and says whether to go on. Unless the step is refused, a failure leaves the process of no use.
    pub fn ask(&mut self, frames: [&[u8]; 2], tick: &dyn Fn(bool) -> bool) -> Result<Entry, Error> {
        match self.converse(frames, tick) {
            Ok((Signal::Done, product)) => Ok(Entry { product, messages: self.take_messages() }),
            Ok((Signal::Refused, _)) => Err(Error::Refused(self.take_messages())),
            Ok((Signal::Working, _)) => Err(Error::Cancelled),
            Err(_) => {
                let (status, messages) = (self.end().ok(), self.take_messages());
                let is_refusal =
                    status.is_some_and(|status| status.code() == Some(REFUSAL)) && !messages.is_empty();
                Err(if is_refusal { Error::Refused(messages) } else { Error::Crashed { status, messages } })
            }
        }
    }

    /// Gives the last signal, and what followed it.
    fn converse(&mut self, frames: [&[u8]; 2], tick: &dyn Fn(bool) -> bool) -> io::Result<(Signal, Vec<u8>)> {
        frames.into_iter().try_for_each(|bytes| self.send(&wire::frame(bytes)))?;
        self.socket.set_read_timeout(Some(2 * PULSE))?;
        loop {
            let mut byte = [0];
            let signal = match self.socket.read_exact(&mut byte) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => None,
                outcome => Some(outcome.and_then(|()| wire::from_bytes(&byte))?),
            };
            match signal {
                Some(Signal::Done) => {
                    self.socket.set_read_timeout(None)?;
                    return Ok((Signal::Done, wire::read_frame(&mut self.socket)?));
                }
                Some(Signal::Refused) => return Ok((Signal::Refused, Vec::new())),
                _ if tick(signal.is_some()) => {}
                _ => return Ok((Signal::Working, Vec::new())),
            }
        }
    }

    fn send(&self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let send = || rustix::net::send(&self.socket, bytes, SendFlags::NOSIGNAL);
            bytes = &bytes[rustix::io::retry_on_intr(send)?..];
        }
        Ok(())
    }

    fn take_messages(&mut self) -> Vec<u8> {
        let mut messages = Vec::new();
        let mut take = || {
            let (size, half) = (self.log.metadata()?.len(), MOST_MESSAGE_BYTES / 2);
            self.log.rewind()?;
            if size > MOST_MESSAGE_BYTES {
                (&self.log).take(half).read_to_end(&mut messages)?;
                messages.extend(b"\n[further messages are left out here]\n");
                self.log.seek(io::SeekFrom::Start(size - half))?;
            }
            self.log.read_to_end(&mut messages)?;
            self.log.set_len(0)
        };
        if let Err(error) = take() {
            messages.extend(format!("cannot read the compiler's messages: {error}\n").bytes());
        }
        messages
    }

    /// The compiler ends as soon as it sees the socket close.
    fn end(&mut self) -> io::Result<std::process::ExitStatus> {
        // It fails only if the compiler has gone already.
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        self.child.wait()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.end();
    }
}
