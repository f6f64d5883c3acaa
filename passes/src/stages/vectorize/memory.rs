//! Loads and stores for a tile. Inactive lanes touch no memory.

use super::values::{self, Row};
use super::widener::{Part, Widener};
use super::{guess, wide};
use crate::emit::control::ALMOST_SURE;
use crate::emit::lanes;
use crate::llvm::{Layout, Predicate, Type, Value};
use crate::model::inputs::Input;
use crate::model::target::VectorIsa;

pub const CACHE_LINE: u64 = 64;
/// The most elements from one lane's to the next that one masked access spans.
pub const MAX_SPACING: i64 = 4;

/// How the elements that neighbouring work-items access lie in memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    Same,
    Contiguous,
    Reversed,
    /// This many elements apart.
    Spaced(u32),
    Scattered,
}

impl Pattern {
    pub fn of(stride: Option<i64>, size: u64, isa: VectorIsa) -> Pattern {
        let size = size as i64;
        let has_masks = isa == VectorIsa::Avx512 || (isa == VectorIsa::Avx2 && size >= 4);
        match stride {
            Some(0) => Pattern::Same,
            Some(stride) if stride == size => Pattern::Contiguous,
            Some(stride) if stride == -size => Pattern::Reversed,
            Some(stride)
                if has_masks && stride % size == 0 && (2..=MAX_SPACING).contains(&(stride / size)) =>
            {
                Pattern::Spaced((stride / size) as u32)
            }
            _ => Pattern::Scattered,
        }
    }
}

/// Whether a vector of `ty` has the same bytes as an array of it.
pub fn packs(ty: Type, layout: Layout) -> bool {
    ty.is_scalar() && layout.bits(ty) == 8 * layout.size(ty)
}

/// Whether an access can be made for all work-items from accesses to vectors.
pub fn is_regular(ty: Type, layout: Layout) -> bool {
    packs(ty.scalar(), layout) || (ty.is_int() && ty.int_bits() == 1)
}

/// The address of each lane.
#[derive(Clone, Copy)]
enum Addresses {
    Strided { first: Value, stride: i64 },
    Any(Value),
}

struct Access {
    instruction: Value,
    addresses: Addresses,
    alignment: u32,
    mask: Value,
}

