//! Queues and events. A test that waits for something ends only if that happens.

mod common;

use std::collections::HashSet;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Barrier, Mutex, MutexGuard, mpsc};
use std::thread;

use common::{Call, THREADS, TestKernel, descriptor, device};
use ncpu_runtime::abi::kernel_flag::{MAY_WAIT, OBSERVES_GROUP};
use ncpu_runtime::abi::{self, ArgumentKind, Descriptor};
use ncpu_runtime::{
    Allocations, Argument, Block, Command, Device, ErrorKind, Event, Failure, Placement, Queue, QueueOptions,
    Range, Span, Stage, UserEvent,
};

/// The tests take turns, since some hold workers that others need.
fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    device();
    TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

fn queue_on(device: &Device, out_of_order: bool) -> Queue {
    let mut options = QueueOptions::default();
    (options.out_of_order, options.profiling) = (out_of_order, true);
    Queue::new(device, options)
}

fn in_order() -> Queue {
    queue_on(&device(), false)
}

fn out_of_order() -> Queue {
    queue_on(&device(), true)
}

fn unbounded() -> TestKernel {
    TestKernel::new(descriptor(OBSERVES_GROUP, &[]))
}

fn waiting() -> TestKernel {
    TestKernel::new(descriptor(OBSERVES_GROUP | MAY_WAIT, &[]))
}

fn short() -> TestKernel {
    TestKernel::new(Descriptor { cycles_per_64_items: 10, ..descriptor(0, &[]) })
}

fn leak<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

fn poll(is_done: impl Fn() -> bool) {
    while !is_done() {
        thread::yield_now();
    }
}

fn submit(queue: &Queue, command: Command, after: &[Event]) -> Event {
    // SAFETY: each test keeps its memory until it has waited.
    unsafe { queue.submit(command, after) }.unwrap()
}

/// A kernel that is running, and that ends when the flag is set.
fn hold(queue: &Queue) -> (Event, &'static AtomicBool) {
    let (has_started, may_end) = (leak(AtomicBool::new(false)), leak(AtomicBool::new(false)));
    let event = waiting().submit(queue, 1, &[], |_| {
        has_started.store(true, SeqCst);
        poll(|| may_end.load(SeqCst));
    });
    poll(|| has_started.load(SeqCst));
    (event, may_end)
}

#[test]
fn the_host_runs_beside_a_kernel_and_sees_each_stage() {
    let (_turn, queue) = (turn(), in_order());
    let (running, may_end) = hold(&queue);
    let behind = short().submit(&queue, 1, &[], |_| {});
    assert_eq!([running.stage(), behind.stage()], [Stage::Running, Stage::Queued]);
    assert!(!queue.is_empty() && running.result().is_none() && running.times().is_none());
    may_end.store(true, SeqCst);
    poll(|| queue.is_empty());
    let [first, second] = [running, behind].map(|event| event.times().unwrap());
    assert!([first.submitted, first.ready, first.started, second.submitted, first.ended].is_sorted());
    assert!([first.ended, second.ready, second.started, second.ended].is_sorted());
}

#[test]
fn a_short_launch_runs_at_once_on_the_caller_even_beside_a_long_one() {
    let (_turn, queue, caller) = (turn(), out_of_order(), thread::current().id());
    let (_, may_end) = hold(&queue);
    let event = short().submit(&queue, 64, &[], move |_| assert_eq!(thread::current().id(), caller));
    assert_eq!(event.stage(), Stage::Finished);
    may_end.store(true, SeqCst);
    queue.finish().unwrap();
}

#[test]
fn every_worker_serves_without_a_waiter_and_a_waiter_serves_without_a_worker() {
    let (_turn, queue, caller) = (turn(), out_of_order(), thread::current().id());
    let held = [(); THREADS].map(|()| hold(&queue));
    let on_caller = move |_: &Call| assert_eq!(thread::current().id(), caller);
    let unrelated = unbounded().submit(&queue, 1, &[], move |_| assert_ne!(thread::current().id(), caller));
    let first = unbounded().submit(&queue, 100, &[], on_caller);
    waiting().submit(&queue, 100, &[first], on_caller).wait().unwrap();
    assert_eq!(unrelated.stage(), Stage::Ready);
    held.iter().for_each(|(_, may_end)| may_end.store(true, SeqCst));
    poll(|| queue.is_empty());
}

