//! The code that runs a region, in vectors or for one work-item at a time.
//!
//! A *tile* is the block of work-items that one call of vector code runs: `rows` rows in y, each of `columns`
//! vectors of `lanes` work-items in x.

use std::fmt;

use super::error::{self, Result};
use super::kernel::Kernel;
use super::region::Split;
use crate::llvm::Function;

#[derive(Clone, Copy, PartialEq)]
pub struct Tile {
    pub lanes: u32,
    pub columns: u32,
    pub rows: u32,
}

impl Tile {
    pub fn width(self) -> u32 {
        self.lanes * self.columns
    }

    pub fn items(self) -> u32 {
        self.width() * self.rows
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}x{}", self.width(), self.rows)
    }
}

#[derive(Clone, Copy)]
pub struct Form {
    pub tile: Tile,
    /// Whether a row may have fewer work-items than the tile is wide. There is then one column.
    pub is_partial: bool,
}

pub struct Variant<'ir> {
    pub form: Form,
    pub function: Function<'ir>,
    /// Says whether `function` is right for a tile.
    pub test: Option<Function<'ir>>,
}

pub enum Code<'ir> {
    /// Split again, if it has sub-group collectives.
    Scalar(Split<'ir, Function<'ir>>),
    Vector(Vec<Variant<'ir>>),
}

/// A region, ready to be run.
pub struct Body<'ir> {
    pub code: Code<'ir>,
    pub tile_bytes_per_item: u64,
    /// What each work-item writes with stores that may go past the caches.
    pub streamed_bytes: u64,
    /// An estimate for one work-item, unless a loop or a call hides it.
    pub cycles: Option<f64>,
}

/// A region on its way to a [`Body`].
pub enum Draft<'ir> {
    /// Runs one work-item, and has so far taken this many bytes of tile storage.
    Scalar {
        function: Function<'ir>,
        tile_bytes_per_item: u64,
    },
    Vectorized(Body<'ir>),
}

impl<'ir> Draft<'ir> {
    pub fn new(function: Function<'ir>) -> Draft<'ir> {
        Draft::Scalar { function, tile_bytes_per_item: 0 }
    }
}

/// Each kernel of a module, with its regions in some stage of lowering.
pub type Kernels<'ir, Regions> = Vec<(Kernel<'ir>, Split<'ir, Regions>)>;

/// Takes every region of every kernel to its next stage. An error is given its kernel's name.
pub fn map_regions<'ir, Old, New>(
    kernels: Kernels<'ir, Old>,
    mut convert: impl FnMut(&Kernel<'ir>, Old) -> Result<New>,
) -> Result<Kernels<'ir, New>> {
    let map = |(kernel, split): (Kernel<'ir>, Split<'ir, Old>)| {
        let regions = split
            .try_map(|region| convert(&kernel, region))
            .map_err(|errors| error::in_kernel(errors, &kernel.name))?;
        Ok((kernel, regions))
    };
    kernels.into_iter().map(map).collect()
}
