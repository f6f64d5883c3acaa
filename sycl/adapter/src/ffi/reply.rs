//! The answer to a `Get…Info` call.

use std::ffi::c_void;

use super::failure::{Result, failure};
use super::parameter::Out;
use crate::ur::*;

/// The caller may ask for the answer's size, the answer, or both.
pub struct Reply {
    capacity: usize,
    value: *mut c_void,
    size: Out<usize>,
}

impl Reply {
    /// # Safety
    /// `value` is null, or has room for `capacity` bytes.
    pub unsafe fn new(capacity: usize, value: *mut c_void, size: Out<usize>) -> Self {
        Self { capacity, value, size }
    }

    #[inline(always)]
    pub fn value<T: Copy>(self, value: T) -> Result {
        self.list(&[value])
    }

    #[inline(always)]
    pub fn list<T: Copy>(self, values: &[T]) -> Result {
        let bytes = size_of_val(values);
        self.size.offer(|| bytes);
        if !self.value.is_null() {
            if self.capacity < bytes {
                return Err(failure!(UR_RESULT_ERROR_INVALID_SIZE));
            }
            // SAFETY: there is room, and the caller's memory is not ours.
            unsafe { self.value.copy_from_nonoverlapping(values.as_ptr().cast(), bytes) };
        }
        Ok(())
    }

    /// For an answer whose memory the caller has filled in, and which stays as it is.
    pub fn size_only(self, bytes: usize) -> Result {
        self.size.offer(|| bytes);
        Ok(())
    }

    pub fn text(self, text: impl AsRef<[u8]>) -> Result {
        self.list(&[text.as_ref(), b"\0"].concat())
    }

    pub fn unsupported(self) -> Result {
        Err(failure!(UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION))
    }
}