impl Widener<'_> {
    fn layout(&self) -> Layout {
        self.builder.module.layout()
    }

    /// Runs `emit` for each column, with the pointer's stride if that holds and else without.
    fn for_columns(
        &self,
        instruction: Value,
        pointer: Value,
        row: usize,
        emit: impl Fn(&Access, Part) -> Option<Value>,
    ) -> Vec<Value> {
        let all = |addresses: &dyn Fn(Part) -> Addresses| {
            let one = |column| {
                let (addresses, alignment) = (addresses((row, column)), instruction.alignment());
                emit(&Access { instruction, addresses, alignment, mask: self.masks[column] }, (row, column))
            };
            self.columns().filter_map(one).collect()
        };
        let scattered = || all(&|part| Addresses::Any(self.vector(pointer, part)));
        let Some(stride) = self.shapes.of(pointer).x.stride() else { return scattered() };
        let strided =
            || all(&|part| Addresses::Strided { first: self.first_of_column(pointer, part), stride });
        self.builder.choose(self.holds(pointer, row), ALMOST_SURE, strided, scattered)
    }

    pub fn load(&self, load: Value) -> Vec<Row> {
        let (pointer, ty) = (load.operand(0), load.ty());
        if let Some(rows) = self.load_transposed(load) {
            return rows;
        }
        let row = |row| {
            values::vectors(if is_regular(ty, self.layout()) {
                self.for_columns(load, pointer, row, |access, _| Some(self.read(access, ty)))
            } else {
                self.columns().map(|column| self.lane_by_lane(load, (row, column))).collect()
            })
        };
        self.rows_of(load).map(row).collect()
    }

    pub fn store(&self, store: Value) {
        let (value, pointer) = (store.operand(0), store.operand(1));
        if self.store_transposed(store) {
            return;
        }
        for row in self.rows_of(store) {
            if !is_regular(value.ty(), self.layout()) {
                self.columns().for_each(|column| _ = self.lane_by_lane(store, (row, column)));
                continue;
            }
            let values = self.vectors(value, row);
            let write = |is_streamed: bool| {
                self.for_columns(store, pointer, row, |access, (_, column)| {
                    self.write(access, values[column], is_streamed);
                    None
                })
            };
            if self.is_unmasked() && self.shapes.of(pointer).x.is_fixed() && self.streamed.contains(&store) {
                self.builder.choose(
                    self.may_stream(self.first(pointer, row)),
                    None,
                    || write(true),
                    || write(false),
                );
            } else {
                write(false);
            }
        }
    }

    /// A streaming store pays only if it fills whole cache lines.
    fn may_stream(&self, address: Value) -> Value {
        let builder = &self.builder;
        let word = builder.module.int(64);
        let misalignment = builder.and(builder.pointer_cast(address, word), word.int(CACHE_LINE as i64 - 1));
        builder.compare(Predicate::LLVMIntULT, misalignment, Input::Streams.of(builder.function()))
    }

    /// The access to the `index`th element of a vector type.
    fn element(&self, access: &Access, index: u32, element: Type) -> Access {
        let bytes = u64::from(index) * self.layout().size(element);
        let addresses = match access.addresses {
            Addresses::Strided { first, stride } => {
                Addresses::Strided { first: self.builder.offset_by(first, bytes), stride }
            }
            Addresses::Any(pointers) => Addresses::Any(self.builder.offset_by(pointers, bytes)),
        };
        Access { addresses, alignment: access.alignment.min(self.layout().size(element) as u32), ..*access }
    }

    /// How a vector-typed access is one contiguous run of its elements, if it is.
    fn as_run(&self, access: &Access, element: Type, count: u32) -> Option<(Value, Value)> {
        let Addresses::Strided { first, stride } = access.addresses else { return None };
        let mask = || self.builder.permute(access.mask, (0..self.lanes() * count).map(|lane| lane / count));
        (stride == i64::from(count) * self.layout().size(element) as i64).then(|| (first, mask()))
    }

    /// The pointer and the mask of the one vector access that serves `access`, and how its lanes lie.
    fn span(&self, access: &Access, element: Type) -> (Value, Value, Pattern) {
        let (builder, lanes) = (&self.builder, self.lanes());
        let (first, stride) = match access.addresses {
            Addresses::Any(pointers) => return (pointers, access.mask, Pattern::Scattered),
            Addresses::Strided { first, stride } => (first, stride),
        };
        let pattern = Pattern::of(Some(stride), self.layout().size(element), self.isa);
        let (pointer, mask) = match pattern {
            Pattern::Contiguous => (first, access.mask),
            Pattern::Reversed => (
                guess::advance(builder, first, stride * i64::from(lanes - 1)),
                builder.permute(access.mask, (0..lanes).rev()),
            ),
            Pattern::Spaced(spacing) => (first, self.spread(access.mask, access.mask.ty().zero(), spacing)),
            Pattern::Same | Pattern::Scattered => {
                (builder.offset(first, lanes::steps(builder.module.int(64), lanes, stride)), access.mask)
            }
        };
        (pointer, mask, pattern)
    }

    /// The lanes of `values`, `spacing` apart, with `filler` between.
    fn spread(&self, values: Value, filler: Value, spacing: u32) -> Value {
        let lanes = self.lanes();
        let source = |lane: u32| if lane.is_multiple_of(spacing) { lane / spacing } else { lanes };
        self.builder.shuffle(values, filler, (0..lanes * spacing).map(source))
    }

    fn read(&self, access: &Access, ty: Type) -> Value {
        let (builder, lanes) = (&self.builder, self.lanes());
        if let Addresses::Strided { first, stride: 0 } = access.addresses {
            return wide::splat(builder, builder.load_aligned(ty, first, access.alignment), lanes);
        }
        let load = |element: Type, pointer, mask: Value| {
            let load = lanes::load(
                builder,
                element.vector(mask.ty().lanes()),
                pointer,
                self.lane_alignment(access, element),
                mask,
            );
            load.set_metadata("tbaa", access.instruction.metadata("tbaa"));
            load
        };
        if ty.is_vector() {
            let members = match self.as_run(access, ty.element(), ty.lanes()) {
                Some((pointer, mask)) => wide::deinterleave(
                    builder,
                    &wide::pieces(builder, load(ty.element(), pointer, mask), lanes),
                ),
                None => (0..ty.lanes())
                    .map(|index| self.read(&self.element(access, index, ty.element()), ty.element()))
                    .collect(),
            };
            return wide::assemble(builder, &members);
        }
        if !packs(ty, self.layout()) {
            return builder.resize(self.read(access, builder.module.int(8)), ty.vector(lanes));
        }
        let (pointer, mask, pattern) = self.span(access, ty);
        if let Pattern::Spaced(spacing) = pattern
            && lanes::is_full(access.mask)
        {
            // Whole vectors need no mask, if the last is moved back to end at the last element.
            let (size, elements) = (self.layout().size(ty), (lanes - 1) * spacing + 1);
            let start = |piece: u32| (piece * lanes).min(elements - lanes);
            let piece =
                |piece| load(ty, builder.offset_by(pointer, u64::from(start(piece)) * size), access.mask);
            let pieces: Vec<Value> = (0..elements.div_ceil(lanes)).map(piece).collect();
            let place = |index: u32| index / lanes * lanes + index - start(index / lanes);
            let all = wide::concatenate(builder, &pieces);
            return builder.permute(all, (0..lanes).map(|lane| place(lane * spacing)));
        }
        let values = load(ty, pointer, mask);
        match pattern {
            Pattern::Reversed => builder.permute(values, (0..lanes).rev()),
            Pattern::Spaced(spacing) => builder.permute(values, (0..lanes).map(|lane| lane * spacing)),
            _ => values,
        }
    }

    fn write(&self, access: &Access, values: Value, is_streamed: bool) {
        let (builder, lanes) = (&self.builder, self.lanes());
        let store = |values: Value, pointer, mask| {
            let store = lanes::store(
                builder,
                values,
                pointer,
                self.lane_alignment(access, values.ty().element()),
                mask,
            );
            store.set_metadata("tbaa", access.instruction.metadata("tbaa"));
            if is_streamed {
                store.set_alignment(self.layout().size(values.ty()).min(CACHE_LINE) as u32);
                store.set_metadata("nontemporal", Some(builder.module.node(&[builder.module.i32(1)])));
            }
        };
        if let Addresses::Strided { first, stride: 0 } = access.addresses {
            // Only one work-item can be active, or all have the same value; else the kernel has a race.
            return builder.when(lanes::any(builder, access.mask), || {
                let lane = lanes::first_active(builder, access.mask);
                let value = wide::lane(builder, values, access.instruction.operand(0).ty(), lane);
                builder.store_aligned(value, first, access.alignment);
            });
        }
        if !values.ty().is_vector() {
            let members = wide::members(builder, values);
            let element = members[0].ty().element();
            match self.as_run(access, element, members.len() as u32) {
                Some((pointer, mask)) => {
                    store(wide::concatenate(builder, &wide::interleave(builder, &members)), pointer, mask)
                }
                None => (0..).zip(members).for_each(|(index, member)| {
                    self.write(&self.element(access, index, element), member, false)
                }),
            }
            return;
        }
        if !packs(values.ty().element(), self.layout()) {
            return self.write(access, builder.resize(values, builder.module.int(8).vector(lanes)), false);
        }
        let (pointer, mask, pattern) = self.span(access, values.ty().element());
        let values = match pattern {
            Pattern::Reversed => builder.permute(values, (0..lanes).rev()),
            Pattern::Spaced(spacing) => self.spread(values, values.ty().poison(), spacing),
            _ => values,
        };
        store(values, pointer, mask);
    }

    /// What an active lane's alignment says of the first lane's, which may be inactive.
    fn lane_alignment(&self, access: &Access, element: Type) -> u32 {
        access.alignment.min(self.layout().size(element) as u32)
    }
}
