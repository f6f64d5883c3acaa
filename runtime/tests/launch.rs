//! What a kernel's entry is given, and which launches are refused.

mod common;

use std::collections::HashMap;
use std::hint::black_box;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};

use common::{Call, TestKernel, descriptor};
use ncpu_runtime::abi::ArgumentKind;
use ncpu_runtime::abi::kernel_flag::{FLUSHES_DENORMALS, OBSERVES_GROUP};
use ncpu_runtime::abi::{self, Descriptor, MAX_LOCAL_BYTES};
use ncpu_runtime::{Argument, ErrorKind, Range};

fn parameter(kind: ArgumentKind, size: u32) -> abi::Argument {
    abi::Argument { kind, size }
}

/// Launches, and checks that each of `groups` groups ran once.
fn assert_covers(kernel: &TestKernel, range: Range, groups: u64, check: impl Fn(&Call) + Sync) {
    let visits = Vec::from_iter((0..groups).map(|_| AtomicU32::new(0)));
    let body = |call: &Call| {
        check(call);
        call.group_numbers().for_each(|group| _ = visits[group].fetch_add(1, Relaxed));
    };
    kernel.launch(&[], range, body).unwrap();
    assert!(visits.iter().all(|count| count.load(Relaxed) == 1), "{range:?}");
}

fn assert_refused(kernel: &TestKernel, arguments: &[Argument], range: Range, kind: ErrorKind, text: &str) {
    let error = kernel.launch(arguments, range, |_| panic!("a refused launch ran")).unwrap_err();
    assert_eq!(error.kind(), kind, "{error}");
    assert!(error.to_string().starts_with("cannot launch kernel sample: "), "{error}");
    assert!(error.to_string().contains(text), "{error}");
}

#[test]
fn a_kernel_blind_to_its_group_is_cut_at_tiles() {
    let sizes: [&[u64]; 8] =
        [&[1], &[17], &[100_003], &[5, 1009], &[1009, 5], &[331, 257], &[7, 3, 101], &[67, 31, 13]];
    for size in sizes {
        assert_covers(
            &TestKernel::new(descriptor(0, &[])),
            Range::new(size),
            size.iter().product(),
            |call| {
                assert_eq!((call.groups.first[0] % 16, call.groups.first[1] % 4), (0, 0));
                assert_eq!(call.launch.work_dim, size.len() as u64);
            },
        );
    }
}

#[test]
fn a_kernel_blind_to_its_group_gets_groups_of_one() {
    let range = Range::new(&[64, 48]).with_local_size(&[8, 4]).with_offset(&[5, 7, 9]);
    assert_covers(&TestKernel::new(descriptor(0, &[])), range, 64 * 48, |call| {
        assert_eq!(call.launch.local_size, [1; 3]);
        assert_eq!(call.launch.global_size, [64, 48, 1]);
        assert_eq!(call.launch.global_offset, [5, 7, 0]);
    });
}

#[test]
fn the_local_size_is_as_asked_or_required_or_chosen() {
    let free = TestKernel::new(descriptor(OBSERVES_GROUP, &[]));
    let fixed =
        TestKernel::new(Descriptor { required_local_size: [6, 2, 1], ..descriptor(OBSERVES_GROUP, &[]) });
    let waiting = TestKernel::new(descriptor(OBSERVES_GROUP | abi::kernel_flag::MAY_WAIT, &[]));
    let cases = [
        (&free, Range::new(&[1009, 4]), [1, 4, 1], 1009),
        (&waiting, Range::new(&[1009, 4]), [1, 1, 1], 4 * 1009),
        (&waiting, Range::new(&[10, 100]), [10, 25, 1], 4),
        (&free, Range::new(&[30, 14, 9]).with_local_size(&[5, 2, 3]), [5, 2, 3], 6 * 7 * 3),
        (&fixed, Range::new(&[30, 14]), [6, 2, 1], 5 * 7),
        (&free, Range::new(&[4096]), [256, 1, 1], 16),
        (&free, Range::new(&[10, 100]), [10, 25, 1], 4),
        (&free, Range::new(&[1009]), [1, 1, 1], 1009),
    ];
    for (kernel, range, local_size, groups) in cases {
        assert_covers(kernel, range, groups, |call| assert_eq!(call.launch.local_size, local_size));
    }
}

#[test]
fn an_empty_range_succeeds_and_runs_nothing() {
    let kernel = TestKernel::new(descriptor(OBSERVES_GROUP, &[]));
    for range in [Range::new(&[0]), Range::new(&[8, 0]).with_local_size(&[4, 4])] {
        assert!(kernel.launch(&[], range, |_| panic!("an empty launch ran")).is_ok());
    }
}

#[test]
fn bad_ranges_are_refused() {
    use ErrorKind::{Dimensions, GlobalSize, LocalSize};
    for flags in [0, OBSERVES_GROUP] {
        let kernel = TestKernel::new(descriptor(flags, &[]));
        let local = |global: &[u64], local: &[u64]| Range::new(global).with_local_size(local);
        for (range, kind, text) in [
            (Range::new(&[]), Dimensions, "has 0 dimensions"),
            (Range::new(&[1, 1, 1, 1]), Dimensions, "has 4 dimensions"),
            (Range::new(&[1 << 32, 1 << 32]), GlobalSize, "(x=4294967296, y=4294967296)"),
            (Range::new(&[2]).with_offset(&[u64::MAX]), GlobalSize, "overflows"),
            (local(&[100], &[7]), LocalSize, "local size 7 does not divide the global size 100"),
            (local(&[8, 8], &[4, 0]), LocalSize, "(x=4, y=0) does not divide"),
            (local(&[128, 128], &[128, 128]), LocalSize, "more than 8192"),
            (local(&[8, 8], &[1 << 32, 1 << 32]), LocalSize, "more than 8192"),
        ] {
            assert_refused(&kernel, &[], range, kind, text);
        }
        let fixed = TestKernel::new(Descriptor { required_local_size: [4, 2, 1], ..descriptor(flags, &[]) });
        assert_refused(&fixed, &[], local(&[8, 8], &[2, 2]), LocalSize, "requires (x=4, y=2)");
        assert_refused(&fixed, &[], Range::new(&[8]), LocalSize, "(x=4, y=2) does not divide");
    }
}

