//! What the threads of one launch share.
//!
//! A *team* has numbered *seats*, each for one thread. Every seat counts the threads that it answers for:
//! its own, and those that it has called. The last of them to leave reports to the seat that called this
//! one, and so on up to the team's own count. So no counter is written by more than a few threads, and no
//! worker waits for another. The same additions sum the time that the threads have spent.
//!
//! Teams are used again and never freed, so a thread may still wake a sleeper after it has left.

use std::ops::{Deref, Range};
use std::ptr::NonNull;

use super::shares::{Share, Shares};
use super::{Command, Crew, Outcome, Task};
use crate::sync::Ordering::{AcqRel, Acquire, Relaxed};
use crate::sync::{AtomicU64, Cell, Condvar, Mutex, lock, now, spin_until};

/// The low bits of a tally count threads, and the high ones nanoseconds.
const THREADS: u64 = (1 << 15) - 1;
/// Set in the team's tally when the thread that owns the launch has gone to sleep.
const OWNER_SLEEPS: u64 = 1 << 15;
const NANOS_SHIFT: u32 = 16;

/// One launch. Its pointers are valid until the team's count of threads reaches 0.
#[derive(Clone, Copy)]
pub struct Plan {
    pub task: NonNull<dyn Task>,
    /// A reference from `Arc::into_raw`, or `None` if a thread waits for the launch in [`Team::wait`].
    pub command: Option<NonNull<dyn Command>>,
    pub crew: NonNull<Crew>,
    pub cells: (u64, u64),
    pub seats: usize,
    /// The size of the chunks, if they are claimed in order and not from shares.
    pub ordered_chunk: Option<u64>,
    /// The seat of the thread that began the launch.
    pub leader: usize,
    /// The time from which the age of its vacant seats counts.
    pub since: u64,
}

pub struct Team {
    plan: Cell<Option<Plan>>,
    launch: Cell<u32>,
    seats: Box<[Seat]>,
    tally: OwnLine,
    next_ordered_cell: OwnLine,
    lock: Mutex<()>,
    emptied: Condvar,
}

#[derive(Default)]
#[repr(align(128))]
struct OwnLine(AtomicU64);

#[repr(align(128))]
pub struct Seat {
    share: Share,
    tally: AtomicU64,
    /// The seat that answers for this one. `None` stands for the team itself.
    caller: Cell<Option<usize>>,
    /// The seat that the same caller offered before this one.
    pub earlier_offer: Cell<Option<usize>>,
    team: Cell<Option<TeamRef>>,
    pub index: usize,
}

impl AsRef<Share> for Seat {
    fn as_ref(&self) -> &Share {
        &self.share
    }
}

impl Seat {
    pub fn team(&self) -> TeamRef {
        self.team.get().expect("the team's constructor set it")
    }
}

#[derive(Clone, Copy)]
pub struct TeamRef(NonNull<Team>);

// SAFETY: a cell is written only by the one thread that holds the free team or fills the seat, and the
// mailboxes, the board and the tallies order that write with all reads.
unsafe impl Send for TeamRef {}

impl Deref for TeamRef {
    type Target = Team;

    fn deref(&self) -> &Team {
        // SAFETY: teams are never freed.
        unsafe { self.0.as_ref() }
    }
}

impl Team {
    pub fn allocate(seats: usize) -> TeamRef {
        let seat = |index| Seat {
            share: Share::default(),
            tally: AtomicU64::new(0),
            caller: Cell::new(None),
            earlier_offer: Cell::new(None),
            team: Cell::new(None),
            index,
        };
        let team = TeamRef(NonNull::from(Box::leak(Box::new(Self {
            plan: Cell::new(None),
            launch: Cell::new(0),
            seats: (0..seats).map(seat).collect(),
            tally: OwnLine::default(),
            next_ordered_cell: OwnLine::default(),
            lock: Mutex::new(()),
            emptied: Condvar::new(),
        }))));
        team.seats.iter().for_each(|seat| seat.team.set(Some(team)));
        team
    }

    /// Starts a launch on a free team, which then counts the calling thread.
    pub fn begin(&self, plan: Plan) {
        self.launch.set(self.launch.get().wrapping_add(1));
        if self.launch.get() == 0 {
            self.seats.iter().for_each(|seat| seat.share.clear());
        }
        self.plan.set(Some(plan));
        self.tally.0.store(1, Relaxed);
        if plan.ordered_chunk.is_some() {
            self.next_ordered_cell.0.store(plan.cells.0, Relaxed);
        }
    }

