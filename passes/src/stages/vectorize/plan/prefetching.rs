//! Chooses the accesses that prefetch for later tiles.
//!
//! | An access that | Prefetches | Because |
//! |---|---|---|
//! | works its way along a row | further on in the row | the work of a few tiles fills the processor's window, so few lines are on their way at a time, and its own prefetchers stop at each page |
//! | is a load in a loop | what the next tile will load in the same iteration | the tile reads a few lines and then jumps ahead, which the processor cannot follow |

use rustc_hash::FxHashSet;

use super::access::{Access, Prefetch};
use super::treatment::Plan;
use crate::analysis::address::{self, CACHE_LINE};
use crate::analysis::effects;
use crate::analysis::index::Index;
use crate::analysis::motion;
use crate::emit::prefetch::{Level, MAX_LOADS};
use crate::llvm::{Opcode, Value};
use crate::model::inputs::Input;
use crate::model::kernel::{Kernel, Traversal};
use crate::model::primitive::Id;

/// The bytes that may have been prefetched and not yet used: a third of the first level of cache.
const MAX_AHEAD: u64 = 16 << 10;
/// The least and the most bytes by which a row is prefetched.
const DISTANCES: [u64; 2] = [256, 2048];
const MAX_STREAMS: usize = 32;
/// The guess for a group that has several.
const GROUP_ROWS: u64 = 8;
/// A loop that jumps further than this in each iteration walks down a column.
const MAX_ROW_STEP: i64 = 4096;

/// Rows that share a tile reuse their data, and get no such prefetches.
pub fn for_next_tile(plan: &mut Plan) {
    let (order, has_rows) = (&plan.shapes.flow.order, plan.form.tile.rows > 1);
    let is_wanted = |load: Value, access: Access| {
        !has_rows && load.is(Opcode::LLVMLoad) && access.is_contiguous() && order.depth(load.block()) > 0
    };
    for load in Vec::from_iter(one_for_each_line(plan, is_wanted).take(MAX_LOADS)) {
        let bytes =
            load.function().module().layout().store_size(load.ty()) * u64::from(plan.form.tile.width());
        let prefetch = Prefetch { distance: bytes.max(CACHE_LINE), level: Level::Second };
        plan.change_access(load, |access| access.for_next_tile = Some(prefetch));
    }
}

pub fn along_rows<'ir>(kernel: &Kernel, plan: &mut Plan<'ir>) {
    // Such a region is part of a loop with a barrier. With two dimensions its rows are short, and the next iteration is
    // elsewhere. With one, the next group goes on along the row.
    if kernel.reads_axis[1] && plan.instructions().any(effects::is_prefetch) {
        return;
    }
    let is_wanted = |instruction, access| follows_row(plan, instruction, access);
    let streams = Vec::from_iter(one_for_each_line(plan, is_wanted).take(MAX_STREAMS));
    let group_rows = match kernel.traversal {
        Traversal::Rows | Traversal::Strips => 1,
        _ => kernel.extents()[1].unwrap_or(if kernel.reads_axis[1] { GROUP_ROWS } else { 1 }),
    };
    // With a pitch that is a power of two, a group's rows compete for one set of the first level.
    let level = if group_rows > 1 { Level::Second } else { Level::First };
    let rows = group_rows.max(plan.form.tile.rows.into()) * streams.len().max(1) as u64;
    let distance = (MAX_AHEAD / rows).clamp(DISTANCES[0], DISTANCES[1]).next_multiple_of(CACHE_LINE);
    for instruction in streams {
        plan.change_access(instruction, |access| access.along_row = Some(Prefetch { distance, level }));
    }
}

/// Whether this access, in this tile and those that follow, is likely to use every line that lies after its own.
fn follows_row<'ir>(plan: &Plan<'ir>, instruction: Value<'ir>, access: Access) -> bool {
    let (order, pointer) =
        (&plan.shapes.flow.order, address::accessed_pointer(instruction).expect("it is an access"));
    let stride = plan.shapes.of(pointer).x.stride();
    let is_dense = stride.map_or(access.is_tested, |stride| (1..=CACHE_LINE as i64).contains(&stride));
    let moves_along = |&header: &usize| {
        let step = motion::step(pointer, order, header);
        let group_width = Input::Id(Id::LocalSize(0)).of(instruction.function());
        match step.terms.is_empty() {
            true => (CACHE_LINE as i64..=MAX_ROW_STEP).contains(&step.constant),
            false => step.factors().eq([group_width]),
        }
    };
    is_dense && order.loops[order.position(instruction.block())].last().is_none_or(moves_along)
}

/// The wanted accesses to buffers, without those that share a cache line with an earlier one.
fn one_for_each_line<'ir>(
    plan: &Plan<'ir>,
    is_wanted: impl Fn(Value<'ir>, Access) -> bool,
) -> impl Iterator<Item = Value<'ir>> {
    let mut lines = FxHashSet::default();
    plan.instructions().filter(move |&instruction| {
        plan.access(instruction).is_some_and(|access| is_wanted(instruction, access))
            && address::accessed_pointer(instruction).is_some_and(|pointer| {
                address::is_in_buffer(pointer) && lines.insert(Index::loose(pointer).line())
            })
    })
}
