//! One kernel's search, with the code that it has loaded.
//!
//! Whatever is slow is an *errand*, which the workshop runs on a thread of its own. An errand only leaves its result here. The
//! next launch, or the next slice of one, takes it up.

use std::ptr::NonNull;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Arc, MutexGuard};
use std::{process, ptr};

use super::WORKSHOP;
use super::fetch::{self, Loaded};
use super::search::{Candidate, Code, Family, Means, Order, Search};
use super::situation::Situation;
use crate::abi::tuning::{Bench, Probe, Recipe, Work};
use crate::fork::Lock;
use crate::in_memory::InMemory;
use crate::settings::Tuning;
use crate::{Kernel, settings};

/// What earlier runs have learnt is looked up, and this run's is first stored, once a kernel has used this many nanoseconds.
const RECALL_NANOS: u64 = 1_000_000;
/// The search is stored whenever this run's time has grown by this share.
const STORE_DIVISOR: u64 = 4;
/// Storing takes a core from the workers, so in the middle of a launch it waits for this much more time.
const STORE_PATIENCE_NANOS: u64 = 40_000_000;
/// A first guess of the time to compile: a base, and so much for each byte of bitcode.
const PRICE: [u64; 2] = [30_000_000, 4_000];
/// A launch shorter than this would be slowed by timing, so only one in [`GLANCE_INTERVAL`] is timed.
const BRIEF_NANOS: u64 = 2_000;
const GLANCE_INTERVAL: u32 = 64;

pub struct Tuner {
    pub probes: Box<[Probe]>,
    built: Vec<String>,
    general: Code,
    /// It rises whenever a launch that is running might get another pick.
    generation: AtomicU32,
    /// So many launches of up to `brief_items` work-items are still to run on the general code, without a look at them.
    unwatched: AtomicU32,
    brief_items: AtomicU64,
    state: Lock<State>,
}

struct State {
    search: Search,
    can_compile: bool,
    is_recalled: bool,
    recipe: Option<Arc<Recipe>>,
    /// The process in which an errand is under way. A forked child must not wait for it.
    errand: Option<u32>,
    /// The order that it is for, and its family.
    ordered: Option<(usize, Order)>,
    result: Option<Outcome>,
    /// This run's time, and that at which to store the search next.
    used: u64,
    store_at: u64,
    /// It counts the trials that have ended, and the changes to the families' numbers.
    round: u32,
    latest: Option<usize>,
    /// A loser's code may still be running, or have left the address of a constant in memory, so all stay.
    libraries: Vec<InMemory>,
    /// The winners of earlier runs that are loaded, by their parameters, until a launch needs them.
    winners: Vec<(String, Loaded)>,
}

impl State {
    /// The kernel's object may be unloaded before an errand ends, so errands get a copy.
    fn recipe(&mut self, kernel: Kernel) -> Arc<Recipe> {
        Arc::clone(self.recipe.get_or_insert_with(|| Arc::new(kernel.recipe().unwrap_or_default())))
    }

    fn receive(&mut self, family: usize, order: &Order, loaded: Loaded) {
        self.search.deliver(family, order, loaded.code, loaded.suggestions, loaded.nanos);
        self.libraries.push(loaded.library);
    }

    fn inherit(&mut self, earlier: Option<Search>, kernel: Kernel) {
        self.is_recalled = true;
        let Some(earlier) = earlier else { return };
        self.search.inherit(earlier);
        for Family { best, speedup, .. } in &self.search.families {
            log(
                kernel,
                format_args!("earlier runs chose '{}', at {speedup:.2} times the speed", best.candidate),
            );
        }
    }
}

enum Outcome {
    Recalled(Option<Search>),
    Made(Result<Loaded, String>),
}

/// The code for a launch.
#[derive(Clone, Copy)]
pub struct Pick {
    pub best: Code,
    pub challenger: Option<Code>,
    /// Whether the challenger is to run the launch, if that is not cut into slices.
    pub is_challengers_turn: bool,
    /// Whether the tuner wants to hear of the time.
    pub is_timed: bool,
    pub generation: u32,
    round: u32,
}

pub enum Sample {
    /// A whole launch, on all its threads.
    Whole { nanos: u64, was_challenger: bool },
    /// A part of one, on one thread. `pair` has the times of the best and of the challenger for equal shares of that.
    Part { nanos: u64, pair: Option<[u64; 2]> },
    /// A thread's last part.
    Rest { nanos: u64 },
}

