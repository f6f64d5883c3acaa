//! Runs searches against a model of a kernel and of the compiler, whose times are made up.

use super::*;
use crate::abi::fact::Place;
use crate::abi::tuning::ProbeKind;
use crate::abi::{GroupRange, Launch};

const MILLISECOND: u64 = 1_000_000;
const COMPILE_NANOS: u64 = 100 * MILLISECOND;
const PROBES: [Probe; 2] =
    [Probe { kind: ProbeKind::Integer, place: Place { argument: 0, offset: 0 }, bytes: 4, within: 0 }; 2];
const MEANS: Means = Means { probes: &PROBES, built: &[], can_compile: true, has_budget: true };

extern "C" fn entry(_: *const *mut std::ffi::c_void, _: *const Launch, _: *const GroupRange, _: *mut u8) {}

fn time_of(candidate: &Candidate) -> u64 {
    let Candidate::Made(choices) = candidate else { return 10 * MILLISECOND };
    MILLISECOND
        * [("", 8), ("slow", 40), ("better", 6), ("best", 5)]
            .into_iter()
            .find(|(name, _)| name == choices)
            .unwrap()
            .1
}

fn suggestions_of(candidate: &Candidate) -> Vec<String> {
    let names: &[&str] = match candidate {
        Candidate::Made(choices) if choices.is_empty() => &["slow", "better"],
        Candidate::Made(choices) if choices == "better" => &["slow", "best"],
        _ => &[],
    };
    names.iter().map(|&name| name.to_owned()).collect()
}

#[derive(Default)]
struct Model {
    search: Search,
    cache: Vec<(Vec<Condition>, Candidate)>,
}

impl Model {
    fn new() -> Self {
        let ledger = Ledger { price: COMPILE_NANOS, ..Ledger::default() };
        Self { search: Search { ledger, ..Search::default() }, cache: Vec::new() }
    }

    fn launch(&mut self, values: [u64; 2]) {
        let (situation, search) = (Situation::with_probes(&values), &mut self.search);
        let Some(index) = search.family_for(&situation) else {
            search.book(&situation, None, time_of(&Candidate::General), 1);
            search.found_family(&MEANS);
            return;
        };
        let family = &search.families[index];
        let best = time_of(&family.best.candidate);
        let challenger = family
            .challenger
            .as_ref()
            .filter(|(own, _)| own.code.is_some())
            .map(|(own, _)| time_of(&own.candidate));
        search.book(&situation, Some(index), best, 1);
        search.compare(index, challenger.map(|challenger| [best / 10, challenger / 10]));
        if let Some(order) = search.order(index, &MEANS) {
            let key = (search.families[index].conditions.clone(), order.candidate.clone());
            let is_new = matches!(order.candidate, Candidate::Made(_)) && !self.cache.contains(&key);
            self.cache.extend(is_new.then_some(key));
            let code = Code { entry, version: 0, tile: [1; 2], scratch_fixed: 0, scratch_per_item: 0 };
            search.deliver(
                index,
                &order,
                code,
                suggestions_of(&order.candidate),
                if is_new { COMPILE_NANOS } else { 0 },
            );
        }
    }

    fn next_run(&mut self) {
        let earlier = borsh::from_slice(&borsh::to_vec(&self.search).unwrap()).unwrap();
        self.search = Search::default();
        self.search.inherit(earlier);
    }
}

#[test]
fn it_follows_suggestions_to_the_fastest_within_a_fifth_of_the_time() {
    let mut model = Model::new();
    for _ in 0..2000 {
        model.launch([1, 2]);
        assert!(model.search.ledger.spent <= model.search.ledger.used / 5);
    }
    let [family] = &model.search.families[..] else { panic!() };
    assert_eq!(family.best.candidate, Candidate::Made("best".into()));
    assert!(family.is_settled(&MEANS) && (family.speedup - 2.0).abs() < 0.01);
    assert_eq!(model.cache.len(), 4);
}

#[test]
fn short_runs_add_up_and_repeat_no_work() {
    let mut model = Model::new();
    for _ in 0..100 {
        (0..20).for_each(|_| model.launch([1, 2]));
        model.next_run();
    }
    assert_eq!(model.search.families[0].best.candidate, Candidate::Made("best".into()));
    assert_eq!(model.cache.len(), 4);
    let order = model.search.order(0, &MEANS).unwrap();
    assert_eq!((order.is_urgent, order.paid), (true, 0));
}

#[test]
fn a_kernel_that_runs_little_is_not_compiled_again() {
    let mut model = Model::new();
    (0..200).for_each(|_| model.launch([1, 2]));
    assert!(model.cache.is_empty());
}

#[test]
fn an_argument_that_changes_is_no_fact() {
    let mut model = Model::new();
    (0..3000).for_each(|step| model.launch([step, 2]));
    let [family] = &model.search.families[..] else { panic!() };
    assert_eq!(family.conditions, [Condition { number: 7, value: 2 }]);
}

#[test]
fn a_fact_that_keeps_failing_is_dropped() {
    let mut model = Model::new();
    for phase in 0..10 {
        (0..1000).for_each(|_| model.launch([phase, 2]));
    }
    let counts = Vec::from_iter(model.search.families.iter().map(|family| family.conditions.len()));
    assert_eq!(counts, [2, 2, 1]);
}
