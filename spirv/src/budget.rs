//! Limits on what a few words can ask for. Each is far above what compilers write.

use std::cell::Cell;

use crate::{Result, require};

/// How deep types, constants and inlined scopes may nest. LLVM walks them recursively.
pub const MAX_DEPTH: u32 = 256;

/// The steps that are left for work whose size is not that of the instruction which asks for it.
pub struct Budget(Cell<u64>);

impl Budget {
    pub fn for_input(bytes: usize) -> Self {
        Self(Cell::new((1 << 20) + 8 * bytes as u64))
    }

    pub fn spend(&self, steps: u64) -> Result {
        let left = self.0.get().checked_sub(steps).ok_or("it expands to far more than its own size")?;
        self.0.set(left);
        Ok(())
    }
}

/// The size of a type or a constant when it is written out as a tree, which may be exponential in the input.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    depth: u32,
    nodes: u64,
}

impl Extent {
    const MAX_NODES: u64 = 1 << 22;

    pub fn around(parts: impl IntoIterator<Item = Self>) -> Result<Self> {
        let whole = parts.into_iter().fold(Self::default(), |whole, part| Self {
            depth: whole.depth.max(part.depth + 1),
            nodes: whole.nodes + part.nodes + 1,
        });
        require(whole.depth <= MAX_DEPTH && whole.nodes <= Self::MAX_NODES, "it is nested too deeply")?;
        Ok(whole)
    }
}