#[test]
fn kernels_that_need_every_thread_get_them_in_turn_however_cheap_they_were() {
    let (_turn, kernel) = (turn(), waiting());
    let meetings = || {
        let queue = out_of_order();
        for round in 0..50 {
            kernel.submit(&queue, THREADS as u64, &[], |_| {}).wait().unwrap();
            for _ in 0..3 {
                let all_here = Barrier::new(THREADS);
                kernel.submit(&queue, THREADS as u64, &[], move |_| _ = all_here.wait());
            }
            if round % 2 == 0 { queue.finish().unwrap() } else { poll(|| queue.is_empty()) }
        }
    };
    thread::scope(|scope| _ = [scope.spawn(meetings), scope.spawn(meetings)]);
}

#[test]
fn markers_and_barriers_wait_for_earlier_commands_and_only_barriers_hold_later_ones() {
    let (_turn, queue) = (turn(), out_of_order());
    let user = UserEvent::new().unwrap();
    submit(&queue, Command::Nothing, &[user.event()]);
    let marker = submit(&queue, Command::Marker, &[]);
    let free = submit(&queue, Command::Nothing, &[]);
    let listed = submit(&queue, Command::Barrier, std::slice::from_ref(&free));
    let barrier = submit(&queue, Command::Barrier, &[]);
    let held = short().submit(&queue, 1, &[], |_| {});
    assert_eq!([&free, &listed].map(Event::stage), [Stage::Finished; 2]);
    assert_eq!([&marker, &barrier, &held].map(Event::stage), [Stage::Queued; 3]);
    user.complete();
    held.wait().unwrap();
    assert_eq!(barrier.stage(), Stage::Finished);
    marker.wait().unwrap();
}

#[test]
fn each_callback_is_called_once_when_its_stage_is_reached() {
    let (_turn, queue, user) = (turn(), in_order(), UserEvent::new().unwrap());
    let event = unbounded().submit(&queue, 8, &[user.event()], |_| {});
    let (sender, calls) = mpsc::channel();
    let follow = |stage| {
        let sender = sender.clone();
        event.on(stage, move |event| sender.send((stage, event.stage())).unwrap());
    };
    let stages = [Stage::Queued, Stage::Ready, Stage::Running, Stage::Finished];
    stages.into_iter().for_each(follow);
    assert_eq!(Vec::from_iter(calls.try_iter()), [(Stage::Queued, Stage::Queued)]);
    user.complete();
    event.wait().unwrap();
    follow(Stage::Finished);
    drop(sender);
    let mut calls = Vec::from_iter(calls);
    calls.sort();
    assert!(calls.iter().all(|(asked, seen)| seen >= asked));
    assert!(calls.iter().map(|call| call.0).eq([
        Stage::Ready,
        Stage::Running,
        Stage::Finished,
        Stage::Finished
    ]));
}

#[test]
fn a_failure_stops_what_depends_on_it_until_it_has_been_reported() {
    let (_turn, queue, other) = (turn(), in_order(), in_order());
    let never = |_: &Call| panic!("a command ran after a failure");
    let huge = TestKernel::new(Descriptor { scratch_fixed: 1 << 62, ..descriptor(OBSERVES_GROUP, &[]) });
    let failed = huge.submit(&queue, 8, &[], never);
    poll(|| queue.is_empty());
    short().submit(&queue, 1, &[], never);
    let Err(Failure::Error(error)) = queue.finish() else { panic!("the failure was lost") };
    assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    assert!(error.to_string().contains("cannot launch kernel sample"));
    unbounded().submit(&queue, 8, &[], |_| {}).wait().unwrap();
    queue.finish().unwrap();
    assert!(short().submit(&other, 1, &[failed], never).wait().is_err());

    let cancelled = submit(&queue, Command::Call(Box::new(|| Err(-7))), &[]);
    assert!(matches!(cancelled.wait(), Err(Failure::Cancelled(-7))));
    let forgotten = UserEvent::new().unwrap().event();
    assert!(matches!(short().submit(&queue, 1, &[forgotten], never).wait(), Err(Failure::Abandoned)));
}

