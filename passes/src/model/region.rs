//! A function that has been cut into regions, and what passes from one region to the next.
//!
//! A *cut* is a place where work-items wait for each other, such as a barrier. A *region* is a function that
//! runs one work-item from a cut to whichever cut it reaches next. Cuts are numbered from 1, region *k* starts
//! at cut *k*, and region 0 starts at the function's entry.

use super::error::Result;
use super::primitive::Collective;
use crate::llvm::{Builder, Function, Type, Value};

/// The bits of a tag that hold a cut's number.
pub const CUT_MASK: u64 = (1 << 24) - 1;
/// The tag, or the next cut, of work-items that have returned.
pub const FINISHED: u64 = u64::MAX;

/// How regions record which cut comes next.
#[derive(Clone, Copy)]
pub enum Progress<'ir> {
    Together(Kept<'ir>),
    Apart(Array),
}

/// The values that work-items combine at a cut.
#[derive(Clone, Copy)]
pub struct Exchange<'ir> {
    pub collective: Collective,
    pub operand_type: Type<'ir>,
    pub operands: Array,
    pub sources: Option<Array>,
    pub result: Outcome<'ir>,
}

#[derive(Clone, Copy)]
pub enum Outcome<'ir> {
    Once(Kept<'ir>),
    Each(Array),
}

pub struct Region<'ir, Body> {
    pub body: Body,
    /// What happens at the cut before the region runs.
    pub exchange: Option<Exchange<'ir>>,
    pub kept: Vec<Kept<'ir>>,
    /// The cuts that it can come to.
    pub successors: Vec<usize>,
    /// The cut's file and line.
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
        let region =
            Region { body, exchange: None, kept: Vec::new(), successors: Vec::new(), position: None };
        Split { regions: vec![region], progress: None, kept_bytes: 0 }
    }

    pub fn try_map<New>(self, mut convert: impl FnMut(Body) -> Result<New>) -> Result<Split<'ir, New>> {
        let region = |Region { body, exchange, kept, successors, position }| {
            Ok(Region { body: convert(body)?, exchange, kept, successors, position })
        };
        let regions = self.regions.into_iter().map(region).collect::<Result<_>>()?;
        Ok(Split { regions, progress: self.progress, kept_bytes: self.kept_bytes })
    }
}

/// A place in the buffers of values that are kept once.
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

/// Where an array starts, in bytes for each work-item.
#[derive(Clone, Copy)]
pub struct Array(pub u64);

impl Array {
    pub fn start<'ir>(self, builder: &Builder<'ir>, memory: Value<'ir>, capacity: Value<'ir>) -> Value<'ir> {
        builder.offset(memory, builder.mul(capacity, builder.module.i64(self.0)))
    }
}