impl Tuner {
    /// `None` if the kernel is not to be tuned.
    #[inline]
    pub fn of(kernel: Kernel<'_>) -> Option<&Arc<Tuner>> {
        let (slot, owner) = (kernel.tuning_slot()?, ptr::from_ref(&WORKSHOP).addr());
        // Several copies of the runtime may be in the process.
        if slot.owner.load(Relaxed) != owner {
            let is_on = settings().is_ok_and(|settings| settings.tuning != Tuning::Off);
            (is_on && slot.owner.compare_exchange(0, owner, AcqRel, Relaxed).is_ok()).then_some(())?;
            slot.state.store(Box::into_raw(Box::new(Arc::new(Self::new(kernel)))).cast(), Release);
        }
        // SAFETY: only the line above writes the slot, and the tuner stays for as long as the kernel's code.
        unsafe { slot.state.load(Acquire).cast::<Arc<Tuner>>().as_ref() }
    }

    /// # Safety
    /// The kernel has no launch, and will get none.
    pub unsafe fn discard(kernel: Kernel) {
        let slot =
            kernel.tuning_slot().filter(|slot| slot.owner.load(Relaxed) == ptr::from_ref(&WORKSHOP).addr());
        if let Some(tuner) = slot.and_then(|slot| NonNull::new(slot.state.swap(ptr::null_mut(), AcqRel))) {
            // SAFETY: `of` made the box, and nothing leads to it any more.
            drop(unsafe { Box::from_raw(tuner.cast::<Arc<Tuner>>().as_ptr()) });
        }
    }

    #[cold]
    fn new(kernel: Kernel) -> Self {
        let probes = kernel.probes().filter(|_| WORKSHOP.get().is_some() && kernel.source_bytes() > 0);
        let mut search = Search::default();
        search.ledger.price = PRICE[0] + PRICE[1] * kernel.source_bytes() as u64;
        let state = State {
            search,
            can_compile: probes.is_some(),
            is_recalled: probes.is_none(),
            recipe: None,
            errand: None,
            ordered: None,
            result: None,
            used: 0,
            store_at: 0,
            round: 0,
            latest: None,
            libraries: Vec::new(),
            winners: Vec::new(),
        };
        Self {
            probes: probes.unwrap_or_default().into(),
            built: kernel.versions(),
            general: Code::of(kernel.descriptor()),
            generation: AtomicU32::new(0),
            unwatched: AtomicU32::new(0),
            brief_items: AtomicU64::new(0),
            state: Lock::new(state),
        }
    }

    /// Takes over the search of earlier runs and loads its winners, on this thread.
    pub fn recall_now(&self, kernel: Kernel) {
        let Some(workshop) = WORKSHOP.get().filter(|_| !self.state.lock().is_recalled) else { return };
        let recipe = kernel.recipe().unwrap_or_default();
        workshop.with_cache(&mut |bench| {
            let earlier = fetch::recall(bench, &recipe);
            let winners =
                earlier.as_ref().map(|search| fetch::winners(bench, &recipe, search, kernel, &self.probes));
            let mut state = self.state.lock();
            if !state.is_recalled && state.errand.is_none() {
                (state.winners, state.store_at) = (winners.unwrap_or_default(), RECALL_NANOS);
                state.inherit(earlier, kernel);
            }
        });
    }

    pub fn generation(&self) -> u32 {
        self.generation.load(Relaxed)
    }

    #[inline]
    pub fn skips_launch(&self, items: u64) -> bool {
        let left = self.unwatched.load(Relaxed);
        // Threads that race here only lose count.
        (left > 0 && items <= self.brief_items.load(Relaxed))
            .then(|| self.unwatched.store(left - 1, Relaxed))
            .is_some()
    }

    /// `expected` is the launch's time, if that is known.
    pub fn pick(self: &Arc<Self>, kernel: Kernel, situation: &Situation, expected: Option<u64>) -> Pick {
        let mut state = self.state.lock();
        if is_eager() && state.search.family_for(situation).is_none() {
            state.search.book(situation, None, 1, 1);
        }
        if is_eager() || state.result.is_some() || state.search.lacks_best_for(situation) {
            state = self.advance(state, kernel, situation, true);
        }
        let (means, generation, round) = (self.means(&state), self.generation(), state.round);
        let mut pick = Pick {
            best: self.general,
            challenger: None,
            is_challengers_turn: false,
            is_timed: true,
            generation,
            round,
        };
        state.latest = state.search.family_for(situation);
        let Some(index) = state.latest else {
            let has_means = means.can_compile || !self.built.is_empty();
            return Pick { is_timed: has_means && state.search.has_room(), ..pick };
        };
        // A challenger may take many times as long, so a whole launch is risked only if the budget could bear that.
        let may_risk = !means.has_budget || state.search.ledger.affords(expected.unwrap_or(0));
        let family = &mut state.search.families[index];
        (pick.best, pick.is_timed) = (family.best.code.unwrap_or(self.general), !family.is_settled(&means));
        if let Some((challenger, trial)) = &mut family.challenger {
            pick.challenger = challenger.code;
            pick.is_challengers_turn = challenger.code.is_some()
                && (may_risk || family.tried.is_empty())
                && trial.is_challengers_turn(situation.items);
        }
        pick
    }

