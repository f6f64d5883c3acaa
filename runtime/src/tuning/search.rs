//! Decides what to try next for one kernel. It reads no clock and compiles nothing, and is what a later run inherits.
//!
//! A *family* is a set of conditions on launches, with the versions that were made for them. One is the best so far, and one at a
//! time challenges it. The first challenger is the kernel compiled with the family's facts. The compiler suggests the others,
//! and suggests more around each winner.

use std::collections::VecDeque;
use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};

use super::situation::{Condition, Situation, Votes};
use super::trial::Trial;
use crate::abi::tuning::Probe;
use crate::abi::{Descriptor, RangeEntry, SCRATCH_ITEM_MULTIPLE};

const MAX_FAMILIES: usize = 5;
/// So many families get the facts of their launches as they are. Later ones drop those that have changed.
const EXACT_FAMILIES: usize = 2;
const MAX_TRIED: usize = 16;
/// Tuning may take the kernel's processor time divided by this, and half of what it has saved. A compiler on a busy machine
/// slows the program by about that share.
const PROCESSOR_DIVISOR: u64 = 25;
/// It never takes more than the kernel's elapsed time divided by this.
const ELAPSED_DIVISOR: u64 = 5;
/// What is set aside for trying a version that needs no compiler.
const TRIAL_NANOS: u64 = 1_000_000;

/// What a launch needs of a version.
#[derive(Clone, Copy)]
pub struct Code {
    pub entry: RangeEntry,
    /// For [`Launch::version`](crate::abi::Launch::version).
    pub version: u64,
    pub tile: [u32; 2],
    scratch_fixed: u64,
    scratch_per_item: u64,
}

impl Code {
    #[inline(always)]
    pub fn of(descriptor: &Descriptor) -> Self {
        let &Descriptor { entry, tile, scratch_fixed, scratch_per_item, .. } = descriptor;
        Self { entry, version: 0, tile, scratch_fixed, scratch_per_item }
    }

    pub fn asking_for(self, version: u64) -> Self {
        Self { version, ..self }
    }

    /// It saturates, so that an overflow shows as a failed allocation.
    #[inline(always)]
    pub fn scratch_bytes(&self, items: u64) -> u64 {
        items
            .next_multiple_of(SCRATCH_ITEM_MULTIPLE)
            .saturating_mul(self.scratch_per_item)
            .saturating_add(self.scratch_fixed)
    }
}

#[derive(Clone, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum Candidate {
    /// The kernel's own entry.
    #[default]
    General,
    /// One of the versions in its object, by number, with its choices.
    Built(u64, String),
    /// To be compiled with the family's facts and these choices.
    Made(String),
}

impl fmt::Display for Candidate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::General => write!(formatter, "general"),
            Self::Built(_, choices) => write!(formatter, "general with {choices}"),
            Self::Made(choices) if choices.is_empty() => write!(formatter, "specialised"),
            Self::Made(choices) => write!(formatter, "specialised with {choices}"),
        }
    }
}

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Contender {
    pub candidate: Candidate,
    /// How often it has been ordered, and whether it has ever arrived.
    orders: u32,
    has_arrived: bool,
    suggestions: Vec<String>,
    #[borsh(skip)]
    pub code: Option<Code>,
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Family {
    pub conditions: Vec<Condition>,
    pub best: Contender,
    pub challenger: Option<(Contender, Trial)>,
    waiting: VecDeque<Candidate>,
    pub tried: Vec<Candidate>,
    /// The general code's time over the best's.
    pub speedup: f64,
}

/// All in nanoseconds.
#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Ledger {
    /// The kernel's time on all threads, and the time that passed meanwhile.
    pub used: u64,
    elapsed: u64,
    saved: u64,
    /// On compiling, and on challengers that were slower.
    pub spent: u64,
    /// The time of the next compilation, as far as it can be told.
    pub price: u64,
}

impl Ledger {
    pub fn affords(&self, nanos: u64) -> bool {
        self.spent.saturating_add(nanos)
            <= (self.used / PROCESSOR_DIVISOR + self.saved / 2).min(self.elapsed / ELAPSED_DIVISOR)
    }
}

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Search {
    pub ledger: Ledger,
    pub families: Vec<Family>,
    /// Of the launches that no family has covered.
    votes: Votes,
}

