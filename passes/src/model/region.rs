//! A function that has been cut into regions, and what passes from one region to the next.
//!
//! A *cut* is a place where work-items wait for each other, such as a barrier. A *region* is a function that
//! runs one work-item from a cut to whichever cut it reaches next. Cuts are numbered from 1, region *k* starts
//! at cut *k*, and region 0 starts at the function's entry.

use super::error::Result;
use super::primitive::Collective;
use crate::llvm::{Builder, Function, Type, Value};

/// The bits of a tag that hold a cut's number. A *tag* is the word in which a work-item records the cut that
/// it has reached. In a group, the bits above these count the barriers that it has reached so far.
pub const CUT_MASK: u64 = (1 << 24) - 1;
/// The value of a tag, or of the group's next cut, once the work-items have returned.
pub const FINISHED: u64 = u64::MAX;

/// How a region records which cut it has reached.
#[derive(Clone, Copy)]
pub enum Progress<'ir> {
    /// All work-items reach the same cut, so its number is stored once.
    Together(Kept<'ir>),
    /// Work-items may reach different cuts, so each has a tag in this array.
    Apart(Array),
}

/// A collective that is performed at a cut, and where its operands and its result are stored.
#[derive(Clone, Copy)]
pub struct Exchange<'ir> {
    pub collective: Collective,
    pub operand_type: Type<'ir>,
    pub operands: Array,
    /// The source lanes of a shuffle or a broadcast.
    pub sources: Option<Array>,
    pub result: Outcome<'ir>,
}

/// Where a collective's result is stored: once for the group, or for each work-item.
#[derive(Clone, Copy)]
pub enum Outcome<'ir> {
    Once(Kept<'ir>),
    Each(Array),
}

pub struct Region<'ir, Body> {
    pub body: Body,
    /// The collective to perform at the region's cut, before the region runs.
    pub exchange: Option<Exchange<'ir>>,
    /// The uniform values that are live at the region's cut.
    pub kept: Vec<Kept<'ir>>,
    /// The numbers of the cuts that the region can reach.
    pub successors: Vec<usize>,
    /// Whether it can also reach the function's end.
    pub may_finish: bool,
    /// Whether the region's cut is one of the kernel's barriers or collectives, and not an extra one.
    pub follows_collective: bool,
    /// The source file and line of the region's cut.
    pub position: Option<String>,
}

pub struct Split<'ir, Body> {
    pub regions: Vec<Region<'ir, Body>>,
    /// `None` where there is no cut.
    pub progress: Option<Progress<'ir>>,
    pub kept_bytes: u64,
}

impl<'ir, Body> Split<'ir, Body> {
    pub fn whole(body: Body) -> Split<'ir, Body> {
        let region = Region {
            body,
            exchange: None,
            kept: Vec::new(),
            successors: Vec::new(),
            may_finish: true,
            follows_collective: false,
            position: None,
        };
        Split { regions: vec![region], progress: None, kept_bytes: 0 }
    }

    /// For each region, whether it lies in a loop of the kernel. Cuts are numbered in the order of the code, so
    /// a loop shows as a region that leads to an earlier one, or to itself.
    pub fn repeated_regions(&self) -> Vec<bool> {
        let mut loop_start = usize::MAX;
        let repeats = |(number, region): (usize, &Region<Body>)| {
            loop_start = region.successors.iter().fold(loop_start, |first, &cut| first.min(cut));
            loop_start <= number
        };
        let mut repeated: Vec<bool> = self.regions.iter().enumerate().rev().map(repeats).collect();
        repeated.reverse();
        repeated
    }

    pub fn try_map<New>(self, mut convert: impl FnMut(Body) -> Result<New>) -> Result<Split<'ir, New>> {
        let region =
            |Region { body, exchange, kept, successors, may_finish, follows_collective, position }| {
                Ok(Region {
                    body: convert(body)?,
                    exchange,
                    kept,
                    successors,
                    may_finish,
                    follows_collective,
                    position,
                })
            };
        let regions = self.regions.into_iter().map(region).collect::<Result<_>>()?;
        Ok(Split { regions, progress: self.progress, kept_bytes: self.kept_bytes })
    }
}

/// The place of a uniform value that is live across a cut. Such a value is *kept* once for the whole group,
/// at the same offset in two buffers: one that regions read, and one that they write.
#[derive(Clone, Copy)]
pub struct Kept<'ir> {
    pub offset: u64,
    pub ty: Type<'ir>,
}

impl<'ir> Kept<'ir> {
    pub fn reserve(bytes: &mut u64, function: Function<'ir>, ty: Type<'ir>) -> Kept<'ir> {
        let offset = bytes.next_multiple_of(8);
        *bytes = offset + function.module().layout().size(ty);
        Kept { offset, ty }
    }

    pub fn load(self, builder: &Builder<'ir>, buffer: Value<'ir>) -> Value<'ir> {
        builder.load_aligned(self.ty, builder.offset_by(buffer, self.offset), 8)
    }

    pub fn store(self, builder: &Builder<'ir>, buffer: Value<'ir>, value: Value<'ir>) {
        builder.store_aligned(value, builder.offset_by(buffer, self.offset), 8);
    }
}

/// An array with an element for each work-item. The number is its offset in bytes per work-item, so its start
/// in the storage is that number times the storage's capacity.
#[derive(Clone, Copy, PartialEq)]
pub struct Array(pub u64);

impl Array {
    pub fn start<'ir>(self, builder: &Builder<'ir>, memory: Value<'ir>, capacity: Value<'ir>) -> Value<'ir> {
        builder.offset(memory, builder.mul(capacity, builder.module.i64(self.0)))
    }
}
