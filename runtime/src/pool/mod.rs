//! The worker threads, and how launches share them.
//!
//! A thread that begins a launch forms a `team`, and offers its seats to the workers of the same numbers
//! through their `mailbox`es. Each passes offers on down a `tree`, runs its `shares` of the cells, and
//! withdraws the offers that were not accepted. So nobody waits for a worker to wake up. The seats of busy
//! workers, and commands that are ready, go on the `board` for whichever worker is free first.
//!
//! There is a worker for each core, but the program's own thread needs a core too. So seat 0 is kept for the
//! thread that waits for the launch, and worker 0, the *stand-in*, takes it only if none has come after a
//! while. An alarm wakes it for that, so a launch that is waited for at once does not have to.
//!
//! The cells of an *ordered* launch may wait for each other, so it may need all its threads at once. All its
//! seats go on the board, whose order ensures that two such launches never hold half of the workers each.
//!
//! This folder uses nothing of the crate but `sync`, so that tests can run it on other primitives.

mod board;
mod mailbox;
mod shares;
mod team;
mod tree;

use std::ops::Range;
use std::ptr::{self, NonNull};
use std::sync::Arc;
use std::time::Duration;

use crate::sync::{Mutex, lock, now};
use board::{Board, Entry, Opening};
use mailbox::{LOOK, Mailbox, Patience};
use team::{Plan, Seat, Team, TeamRef};
use tree::Tree;

pub const STAND_IN: usize = 0;
const ALARM: Duration = Duration::from_millis(1);

/// Work on numbered cells.
pub trait Task: Sync {
    /// Runs all the cells that it takes from `claims`. It may take none, if this thread lacks the memory.
    fn take_part(&self, claims: &mut dyn Iterator<Item = Range<u64>>);
}

/// A task for which no thread need wait. `worker` is the calling thread, if it is free for more work.
pub trait Command: Task + Send {
    fn start(self: Arc<Self>, worker: usize) -> Next;
    /// Its team has seats on the board, which a waiting thread may now [`Pool::join`].
    fn announce_seats(&self);
    fn finish(self: Arc<Self>, outcome: Outcome, worker: Option<usize>) -> Next;
}

/// A command that the worker should start next.
pub type Next = Option<Arc<dyn Command>>;

pub struct Outcome {
    /// False if cells were left, because no thread could run them.
    pub is_whole: bool,
    pub cells: u64,
    /// The sum of the threads' times.
    pub nanos: u64,
}

/// The workers of a device.
pub struct Crew {
    workers: Range<usize>,
    tree: Tree,
    /// Whether seat 0 is kept for a waiting thread. The workers then start with the stand-in.
    keeps_seat: bool,
}

impl Crew {
    /// `gaps` has an element for each worker from `first` on. See [`Tree::new`].
    pub fn new(first: usize, gaps: &[u8], keeps_seat: bool) -> Self {
        Self { workers: first..first + gaps.len(), tree: Tree::new(gaps), keeps_seat }
    }

    /// The workers that take its work at once.
    fn regulars(&self) -> Range<usize> {
        self.workers.start + usize::from(self.keeps_seat)..self.workers.end
    }
}

/// The cells of a launch, and how many threads should run them. There are no more threads than cells.
pub struct Division {
    pub cells: Range<u64>,
    pub threads: usize,
    /// The size of the chunks of an ordered launch.
    pub ordered_chunk: Option<u64>,
}

pub struct Pool {
    mailboxes: Box<[Mailbox]>,
    board: Board,
    free_teams: Mutex<Vec<TeamRef>>,
    /// Starts the thread of a worker, which calls [`Pool::serve`] for ever. False if it cannot.
    start_thread: Box<dyn Fn(usize) -> bool + Send + Sync>,
}

/// What one thread has done to fill the other seats.
#[derive(Default)]
struct Recruiting {
    latest_offer: Option<usize>,
    uses_board: bool,
}

