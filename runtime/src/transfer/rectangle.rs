//! Boxes of bytes within memory that is laid out in rows and slices.

use std::ffi::c_void;

use super::Span;
use crate::error::{Result, error};

/// Where a box lies, from the start of its memory.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    size: [usize; 3],
    row_pitch: usize,
    slice_pitch: usize,
    start: usize,
    end: usize,
}

/// A box that is known to lie within its memory.
#[derive(Clone, Copy, Debug)]
pub struct Rectangle(Placement, Span);

impl Placement {
    /// `origin` and `size` count bytes, rows and slices. A pitch of 0 means that there are no gaps.
    pub fn new(origin: [usize; 3], size: [usize; 3], row_pitch: usize, slice_pitch: usize) -> Result<Self> {
        let [width, height, depth] = size;
        let lay_out = || {
            let row_pitch = if row_pitch == 0 { width } else { row_pitch };
            let slice_pitch = if slice_pitch == 0 { row_pitch.checked_mul(height)? } else { slice_pitch };
            let offset = |[x, y, z]: [usize; 3]| {
                slice_pitch.checked_mul(z)?.checked_add(row_pitch.checked_mul(y)?)?.checked_add(x)
            };
            let (start, is_empty) = (offset(origin)?, size.contains(&0));
            let end =
                start.checked_add(if is_empty { 0 } else { offset([width, height - 1, depth - 1])? })?;
            let rows_are_apart = height <= 1 || width <= row_pitch;
            let slices_are_apart = depth <= 1 || is_empty || offset([width, height - 1, 0])? <= slice_pitch;
            (rows_are_apart && slices_are_apart).then_some(Self { size, row_pitch, slice_pitch, start, end })
        };
        lay_out().ok_or_else(|| {
            error!(
                InvalidValue,
                "a region of {width} bytes by {height} by {depth} does not fit pitches of {row_pitch} and {slice_pitch}"
            )
        })
    }

    pub fn within(self, memory: Span) -> Result<Rectangle> {
        Ok(Rectangle(self, memory.part(self.start, self.end - self.start)?))
    }

    /// The box in memory whose size is unknown.
    pub fn at(self, address: *const c_void) -> Result<Rectangle> {
        self.within(Span::new(address, self.end)?)
    }
}

impl Rectangle {
    /// Whether the two share a byte.
    pub fn overlaps(&self, other: &Self) -> bool {
        if !self.1.overlaps(other.1) {
            return false;
        }
        // The rows of each lie in order, so the one that ends first can meet no later row of the other.
        let (mut own, mut others) = (self.rows().peekable(), other.rows().peekable());
        while let (Some(row), Some(other)) = (own.peek(), others.peek()) {
            if row.end <= other.start {
                own.next();
            } else if other.end <= row.start {
                others.next();
            } else {
                return true;
            }
        }
        false
    }

    fn rows(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let [width, height, depth] = self.size();
        (0..height * depth).map(move |index| self.row(index).addr()..self.row(index).addr() + width)
    }

    pub(crate) fn size(&self) -> [usize; 3] {
        self.0.size
    }

    /// From its first byte to its last.
    pub fn extent(&self) -> Span {
        self.1
    }

    /// Rows are numbered through all slices.
    pub(crate) fn row(&self, index: usize) -> *mut u8 {
        let Self(Placement { size: [_, height, _], row_pitch, slice_pitch, .. }, span) = self;
        span.at(index % height * row_pitch + index / height * slice_pitch)
    }
}

#[test]
fn a_box_must_fit_its_pitches_and_its_memory() {
    let fits = |row_pitch, slice_pitch, size| {
        let placement = Placement::new([1; 3], [3, 2, 2], row_pitch, slice_pitch);
        placement.and_then(|placement| placement.within(Span::new([0u8; 100].as_ptr(), size)?)).is_ok()
    };
    assert!(fits(4, 12, 36));
    assert!(!fits(4, 12, 35));
    assert!(!fits(2, 12, 100));
    assert!(!fits(4, 6, 100));
    assert!(!fits(4, usize::MAX, 100));
}

#[test]
fn boxes_that_interleave_do_not_overlap() {
    let memory = [0u8; 64];
    let at = |x, y| Placement::new([x, y, 0], [4, 2, 2], 8, 32).unwrap().at(memory.as_ptr().cast()).unwrap();
    assert!(!at(0, 0).overlaps(&at(4, 0)));
    assert!(!at(0, 0).overlaps(&at(0, 2)));
    assert!(at(0, 0).overlaps(&at(3, 1)));
    assert!(at(3, 1).overlaps(&at(0, 0)));
}
