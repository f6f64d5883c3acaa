//! What a process writes in the journal.

use borsh::{BorshDeserialize, BorshSerialize};

/// The same for a kernel in all processes, and different for two kernels of one name.
pub type KernelId = u64;

#[derive(BorshSerialize, BorshDeserialize)]
#[expect(clippy::large_enum_variant, reason = "no record is kept")]
pub enum Record {
    /// Comes before a process first names the kernel, unless its parent has.
    Kernel {
        id: KernelId,
        symbol: Vec<u8>,
    },
    Compiled(KernelId, Compilation),
    /// For `ncpu profile`: what a kernel that was built ahead of time was compiled from.
    Prebuilt(KernelId, Source),
    /// For `ncpu profile`: the version that the tuner now prefers.
    Version(KernelId, String),
    /// For `ncpu profile`. The times are nanoseconds of `CLOCK_MONOTONIC`.
    Ran {
        work: Work,
        queue: u32,
        started: u64,
        ended: u64,
    },
    /// For `ncpu check`: the kernel's first launch has ended.
    Launched {
        kernel: KernelId,
        was_checked: bool,
    },
    Fault(Fault),
}

#[derive(Clone, Copy, BorshSerialize, BorshDeserialize)]
pub enum Work {
    /// A local size of 0 was left to the runtime.
    Launch {
        kernel: KernelId,
        global_size: [u64; 3],
        local_size: [u32; 3],
    },
    Transfer {
        kind: TransferKind,
        bytes: u64,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub enum TransferKind {
    Copy,
    Rectangle,
    Fill,
}

#[derive(Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Compilation {
    /// `None` if the code came from the cache.
    pub nanos: Option<u64>,
    /// As the compiler printed them, one on each line. They may concern other kernels too.
    pub remarks: String,
}

/// The fields of `ncpu_abi::tuning::Recipe`.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Source {
    pub parameters: String,
    pub extensions: String,
    pub bitcode: Vec<u8>,
}

/// In the order of `passes/checker/watch.h`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub enum FaultKind {
    OutOfBounds,
    UseAfterFree,
    WriteToReadOnly,
    Unwritten,
    DataRace,
    DivergentBarrier,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct Place {
    /// `file:line`.
    pub position: String,
    /// Where the file was compiled.
    pub folder: String,
    /// The line, if the compiler had it. Otherwise it is empty.
    pub text: String,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct Fault {
    pub kind: FaultKind,
    /// The kernel's symbol and the global id. `None` for the fault of a copy or a fill.
    pub culprit: Option<(Vec<u8>, [u64; 3])>,
    pub place: Option<Place>,
    /// The other access of a race, or the use of an unwritten value, or the declaration of its variable.
    pub other_place: Option<Place>,
    /// What the culprit does, as the rest of a sentence.
    pub deed: String,
    /// "reads", "writes" or empty.
    pub verb: String,
    /// As `deed` names it.
    pub memory: Option<String>,
    pub argument: Option<u64>,
    /// These three count bytes.
    pub offset: i64,
    pub memory_size: u64,
    pub access_size: u64,
}
