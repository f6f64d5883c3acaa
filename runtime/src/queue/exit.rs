//! Lets commands and callbacks finish before the process ends.
//!
//! A kernel cannot be stopped, and nobody may be left to finish a user event. So `exit` waits for as long as
//! something is sure to end, and gives up on the rest when nothing has moved for a while.
//!
//! It waits twice. The first time is before any destructor of a static object, since those may free what commands
//! use. It gives up nothing then, since they may also finish a user event. The second time is before the destructors
//! of the objects that the program made before its first command.

use std::cell::Cell;
use std::io::Write;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::calls::{self, Census};
use super::node::Node;
use super::pending;
use super::progress::Stage;
use crate::fork::Lazy;
use crate::helping::Helping;
use crate::settings::settings;
use crate::sync::now;

/// The time that another thread gets to finish a user event.
const GRACE: Duration = Duration::from_millis(500);
/// A command that has been ready for this long has found no free worker.
const STARVED_AFTER: Duration = Duration::from_millis(50);
const POLL_INTERVAL: Duration = Duration::from_micros(500);
/// Callbacks that have caused this many more, and have outlasted the patience, may be waiting for a destructor to stop them.
const LONG_CHAIN: usize = 100;

thread_local! {
    static FIRST_WAIT: FirstWait = const { FirstWait };
    /// Whether this thread is ending the process, and has made the second wait.
    static HAS_WAITED: Cell<bool> = const { Cell::new(false) };
}

/// `exit` destroys its thread's variables before it does anything else.
struct FirstWait;

impl Drop for FirstWait {
    fn drop(&mut self) {
        // The end of any other thread may be only that.
        // SAFETY: these have no preconditions.
        if unsafe { libc::gettid() == libc::getpid() } {
            let _ = Wait::new(false).run();
        }
    }
}

/// The thread that ends the process may never submit a command, and callbacks need none.
#[used]
#[unsafe(link_section = ".init_array")]
static ON_LOAD: extern "C" fn() = {
    extern "C" fn on_load() {
        install();
        watch_this_thread();
    }
    on_load
};

fn install() {
    // SAFETY: the handler's code is never unloaded.
    unsafe { libc::atexit(second_wait) };
}

pub fn watch_this_thread() {
    let _ = FIRST_WAIT.try_with(|_| ());
}

/// For each command that does not run at once.
pub fn prepare() {
    static HANDLER: Lazy<()> = Lazy::new(install);
    let () = *HANDLER;
    watch_this_thread();
    // The command comes from a later destructor.
    if HAS_WAITED.replace(false) {
        install();
    }
}

extern "C" fn second_wait() {
    if pending::are_left_running() {
        return;
    }
    if let Err(dropped) = Wait::new(true).run() {
        pending::leave_running();
        say(&format!("the program is ending without {dropped}"));
    }
    pending::print_unknown_failure();
    HAS_WAITED.set(!pending::are_left_running());
}

fn say(text: &str) {
    let _ = writeln!(std::io::stderr(), "ncpu: {text}");
}

struct Wait {
    is_last: bool,
    /// A signal's handler has called `exit` in the middle of a command, which can therefore never finish.
    is_interrupted: bool,
    patience: Duration,
    /// Of the commands that come after this time, only those from callbacks and host functions count.
    began: u64,
    /// The numbers of commands, of running ones and of calls, at the latest look.
    counts: [usize; 4],
    moved: Instant,
    /// The number of commands from before `began`, when it last fell, and how many calls had begun by then.
    originals: (usize, Instant, usize),
    has_explained: bool,
    rescuer: Option<thread::JoinHandle<()>>,
}

impl Wait {
    fn new(is_last: bool) -> Self {
        Self {
            is_last,
            is_interrupted: Helping::is_here() && !calls::is_inside_one(),
            patience: settings().map_or(GRACE, |settings| settings.exit_patience),
            began: now(),
            counts: [0; _],
            moved: Instant::now(),
            originals: (usize::MAX, Instant::now(), 0),
            has_explained: false,
            rescuer: None,
        }
    }

