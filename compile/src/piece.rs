//! Device code once it is cut into pieces.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use ncpu_protocol::steps::{self, Lower, Lowered, Plan};
use ncpu_protocol::wire::PULSE;
use once_cell::race::OnceBox;

use crate::route::Made;

/// How long to wait for a sign of progress from another thread. It may have no idle core, or be lost to a `fork`.
const PATIENCE: Duration = PULSE.saturating_mul(4);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

pub struct Module {
    /// In the order of their first kernels.
    pub pieces: Vec<Arc<Piece>>,
    /// Warnings about the module as a whole.
    pub messages: Vec<u8>,
    /// Whether the cache did not have it, so that it is unlikely to have its pieces.
    pub is_new: bool,
}

/// One kernel, or several that must stay together, with all the code that they reach. Its object needs no other.
///
/// No lock guards it, since the program may fork while another thread compiles it.
pub struct Piece {
    code: steps::Piece,
    plan: Arc<Plan>,
    /// 0 while no thread compiles it. The one that does raises this as it makes progress.
    progress: AtomicU64,
    /// Whether it is still to be compiled ahead.
    pub(crate) is_expected: AtomicBool,
    lowered: OnceBox<Made<Lowered>>,
}

/// A thread's turn to compile a piece.
pub(crate) struct Turn(Arc<Piece>);

impl Module {
    pub(crate) fn new(split: Made<Vec<steps::Piece>>, plan: Plan) -> Self {
        let plan = Arc::new(plan);
        let piece = |code| Piece {
            code,
            plan: Arc::clone(&plan),
            progress: AtomicU64::new(0),
            is_expected: AtomicBool::new(false),
            lowered: OnceBox::new(),
        };
        let pieces = split.product.into_iter().map(piece).map(Arc::new).collect();
        Self { pieces, messages: split.messages, is_new: split.time.is_some() }
    }
}

impl Piece {
    /// The names of its kernels, of which there is at least one.
    pub fn kernels(&self) -> &[Vec<u8>] {
        &self.code.kernels
    }

    pub fn bitcode(&self) -> &[u8] {
        &self.code.bitcode
    }

    /// The result, once any thread has made it. This neither waits nor allocates.
    pub fn lowered(&self) -> Option<&Made<Lowered>> {
        self.lowered.get()
    }

    /// Undoes [`Compiler::compile_ahead`](crate::Compiler::compile_ahead), even if the work has begun.
    pub fn stop_expecting(&self) {
        self.is_expected.store(false, Ordering::Relaxed);
    }

    pub(crate) fn step(&self) -> Lower {
        Lower { bitcode: self.code.bitcode.clone(), plan: Plan::clone(&self.plan) }
    }

    /// If two threads have made it, the first counts.
    pub(crate) fn keep(&self, lowered: Made<Lowered>) -> &Made<Lowered> {
        self.lowered.get_or_init(|| Box::new(lowered))
    }

    pub(crate) fn try_turn(self: &Arc<Self>) -> Option<Turn> {
        let taken = self.progress.compare_exchange(0, 1, Ordering::AcqRel, Ordering::Acquire);
        taken.ok().map(|_| Turn(Arc::clone(self)))
    }

    /// `None` if the thread whose turn it is has stopped making progress.
    pub(crate) fn await_turn(self: &Arc<Self>) -> Option<Turn> {
        let (mut seen, mut since) = (0, Instant::now());
        while since.elapsed() < PATIENCE {
            if let Some(turn) = self.try_turn() {
                return Some(turn);
            }
            let progress = self.progress.load(Ordering::Relaxed);
            if progress != seen {
                (seen, since) = (progress, Instant::now());
            }
            thread::sleep(POLL_INTERVAL);
        }
        None
    }
}

impl Turn {
    pub fn note_progress(&self) {
        self.0.progress.fetch_add(1, Ordering::Relaxed);
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.0.progress.store(0, Ordering::Release);
    }
}