    pub fn plan(&self) -> Plan {
        self.plan.get().expect("the launch has begun")
    }

    pub fn seat(&self, index: usize) -> &Seat {
        &self.seats[index]
    }

    /// Readies a seat for its thread, which `caller` already counts.
    pub fn fill(&self, seat: usize, caller: Option<usize>) {
        self.seats[seat].caller.set(caller);
        self.seats[seat].tally.store(1, Relaxed);
    }

    /// Changes the number of threads that a seat, or the team, answers for. It must stay above 0.
    pub fn expect(&self, seat: Option<usize>, threads: isize) {
        self.tally(seat).fetch_add(threads as u64, Relaxed);
    }

    /// Runs cells until none is left to claim, and returns the nanoseconds that they took.
    pub fn work(&self, plan: &Plan, seat: usize) -> u64 {
        let shares = self.shares(plan);
        let mut from_shares = shares.claims(seat);
        let (start, mut end, mut has_worked) = (now(), None, false);
        let mut claims = std::iter::from_fn(|| {
            let cells = match plan.ordered_chunk {
                Some(chunk) => self.claim_in_order(chunk, plan.cells.1),
                None => from_shares.next(),
            };
            has_worked |= cells.is_some();
            end = cells.is_none().then(now);
            cells
        });
        // SAFETY: the team counts this thread.
        unsafe { plan.task.as_ref() }.take_part(&mut claims);
        end.filter(|_| has_worked).map_or(0, |end| end - start)
    }

    /// Takes a thread off the count of its seat, or of the team. True means that it was the team's last.
    pub fn leave(&self, mut seat: Option<usize>, mut nanos: u64) -> bool {
        loop {
            let change = (nanos << NANOS_SHIFT).wrapping_sub(1);
            let tally = self.tally(seat).fetch_add(change, AcqRel).wrapping_add(change);
            if tally & THREADS != 0 {
                return false;
            }
            let Some(emptied) = seat else {
                if tally & OWNER_SLEEPS != 0 {
                    drop(lock(&self.lock));
                    self.emptied.notify_all();
                }
                return true;
            };
            (seat, nanos) = (self.seats[emptied].caller.get(), tally >> NANOS_SHIFT);
        }
    }

    /// Waits until all threads have left. Their writes are then visible.
    pub fn wait(&self) {
        let is_empty = || self.tally.0.load(Acquire) & THREADS == 0;
        if !spin_until(false, is_empty) {
            let mut guard = lock(&self.lock);
            self.tally.0.fetch_or(OWNER_SLEEPS, Relaxed);
            while !is_empty() {
                guard = self.emptied.wait(guard).expect("nothing panics under this lock");
            }
        }
    }

    /// How the launch went. All threads must have left.
    pub fn outcome(&self, plan: &Plan) -> Outcome {
        let is_whole = match plan.ordered_chunk {
            Some(_) => self.next_ordered_cell.0.load(Relaxed) == plan.cells.1,
            None => self.shares(plan).are_all_claimed(),
        };
        Outcome {
            is_whole,
            cells: plan.cells.1 - plan.cells.0,
            nanos: self.tally.0.load(Relaxed) >> NANOS_SHIFT,
        }
    }

    /// The lowest unfinished cell is always running, however few threads have come. So a cell may wait for
    /// an earlier one.
    fn claim_in_order(&self, chunk: u64, end: u64) -> Option<Range<u64>> {
        let after = |first: u64| first + chunk.min(end - first);
        let advance = |first| (first < end).then(|| after(first));
        self.next_ordered_cell.0.fetch_update(Relaxed, Relaxed, advance).ok().map(|first| first..after(first))
    }

    fn shares(&self, plan: &Plan) -> Shares<'_, Seat> {
        Shares {
            seats: &self.seats[..plan.seats],
            // SAFETY: the crew outlives the launch.
            tree: &unsafe { plan.crew.as_ref() }.tree,
            launch: self.launch.get(),
            cells: plan.cells.0..plan.cells.1,
        }
    }

    fn tally(&self, seat: Option<usize>) -> &AtomicU64 {
        seat.map_or(&self.tally.0, |seat| &self.seats[seat].tally)
    }
}
