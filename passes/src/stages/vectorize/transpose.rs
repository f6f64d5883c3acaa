//! Accesses that are made as one short vector for each lane, and transposed in registers.
//!
//! That serves lanes whose addresses are far apart, where either the tile's rows or the elements of
//! a vector type lie side by side.

use super::memory::packs;
use super::values::{self, Row};
use super::wide;
use super::widener::{Part, Widener};
use crate::analysis::shapes::{Shape, Step};
use crate::llvm::{Layout, Type, Value};
use crate::model::body::Tile;

/// What lies side by side in memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Run {
    Rows,
    Elements,
}

impl Run {
    pub fn of(pointer: Shape, ty: Type, tile: Tile, layout: Layout) -> Option<Run> {
        let size = layout.store_size(ty);
        let is_scattered = pointer.x.stride().is_none_or(|stride| stride.unsigned_abs() > size);
        let fits = |count: u32| count.is_power_of_two() && count <= tile.lanes;
        if !is_scattered || !packs(ty.scalar(), layout) {
            None
        } else if ty.is_vector() {
            (ty.lanes() > 1 && fits(ty.lanes())).then_some(Run::Elements)
        } else {
            (tile.rows >= 4 && fits(tile.rows) && pointer.y == Step::Fixed(size as i64)).then_some(Run::Rows)
        }
    }
}

impl Widener<'_> {
    fn run_of(&self, pointer: Value, ty: Type) -> Option<Run> {
        Run::of(self.shapes.of(pointer), ty, self.form.tile, self.builder.module.layout())
    }

    fn lane_addresses(&self, pointer: Value, part: Part) -> Vec<Value> {
        let source = self.source(pointer, part);
        (0..self.lanes()).map(|lane| self.pick(&source, self.builder.module.i32(lane))).collect()
    }

    /// A vector for each of the `count` elements at the lanes' addresses.
    fn load_runs(&self, load: Value, part: Part, count: u32) -> Vec<Value> {
        let (builder, module) = (&self.builder, self.builder.module);
        let pointer = load.operand(0);
        let addresses = if self.is_unmasked() {
            self.lane_addresses(pointer, part)
        } else {
            // An inactive lane reads a constant of ours.
            let zeros = module.add_constant("ncpu.nothing", load.ty().scalar().vector(count).zero());
            let zeros = builder.splat(zeros.const_pointer_cast(pointer.ty()), self.lanes());
            let pointers = builder.select(self.masks[part.1], self.vector(pointer, part), zeros);
            (0..self.lanes()).map(|lane| builder.extract(pointers, module.i32(lane))).collect()
        };
        let element = load.ty().scalar();
        let alignment = load.alignment().min(module.layout().alignment(element));
        let runs: Vec<Value> = addresses
            .into_iter()
            .map(|address| builder.load_aligned(element.vector(count), address, alignment))
            .collect();
        let vectors =
            runs.chunks((self.lanes() / count) as usize).map(|runs| wide::concatenate(builder, runs));
        wide::deinterleave(builder, &vectors.collect::<Vec<_>>())
    }

    pub fn load_transposed(&self, load: Value) -> Option<Vec<Row>> {
        Some(match self.run_of(load.operand(0), load.ty())? {
            Run::Rows => {
                let blocks: Vec<_> = self
                    .columns()
                    .map(|column| self.load_runs(load, (0, column), self.form.tile.rows))
                    .collect();
                self.rows_of(load).map(|row| values::vectors(blocks.iter().map(|block| block[row]))).collect()
            }
            Run::Elements => self.each_row(load, |part| {
                wide::assemble(&self.builder, &self.load_runs(load, part, load.ty().lanes()))
            }),
        })
    }

    /// Returns whether it could.
    pub fn store_transposed(&self, store: Value) -> bool {
        let builder = &self.builder;
        let (value, pointer) = (store.operand(0), store.operand(1));
        let Some(run) = self.run_of(pointer, value.ty()).filter(|_| self.is_unmasked()) else {
            return false;
        };
        let store_runs = |vectors: Vec<Value>, part: Part| {
            let count = vectors.len() as u32;
            let runs = wide::interleave(builder, &vectors)
                .into_iter()
                .flat_map(|vector| wide::pieces(builder, vector, count));
            for (run, address) in runs.zip(self.lane_addresses(pointer, part)) {
                builder.store_aligned(run, address, store.alignment());
            }
        };
        for column in self.columns() {
            let parts = self.rows_of(store).map(|row| (row, column));
            match run {
                Run::Rows => store_runs(parts.map(|part| self.vector(value, part)).collect(), (0, column)),
                Run::Elements => {
                    parts.for_each(|part| store_runs(wide::members(builder, self.vector(value, part)), part))
                }
            }
        }
        true
    }
}