/// What a search may draw on.
pub struct Means<'a> {
    pub probes: &'a [Probe],
    /// The choices of the versions in the kernel's object.
    pub built: &'a [String],
    pub can_compile: bool,
    pub has_budget: bool,
}

impl Means<'_> {
    fn built_candidates(&self) -> impl Iterator<Item = Candidate> {
        (1..).zip(self.built).map(|(number, choices)| Candidate::Built(number, choices.clone()))
    }
}

/// A version to get, for a family.
#[derive(Debug, PartialEq)]
pub struct Order {
    pub candidate: Candidate,
    /// Whether a launch could use it now, or an earlier run ended before it had arrived.
    pub is_urgent: bool,
    /// What the ledger has been charged for it.
    pub paid: u64,
}

impl Search {
    pub fn family_for(&self, situation: &Situation) -> Option<usize> {
        self.families.iter().position(|family| situation.meets(&family.conditions))
    }

    /// Whether the launch's family was inherited, and has no code yet.
    pub fn lacks_best_for(&self, situation: &Situation) -> bool {
        self.families.iter().any(|family| family.best.code.is_none() && situation.meets(&family.conditions))
    }

    /// Notes time that a launch has used, on each of `threads` threads or as one of them.
    pub fn book(&mut self, situation: &Situation, family: Option<usize>, nanos: u64, threads: u64) {
        self.ledger.used += nanos;
        self.ledger.elapsed += nanos / threads;
        match family.map(|index| &self.families[index]) {
            Some(family) if family.best.code.is_some() => {
                self.ledger.saved += (nanos as f64 * (family.speedup - 1.0)) as u64
            }
            Some(_) => {}
            None => self.votes.add(situation, nanos),
        }
    }

    /// Takes over what an earlier run has left. This one has no families yet.
    pub fn inherit(&mut self, earlier: Search) {
        let own = std::mem::replace(self, earlier);
        self.ledger.used += own.ledger.used;
        self.ledger.elapsed += own.ledger.elapsed;
    }

    /// A family that no launch of this run has used can make room.
    pub fn has_room(&self) -> bool {
        self.families.len() < MAX_FAMILIES || self.families.iter().any(|family| family.best.code.is_none())
    }

    /// Founds a family for the launches that none covers, once they have earned it. That may renumber the others.
    pub fn found_family(&mut self, means: &Means) -> bool {
        let price = if means.can_compile { self.ledger.price } else { TRIAL_NANOS };
        let is_earned = self.votes.total / PROCESSOR_DIVISOR >= price && self.ledger.affords(price);
        if (means.has_budget && !is_earned) || self.votes.total == 0 || !self.has_room() {
            return false;
        }
        let mut conditions = std::mem::take(&mut self.votes).steady();
        // What only other runs have launched, such as another size of problem, says nothing of what changes in this one.
        let used = || self.families.iter().filter(|family| family.best.code.is_some());
        if used().count() >= EXACT_FAMILIES {
            let earlier = || used().flat_map(|family| &family.conditions);
            conditions.retain(|own| earlier().all(|other| other.number != own.number || other == own));
        }
        if used().count() + 1 >= MAX_FAMILIES {
            conditions.retain(|own| !own.is_about_a_number(means.probes));
        }
        let is_full = self.families.len() >= MAX_FAMILIES;
        if let Some(unused) = self.families.iter().position(|family| is_full && family.best.code.is_none()) {
            self.families.remove(unused);
        }
        let waiting = if means.can_compile {
            [Candidate::Made(String::new())].into()
        } else {
            means.built_candidates().collect()
        };
        self.families.push(Family {
            conditions,
            best: Contender::default(),
            challenger: None,
            waiting,
            tried: Vec::new(),
            speedup: 1.0,
        });
        true
    }