impl Pool {
    pub fn new(workers: usize, start_thread: impl Fn(usize) -> bool + Send + Sync + 'static) -> Self {
        Self {
            mailboxes: (0..workers).map(|_| Mailbox::default()).collect(),
            board: Board::default(),
            free_teams: Mutex::new(Vec::new()),
            start_thread: Box::new(start_thread),
        }
    }

    /// Runs a task with the calling thread in seat 0, and returns when it is done.
    pub fn run(&self, crew: &Crew, task: &dyn Task, division: Division) -> Outcome {
        // SAFETY: this only hides the lifetime, and all threads have left before we return.
        let task = unsafe { std::mem::transmute::<&dyn Task, &'static dyn Task>(task) };
        let (team, plan) = self.form_team(crew, task.into(), None, division, 0, None);
        self.lead(team, &plan, None);
        team.wait();
        self.disband(team, &plan)
    }

    /// Begins a command's launch, and takes part in it. The last thread to leave finishes the command.
    /// `since` is the time from which it has gone without a waiting thread, if it has.
    ///
    /// # Safety
    /// The command keeps the crew alive.
    pub unsafe fn launch(
        &self,
        crew: &Crew,
        command: Arc<dyn Command>,
        division: Division,
        worker: Option<usize>,
        since: Option<u64>,
    ) -> Next {
        let seat = worker.map_or(0, |worker| (worker - crew.workers.start).min(division.threads - 1));
        let command = NonNull::new(Arc::into_raw(command).cast_mut()).expect("an `Arc` is not null");
        let (team, plan) = self.form_team(crew, command, Some(command), division, seat, since);
        self.lead(team, &plan, worker)
    }

    /// Hands a ready command to the workers. `since` is as for [`Pool::launch`].
    pub fn post(&self, crew: &Crew, command: Arc<dyn Command>, since: u64) {
        let task = Arc::as_ptr(&command).addr();
        let (opening, workers) = (Opening::Command(command), crew.regulars());
        self.board.post([Entry { opening, task, workers, since: crew.keeps_seat.then_some(since) }]);
        if !self.call_one(crew.regulars()) && crew.keeps_seat {
            self.alert_stand_in(since);
        }
    }

    /// Takes a command off the board, for a thread that will start it itself.
    pub fn retract(&self, command: &dyn Command) {
        self.board.retract(ptr::from_ref(command).addr());
    }

    /// Takes part in a command that has started, and returns false if it has no vacant seat.
    pub fn join(&self, command: &dyn Command) -> bool {
        let seat = self.board.take_seat(ptr::from_ref(command).addr());
        seat.map(|seat| self.accept(seat, None)).is_some()
    }

    /// Whether a worker that has finished a command may go straight on to one of this crew.
    pub fn may_continue(&self, crew: &Crew, worker: usize) -> bool {
        crew.workers.contains(&worker) && !self.board.may_have_work()
    }

    /// Makes a worker look at the board, and returns false if it is busy or cannot be started.
    pub fn call(&self, worker: usize) -> bool {
        self.send(worker, LOOK)
    }

    /// A worker's turn: waits for one call, and answers it. It returns whether there was work, which the
    /// next turn takes as `has_worked`.
    pub fn serve(&self, worker: usize, has_worked: bool) -> bool {
        let is_stand_in = worker == STAND_IN;
        let alarm = (is_stand_in && self.board.needs_alarm()).then_some(ALARM);
        let patience = Patience { spins: has_worked || !is_stand_in, shares_core: is_stand_in, alarm };
        let work = match self.mailboxes[worker].receive(patience) {
            LOOK => self.board.take(worker).map(|(opening, others)| {
                // Each worker calls two more, so that a long board is staffed in logarithmic time.
                let _ = others.is_some_and(|others| self.call_one(others.clone()) && self.call_one(others));
                self.accept(opening, Some(worker))
            }),
            // SAFETY: any other call is the address of a seat, and seats are never freed.
            seat => Some(self.answer_offer(unsafe { &*ptr::with_exposed_provenance(seat) }, worker)),
        };
        let has_worked = work.is_some();
        let mut next = work.flatten();
        while let Some(command) = next {
            next = command.start(worker);
        }
        self.mailboxes[worker].release();
        self.call_if_needed(worker);
        has_worked
    }

    fn send(&self, worker: usize, call: usize) -> bool {
        self.mailboxes[worker].send(call, || (self.start_thread)(worker))
    }

    fn call_one(&self, mut workers: Range<usize>) -> bool {
        workers.any(|worker| self.call(worker))
    }

    /// For a worker that has become free, and so may have been passed over by whoever posted an entry.
    fn call_if_needed(&self, worker: usize) {
        if self.board.has_work_for(worker) {
            self.call(worker);
        }
    }

    fn alert_stand_in(&self, since: u64) {
        if self.board.set_alarm() || board::is_overdue(since) {
            self.call(STAND_IN);
        }
    }

    fn form_team(
        &self,
        crew: &Crew,
        task: NonNull<dyn Task>,
        command: Option<NonNull<dyn Command>>,
        division: Division,
        leader: usize,
        since: Option<u64>,
    ) -> (TeamRef, Plan) {
        let Division { cells, threads: seats, ordered_chunk } = division;
        let (cells, since) = ((cells.start, cells.end), since.unwrap_or_else(now));
        let plan = Plan { task, command, crew: crew.into(), cells, seats, ordered_chunk, leader, since };
        let team = lock(&self.free_teams).pop();
        let team = team.unwrap_or_else(|| Team::allocate(self.mailboxes.len()));
        team.begin(plan);
        (team, plan)
    }

    fn disband(&self, team: TeamRef, plan: &Plan) -> Outcome {
        let outcome = team.outcome(plan);
        lock(&self.free_teams).push(team);
        outcome
    }

    fn lead(&self, team: TeamRef, plan: &Plan, worker: Option<usize>) -> Next {
        if plan.ordered_chunk.is_some() && worker.is_some() {
            // A worker queues for its seat like any other, since an older launch may need it.
            self.post_seats(team, plan, 0..plan.seats);
            self.advertise(plan);
            return self.leave(team, plan, None, 0, worker);
        }
        team.fill(plan.leader, None);
        let mut recruiting = Recruiting::default();
        if plan.ordered_chunk.is_some() {
            self.post_seats(team, plan, 1..plan.seats);
            recruiting.uses_board = true;
        } else {
            self.recruit(team, plan, 0, plan.leader, &mut recruiting);
        }
        if recruiting.uses_board {
            self.advertise(plan);
        }
        self.attend(team, plan, plan.leader, recruiting, worker)
    }

    fn answer_offer(&self, seat: &Seat, worker: usize) -> Next {
        let (team, mut recruiting) = (seat.team(), Recruiting::default());
        let plan = team.plan();
        self.recruit_children(team, &plan, seat.index, seat.index, &mut recruiting);
        if recruiting.uses_board {
            self.advertise(&plan);
        }
        self.attend(team, &plan, seat.index, recruiting, Some(worker))
    }

    fn accept(&self, opening: Opening, worker: Option<usize>) -> Next {
        match opening {
            Opening::Command(command) => Some(command),
            Opening::Seats(team, seats) => {
                team.fill(seats.start, None);
                let recruiting = Recruiting { latest_offer: None, uses_board: true };
                self.attend(team, &team.plan(), seats.start, recruiting, worker)
            }
        }
    }

    /// Has the thread in the seat `caller` find threads for a subtree.
    fn recruit(&self, team: TeamRef, plan: &Plan, seat: usize, caller: usize, recruiting: &mut Recruiting) {
        if seat != plan.leader {
            let (crew, offer) = (crew_of(plan), team.seat(seat));
            let worker = crew.workers.start + seat;
            if crew.regulars().contains(&worker) {
                team.expect(Some(caller), 1);
                team.fill(seat, Some(caller));
                if self.send(worker, ptr::from_ref(offer).expose_provenance()) {
                    offer.earlier_offer.set(recruiting.latest_offer.replace(seat));
                    return;
                }
                team.expect(Some(caller), -1);
            }
            self.post_seats(team, plan, seat..seat + 1);
            recruiting.uses_board = true;
        }
        self.recruit_children(team, plan, seat, caller, recruiting);
    }

    fn recruit_children(
        &self,
        team: TeamRef,
        plan: &Plan,
        seat: usize,
        caller: usize,
        state: &mut Recruiting,
    ) {
        // The farthest child has the largest subtree, and so is called first.
        for &child in crew_of(plan).tree.children(seat, plan.seats).iter().rev() {
            self.recruit(team, plan, child, caller, state);
        }
    }

    /// The team counts a seat on the board as a thread, so it lasts until the seat is taken or retracted.
    fn post_seats(&self, team: TeamRef, plan: &Plan, seats: Range<usize>) {
        let crew = crew_of(plan);
        team.expect(None, seats.len() as isize);
        let first_regular = seats.start.max(crew.keeps_seat.into());
        let parts = [(seats.start..first_regular, 0..0), (first_regular..seats.end, crew.regulars())];
        self.board.post(parts.into_iter().filter(|(seats, _)| !seats.is_empty()).map(|(seats, workers)| {
            Entry {
                opening: Opening::Seats(team, seats),
                task: plan.task.addr().get(),
                workers,
                since: crew.keeps_seat.then_some(plan.since),
            }
        }));
    }

    /// Tells all who may take them of the seats that have been posted.
    fn advertise(&self, plan: &Plan) {
        let crew = crew_of(plan);
        if let Some(command) = plan.command {
            // SAFETY: the team counts this thread.
            unsafe { command.as_ref() }.announce_seats();
        }
        if self.board.may_have_work() {
            self.call_one(crew.regulars());
        }
        if crew.keeps_seat {
            self.alert_stand_in(plan.since);
        }
    }

    /// Runs cells in a seat, gives up on the threads that have not come by then, and leaves.
    fn attend(
        &self,
        team: TeamRef,
        plan: &Plan,
        seat: usize,
        calls: Recruiting,
        worker: Option<usize>,
    ) -> Next {
        let nanos = work_or_abort(&team, plan, seat);
        for offer in std::iter::successors(calls.latest_offer, |&offer| team.seat(offer).earlier_offer.get())
        {
            let called = crew_of(plan).workers.start + offer;
            if self.mailboxes[called].withdraw(ptr::from_ref(team.seat(offer)).addr()) {
                team.expect(Some(seat), -1);
                self.call_if_needed(called);
            }
        }
        if calls.uses_board {
            team.expect(None, -(self.board.retract(plan.task.addr().get()) as isize));
        }
        // A worker is free before the launch ends, so that the next launch finds it so.
        worker.inspect(|&worker| self.mailboxes[worker].release());
        self.leave(team, plan, Some(seat), nanos, worker)
    }

    fn leave(
        &self,
        team: TeamRef,
        plan: &Plan,
        seat: Option<usize>,
        nanos: u64,
        worker: Option<usize>,
    ) -> Next {
        let is_last = team.leave(seat, nanos);
        // SAFETY: `launch` gave the team this reference, and only the last thread takes it.
        let command = unsafe { Arc::from_raw(plan.command.filter(|_| is_last)?.as_ptr()) };
        let outcome = self.disband(team, plan);
        command.finish(outcome, worker.filter(|&worker| self.mailboxes[worker].occupy()))
    }
}

/// Only for a thread that the plan's team counts.
fn crew_of(plan: &Plan) -> &Crew {
    // SAFETY: the crew outlives the launch.
    unsafe { plan.crew.as_ref() }
}

/// `extern "C"` turns a panic into an abort: unwinding would free the task while others use it.
extern "C" fn work_or_abort(team: &Team, plan: &Plan, seat: usize) -> u64 {
    team.work(plan, seat)
}