    /// A failure says what is left.
    fn run(mut self) -> Result<(), String> {
        loop {
            match calls::census(pending::try_all) {
                (calls, Some(mut commands)) => {
                    commands.retain(|node| node.since <= self.began || node.is_from_call);
                    if commands.is_empty() && calls.unfinished == 0 {
                        return Ok(());
                    }
                    self.judge(&commands, &calls)?;
                }
                _ if self.moved.elapsed() > GRACE => return Err("waiting for its commands".to_owned()),
                _ => {}
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn judge(&mut self, commands: &[Arc<Node>], calls: &Census) -> Result<(), String> {
        let at = |stage| commands.iter().filter(move |node| node.stage() == stage);
        let is_working = !self.is_interrupted && at(Stage::Running).any(|node| node.is_sure_to_end());
        let counts = [commands.len(), at(Stage::Running).count(), calls.begun, calls.unfinished];
        let has_moved = at(Stage::Running).filter(|node| node.take_news_of_groups()).count() > 0;
        if std::mem::replace(&mut self.counts, counts) != counts || has_moved || is_working {
            self.moved = Instant::now();
        }
        let (still, left) = (self.moved.elapsed(), describe(commands.len(), calls.unfinished));

        let originals = commands.iter().filter(|node| node.since <= self.began).count();
        let is_original_working =
            at(Stage::Running).any(|node| node.since <= self.began && node.is_sure_to_end());
        if originals < self.originals.0 || is_original_working {
            self.originals = (originals, Instant::now(), calls.begun);
        }
        let allowed = if self.is_last { self.patience } else { GRACE };
        if self.originals.1.elapsed() > self.patience && calls.begun - self.originals.2 > LONG_CHAIN {
            if !self.is_last {
                return Err(left);
            }
            self.explain("the program will end when its callbacks stop causing others");
        }

        if still > STARVED_AFTER && self.rescue(at(Stage::Ready)) {
            self.moved = Instant::now();
            return Ok(());
        }
        if calls.is_any_free && (self.is_last || still <= self.patience) {
            if still > self.patience {
                self.explain("the program will end when a callback or a host function has returned");
            }
            return Ok(());
        }
        let has_waiting_kernel = at(Stage::Running).chain(at(Stage::Ready)).any(|node| node.work.may_wait());
        let (limit, cause) = if self.is_interrupted {
            (GRACE, "`exit` was called in the middle of a command")
        } else if has_waiting_kernel {
            (allowed, "a kernel seems to wait for ever (NCPU_EXIT_PATIENCE sets this time)")
        } else if commands.iter().any(|node| node.is_gated) || calls.unfinished > 0 {
            (if self.is_last { GRACE } else { STARVED_AFTER }, "a user event was never finished")
        } else {
            (GRACE, "`exit` was called by a callback or a host function")
        };
        if still > limit {
            Err(format!("{left}: nothing has moved for {limit:?}, since {cause}"))
        } else {
            Ok(())
        }
    }

    fn explain(&mut self, text: &str) {
        if !std::mem::replace(&mut self.has_explained, true) {
            say(text);
        }
    }

    /// Starts a thread for the commands that are ready, as kernels that wait may hold all the workers.
    fn rescue<'node>(&mut self, ready: impl Iterator<Item = &'node Arc<Node>>) -> bool {
        let ready = Vec::from_iter(ready.filter(|node| !node.work.may_wait()).cloned());
        if ready.is_empty() || self.rescuer.as_ref().is_some_and(|rescuer| !rescuer.is_finished()) {
            return false;
        }
        let run_all = move || ready.into_iter().for_each(|node| _ = node.run(None));
        self.rescuer = thread::Builder::new().spawn(run_all).ok();
        self.rescuer.is_some()
    }
}

fn describe(commands: usize, calls: usize) -> String {
    let counted = [(commands, "unfinished command"), (calls, "unfinished callback")].into_iter();
    let phrase = |(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    Vec::from_iter(counted.filter(|&(count, _)| count > 0).map(phrase)).join(" and ")
}
