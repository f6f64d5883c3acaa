//! Decides what must be compiled, on which thread and in which order.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{env, io, process, thread};

use ncpu_abi::processor;
use ncpu_abi::tuning::Work;
use ncpu_protocol::Interface;
use ncpu_protocol::steps::{Bitcode, Lower, Lowered, Open, Plan, Split, Step};
use ncpu_protocol::wire::PULSE;
use once_cell::race::OnceBox;

use crate::cache::Cache;
use crate::error::Error;
use crate::executable::Executable;
use crate::jobs::Jobs;
use crate::lanes::{Lane, Lanes};
use crate::limits;
use crate::piece::{Module, Piece};
use crate::process::Priority;
use crate::route::{Made, Order, Route, Tick};
use crate::workshop::LaneBench;

/// More than one, so that a short build need not wait behind long ones.
const MOST_COMPILERS_PER_CORE: usize = 4;

const CORES_PER_TUNING_COMPILER: usize = 8;

/// Is told of the work, from any thread. `()` takes no notice.
pub trait Observer: Sync {
    /// A thread has begun to compile the piece, or to wait for another that does.
    fn started(&self, _: &Piece) {}
    /// The piece has its result.
    fn finished(&self, _: &Piece) {}
    /// Once this holds, the work is given up.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

pub struct Compiler {
    route: Arc<Route>,
    threads: Threads,
}

/// The lanes of one process. A forked child has none of its parent's threads, and adds its own to this list.
struct Threads {
    owner: u32,
    awaited: Arc<Lanes>,
    ahead: Option<Arc<Lanes>>,
    tuning: Arc<Lanes>,
    of_child: OnceBox<Threads>,
}

impl Compiler {
    /// `prefix` is where ncpu is installed.
    pub fn new(prefix: &Path, cache: Option<Cache>) -> Result<Self, Error> {
        let (executable, limits) =
            (Executable::under(prefix)?, limits::from_environment().map_err(Error::Setting)?);
        // The log tells of work that is done now.
        let cache = cache.filter(|_| env::var_os("NCPU_LOG").is_none_or(|filter| filter == "tuning"));
        let absent_extensions = Vec::from_iter(processor::absent_features().map(str::to_owned));
        let cache =
            cache.and_then(|cache| Some((cache, executable.key().ok()?.with(absent_extensions.join(",")))));
        Ok(Self {
            route: Arc::new(Route { executable, cache, limits, absent_extensions }),
            threads: Threads::new(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.route.executable.path
    }

    /// With this as [`Options::carrier`](ncpu_protocol::Options::carrier), kernels can be tuned at run time.
    pub fn build(&self) -> String {
        self.route.executable.build()
    }

    pub(crate) fn tune_in_background(&self, is_urgent: bool, work: Work) -> Result<(), Error> {
        let (threads, route) = (self.threads.own(), Arc::clone(&self.route));
        // The program goes on meanwhile, and may close any descriptor that it shares with the lane.
        let work = move |lane: &mut Lane| {
            lane.has_own_descriptors.then(|| work(&mut LaneBench::new(&route, Some(lane))))
        };
        let lanes = if is_urgent { &threads.awaited } else { &threads.tuning };
        lanes.submit(work, drop).map_err(lost)
    }

    pub(crate) fn tune_at_once(&self, work: Work) -> Result<(), Error> {
        /// The work goes on to load what was made. That never ends while a library's constructor waits for the caller.
        const LOADING_PATIENCE: Duration = Duration::from_secs(2);
        let (route, (made, news)) = (Arc::clone(&self.route), mpsc::channel());
        let work = move |lane: &mut Lane| {
            work(&mut LaneBench { on_made: Some(made), ..LaneBench::new(&route, Some(lane)) })
        };
        self.threads.own().awaited.submit(work, drop).map_err(lost)?;
        // The channel closes when the work is done.
        let _ = news.recv().map(|()| news.recv_timeout(LOADING_PATIENCE));
        Ok(())
    }

    pub(crate) fn bench_without_lane(&self) -> LaneBench<'_> {
        LaneBench::new(&self.route, None)
    }

    pub fn run<S: Step>(&self, step: S, observer: &dyn Observer) -> Result<Made<S::Product>, Error> {
        let order = Order::new(&self.route, step);
        order.cached().map_or_else(|| self.on_lane(observer, move |lane, tick| order.fulfil(lane, tick)), Ok)
    }

    pub fn split(
        &self,
        bitcode: Bitcode,
        kernels: Option<Vec<Vec<u8>>>,
        plan: Plan,
        observer: &dyn Observer,
    ) -> Result<Module, Error> {
        Ok(Module::new(
            self.run(Split { bitcode, kernels, optimizes: plan.options.optimizes() }, observer)?,
            plan,
        ))
    }

    /// As [`split`](Self::split) for a whole program, which it also checks and describes.
    pub fn open(&self, bitcode: Bitcode, plan: Plan) -> Result<(Module, Interface), Error> {
        let step = Open(Split { bitcode, kernels: None, optimizes: plan.options.optimizes() });
        let Made { product: (product, interface), messages, time } = self.run(step, &())?;
        Ok((Module::new(Made { product, messages, time }, plan), interface))
    }

    /// A piece is compiled once, however many threads ask for it, and however many processes that share the cache.
    pub fn compile<'a>(
        &self,
        piece: &'a Arc<Piece>,
        observer: &dyn Observer,
    ) -> Result<&'a Made<Lowered>, Error> {
        if let Some(order) = self.order_unless_found(piece) {
            self.compile_missing(piece, order, observer)?;
        }
        observer.finished(piece);
        Ok(piece.lowered().expect("it has been found or compiled"))
    }

