//! `opt` processes that each answer many requests. The plugin's `stages/pieces/worker.rs` gives the protocol.

use std::fs::File;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{self, Child, Command};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use rustix::io::Errno;
use rustix::net::{RecvFlags, SendFlags};

use crate::cache::Compiled;
use crate::error::Error;
use crate::frames;
use crate::tools::{OPT, Options, Tools, or_if_reaped};

/// How long a worker of [`Workers::lingering`] waits for more work.
const LINGER: Duration = Duration::from_millis(500);
/// After this long it ends of its own accord. A forked child may hold its socket open when the program has gone.
const ABANDONED: Duration = Duration::from_secs(10);

/// The workers that are idle. They end when this is dropped.
#[derive(Default)]
pub struct Workers {
    idle: Arc<Mutex<Idle>>,
    lingers: bool,
}

#[derive(Default)]
struct Idle {
    workers: Vec<(Options, Worker, Instant)>,
    /// The process in which a thread ends the workers that have waited too long.
    watched_in: Option<u32>,
}

impl Workers {
    /// For a program that compiles now and then for as long as it runs. Its workers end once it has paused.
    pub fn lingering() -> Self {
        Self { lingers: true, ..Self::default() }
    }

    /// Asks an idle worker that has these options, or else a new one, whose command `announce` is shown.
    pub fn ask(
        &self,
        tools: &Tools,
        options: &Options,
        request: [&[u8]; 2],
        announce: impl Fn(&Command),
    ) -> Result<Compiled, Error> {
        let idle = || lock(&self.idle);
        let found = idle().workers.extract_if(.., |(its, ..)| its == options).next();
        let mut worker = match found.map(|(_, worker, _)| worker).filter(Worker::is_waiting) {
            Some(worker) => worker,
            None => {
                // A new worker takes the place of an idle one, so that there are never more than threads.
                idle().workers.pop();
                let mut command = tools.opt("ncpu-worker", options);
                announce(command.args(["-disable-output", "/dev/null"]));
                // The program may survive a Ctrl-C, which goes to its whole group.
                if self.lingers {
                    command.process_group(0);
                }
                Worker::start(command, self.lingers.then_some(ABANDONED))?
            }
        };
        let reply = worker.ask(request)?;
        let mut idle = idle();
        idle.workers.push((options.clone(), worker, Instant::now()));
        if self.lingers && idle.watched_in.is_none() {
            let shared = Arc::clone(&self.idle);
            match thread::Builder::new().spawn(move || end_when_unused(&shared)) {
                Ok(_) => idle.watched_in = Some(process::id()),
                Err(_) => idle.workers.clear(),
            }
        }
        Ok(reply)
    }
}

fn lock(idle: &Mutex<Idle>) -> MutexGuard<'_, Idle> {
    let mut idle = idle.lock().unwrap_or_else(PoisonError::into_inner);
    // After a `fork` the workers are the parent's, and dropping them would end them.
    if idle.watched_in.is_some_and(|owner| owner != process::id()) {
        mem::forget(mem::take(&mut *idle));
    }
    idle
}

fn end_when_unused(idle: &Mutex<Idle>) {
    loop {
        thread::sleep(LINGER);
        let mut idle = lock(idle);
        let unused = Vec::from_iter(idle.workers.extract_if(.., |(.., since)| since.elapsed() >= LINGER));
        let is_done = idle.workers.is_empty();
        idle.watched_in.take_if(|_| is_done);
        // A worker takes a while to end, so the lock goes first.
        drop((idle, unused));
        if is_done {
            return;
        }
    }
}

struct Worker {
    process: Child,
    /// Its standard input and output. Unlike a pipe, a socket can be written without the risk of SIGPIPE.
    socket: UnixStream,
    /// Its standard error.
    log: File,
    log_bytes_read: u64,
}

impl Worker {
    fn start(mut command: Command, patience: Option<Duration>) -> Result<Self, Error> {
        let log = tempfile::tempfile().map_err(Error::temporary_file)?;
        let start = || {
            let (socket, theirs) = UnixStream::pair()?;
            theirs.set_read_timeout(patience)?;
            let theirs = OwnedFd::from(theirs);
            let process =
                command.stdin(theirs.try_clone()?).stdout(theirs).stderr(log.try_clone()?).spawn()?;
            // The command holds the worker's end, which must close when the worker dies.
            drop(command);
            Ok(Self { process, socket, log, log_bytes_read: 0 })
        };
        start().map_err(|error| Error::starting(OPT, error))
    }

    /// The socket of a worker that has gone reads as ended.
    fn is_waiting(&self) -> bool {
        rustix::net::recv(&self.socket, &mut [0; 1], RecvFlags::DONTWAIT)
            .is_err_and(|error| error == Errno::AGAIN)
    }

    fn ask(&mut self, request: [&[u8]; 2]) -> Result<Compiled, Error> {
        let reply =
            self.send(&request.map(frames::frame).concat()).and_then(|()| frames::read(&mut self.socket));
        if let Ok(object) = reply {
            return Ok(Compiled { object, messages: self.new_messages()? });
        }
        let status = self.end().map_err(|error| Error::Io(format!("lost {OPT}"), error))?;
        Err(Error::Tool { name: OPT.to_owned(), status, messages: self.new_messages()? })
    }

    fn send(&self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let send = || rustix::net::send(&self.socket, bytes, SendFlags::NOSIGNAL);
            bytes = &bytes[rustix::io::retry_on_intr(send)?..];
        }
        Ok(())
    }

    /// The worker shares the file's position, so this reads without moving it.
    fn new_messages(&mut self) -> Result<Vec<u8>, Error> {
        let end = self.log.metadata().map_err(Error::temporary_file)?.len();
        let mut messages = vec![0; (end - self.log_bytes_read) as usize];
        self.log.read_exact_at(&mut messages, self.log_bytes_read).map_err(Error::temporary_file)?;
        self.log_bytes_read = end;
        Ok(messages)
    }

    fn end(&mut self) -> io::Result<std::process::ExitStatus> {
        // It fails only if the worker has gone already.
        let _ = self.socket.shutdown(Shutdown::Both);
        or_if_reaped(self.process.wait(), || false)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.end();
    }
}
