//! The facts of one launch, as a row of numbered *traits*. Each is a number or is absent. The sizes come first, and then
//! one trait for each of the kernel's probes.

use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::abi::fact::{Fact, SMALL_IDS};
use crate::abi::kernel_flag::OBSERVES_GROUP;
use crate::abi::tuning::{Probe, ProbeKind};
use crate::abi::{ArgumentKind, SCRATCH_ALIGN};
use crate::range::Groups;
use crate::{Argument, Kernel, blocks};

const LOCAL_SIZE: usize = 0;
const GLOBAL_SIZES: usize = 1;
const NO_OFFSET: usize = 4;
const HAS_SMALL_IDS: usize = 5;
const PROBES: usize = 6;
/// The compiler writes no more.
const MAX_PROBES: usize = 64;
/// A trait must have had one value for this share of the time.
const STEADY: f64 = 0.9;

pub struct Situation {
    traits: [Option<u64>; PROBES + MAX_PROBES],
    count: usize,
    pub items: u64,
    pub group_items: u64,
}

/// That a trait has a value.
#[derive(Clone, Copy, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Condition {
    pub number: u8,
    pub value: u64,
}

impl Situation {
    /// # Safety
    /// The arguments have been checked for the kernel, which has these probes, and its launch may begin.
    pub unsafe fn of(kernel: Kernel, probes: &[Probe], arguments: &[Argument], groups: &Groups) -> Self {
        let probes = &probes[..probes.len().min(MAX_PROBES)];
        let mut traits = [None; PROBES + MAX_PROBES];
        let ([x, y, z], sizes, offsets) = (groups.local_size, groups.global_size, groups.global_offset);
        traits[LOCAL_SIZE] = kernel.has_flag(OBSERVES_GROUP).then_some(x | y << 16 | z << 32);
        traits[GLOBAL_SIZES..NO_OFFSET]
            .copy_from_slice(&sizes.map(|size| Some(size).filter(|&size| size < u64::MAX)));
        traits[NO_OFFSET] = (offsets == [0; 3]).then_some(1);
        traits[HAS_SMALL_IDS] = (0..3).all(|axis| offsets[axis] + sizes[axis] <= SMALL_IDS).then_some(1);
        if !probes.is_empty() {
            // SAFETY: the caller's promise.
            unsafe { read_probes(probes, arguments, &mut traits[PROBES..]) };
        }
        Self { traits, count: PROBES + probes.len(), items: groups.items, group_items: x * y * z }
    }

    pub fn meets(&self, conditions: &[Condition]) -> bool {
        conditions.iter().all(|own| self.traits.get(usize::from(own.number)) == Some(&Some(own.value)))
    }

    #[cfg(test)]
    pub fn with_probes(values: &[u64]) -> Self {
        let traits = std::array::from_fn(|number| values.get(number.wrapping_sub(PROBES)).copied());
        Self { traits, count: PROBES + values.len(), items: 1, group_items: 1 }
    }
}

/// # Safety
/// As for [`Situation::of`].
unsafe fn read_probes(probes: &[Probe], arguments: &[Argument], traits: &mut [Option<u64>]) {
    let at_place = |probe: &Probe, bytes| match &arguments[probe.place.argument as usize] {
        argument if argument.is(ArgumentKind::Pointer) => argument.address.addr() as u64,
        // SAFETY: the compiler has found the place within its argument.
        argument => unsafe { integer(argument.address.byte_add(probe.place.offset as usize).cast(), bytes) },
    };
    blocks::with_finder(|find| {
        let extent = |probe: &Probe| {
            let (address, argument) =
                (at_place(probe, 8) as usize, &arguments[probe.place.argument as usize]);
            // A bare pointer into the middle of a block may have been moved there from another, as by `p - first`.
            find(address)
                .filter(|block| block.start == address || argument.buffer_span().is_some())
                .or_else(|| lone_extent(argument, arguments))
        };
        let (mut starts, mut is_all_writing_known) = ([None; MAX_PROBES], true);
        // The pointers come first among the probes.
        for (index, probe) in probes.iter().enumerate() {
            let address = || at_place(probe, 8) as usize;
            traits[index] = match probe.kind {
                ProbeKind::Integer => Some(at_place(probe, probe.bytes)),
                ProbeKind::TestedPointer => Some(1 << (address() as u64 | SCRATCH_ALIGN).trailing_zeros()),
                ProbeKind::Pointer | ProbeKind::WrittenPointer => {
                    starts[index] = extent(probe).map(|block| block.start);
                    is_all_writing_known &= starts[index].is_some() || probe.kind == ProbeKind::Pointer;
                    starts[index]
                        .and_then(|own| starts.iter().position(|&start| start == Some(own)))
                        .map(|first| first as u64)
                }
                ProbeKind::Pointee => {
                    let first = address().saturating_add(probe.within as usize);
                    let is_written = |start| {
                        probes
                            .iter()
                            .zip(starts)
                            .any(|(probe, own)| probe.kind == ProbeKind::WrittenPointer && own == Some(start))
                    };
                    let is_steady = extent(probe).is_some_and(|block| {
                        first.saturating_add(probe.bytes as usize) <= block.end && !is_written(block.start)
                    });
                    // SAFETY: these bytes lie in a block or a buffer, which cannot be freed meanwhile.
                    (is_steady && is_all_writing_known)
                        .then(|| unsafe { integer(std::ptr::with_exposed_provenance(first), probe.bytes) })
                }
            };
        }
    });
}