    /// Compiles the pieces side by side.
    pub fn compile_all(
        &self,
        pieces: &[&Arc<Piece>],
        jobs: &Jobs,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let mut missing = Vec::new();
        for &piece in pieces {
            match self.order_unless_found(piece) {
                Some(_) => missing.push(piece),
                None => observer.finished(piece),
            }
        }
        // With the largest first, the cores finish at about the same time.
        missing.sort_by_key(|piece| Reverse(piece.bitcode().len()));
        // Pieces that another process has begun are left to the end, so that two builds share the work.
        let left = jobs.map(&missing, |&piece| match Order::new(&self.route, piece.step()).is_claimed() {
            true => Ok(Some(piece)),
            false => self.compile(piece, observer).map(|_| None),
        })?;
        jobs.map(&Vec::from_iter(left.into_iter().flatten()), |piece| self.compile(piece, observer)).map(drop)
    }

    /// Returns at once, and compiles the pieces on cores that are idle, for as long as they are alive. A failure is
    /// left for [`compile`](Self::compile) to meet again.
    pub fn compile_ahead(&self, pieces: &[Arc<Piece>]) {
        let Some(lanes) = &self.threads.own().ahead else { return };
        for piece in pieces.iter().filter(|piece| !piece.is_expected.swap(true, Ordering::Relaxed)) {
            let (route, piece) = (Arc::clone(&self.route), Arc::downgrade(piece));
            // Without a thread, the piece is compiled when it is needed.
            let _ = lanes.submit(move |lane| compile_if_untouched(&route, &piece, lane), drop);
        }
    }

    fn order_unless_found(&self, piece: &Piece) -> Option<Order<Lower>> {
        let order = piece.lowered().is_none().then(|| Order::new(&self.route, piece.step()))?;
        order.cached().map(|found| piece.keep(found)).is_none().then_some(order)
    }

    fn compile_missing(
        &self,
        piece: &Arc<Piece>,
        order: Order<Lower>,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        observer.started(piece);
        let (turn, piece) = (piece.await_turn(), Arc::clone(piece));
        if piece.lowered().is_some() {
            return Ok(());
        }
        self.on_lane(observer, move |lane, tick| {
            let made = match &turn {
                Some(turn) => order.fulfil(lane, &|has_moved| {
                    // Those who wait for this thread could do no better than it does.
                    turn.note_progress();
                    tick(has_moved)
                }),
                // The thread that has stalled holds the cache's claim too.
                None => order.make(lane, None, tick),
            };
            made.map(|made| _ = piece.keep(made))
        })
    }

    fn on_lane<T: Send + 'static>(
        &self,
        observer: &dyn Observer,
        work: impl FnOnce(&mut Lane, Tick) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (sender, receiver) = mpsc::channel();
        let is_wanted = Arc::new(AtomicBool::new(!observer.is_cancelled()));
        let is_still_wanted = Arc::clone(&is_wanted);
        let work = move |lane: &mut Lane| work(lane, &|_| is_still_wanted.load(Ordering::Relaxed));
        self.threads.own().awaited.submit(work, move |result| _ = sender.send(result)).map_err(lost)?;
        loop {
            match receiver.recv_timeout(PULSE) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) => {
                    is_wanted.store(!observer.is_cancelled(), Ordering::Relaxed)
                }
                Err(RecvTimeoutError::Disconnected) => return Err(lost(io::Error::other("it has panicked"))),
            }
        }
    }
}

fn lost(error: io::Error) -> Error {
    Error::Io("cannot run a thread for the compiler".to_owned(), error)
}

/// Gives up once the piece is no longer expected, its module has gone, or another thread has overtaken this one.
fn compile_if_untouched(route: &Arc<Route>, piece: &Weak<Piece>, lane: &mut Lane) -> Option<()> {
    let is_wanted =
        |piece: &Arc<Piece>| piece.is_expected.load(Ordering::Relaxed) && piece.lowered().is_none();
    let piece = piece.upgrade().filter(is_wanted)?;
    let turn = piece.try_turn()?;
    let tick = |has_moved| {
        if has_moved {
            turn.note_progress();
        }
        // This function and its turn hold two.
        Arc::strong_count(&piece) > 2 && is_wanted(&piece)
    };
    piece.keep(Order::new(route, piece.step()).fulfil(lane, &tick).ok()?);
    Some(())
}

impl Threads {
    fn new() -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Self {
            owner: process::id(),
            awaited: Lanes::new(Priority::Normal, MOST_COMPILERS_PER_CORE * cores),
            ahead: (cores > 1).then(|| Lanes::new(Priority::Idle, cores)),
            tuning: Lanes::new(Priority::Low, cores.div_ceil(CORES_PER_TUNING_COMPILER)),
            of_child: OnceBox::new(),
        }
    }

    fn own(&self) -> &Self {
        if self.owner == process::id() {
            self
        } else {
            self.of_child.get_or_init(|| Box::new(Self::new())).own()
        }
    }
}

impl Drop for Compiler {
    /// Leaves no process behind.
    fn drop(&mut self) {
        let threads = self.threads.own();
        threads.ahead.iter().chain([&threads.awaited, &threads.tuning]).for_each(|lanes| lanes.close());
    }
}