    pub fn book(
        self: &Arc<Self>,
        kernel: Kernel,
        situation: &Situation,
        pick: &Pick,
        sample: Sample,
        threads: u64,
    ) {
        let mut state = self.state.lock();
        let family = state.search.family_for(situation);
        let trial = family.filter(|_| pick.round == state.round && pick.challenger.is_some());
        let is_in_launch = matches!(sample, Sample::Part { .. });
        let (nanos, pair) = match sample {
            Sample::Whole { nanos, .. } if nanos < BRIEF_NANOS && family.is_none() => {
                self.brief_items.store(situation.items.saturating_mul(2), Relaxed);
                self.unwatched.store(GLANCE_INTERVAL - 1, Relaxed);
                (nanos * u64::from(GLANCE_INTERVAL), None)
            }
            Sample::Whole { nanos, was_challenger } => {
                let own = trial.and_then(|index| state.search.families[index].challenger.as_mut());
                (nanos, own.and_then(|(_, trial)| trial.add_single(situation.items, was_challenger, nanos)))
            }
            Sample::Part { nanos, pair } => (nanos, pair),
            Sample::Rest { nanos } => (nanos, None),
        };
        state.used += nanos;
        state.search.book(situation, family, nanos, threads);
        if let Some((index, (loser, has_won, trial))) =
            trial.and_then(|index| Some((index, state.search.compare(index, pair)?)))
        {
            let best = &state.search.families[index].best.candidate;
            let (challenger, other) = if has_won { (best, &loser) } else { (&loser, best) };
            let (ratio, pairs, fate) =
                (trial.ratio(), trial.pairs, if has_won { "wins" } else { "is dropped" });
            log(
                kernel,
                format_args!(
                    "'{challenger}' {fate}, with {ratio:.2} times the time of '{other}' in {pairs} pairs"
                ),
            );
            self.renumber(&mut state);
        }
        drop(self.advance(state, kernel, situation, is_in_launch));
    }

    /// The version that ran the latest launch, as a user is told.
    pub fn describe(&self) -> String {
        let state = self.state.lock();
        let best = state.latest.and_then(|index| state.search.families.get(index)).map(|family| &family.best);
        best.filter(|best| best.code.is_some())
            .map_or(&Candidate::General, |best| &best.candidate)
            .to_string()
    }