#[test]
fn bad_arguments_are_refused() {
    let parameters = [parameter(ArgumentKind::Value, 4), parameter(ArgumentKind::Local, 8)];
    let kernel = TestKernel::new(Descriptor { local_bytes: 1, ..descriptor(OBSERVES_GROUP, &parameters) });
    let (value, local) = (Argument::value(&1u32), Argument::local(4));
    let cases: [(&[Argument], _, _); 5] = [
        (&[value], ErrorKind::ArgumentCount, "takes 3 arguments, but got 2"),
        (
            &[Argument::value(&1u64), local],
            ErrorKind::Argument,
            "1 is a value of 8 bytes, but must be a value of 4",
        ),
        (&[value, Argument::pointer(&0)], ErrorKind::Argument, "2 is a pointer, but must be local memory"),
        (&[value, Argument::local(MAX_LOCAL_BYTES as usize)], ErrorKind::LocalMemory, "needs 67108865 bytes"),
        (&[value, Argument::local(usize::MAX)], ErrorKind::LocalMemory, "at most 67108864"),
    ];
    for (arguments, kind, text) in cases {
        assert_refused(&kernel, arguments, Range::new(&[1]), kind, text);
    }
}

#[test]
fn scratch_that_overflows_is_out_of_memory() {
    let kernel = TestKernel::new(Descriptor { scratch_per_item: 1 << 60, ..descriptor(OBSERVES_GROUP, &[]) });
    assert_refused(&kernel, &[], Range::new(&[64]), ErrorKind::OutOfMemory, "cannot allocate");
}

#[test]
fn each_thread_has_its_own_aligned_local_and_scratch_memory() {
    let parameters = [
        parameter(ArgumentKind::Local, 8),
        parameter(ArgumentKind::Value, 2),
        parameter(ArgumentKind::Local, 8),
        parameter(ArgumentKind::Pointer, 8),
        parameter(ArgumentKind::Local, 8),
    ];
    let kernel = TestKernel::new(Descriptor {
        scratch_fixed: 256,
        scratch_per_item: 4,
        ..descriptor(OBSERVES_GROUP, &parameters)
    });
    let (value, target) = (0x1234u16, 0u8);
    let arguments = [
        Argument::local(3),
        Argument::value(&value),
        Argument::local(0),
        Argument::pointer(&target),
        Argument::local(1000),
    ];
    let blocks = Mutex::new(HashMap::new());
    let body = |call: &Call| {
        // SAFETY: both tables have an entry for each argument.
        let (slots, sizes) = unsafe {
            (*call.slots.cast::<[usize; 5]>(), *call.launch.local_argument_bytes.cast::<[u64; 6]>())
        };
        assert_eq!([slots[1], slots[3]], [(&raw const value).addr(), (&raw const target).addr()]);
        assert_eq!([sizes[1], sizes[3], sizes[5]], [3, 0, 1000]);
        let own = [(slots[0], 3), (slots[2], 1), (slots[4], 1000), (call.scratch.addr(), 256 + 4 * 128)];
        blocks.lock().unwrap().insert(std::thread::current().id(), own);
        std::thread::yield_now();
    };
    kernel.launch(&arguments, Range::new(&[64_000]).with_local_size(&[64]), body).unwrap();
    let mut blocks = Vec::from_iter(blocks.into_inner().unwrap().into_values().flatten());
    blocks.sort();
    assert!(blocks.iter().all(|&(address, _)| address != 0 && address % 128 == 0));
    assert!(blocks.windows(2).all(|pair| pair[0].0 + pair[0].1 <= pair[1].0));
}

#[test]
fn the_denormal_mode_is_the_kernels_and_then_the_callers_again() {
    let flushes = || black_box(black_box(f32::MIN_POSITIVE) / 2.0).to_bits() == 0;
    let keeping = TestKernel::new(descriptor(0, &[]));
    let flushing = TestKernel::new(descriptor(FLUSHES_DENORMALS, &[]));
    let body = |_: &Call| {
        assert!(flushes());
        // This launch also shows that a kernel may launch another.
        keeping.launch(&[], Range::new(&[1000]), |_| assert!(!flushes())).unwrap();
        assert!(flushes());
    };
    flushing.launch(&[], Range::new(&[100_000]), body).unwrap();
    assert!(!flushes());
}

#[test]
fn a_group_may_wait_for_the_one_before() {
    let kernel = TestKernel::new(descriptor(OBSERVES_GROUP, &[]));
    let done = Vec::from_iter((0..37 * 11).map(|_| AtomicBool::new(false)));
    let body = |call: &Call| {
        for group in call.group_numbers() {
            while group > 0 && !done[group - 1].load(Acquire) {
                std::thread::yield_now();
            }
            done[group].store(true, Release);
        }
    };
    kernel.launch(&[], Range::new(&[37, 11]).with_local_size(&[1, 1]), body).unwrap();
    assert!(done.iter().all(|group| group.load(Relaxed)));
}
