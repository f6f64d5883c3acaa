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
pub enum Progress {
    Together(Kept),
    Apart(Array),
}

/// The values that work-items combine at a cut.
#[derive(Clone, Copy)]
pub struct Exchange {
    pub collective: Collective,
    pub operand_type: Type,
    pub operands: Array,
    pub sources: Option<Array>,
    pub result: Outcome,
}

#[derive(Clone, Copy)]
pub enum Outcome {
    Once(Kept),
    Each(Array),
}

pub struct Region<Body> {
    pub body: Body,
    /// What happens at the cut before the region runs.
    pub exchange: Option<Exchange>,
    pub kept: Vec<Kept>,
    /// The cuts that it can come to.
    pub successors: Vec<usize>,
    /// The cut's file and line.
    pub position: Option<String>,
}

pub struct Split<Body> {
    pub regions: Vec<Region<Body>>,
    /// `None` where there is no cut.
    pub progress: Option<Progress>,
    pub kept_bytes: u64,
}

impl<Body> Split<Body> {
    pub fn whole(body: Body) -> Split<Body> {
        let region =
            Region { body, exchange: None, kept: Vec::new(), successors: Vec::new(), position: None };
        Split { regions: vec![region], progress: None, kept_bytes: 0 }
    }

    pub fn try_map<New>(self, mut convert: impl FnMut(Body) -> Result<New>) -> Result<Split<New>> {
        let region = |Region { body, exchange, kept, successors, position }| {
            Ok(Region { body: convert(body)?, exchange, kept, successors, position })
        };
        let regions = self.regions.into_iter().map(region).collect::<Result<_>>()?;
        Ok(Split { regions, progress: self.progress, kept_bytes: self.kept_bytes })
    }
}

/// A place in the buffers of values that are kept once.
#[derive(Clone, Copy)]
pub struct Kept {
    pub offset: u64,
    pub ty: Type,
}

impl Kept {
    pub fn reserve(bytes: &mut u64, function: Function, ty: Type) -> Kept {
        let offset = bytes.next_multiple_of(8);
        *bytes = offset + function.module().layout().size(ty);
        Kept { offset, ty }
    }

    pub fn load(self, builder: &Builder, buffer: Value) -> Value {
        builder.load_aligned(self.ty, builder.offset_by(buffer, self.offset), 8)
    }

    pub fn store(self, builder: &Builder, buffer: Value, value: Value) {
        builder.store_aligned(value, builder.offset_by(buffer, self.offset), 8);
    }
}

/// Where an array starts, in bytes for each work-item.
#[derive(Clone, Copy)]
pub struct Array(pub u64);

impl Array {
    pub fn start(self, builder: &Builder, memory: Value, capacity: Value) -> Value {
        builder.offset(memory, builder.mul(capacity, builder.module.i64(self.0)))
    }
}
