//! The code that runs a region, in vectors or for one work-item at a time.
//!
//! A *tile* is the block of work-items that one call of vector code runs: `rows` rows in y, each of `columns`
//! vectors of `lanes` work-items in x.

use std::fmt;

use super::error::{self, Result};
use super::inputs::Input;
use super::kernel::Kernel;
use super::primitive::Id;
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

/// The kind of tile that one form of a region's vector code runs.
#[derive(Clone, Copy)]
pub struct Form {
    pub tile: Tile,
    /// Whether a row may have fewer work-items than the tile's width, so that it runs under a mask. Such a
    /// tile has one column.
    pub is_partial: bool,
}

impl Form {
    pub fn whole(tile: Tile) -> Form {
        Form { tile, is_partial: false }
    }

    pub fn partial(tile: Tile) -> Form {
        Form { is_partial: true, ..Form::whole(tile) }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let kind = if self.is_partial { "partial" } else { "tile" };
        write!(formatter, "{kind}{}", self.tile)
    }
}

/// The code emitted for one form.
pub struct Variant<'ir> {
    pub form: Form,
    pub function: Function<'ir>,
    /// A function that returns whether the assumptions of `function` hold for a given tile, if it makes any.
    pub test: Option<Function<'ir>>,
}

pub enum Code<'ir> {
    /// Scalar code, which is split again if it has sub-group collectives.
    Scalar(Split<'ir, Function<'ir>>),
    /// Fastest first. The last accepts any work-items that the kernel can have.
    Vector(Vec<Variant<'ir>>),
}

/// The finished code of a region, which the entries stage wraps in loops.
pub struct Body<'ir> {
    pub code: Code<'ir>,
    /// For x and y, a function that gives the local id from which all work-items are idle, if there is one.
    pub busy_counts: [Option<Function<'ir>>; 2],
    pub tile_bytes_per_item: u64,
    /// The bytes that each work-item writes with stores that may be non-temporal.
    pub streamed_bytes: u64,
    /// The estimated cycles per work-item. `None` if a loop or a call makes them unknown.
    pub cycles: Option<f64>,
}

impl<'ir> Body<'ir> {
    pub fn functions(&self) -> Vec<Function<'ir>> {
        match &self.code {
            Code::Scalar(split) => split.regions.iter().map(|region| region.body).collect(),
            Code::Vector(variants) => variants
                .iter()
                .flat_map(|variant| [variant.function].into_iter().chain(variant.test))
                .chain(self.busy_counts.into_iter().flatten())
                .collect(),
        }
    }

    /// Whether it reads one of these kinds of id in y or z.
    pub fn reads_beyond_x(&self, kinds: &[fn(usize) -> Id]) -> bool {
        let ids = || kinds.iter().flat_map(|kind| [1, 2].map(kind));
        self.functions().into_iter().any(|function| ids().any(|id| Input::Id(id).of(function).is_used()))
    }
}

/// A region after the vectorizer, and before the scalar stage has finished those that were not vectorized.
pub enum Draft<'ir> {
    /// A function that runs one work-item.
    Scalar(Function<'ir>),
    Vectorized(Body<'ir>),
}

/// Each kernel of a module, with its regions in some stage of lowering.
pub type Kernels<'ir, Regions> = Vec<(Kernel<'ir>, Split<'ir, Regions>)>;

/// Applies `convert` to every region of every kernel, and adds the kernel's name to any error.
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