#[test]
fn a_long_chain_behind_a_user_event_is_accepted_and_fails_at_once() {
    let (_turn, queue, user) = (turn(), in_order(), UserEvent::new().unwrap());
    let gate = [user.event()];
    let events = Vec::from_iter((0..50_000).map(|_| submit(&queue, Command::Nothing, &gate)));
    user.cancel(-3);
    assert!(events.iter().all(|event| matches!(event.result(), Some(Err(Failure::Cancelled(-3))))));
}

/// It would need tens of gigabytes if each marker or barrier listed all the commands before it.
#[test]
fn many_markers_and_barriers_wait_behind_one_command() {
    let (_turn, queue, user) = (turn(), out_of_order(), UserEvent::new().unwrap());
    submit(&queue, Command::Nothing, &[user.event()]);
    let markers = Vec::from_iter((0..50_000).map(|_| submit(&queue, Command::Marker, &[])));
    let other = UserEvent::new().unwrap();
    submit(&queue, Command::Nothing, &[other.event()]);
    let barriers = Vec::from_iter((0..50_000).map(|_| submit(&queue, Command::Barrier, &[])));
    assert!(markers.iter().all(|marker| marker.stage() == Stage::Queued));
    user.complete();
    assert!(markers.iter().all(|marker| marker.stage() == Stage::Finished));
    assert!(barriers.iter().all(|barrier| barrier.stage() == Stage::Queued));
    other.complete();
    assert!(queue.is_empty());
}

#[test]
fn values_and_patterns_are_copied_when_they_are_submitted() {
    let (_turn, queue, user) = (turn(), in_order(), UserEvent::new().unwrap());
    let parameters = [3, 8].map(|size| abi::Argument { kind: ArgumentKind::Value, size });
    let kernel = TestKernel::new(descriptor(0, &parameters));
    let seen = Mutex::new(None);
    // SAFETY: the slots point to values of these types.
    let body: &(dyn Fn(&Call) + Sync) = &|call| unsafe {
        let values = (*(*call.slots).cast::<[u8; 3]>(), (*call.slots.add(1)).cast::<u64>().read_unaligned());
        *seen.lock().unwrap() = Some(values);
    };
    let (mut bytes, mut number, mut filled) = ([1u8, 2, 3], 77u64, [0u8; 6]);
    let arguments = &[Argument::pointer(&body), Argument::value(&bytes), Argument::value(&number)];
    submit(
        &queue,
        Command::Launch { kernel: kernel.0, arguments, range: &Range::new(&[1]) },
        &[user.event()],
    );
    submit(
        &queue,
        Command::Fill { target: Span::new(filled.as_mut_ptr(), 6).unwrap(), pattern: &bytes },
        &[],
    );
    (bytes, number) = ([0; 3], 0);
    std::hint::black_box((&bytes, &number));
    user.complete();
    queue.finish().unwrap();
    assert_eq!((*seen.lock().unwrap(), filled), (Some(([1, 2, 3], 77)), [1, 2, 3, 1, 2, 3]));
}

#[test]
fn a_large_rectangle_is_copied_and_nothing_beside_it() {
    let (_turn, queue, size) = (turn(), in_order(), [500, 300, 7]);
    let from = Vec::from_iter((0..500 * 300 * 7).map(|index| (index % 250 + 1) as u8));
    let mut to = vec![0u8; 512 * 301 * 8];
    let source = Placement::new([0; 3], size, 0, 0).unwrap().at(from.as_ptr().cast()).unwrap();
    let memory = Span::new(to.as_mut_ptr(), to.len()).unwrap();
    let target = Placement::new([12, 1, 1], size, 512, 512 * 301).unwrap().within(memory).unwrap();
    submit(&queue, Command::CopyRectangle { target, source }, &[]).wait().unwrap();
    assert!(to.iter().filter(|&&byte| byte != 0).eq(&from));
    assert_eq!(to.iter().position(|&byte| byte != 0), Some(512 * 301 + 512 + 12));
}

