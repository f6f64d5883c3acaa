//! The choice among versions that were built ahead of time, by a clock that the kernels themselves move.

mod common;

use std::cell::Cell;
use std::ptr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicUsize};

use ncpu_runtime::abi::kernel_flag::{OBSERVES_GROUP, TUNABLE};
use ncpu_runtime::abi::tuning::Slot;
use ncpu_runtime::abi::{Descriptor, DescriptorV2, DescriptorV3, DescriptorV4};
use ncpu_runtime::{Kernel, Range, tuning};

thread_local! {
    static TIME: Cell<u64> = const { Cell::new(0) };
}

/// It has three versions, of which its entry prefers the first.
fn kernel() -> Kernel<'static> {
    common::device();
    tuning::use_clock(|| TIME.get());
    let common = Descriptor { version: 4, ..common::descriptor(OBSERVES_GROUP | TUNABLE, &[]) };
    let earlier = DescriptorV2 { common, better: ptr::null() };
    let descriptor = Box::into_raw(Box::new(DescriptorV4 {
        earlier: DescriptorV3 { earlier, variables: ptr::null(), variable_count: 0, addresses: ptr::null() },
        versions: c"lanes=x\nlanes=y\nlanes=loop".as_ptr(),
        suggestions: ptr::null(),
        probes: ptr::null(),
        probe_count: 0,
        source: ptr::null(),
        slot: Box::leak(Box::new(Slot { owner: AtomicUsize::new(0), state: AtomicPtr::default() })),
    }));
    // SAFETY: the descriptor and all that it leads to are leaked.
    unsafe { Kernel::from_descriptor(&*descriptor.cast()) }.unwrap()
}

/// Gives the groups that each version has run, where a group takes so many nanoseconds in each.
fn launch(kernel: Kernel, groups: u64, nanos: [u64; 3]) -> [u32; 3] {
    let (runs, by_version) =
        (Vec::from_iter((0..groups).map(|_| AtomicU32::new(0))), [0; 3].map(AtomicU32::new));
    let run = |call: &common::Call| {
        let version = call.launch.version.saturating_sub(1) as usize;
        for group in call.group_numbers() {
            runs[group].fetch_add(1, Relaxed);
            by_version[version].fetch_add(1, Relaxed);
            TIME.set(TIME.get() + nanos[version]);
        }
    };
    common::launch(kernel, &[], Range::new(&[groups]).with_local_size(&[1]), run).unwrap();
    assert!(runs.iter().all(|count| count.load(Relaxed) == 1));
    by_version.map(AtomicU32::into_inner)
}

#[test]
fn one_long_launch_tries_each_version_and_ends_on_the_fastest() {
    let kernel = kernel();
    let [first, second, third] = launch(kernel, 100_000, [100_000, 50_000, 500_000]);
    assert!(second > 10 * first && (1..1000).contains(&third), "{first} {second} {third}");
    assert_eq!(kernel.chosen_version(), "general with lanes=y");
    assert_eq!(launch(kernel, 100_000, [1; 3]), [0, 100_000, 0]);
}

#[test]
fn launches_of_one_group_take_turns() {
    let kernel = kernel();
    let all = Vec::from_iter((0..1000).map(|_| launch(kernel, 1, [1_000_000, 2_000_000, 600_000])));
    assert!((1..20).contains(&all.iter().map(|groups| groups[1]).sum::<u32>()));
    assert_eq!(all[999], [0, 0, 1]);
}

#[test]
fn each_shape_of_launch_has_its_own_winner() {
    let kernel = kernel();
    let shapes = [(50_000, [100_000, 50_000, 90_000]), (60_000, [100_000, 90_000, 50_000])];
    // The real clock decides whether a launch is cut into slices, so there are enough launches for either way.
    shapes.iter().cycle().take(60).for_each(|&(groups, nanos)| _ = launch(kernel, groups, nanos));
    assert_eq!(shapes.map(|(groups, nanos)| launch(kernel, groups, nanos)), [[0, 50_000, 0], [0, 0, 60_000]]);
}

#[test]
fn a_kernel_that_has_run_little_is_left_alone() {
    let kernel = kernel();
    assert!((0..100).all(|_| launch(kernel, 10, [10_000, 1, 1]) == [10, 0, 0]));
}
