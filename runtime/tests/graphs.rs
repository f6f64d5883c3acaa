//! Random graphs of commands, submitted from many threads, give what running them in order gives.
//!
//! A seed gives a list of steps on a few arrays. Each step must follow the last that wrote an array that it
//! uses, and those that read an array that it writes. It names them as events, except where its queue's order
//! or a barrier implies them. `NCPU_GRAPH_SEEDS` sets the number of seeds.

mod common;

use std::sync::OnceLock;
use std::thread;

use common::{Call, TestKernel, descriptor, device};
use ncpu_runtime::abi::Descriptor;
use ncpu_runtime::abi::kernel_flag::{MAY_WAIT, OBSERVES_GROUP};
use ncpu_runtime::{Command, Event, Queue, QueueOptions, Span, Stage, UserEvent};

const ARRAYS: usize = 6;
const GROUPS: usize = 64;
/// Enough that a whole copy is neither short nor for one thread.
const WORDS: usize = 40 << 10;
const STEPS: usize = 300;
const HOSTS: usize = 6;
/// Even queues are in order. The last two are on sub-devices.
const QUEUES: usize = 6;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Launch { kernel: usize },
    Copy { words: usize },
    Fill { words: usize },
    Call,
    Barrier,
}

struct Step {
    action: Action,
    target: usize,
    source: usize,
    queue: usize,
    host: usize,
    after: Vec<usize>,
    /// The step that was submitted to the same queue before it.
    previous: Option<usize>,
    /// Chooses what its host does besides submitting it.
    habit: usize,
}

fn generate(seed: u64) -> Vec<Step> {
    let (mut random, mut steps) = (Random(seed), Vec::<Step>::new());
    let (mut writers, mut readers) = ([None; ARRAYS], [const { Vec::new() }; ARRAYS]);
    let (mut latest, mut barriers) = ([None; QUEUES], [0; QUEUES]);
    for index in 0..STEPS {
        let words = [GROUPS, WORDS][random.below(2)];
        let action = match random.below(10) {
            0 => Action::Copy { words },
            1 => Action::Fill { words },
            2 => Action::Call,
            3 => Action::Barrier,
            _ => Action::Launch { kernel: random.below(3) },
        };
        let (target, source, queue) = (random.below(ARRAYS), random.below(ARRAYS), random.below(QUEUES));
        let mut after = Vec::new();
        if action == Action::Barrier {
            barriers[queue] = index;
        } else {
            after.extend(writers[source].into_iter().chain(writers[target]).chain(readers[target].drain(..)));
            after.retain(|&earlier: &usize| {
                steps[earlier].queue != queue || (queue % 2 == 1 && earlier >= barriers[queue])
            });
            readers[source].push(index);
            writers[target] = Some(index);
        }
        let (host, habit, previous) = (random.below(HOSTS), random.below(16), latest[queue].replace(index));
        steps.push(Step { action, target, source, queue, host, after, previous, habit });
    }
    steps
}

/// Does not commute with itself, so the result shows the order of the steps.
fn mix(old: u64, other: u64, step: usize) -> u64 {
    (old.rotate_left(5) ^ other.wrapping_mul(3)).wrapping_add(step as u64 + 1)
}

fn run_in_order(steps: &[Step]) -> Vec<Vec<u64>> {
    let mut arrays = vec![vec![0; WORDS]; ARRAYS];
    for (index, &Step { action, target, source, .. }) in steps.iter().enumerate() {
        match action {
            Action::Launch { .. } | Action::Call => {
                (0..GROUPS)
                    .for_each(|at| arrays[target][at] = mix(arrays[target][at], arrays[source][at], index));
            }
            Action::Copy { words } => {
                let copied = arrays[source][..words].to_vec();
                arrays[target][..words].copy_from_slice(&copied);
            }
            // It leaves the first word, and so some of the history.
            Action::Fill { words } => arrays[target][1..words].fill(index as u64),
            Action::Barrier => {}
        }
    }
    arrays
}

