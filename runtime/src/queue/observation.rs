//! Shows a queue's commands to `ncpu check` or `ncpu profile`.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use ncpu_journal::variables::Tool;
use ncpu_journal::{self as records, Record, TransferKind};

use super::command::{Command, Work};
use crate::journal;
use crate::sync::now;
use crate::transfer::{Rectangle, Span};
use crate::watch::{monitor, transfers};

/// A queue's number in the journal. Without a tool it has none.
#[derive(Clone, Copy)]
pub struct Observer(u32);

/// What a tool wants to know of one launch, copy or fill.
pub struct Observation {
    work: records::Work,
    memory: Memory,
    queue: u32,
    submitted: u64,
    /// 0 until it has.
    started: AtomicU64,
}

/// The target of a transfer, and its source.
enum Memory {
    None,
    Spans(Span, Option<Span>),
    Rectangles(Rectangle, Option<Rectangle>),
}

impl Observer {
    pub fn new() -> Option<Self> {
        static QUEUES: AtomicU32 = AtomicU32::new(0);
        journal::tool().map(|_| Self(QUEUES.fetch_add(1, Ordering::Relaxed)))
    }

    #[cold]
    pub fn observe(self, command: &Command) -> Option<Box<Observation>> {
        let transfer = |kind, bytes: usize| records::Work::Transfer { kind, bytes: bytes as u64 };
        let (work, memory) = match *command {
            Command::Launch { kernel, range, .. } => {
                let used = |sizes: [u64; 3]| {
                    [0, 1, 2].map(|axis| if axis < range.dimensions { sizes[axis as usize] } else { 1 })
                };
                let (global_size, local_size) =
                    (used(range.global_size), used(range.local_size).map(|size| size as u32));
                (
                    records::Work::Launch { kernel: journal::id_of(kernel), global_size, local_size },
                    Memory::None,
                )
            }
            Command::Copy { target, source } => {
                let target = target.part(0, source.size()).ok()?;
                (transfer(TransferKind::Copy, source.size()), Memory::Spans(target, Some(source)))
            }
            Command::CopyRectangle { target, source } => (
                transfer(TransferKind::Rectangle, source.size().iter().product()),
                Memory::Rectangles(target, Some(source)),
            ),
            Command::FillRectangle { target, .. } => (
                transfer(TransferKind::Fill, target.size().iter().product()),
                Memory::Rectangles(target, None),
            ),
            Command::Fill { target, .. } => {
                (transfer(TransferKind::Fill, target.size()), Memory::Spans(target, None))
            }
            _ => return None,
        };
        Some(Box::new(Observation {
            work,
            memory,
            queue: self.0,
            submitted: now(),
            started: AtomicU64::new(0),
        }))
    }
}

impl Observation {
    /// Calls `begin`, which begins the work on this thread.
    #[cold]
    pub fn around<T>(&self, work: &Work, begin: impl FnOnce() -> T) -> T {
        if journal::tool() == Some(Tool::Profile) {
            self.started.store(now(), Ordering::Relaxed);
            return begin();
        }
        if let (Work::Launch(launch), records::Work::Launch { kernel, .. }) = (work, self.work) {
            let (result, was_checked) =
                monitor::around(launch.kernel, launch.arguments, self.submitted, begin);
            journal::note_launched(kernel, was_checked);
            return result;
        }
        match self.memory {
            Memory::None => {}
            Memory::Spans(target, source) => transfers::follow(target, source, self.submitted),
            Memory::Rectangles(target, source) => {
                let [width, height, depth] = target.size();
                for index in 0..height * depth {
                    let row = |side: Rectangle| Span::new(side.row(index), width).ok();
                    row(target)
                        .inspect(|&target| transfers::follow(target, source.and_then(row), self.submitted));
                }
            }
        }
        begin()
    }

    /// Comes when the work has ended, before anybody can see that.
    #[cold]
    pub fn finish(&self, work: &Work) {
        let started = self.started.load(Ordering::Relaxed);
        if started > 0 {
            journal::write(&Record::Ran { work: self.work, queue: self.queue, started, ended: now() });
            if let (Work::Launch(launch), records::Work::Launch { kernel, .. }) = (work, self.work) {
                journal::note_version(kernel, launch.kernel.chosen_version());
            }
        }
    }
}
