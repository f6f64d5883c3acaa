//! The parameters that a *work-item function* takes after the kernel's own.
//!
//! A kernel, each of its regions and each vector form of those share one signature. An id is a
//! parameter there, so the analyses need only know the shapes of parameters.

use std::sync::LazyLock;

use super::primitive::{Id, Scope};
use crate::llvm::{Function, Module, Type, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Id(Id),
    /// The group's local globals.
    LocalMemory,
    /// An `i64` for each argument: the size of a local one, or all ones if it is unknown.
    LocalArgumentBytes,
    /// Memory for each work-item of the group, and the work-items that it has room for.
    GroupStorage,
    GroupCapacity,
    /// Memory for each work-item of those that run together, their number, and this one's place.
    TileStorage,
    TileCapacity,
    TileSlot,
    /// The values that the group keeps once: as they were at the last barrier, and for the next.
    KeptBefore,
    KeptAfter,
    /// The tag of the work-items whose turn it is.
    Turn(Scope),
    /// The work-items left in this row, counting from this one.
    Remaining,
    /// 1 if stores should go past the caches.
    Streams,
    /// The table in which atomic additions wait, or null.
    PendingSums,
}

pub static INPUTS: LazyLock<Vec<Input>> = LazyLock::new(|| {
    use Input::*;
    let others = [
        LocalMemory,
        LocalArgumentBytes,
        GroupStorage,
        GroupCapacity,
        TileStorage,
        TileCapacity,
        TileSlot,
        KeptBefore,
        KeptAfter,
        Turn(Scope::Group),
        Turn(Scope::SubGroup),
        Remaining,
        Streams,
        PendingSums,
    ];
    crate::model::primitive::Id::all().map(Id).chain(others).collect()
});

impl Input {
    pub fn ty<'ir>(self, module: Module<'ir>) -> Type<'ir> {
        use Input::*;
        match self {
            LocalMemory | LocalArgumentBytes | GroupStorage | TileStorage | KeptBefore | KeptAfter
            | PendingSums => module.pointer(),
            _ => module.int(64),
        }
    }

    pub fn name(self) -> String {
        match self {
            Input::Id(id) => id.name(),
            other => format!("{other:?}"),
        }
    }

    pub fn index(self, function: Function) -> usize {
        argument_count(function)
            + INPUTS.iter().position(|&input| input == self).expect("all inputs are listed")
    }

    pub fn of<'ir>(self, function: Function<'ir>) -> Value<'ir> {
        function.parameter(self.index(function))
    }

    /// Whether the work-items of one group may have different values.
    pub fn varies_in_group(self) -> bool {
        use Id::*;
        match self {
            Input::Id(id) => matches!(
                id,
                GlobalId(_) | LocalId(_) | LocalLinearId | SubGroupId | SubGroupLocalId | SubGroupSize
            ),
            other => matches!(other, Input::TileSlot | Input::Remaining | Input::Turn(Scope::SubGroup)),
        }
    }
}

/// How many of a work-item function's parameters are the kernel's own.
pub fn argument_count(function: Function) -> usize {
    function.parameter_count() - INPUTS.len()
}