    fn means(&self, state: &State) -> Means<'_> {
        Means {
            probes: &self.probes,
            built: &self.built,
            can_compile: state.can_compile,
            has_budget: !is_eager(),
        }
    }

    /// Makes stale the picks that launches hold, and has the search stored.
    fn renumber(&self, state: &mut State) {
        (state.round, state.store_at) = (state.round + 1, 0);
        self.generation.fetch_add(1, Relaxed);
    }

    /// Takes up an errand's result, and sends the next.
    fn advance<'a>(
        self: &'a Arc<Self>,
        mut state: MutexGuard<'a, State>,
        kernel: Kernel,
        situation: &Situation,
        is_in_launch: bool,
    ) -> MutexGuard<'a, State> {
        while let Some((is_urgent, work)) = self.next_work(&mut state, kernel, situation, is_in_launch) {
            drop(state);
            match WORKSHOP.get() {
                Some(workshop) if is_eager() => workshop.at_once(work),
                Some(workshop) => workshop.in_background(is_urgent, work),
                None => {}
            }
            state = self.state.lock();
        }
        state
    }

    fn next_work(
        self: &Arc<Self>,
        state: &mut State,
        kernel: Kernel,
        situation: &Situation,
        is_in_launch: bool,
    ) -> Option<(bool, Work)> {
        if state.errand.is_some() && (state.result.is_some() || state.errand != Some(process::id())) {
            self.take_up(state, kernel);
        }
        if !state.is_recalled {
            let is_due = state.errand.is_none() && (state.used >= RECALL_NANOS || is_eager());
            let recall =
                |bench: &mut dyn Bench, recipe: &Recipe| Outcome::Recalled(fetch::recall(bench, recipe));
            return is_due.then(|| (true, self.errand(state, kernel, recall)));
        }
        if state.errand.is_none()
            && let Some(work) = self.next_order(state, kernel, situation)
        {
            return Some(work);
        }
        let due = state.store_at + if is_in_launch { STORE_PATIENCE_NANOS } else { 0 };
        let recipe = (state.used >= due && state.can_compile).then(|| state.recipe(kernel))?;
        state.store_at = state.used + (state.used / STORE_DIVISOR).max(RECALL_NANOS);
        let note = borsh::to_vec(&state.search).ok()?;
        Some((true, Box::new(move |bench| bench.keep(&recipe, &fetch::title(), note))))
    }

    fn next_order(
        self: &Arc<Self>,
        state: &mut State,
        kernel: Kernel,
        situation: &Situation,
    ) -> Option<(bool, Work)> {
        let means = self.means(state);
        if state.search.family_for(situation).is_none() && state.search.found_family(&means) {
            self.renumber(state);
        }
        let index = state.search.family_for(situation)?;
        loop {
            let order = state.search.order(index, &means)?;
            let choices = match &order.candidate {
                Candidate::Made(choices) if means.can_compile => choices,
                Candidate::Made(_) => {
                    state.search.fail(index, &order, &means);
                    continue;
                }
                own => {
                    let version = if let Candidate::Built(number, _) = own { *number } else { 0 };
                    state.search.deliver(index, &order, self.general.asking_for(version), Vec::new(), 0);
                    self.generation.fetch_add(1, Relaxed);
                    continue;
                }
            };
            let parameters = fetch::parameters(&state.search.families[index], choices, &self.probes);
            let (general, items) = (self.general, situation.group_items);
            if let Some(position) = state.winners.iter().position(|(own, _)| *own == parameters)
                && let Ok(loaded) = state.winners.swap_remove(position).1.if_frugal(general, items)
            {
                state.receive(index, &order, loaded);
                self.generation.fetch_add(1, Relaxed);
                continue;
            }
            let seconds = state.search.ledger.used as f64 / 1e9;
            log(
                kernel,
                format_args!(
                    "after {seconds:.3} s of processor time, it asks for '{}': {parameters}",
                    order.candidate
                ),
            );
            let (is_urgent, variables) = (order.is_urgent, kernel.variable_shapes());
            (state.ordered, state.store_at) = (Some((index, order)), 0);
            let make = move |bench: &mut dyn Bench, recipe: &Recipe| {
                let loaded = fetch::load(bench, recipe, &parameters, variables);
                Outcome::Made(loaded.and_then(|loaded| loaded.if_frugal(general, items)))
            };
            return Some((is_urgent, self.errand(state, kernel, make)));
        }
    }

    fn errand(
        self: &Arc<Self>,
        state: &mut State,
        kernel: Kernel,
        work: impl FnOnce(&mut dyn Bench, &Recipe) -> Outcome + Send + 'static,
    ) -> Work {
        /// It leaves a result even if the work is dropped.
        struct Return(Arc<Tuner>, Outcome);
        impl Drop for Return {
            fn drop(&mut self) {
                self.0.state.lock().result = Some(std::mem::replace(&mut self.1, Outcome::Recalled(None)));
                self.0.generation.fetch_add(1, Relaxed);
            }
        }
        state.errand = Some(process::id());
        let recipe = state.recipe(kernel);
        let result = Return(Arc::clone(self), Outcome::Recalled(None));
        Box::new(move |bench| {
            let mut result = result;
            result.1 = work(bench, &recipe);
        })
    }

    fn take_up(&self, state: &mut State, kernel: Kernel) {
        let means = self.means(state);
        state.errand = None;
        match (state.result.take(), state.ordered.take()) {
            (Some(Outcome::Made(Ok(loaded))), Some((family, order))) => state.receive(family, &order, loaded),
            (Some(Outcome::Made(Err(cause))), Some((family, order))) => {
                log(kernel, format_args!("it cannot have '{}': {cause}", order.candidate));
                state.can_compile &= !state.search.fail(family, &order, &means);
            }
            // The workshop has no thread for it, or the process has forked.
            (result, Some(_)) => state.can_compile &= result.is_none(),
            (Some(Outcome::Recalled(earlier)), None) => state.inherit(earlier, kernel),
            (_, None) => state.inherit(None, kernel),
        }
        self.renumber(state);
    }
}

fn is_eager() -> bool {
    settings().is_ok_and(|settings| settings.tuning == Tuning::Eager)
}

fn log(kernel: Kernel, message: std::fmt::Arguments) {
    use std::io::Write;
    if settings().is_ok_and(|settings| settings.logs_tuning) {
        // One write keeps the lines of several threads and processes apart.
        let _ = std::io::stderr()
            .write_all(format!("ncpu: kernel {}: {message}\n", kernel.readable_name()).as_bytes());
    }
}
