//! A range of bytes.

use std::ffi::c_void;
use std::ops::Range;

use crate::error::{Result, error};

/// Bytes that a command may read and write. Kernels share them, so they are never a Rust slice.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    address: *mut u8,
    size: usize,
}

// SAFETY: only commands follow the address, and whoever submits them answers for what lies there.
unsafe impl Send for Span {}
// SAFETY: as above.
unsafe impl Sync for Span {}

impl Span {
    /// The address may be null only if the size is 0.
    #[inline]
    pub fn new<T>(address: *const T, size: usize) -> Result<Self> {
        if (address.is_null() && size > 0) || address.addr().checked_add(size).is_none() {
            return Err(error!(InvalidValue, "there cannot be {size} bytes at {address:p}"));
        }
        Ok(Self { address: address.cast_mut().cast(), size })
    }

    #[inline]
    pub fn address(self) -> *mut c_void {
        self.address.cast()
    }

    #[inline]
    pub fn size(self) -> usize {
        self.size
    }

    #[inline]
    pub fn part(self, offset: usize, size: usize) -> Result<Self> {
        if offset.checked_add(size).is_none_or(|end| end > self.size) {
            let whole = self.size;
            return Err(error!(
                InvalidValue,
                "{size} bytes at offset {offset} do not lie within memory of {whole} bytes"
            ));
        }
        Ok(Self { address: self.at(offset), size })
    }

    pub(crate) fn at(self, offset: usize) -> *mut u8 {
        self.address.wrapping_add(offset)
    }

    pub(crate) fn addresses(self) -> Range<usize> {
        self.address.addr()..self.address.addr() + self.size
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        let (own, other) = (self.addresses(), other.addresses());
        own.start < other.end && other.start < own.end
    }
}
