//! The *hooks*: the functions of `passes/checker/` that code in a checking mode calls. The first argument of
//! most is the *checker*, their state during one call of a range entry.

use crate::llvm::{Builder, Value};

pub const PREFIX: &str = "__ncpu_check_";
/// The array of the source positions that reports may name. A *site* is an index into it, and 0 is unknown.
pub const POSITIONS: &str = "ncpu.check.positions";
pub const MAX_SITES: usize = 1 << 20;
/// The sizes of access that have hooks of their own.
pub const QUICK_SIZES: [u64; 5] = [1, 2, 4, 8, 16];

/// What an access or a fence does. `checker.h` has the same bits.
pub mod effect {
    pub const READS: u64 = 1;
    pub const WRITES: u64 = 2;
    pub const ACQUIRES: u64 = 4;
    pub const RELEASES: u64 = 8;
    /// What it releases can be acquired only within the work-group.
    pub const STAYS_IN_GROUP: u64 = 16;
    /// The kernel may use what it reads.
    pub const USES_VALUE: u64 = 32;
    /// Only for [`Hook::Order`](super::Hook::Order): an atomic of OpenCL 1.2, which cannot state an order.
    pub const HAS_NO_ORDER: u64 = 64;
}

/// The variable through which the runtime gives `ncpu check`'s hooks its functions.
pub const MONITOR: &str = "__ncpu_check_monitor";

#[derive(Clone, Copy, PartialEq)]
pub enum Hook {
    /// Gives the checker.
    Current,
    Begin,
    End,
    StartGroup,
    RunItem,
    Bounds,
    BeginRaces,
    EndRaces,
    StartGroupRaces,
    Barrier,
    Meet,
    /// With a size, one of [`QUICK_SIZES`].
    Read(Option<u64>),
    Write(Option<u64>),
    Atomic,
    Fence,
    Escape,
    Forget,
    /// No function, but a note from the `builtins` stage to `checks`. It has the [`effect`]s that the source gave
    /// the next atomic, which need not be constants, and which LLVM's instruction cannot hold.
    Order,

    // The rest are for `ncpu check`.
    BeginWatch,
    Absent,
    /// This and the next give an object.
    Find,
    Argument,
    Declare,
    /// With a size, one of [`QUICK_SIZES`].
    Load(Option<u64>),
    Store(Option<u64>),
    /// Gives an address.
    Guard,
    /// This and the next give a size.
    Copy,
    Fill,
    /// Gives a sampler. The `builtins` stage leaves its first two arguments, the checker and the site, to `checks`.
    Pixel,
    Use,
    /// No function, but a byte that stands for what a new variable holds.
    Unwritten,
    /// No function, but a use that keeps a variable in memory.
    Pin,
}

impl Hook {
    fn name(self) -> String {
        let sized =
            |name: &str, size: Option<u64>| size.map_or(name.to_owned(), |size| format!("{name}{size}"));
        let name = match self {
            Hook::Current => "current",
            Hook::Begin => "begin",
            Hook::End => "end",
            Hook::StartGroup => "start_group",
            Hook::RunItem => "run_item",
            Hook::Bounds => "bounds",
            Hook::BeginRaces => "begin_races",
            Hook::EndRaces => "end_races",
            Hook::StartGroupRaces => "start_group_races",
            Hook::Barrier => "barrier",
            Hook::Meet => "meet",
            Hook::Read(size) => &sized("read", size),
            Hook::Write(size) => &sized("write", size),
            Hook::Atomic => "atomic",
            Hook::Fence => "fence",
            Hook::Escape => "escape",
            Hook::Forget => "forget",
            Hook::Order => "order",
            Hook::BeginWatch => "begin_watch",
            Hook::Absent => "absent",
            Hook::Find => "find",
            Hook::Argument => "argument",
            Hook::Declare => "declare",
            Hook::Load(size) => &sized("load", size),
            Hook::Store(size) => &sized("store", size),
            Hook::Guard => "guard",
            Hook::Copy => "copy",
            Hook::Fill => "fill",
            Hook::Pixel => "pixel",
            Hook::Use => "use",
            Hook::Unwritten => "unwritten",
            Hook::Pin => "pin",
        };
        format!("{PREFIX}{name}")
    }

    /// Each argument is an `i64`, a `double`, or a pointer in the default address space.
    pub fn call<'ir>(self, builder: &Builder<'ir>, arguments: &[Value<'ir>]) -> Value<'ir> {
        let result = match self {
            Hook::Current | Hook::Find | Hook::Argument | Hook::Guard => builder.module.pointer(),
            Hook::Copy | Hook::Fill | Hook::Pixel => builder.module.int(64),
            Hook::Unwritten => builder.module.int(8),
            _ => builder.module.void(),
        };
        let call = builder.call_named(&self.name(), result, arguments);
        for attribute in ["nounwind", "nosync"] {
            call.called_value().function_attributes().add(attribute);
        }
        call
    }

    pub fn is_any_called_by(instruction: Value) -> bool {
        instruction.callee().is_some_and(|callee| callee.name().starts_with(PREFIX))
    }

    pub fn is_called_by(self, instruction: Value) -> bool {
        instruction.callee().is_some_and(|callee| callee.name() == self.name())
    }
}
