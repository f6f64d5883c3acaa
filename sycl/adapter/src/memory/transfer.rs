//! Copies and fills, on several threads where they are large.

use std::ffi::c_void;

use ncpu_runtime::share_out;

use crate::ffi::{Result, failure};
use crate::ur::*;

/// The least that pays for a thread.
pub(super) const BYTES_PER_THREAD: usize = 128 << 10;
/// Threads take whole pages.
const UNIT_BYTES: usize = 4096;
/// A fill writes this much from its pattern and then copies that, which stays in the first-level cache.
const FILL_SEED_BYTES: usize = 8192;

/// Bytes that a command may read and write. Kernels share them, so they are never a Rust slice.
#[derive(Clone, Copy)]
pub struct Span {
    address: *mut u8,
    size: usize,
}

// SAFETY: the SYCL program answers for races on its memory.
unsafe impl Send for Span {}
// SAFETY: as above.
unsafe impl Sync for Span {}

impl Span {
    /// # Safety
    /// `address` is null, or these bytes are valid while the span and its parts are in use.
    pub unsafe fn new(address: *const c_void, size: usize) -> Result<Self> {
        if address.is_null() && size > 0 {
            return Err(failure!(UR_RESULT_ERROR_INVALID_NULL_POINTER));
        }
        Ok(Self { address: address.cast_mut().cast(), size })
    }

    pub fn address(self) -> *mut c_void {
        self.address.cast()
    }

    pub fn size(self) -> usize {
        self.size
    }

    pub fn part(self, offset: usize, size: usize) -> Result<Self> {
        if offset.checked_add(size).is_none_or(|end| end > self.size) {
            let whole = self.size;
            return Err(failure!(
                UR_RESULT_ERROR_INVALID_SIZE,
                "{size} bytes at offset {offset} do not lie within memory of {whole} bytes"
            ));
        }
        Ok(Self { address: self.address.wrapping_add(offset), size })
    }

    fn at(self, offset: usize) -> *mut u8 {
        self.address.wrapping_add(offset)
    }
}

/// Calls `work` with the offset and size of each piece of `size` bytes. Offsets are multiples of `unit`.
fn in_pieces(size: usize, unit: usize, work: impl Fn(usize, usize) + Sync) {
    share_out(size.div_ceil(unit) as u64, size / BYTES_PER_THREAD, |units| {
        let start = units.start as usize * unit;
        work(start, (units.end as usize * unit).min(size) - start);
    });
}

/// The two may overlap.
pub fn copy(target: Span, source: Span) -> Result {
    let size = source.size;
    let target = target.part(0, size)?;
    // SAFETY: both spans hold the piece.
    let copy_piece = |offset, size| unsafe { target.at(offset).copy_from(source.at(offset), size) };
    if target.address.addr().abs_diff(source.address.addr()) < size {
        copy_piece(0, size);
    } else {
        in_pieces(size, UNIT_BYTES, copy_piece);
    }
    Ok(())
}

pub fn fill(target: Span, pattern: &[u8]) -> Result {
    let (size, pattern_size) = (target.size, pattern.len());
    if pattern.is_empty() || size % pattern_size != 0 {
        return Err(failure!(
            UR_RESULT_ERROR_INVALID_SIZE,
            "a pattern of {pattern_size} bytes cannot fill {size} bytes"
        ));
    }
    if pattern.iter().all(|&byte| byte == pattern[0]) {
        // SAFETY: the span holds the piece.
        in_pieces(size, UNIT_BYTES, |offset, size| unsafe {
            target.at(offset).write_bytes(pattern[0], size)
        });
    } else if size > 0 {
        in_pieces(size, UNIT_BYTES.next_multiple_of(pattern_size), |offset, size| {
            // SAFETY: the span holds the piece, which is a whole number of patterns.
            unsafe { repeat(target.at(offset), size, pattern) }
        });
    }
    Ok(())
}

/// # Safety
/// `size` bytes at `target` are writable, and `size` is a positive multiple of the pattern's length.
unsafe fn repeat(target: *mut u8, size: usize, pattern: &[u8]) {
    // SAFETY: the caller's promise.
    unsafe { target.copy_from(pattern.as_ptr(), pattern.len()) };
    let (mut done, mut seed) = (pattern.len(), pattern.len());
    while done < size {
        let step = seed.min(size - done);
        // SAFETY: the first `seed` bytes are among those done, and the step stays within `size`.
        unsafe { target.add(done).copy_from_nonoverlapping(target, step) };
        done += step;
        if seed < FILL_SEED_BYTES {
            seed = done;
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn span(bytes: &mut [u8]) -> Span {
        // SAFETY: each test keeps its bytes while it uses the span.
        unsafe { Span::new(bytes.as_mut_ptr().cast(), bytes.len()) }.unwrap()
    }

    #[test]
    fn a_fill_repeats_its_pattern_and_stops_at_the_end() {
        let long = Vec::from_iter((0..10_001).map(|index| index as u8));
        for (pattern, count) in
            [(&[7, 7][..], 300_001), (&[1, 2, 3], 300_001), (&long, 77), (&[1, 2], 1), (&[1, 2], 0)]
        {
            let mut bytes = vec![9; pattern.len() * count + 1];
            fill(span(&mut bytes[..pattern.len() * count]), pattern).unwrap();
            assert!(bytes == [pattern.repeat(count), vec![9]].concat());
        }
        assert!(fill(span(&mut [0; 5]), &[1, 2]).is_err());
    }

    #[test]
    fn a_large_copy_may_overlap() {
        let size = 1_000_003;
        for (from, to) in [(0, 1), (5000, 0), (0, size)] {
            let mut bytes = Vec::from_iter((0..2 * size).map(|index| (index % 251) as u8));
            let mut expected = bytes.clone();
            expected.copy_within(from..from + size, to);
            let whole = span(&mut bytes);
            copy(whole.part(to, size).unwrap(), whole.part(from, size).unwrap()).unwrap();
            assert!(bytes == expected);
        }
    }
}
