//! Boxes of bytes within memory that is laid out in rows and slices.

use std::ffi::c_void;

use ncpu_runtime::share_out;

use super::transfer::{self, BYTES_PER_THREAD, Span};
use crate::ffi::{Result, failure};
use crate::ur::*;

/// Where a box lies, from the start of its memory.
pub struct Placement {
    region: ur_rect_region_t,
    row_pitch: usize,
    slice_pitch: usize,
    start: usize,
    end: usize,
}

/// A box that is known to lie within its memory.
pub struct Rectangle(Placement, Span);

impl Placement {
    /// A pitch of 0 means that there are no gaps.
    pub fn new(
        origin: ur_rect_offset_t,
        region: ur_rect_region_t,
        row_pitch: usize,
        slice_pitch: usize,
    ) -> Result<Self> {
        let ur_rect_region_t { width, height, depth } = region;
        let lay_out = || {
            let row_pitch = if row_pitch == 0 { width as usize } else { row_pitch };
            let slice_pitch =
                if slice_pitch == 0 { row_pitch.checked_mul(height as usize)? } else { slice_pitch };
            let offset = |x: u64, y: u64, z: u64| {
                let rows = row_pitch.checked_mul(y as usize)?;
                slice_pitch.checked_mul(z as usize)?.checked_add(rows)?.checked_add(x as usize)
            };
            let start = offset(origin.x, origin.y, origin.z)?;
            let is_empty = [width, height, depth].contains(&0);
            let end = start.checked_add(if is_empty { 0 } else { offset(width, height - 1, depth - 1)? })?;
            let rows_are_apart = height <= 1 || width as usize <= row_pitch;
            let slices_are_apart = depth <= 1 || is_empty || offset(width, height - 1, 0)? <= slice_pitch;
            (rows_are_apart && slices_are_apart).then_some(Self {
                region,
                row_pitch,
                slice_pitch,
                start,
                end,
            })
        };
        lay_out().ok_or_else(|| {
            failure!(
                UR_RESULT_ERROR_INVALID_SIZE,
                "a region of {width} bytes by {height} by {depth} does not fit pitches of {row_pitch} and {slice_pitch}"
            )
        })
    }

    /// Rows at the start of their memory.
    pub fn of_rows(width: usize, height: usize, pitch: usize) -> Result<Self> {
        let region = ur_rect_region_t { width: width as u64, height: height as u64, depth: 1 };
        Self::new(ur_rect_offset_t { x: 0, y: 0, z: 0 }, region, pitch, 0)
    }

    pub fn within(self, memory: Span) -> Result<Rectangle> {
        let span = memory.part(self.start, self.end - self.start)?;
        Ok(Rectangle(self, span))
    }

    /// # Safety
    /// The box's bytes are valid while the result is in use.
    pub unsafe fn at(self, address: *const c_void) -> Result<Rectangle> {
        // SAFETY: only the box's own bytes are ever touched.
        let memory = unsafe { Span::new(address, self.end) }?;
        self.within(memory)
    }
}

impl Rectangle {
    /// The two have the same region.
    pub fn copy_from(&self, source: &Self) -> Result {
        if self.1.size() > 0 {
            let ur_rect_region_t { width, height, depth } = self.0.region;
            let threads = (width * height * depth) as usize / BYTES_PER_THREAD;
            let copy_row = |index| transfer::copy(self.row(index)?, source.row(index)?);
            share_out(height * depth, threads, |mut rows| {
                rows.try_for_each(copy_row).expect("each row lies in its box")
            });
        }
        Ok(())
    }

    fn row(&self, index: u64) -> Result<Span> {
        let Self(Placement { region, row_pitch, slice_pitch, .. }, span) = self;
        let (y, z) = ((index % region.height) as usize, (index / region.height) as usize);
        span.part(y * row_pitch + z * slice_pitch, region.width as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::transfer::tests::span;

    #[test]
    fn a_box_must_fit_its_pitches_and_its_memory() {
        let origin = ur_rect_offset_t { x: 1, y: 1, z: 1 };
        let region = ur_rect_region_t { width: 3, height: 2, depth: 2 };
        let fits = |row_pitch, slice_pitch, size| {
            let placement = Placement::new(origin, region, row_pitch, slice_pitch);
            placement.and_then(|placement| placement.within(span(&mut vec![0; size]))).is_ok()
        };
        assert!(fits(4, 12, 36));
        assert!(!fits(4, 12, 35));
        assert!(!fits(2, 12, 100));
        assert!(!fits(4, 6, 100));
        assert!(!fits(4, usize::MAX, 100));
    }
}