    /// The version that a family needs next, if there is the budget for it. [`deliver`](Self::deliver) must follow before the next call.
    pub fn order(&mut self, family: usize, means: &Means) -> Option<Order> {
        let (ledger, family) = (&mut self.ledger, &mut self.families[family]);
        if family.best.code.is_none() {
            return Some(Order { candidate: family.best.candidate.clone(), is_urgent: true, paid: 0 });
        }
        if family.challenger.is_none() {
            let next = family.next_waiting(means).and_then(|position| family.waiting.remove(position))?;
            family.challenger =
                Some((Contender { candidate: next, ..Contender::default() }, Trial::default()));
        }
        let (challenger, _) =
            family.challenger.as_mut().filter(|(challenger, _)| challenger.code.is_none())?;
        let paid = match challenger.candidate {
            _ if challenger.has_arrived => 0,
            Candidate::Made(_) => ledger.price,
            _ => TRIAL_NANOS,
        };
        (!means.has_budget || paid == 0 || ledger.affords(paid)).then(|| {
            ledger.spent += paid;
            challenger.orders += 1;
            Order { candidate: challenger.candidate.clone(), is_urgent: challenger.orders > 1, paid }
        })
    }

    /// Takes what was ordered: its code, its suggestions and the time that it took to compile.
    pub fn deliver(
        &mut self,
        family: usize,
        order: &Order,
        code: Code,
        suggestions: Vec<String>,
        nanos: u64,
    ) {
        self.ledger.spent = self.ledger.spent - order.paid + nanos;
        self.ledger.price = if nanos > 0 { nanos } else { self.ledger.price };
        let own = self.families[family].contender(&order.candidate);
        (own.code, own.suggestions, own.has_arrived) = (Some(code), suggestions, true);
    }

    /// Returns whether the compiler is of no use, since it could not even make the kernel with no choices.
    pub fn fail(&mut self, family: usize, order: &Order, means: &Means) -> bool {
        let family = &mut self.families[family];
        let is_first = order.candidate == Candidate::Made(String::new());
        if family.best.candidate == order.candidate {
            (family.best, family.speedup) = (Contender::default(), 1.0);
        } else {
            family.challenger = None;
        }
        if is_first {
            // A later run may have a compiler that works.
            let untried = means.built_candidates().filter(|built| !family.tried.contains(built));
            family.waiting = untried.chain([order.candidate.clone()]).collect();
        } else {
            family.tried.push(order.candidate.clone());
        }
        is_first
    }

    /// Adds a pair of times to a family's trial. If that ends it, this gives the loser, whether that is the old best, and the trial.
    pub fn compare(&mut self, family: usize, times: Option<[u64; 2]>) -> Option<(Candidate, bool, Trial)> {
        let family = &mut self.families[family];
        let (_, trial) = family.challenger.as_mut()?;
        if let Some([best, challenger]) = times {
            trial.add(best, challenger);
            // Noise makes half of the pairs look like a loss, so only the trial's mean is charged.
            self.ledger.spent += (best as f64 * (trial.ratio() - 1.0).max(0.0)) as u64;
        }
        let has_won = trial.verdict()?;
        let (mut challenger, trial) = family.challenger.take()?;
        family.tried.push(challenger.candidate.clone());
        if has_won || challenger.candidate == Candidate::Made(String::new()) {
            let suggested = challenger.suggestions.drain(..).map(Candidate::Made);
            let earlier = std::mem::take(&mut family.waiting);
            for candidate in suggested.chain(earlier) {
                if !family.tried.contains(&candidate) && !family.waiting.contains(&candidate) {
                    family.waiting.push_back(candidate);
                }
            }
        }
        family.waiting.truncate(MAX_TRIED.saturating_sub(family.tried.len()));
        if has_won {
            family.speedup /= trial.ratio();
            std::mem::swap(&mut family.best, &mut challenger);
        }
        Some((challenger.candidate, has_won, trial))
    }
}

impl Family {
    fn next_waiting(&self, means: &Means) -> Option<usize> {
        self.waiting
            .iter()
            .position(|candidate| means.can_compile || !matches!(candidate, Candidate::Made(_)))
    }

    /// Whether nothing is left to do.
    pub fn is_settled(&self, means: &Means) -> bool {
        self.best.code.is_some() && self.challenger.is_none() && self.next_waiting(means).is_none()
    }

    fn contender(&mut self, candidate: &Candidate) -> &mut Contender {
        match &mut self.challenger {
            Some((challenger, _)) if challenger.candidate == *candidate => challenger,
            _ => &mut self.best,
        }
    }
}

#[cfg(test)]
mod tests;
