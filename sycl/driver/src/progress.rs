//! Tells the user how the kernels of a link are coming on.

use std::cmp::Reverse;
use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{env, thread};

use ncpu_compile::{Observer, Piece};

use crate::process;

const QUIET_TIME: Duration = Duration::from_secs(2);
const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
const SLOWEST_LISTED: usize = 10;
const ERASE_LINE: &str = "\r\x1b[K";

pub struct Progress {
    is_verbose: bool,
    start: Instant,
    state: Mutex<State>,
}

/// Pieces are known by the name of their first kernel.
#[derive(Default)]
struct State {
    kernels_done: usize,
    running: Vec<Vec<u8>>,
    compiled: Vec<Timing>,
    is_drawn: bool,
}

struct Timing {
    name: Vec<u8>,
    kernels: usize,
    time: Duration,
}

impl Progress {
    pub fn new(is_verbose: bool) -> Self {
        Self { is_verbose, start: Instant::now(), state: Mutex::default() }
    }

    /// Runs `compile`. If that takes long, a terminal shows a line about these pieces until it ends.
    pub fn show<T>(&self, pieces: &[&Arc<Piece>], compile: impl FnOnce() -> T) -> T {
        if !io::stderr().is_terminal() || env::var_os("TERM").is_some_and(|terminal| terminal == "dumb") {
            return compile();
        }
        let total = pieces.iter().map(|piece| piece.kernels().len()).sum();
        thread::scope(|scope| {
            let (_until_compiled, end) = mpsc::channel::<()>();
            scope.spawn(move || {
                while end.recv_timeout(REDRAW_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if self.start.elapsed() >= QUIET_TIME {
                        self.state().draw(total);
                    }
                }
                self.state().erase();
            });
            compile()
        })
    }

    /// Only for `-v`.
    pub fn list_slowest(&self) {
        if !self.is_verbose {
            return;
        }
        let mut state = self.state();
        let compiled: usize = state.compiled.iter().map(|timing| timing.kernels).sum();
        eprintln!("ncpu-cxx: kernels: {compiled} compiled, {} from the cache", state.kernels_done - compiled);
        state.compiled.sort_by_key(|timing| Reverse(timing.time));
        for Timing { name, kernels, time } in state.compiled.iter().take(SLOWEST_LISTED) {
            let others = if *kernels > 1 { format!(" and {} more", kernels - 1) } else { String::new() };
            let (seconds, symbol) = (time.as_secs_f64(), String::from_utf8_lossy(name));
            eprintln!("ncpu-cxx: {seconds:7.2} s  {}{others}  {symbol}", ncpu_names::innermost(name));
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn draw(&mut self, total: usize) {
        let names = Vec::from_iter(self.running.iter().map(|name| ncpu_names::innermost(name))).join(", ");
        let running = if names.is_empty() { names } else { format!("; compiling {names}") };
        let line = format!("ncpu-cxx: {} of {total} kernels done{running}", self.kernels_done);
        // A line that wrapped could not be erased.
        let columns = rustix::termios::tcgetwinsize(io::stderr()).map_or(0, |size| size.ws_col.into());
        let line: String = line.chars().take(if columns == 0 { 80 } else { columns } - 1).collect();
        // A terminal that has gone must not fail the build.
        let _ = io::stderr().write_all(format!("{ERASE_LINE}{line}").as_bytes());
        self.is_drawn = true;
    }

    fn erase(&mut self) {
        if std::mem::take(&mut self.is_drawn) {
            let _ = io::stderr().write_all(ERASE_LINE.as_bytes());
        }
    }
}

impl Observer for Progress {
    fn started(&self, piece: &Piece) {
        self.state().running.push(piece.kernels()[0].clone());
    }

    fn finished(&self, piece: &Piece) {
        let time = piece.lowered().and_then(|lowered| lowered.time);
        let (mut state, name, kernels) = (self.state(), &piece.kernels()[0], piece.kernels().len());
        state.kernels_done += kernels;
        state.running.retain(|running| running != name);
        state.compiled.extend(time.map(|time| Timing { name: name.clone(), kernels, time }));
    }

    fn is_cancelled(&self) -> bool {
        process::is_interrupted()
    }
}
