//! Chooses how each varying load or store is vectorized, from the stride of its address.

use crate::analysis::address;
use crate::analysis::shapes::{Shape, Shapes, Step};
use crate::emit::prefetch::Level;
use crate::llvm::{Layout, Type, Value};
use crate::model::body::Tile;
use crate::model::target::VectorIsa;

/// The largest stride, in elements, that is served by one wide masked access instead of a gather or a
/// scatter.
pub const MAX_SPACING: i64 = 4;

/// How the elements that neighboring work-items access lie in memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    /// All access one address.
    Same,
    Contiguous,
    /// Each work-item accesses a value of vector type, and those values are contiguous.
    Interleaved,
    Reversed,
    /// A constant stride of this many elements.
    Spaced(u32),
    Scattered,
}

impl Pattern {
    fn of(stride: Option<i64>, size: u64, is_load: bool, isa: VectorIsa) -> Pattern {
        let size = size as i64;
        // AVX2 has no masks for bytes, but a load mostly does without.
        let has_masks = isa == VectorIsa::Avx512 || (isa == VectorIsa::Avx2 && (size >= 4 || is_load));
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

/// Whether loads and stores of `ty` can be vectorized. An `i1` can, as a byte.
fn is_regular(ty: Type, layout: Layout) -> bool {
    packs(ty.scalar(), layout) || (ty.is_int() && ty.int_bits() == 1)
}

/// For a transposed access, what makes up the contiguous *run* of memory that each lane accesses.
#[derive(Clone, Copy, PartialEq)]
pub enum Run {
    /// The lane's values in successive rows of the tile.
    Rows,
    /// The elements of the lane's value, which has a vector type.
    Elements,
}

impl Run {
    fn of(pointer: Shape, ty: Type, tile: Tile, layout: Layout) -> Option<Run> {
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

/// What an access asks for on behalf of a later tile: its own lines, so many bytes further on.
#[derive(Clone, Copy)]
pub struct Prefetch {
    pub distance: u64,
    pub level: Level,
}

/// How one load or store is made for all work-items of a tile.
#[derive(Clone, Copy)]
pub struct Access {
    /// The pattern of the addresses. For a vector type that is not [`Pattern::Interleaved`], it applies to
    /// each element separately. If a guessed stride proves wrong at run time, a gather or a scatter is used
    /// instead.
    pub pattern: Pattern,
    /// If set, each lane accesses one short vector, and those are transposed in registers.
    pub transposed: Option<Run>,
    /// Whether a store is non-temporal in launches that write more than the caches hold.
    pub is_streamed: bool,
    /// The two kinds of [prefetch](super::prefetching).
    pub for_next_tile: Option<Prefetch>,
    pub along_row: Option<Prefetch>,
    /// Whether a gather or a scatter is a contiguous access wherever a test of its addresses allows.
    pub is_tested: bool,
    /// Whether it goes without its mask wherever a test finds all lanes active.
    pub tests_mask: bool,
}

impl Access {
    /// Returns `None` if accesses of this type cannot be vectorized.
    pub fn choose(access: Value, shapes: &Shapes, tile: Tile, isa: VectorIsa) -> Option<Access> {
        let layout = access.function().module().layout();
        let (pointer, ty) =
            (shapes.of(address::accessed_pointer(access)?), address::accessed_value(access).ty());
        let pattern = match pointer.x.stride() {
            _ if !is_regular(ty, layout) => return None,
            Some(stride) if ty.is_vector() && stride == layout.store_size(ty) as i64 => Pattern::Interleaved,
            stride => Pattern::of(stride, layout.size(ty.scalar()), access.may_read(), isa),
        };
        Some(Access {
            pattern,
            transposed: Run::of(pointer, ty, tile, layout),
            is_streamed: false,
            for_next_tile: None,
            along_row: None,
            is_tested: false,
            tests_mask: false,
        })
    }

    pub fn is_contiguous(self) -> bool {
        self.transposed.is_none() && matches!(self.pattern, Pattern::Contiguous | Pattern::Interleaved)
    }

    /// Whether it is a gather or a scatter.
    pub fn is_scattered(self) -> bool {
        self.transposed.is_none() && self.pattern == Pattern::Scattered
    }
}