#[test]
fn memory_outlives_the_commands_that_name_it() {
    // So large that `free` unmaps it.
    const SIZE: usize = 40 << 20;
    let (_turn, queue, user) = (turn(), in_order(), UserEvent::new().unwrap());
    let (block, allocations, mut copied) = (Block::new(SIZE, 0).unwrap(), Allocations::new(), [0u8; 4]);
    let unified = Span::new(allocations.allocate(SIZE, 0, ()).unwrap(), 4).unwrap();
    let unused = allocations.allocate(SIZE, 0, ()).unwrap();
    let part = block.span().part(SIZE - 4, 4).unwrap();
    submit(&queue, Command::Fill { target: part, pattern: &[5] }, &[user.event()]);
    submit(&queue, Command::Copy { target: unified, source: part }, &[]);
    let target = Span::new(copied.as_mut_ptr(), 4).unwrap();
    let last = submit(&queue, Command::Copy { target, source: unified }, &[]);
    assert_eq!([part, unified, target].map(|span| span.users().len()), [2, 2, 1]);
    drop(block);
    allocations.free(unused).unwrap();
    user.complete();
    allocations.free(unified.address()).unwrap();
    assert_eq!((last.stage(), copied), (Stage::Finished, [5; 4]));
    assert!(allocations.free(unified.address()).is_err());
}

#[test]
fn allocations_that_are_dropped_outlive_even_commands_that_do_not_name_them() {
    const SIZE: usize = 40 << 20;
    let (_turn, queue, user, allocations) =
        (turn(), in_order(), UserEvent::new().unwrap(), Allocations::new());
    let address = allocations.allocate(SIZE, 0, ()).unwrap().expose_provenance();
    let seen = leak(AtomicU64::new(0));
    let word = move || std::ptr::with_exposed_provenance_mut::<u64>(address + SIZE - 8);
    // SAFETY: the word is in the block, and only this thread and then the kernel use it.
    unsafe {
        word().write(7);
        unbounded().submit(&queue, 1, &[user.event()], move |_| seen.store(word().read(), Relaxed));
    }
    drop(allocations);
    user.complete();
    queue.finish().unwrap();
    assert_eq!(seen.load(Relaxed), 7);
}

#[test]
fn sub_devices_have_threads_of_their_own() {
    let _turn = turn();
    for counts in [&[][..], &[0, 1], &[THREADS, 1], &[usize::MAX, 2]] {
        assert_eq!(device().split(counts).err().unwrap().kind(), ErrorKind::InvalidValue);
    }
    assert_eq!(device().split_by_node().unwrap().iter().map(Device::threads).sum::<usize>(), THREADS);
    let parts = device().split(&[1, THREADS - 1]).unwrap();
    let threads_of = |part: &Device, kernel: TestKernel| {
        let seen = Arc::new(Mutex::new(HashSet::new()));
        let (count, noted) = (part.threads(), Arc::clone(&seen));
        let event = kernel.submit(&queue_on(part, false), 1000, &[], move |_| {
            noted.lock().unwrap().insert(thread::current().name().unwrap().to_owned());
            poll(|| noted.lock().unwrap().len() >= count);
        });
        event.wait().unwrap();
        let mut names = Vec::from_iter(seen.lock().unwrap().drain());
        names.sort();
        names
    };
    assert_eq!(threads_of(&parts[0], unbounded()), ["ncpu-0"]);
    assert_eq!(threads_of(&parts[1], unbounded()), ["ncpu-1", "ncpu-2", "ncpu-3"]);
    assert_eq!(threads_of(&parts[1].split(&[1, 2]).unwrap()[1], waiting()), ["ncpu-2", "ncpu-3"]);
}

#[test]
fn a_forked_child_sees_pending_commands_fail_and_goes_on() {
    let (_turn, queue, ran) = (turn(), in_order(), leak(AtomicU64::new(0)));
    let count = |call: &Call| _ = ran.fetch_add(call.group_numbers().count() as u64, Relaxed);
    let (running, may_end) = hold(&queue);
    unbounded().submit(&queue, 1, &[], count);
    let in_child = || {
        let was_lost =
            matches!((running.wait(), queue.finish()), (Err(Failure::Forked), Err(Failure::Forked)));
        unbounded().submit(&queue, 100, &[], count);
        poll(|| queue.is_empty());
        was_lost && ran.load(Relaxed) == 100 && queue.finish().is_ok()
    };
    let mut status = -1;
    // SAFETY: the child uses only the runtime and the allocator, which both allow for `fork`.
    unsafe {
        match libc::fork() {
            0 => libc::_exit((!in_child()).into()),
            child => libc::waitpid(child, &mut status, 0),
        }
    };
    may_end.store(true, SeqCst);
    queue.finish().unwrap();
    assert_eq!((status, ran.load(Relaxed)), (0, 1));
}