/// The addresses of a buffer over the host's own memory, unless another buffer has only some of them.
fn lone_extent(own: &Argument, all: &[Argument]) -> Option<Range<usize>> {
    let extent = |argument: &Argument| {
        argument.buffer_span().map(|span| span.address().addr()..span.address().addr() + span.size())
    };
    let own = extent(own)?;
    all.iter()
        .filter_map(extent)
        .all(|other| other == own || other.end <= own.start || own.end <= other.start)
        .then_some(own)
}

/// # Safety
/// So many bytes, at most 8, can be read.
unsafe fn integer(address: *const u8, bytes: u32) -> u64 {
    // SAFETY: the caller's promise.
    unsafe {
        match bytes {
            1 => address.read().into(),
            2 => address.cast::<u16>().read_unaligned().into(),
            4 => address.cast::<u32>().read_unaligned().into(),
            _ => address.cast::<u64>().read_unaligned(),
        }
    }
}

impl Condition {
    pub fn fact(self, probes: &[Probe]) -> Option<Fact> {
        let (number, value) = (usize::from(self.number), self.value);
        Some(match number {
            LOCAL_SIZE => Fact::LocalSize([0, 16, 32].map(|shift| u32::from((value >> shift) as u16))),
            GLOBAL_SIZES..NO_OFFSET => Fact::GlobalSize { axis: (number - GLOBAL_SIZES) as u8, size: value },
            NO_OFFSET => Fact::NoOffset,
            HAS_SMALL_IDS => Fact::SmallIds,
            _ => {
                let &Probe { kind, place, bytes, within } = probes.get(number - PROBES)?;
                match kind {
                    ProbeKind::Integer => Fact::Value { place, within: None, bits: 8 * bytes, value },
                    ProbeKind::Pointee => Fact::Value { place, within: Some(within), bits: 8 * bytes, value },
                    ProbeKind::TestedPointer => Fact::Alignment { place, bytes: value as u32 },
                    ProbeKind::Pointer | ProbeKind::WrittenPointer => {
                        Fact::Allocation { place, number: value as u32 }
                    }
                }
            }
        })
    }

    /// Whether it is one of those that change with the size of a problem.
    pub fn is_about_a_number(self, probes: &[Probe]) -> bool {
        matches!(self.fact(probes), Some(Fact::GlobalSize { size: 2.., .. } | Fact::Value { .. }))
    }
}

/// Finds each trait's usual value, by Boyer and Moore's majority vote. A launch has as many votes as it took nanoseconds.
#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Votes {
    /// For each trait, the leading value, and by how many votes it leads all others together.
    leaders: Vec<(Option<u64>, u64)>,
    pub total: u64,
}

impl Votes {
    pub fn add(&mut self, situation: &Situation, votes: u64) {
        self.leaders.resize(situation.count, (None, 0));
        self.total += votes;
        for ((leader, lead), &value) in self.leaders.iter_mut().zip(&situation.traits) {
            (*leader, *lead) = match *leader == value {
                true => (value, *lead + votes),
                false if votes >= *lead => (value, votes - *lead),
                false => (*leader, *lead - votes),
            };
        }
    }

    pub fn steady(&self) -> Vec<Condition> {
        let is_steady = |lead: u64| lead as f64 >= (2.0 * STEADY - 1.0) * self.total as f64;
        let condition = |(number, &(leader, lead)): (u8, &(Option<u64>, u64))| {
            leader.filter(|_| is_steady(lead)).map(|value| Condition { number, value })
        };
        (0..).zip(&self.leaders).filter_map(condition).collect()
    }
}