fn submit(
    step: &Step,
    index: usize,
    queue: &Queue,
    after: &[Event],
    arrays: &[Span],
    kernels: &[TestKernel],
) -> Event {
    let (target, source, pattern) = (arrays[step.target], arrays[step.source], index.to_ne_bytes());
    // SAFETY: the arrays outlive the commands, and the graph orders all that conflict.
    let update = move |at: usize| unsafe {
        let [own, other] = [target, source].map(|span| span.address().cast::<u64>().add(at));
        *own = mix(*own, *other, index);
    };
    let command = match step.action {
        Action::Launch { kernel } => {
            let body = move |call: &Call| call.group_numbers().for_each(update);
            return kernels[kernel].submit(queue, GROUPS as u64, after, body);
        }
        Action::Copy { words } => Command::Copy { target, source: source.part(0, 8 * words).unwrap() },
        Action::Fill { words } => {
            Command::Fill { target: target.part(8, 8 * words - 8).unwrap(), pattern: &pattern }
        }
        Action::Call => Command::Call(Box::new(move || {
            (0..GROUPS).for_each(update);
            Ok(())
        })),
        Action::Barrier => Command::Barrier,
    };
    // SAFETY: as above.
    unsafe {
        if step.habit == 0 { queue.submit_and_wait(command, after) } else { queue.submit(command, after) }
    }
    .unwrap()
}

fn run_on_queues(steps: &[Step], kernels: &[TestKernel]) -> Vec<Vec<u64>> {
    let mut arrays = vec![vec![0u64; WORDS]; ARRAYS];
    let spans =
        Vec::from_iter(arrays.iter_mut().map(|array| Span::new(array.as_mut_ptr(), 8 * WORDS).unwrap()));
    let devices = [vec![device(); QUEUES - 2], device().split(&[2, 2]).unwrap()].concat();
    let queues = Vec::from_iter(devices.iter().enumerate().map(|(index, device)| {
        let mut options = QueueOptions::default();
        options.out_of_order = index % 2 == 1;
        Queue::new(device, options)
    }));
    let events = [const { OnceLock::<Event>::new() }; STEPS];
    let host = |host: usize| {
        for (index, step) in steps.iter().enumerate().filter(|(_, step)| step.host == host) {
            step.previous.map(|previous| events[previous].wait());
            let mut after = Vec::from_iter(step.after.iter().map(|&earlier| events[earlier].wait().clone()));
            // One dependency goes by way of a callback and a user event.
            if step.habit < 4
                && let Some(direct) = after.pop()
            {
                let user = UserEvent::new().unwrap();
                after.push(user.event());
                direct.on(Stage::Finished, |_| user.complete());
            }
            let queue = &queues[step.queue];
            let event = events[index].get_or_init(|| submit(step, index, queue, &after, &spans, kernels));
            match step.habit {
                4 | 5 => event.wait().unwrap(),
                6 => queue.finish().unwrap(),
                7 => std::iter::repeat_with(thread::yield_now)
                    .take_while(|()| event.result().is_none())
                    .for_each(drop),
                _ => continue,
            }
            assert_eq!(event.stage(), Stage::Finished);
        }
    };
    thread::scope(|scope| (0..HOSTS).for_each(|index| _ = scope.spawn(move || host(index))));
    queues.iter().for_each(|queue| queue.finish().unwrap());
    arrays
}

#[test]
fn random_graphs_agree_with_running_them_in_order() {
    let kernels = || {
        let short = Descriptor { cycles_per_64_items: 10, ..descriptor(0, &[]) };
        [short, descriptor(OBSERVES_GROUP, &[]), descriptor(OBSERVES_GROUP | MAY_WAIT, &[])]
            .map(TestKernel::new)
    };
    for seed in 0..std::env::var("NCPU_GRAPH_SEEDS").map_or(60, |count| count.parse().unwrap()) {
        let steps = generate(seed);
        // New kernels have no history, and so ask for all threads.
        assert!(run_on_queues(&steps, &kernels()) == run_in_order(&steps), "seed {seed}");
    }
}
