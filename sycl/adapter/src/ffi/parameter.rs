//! The typed forms of the API's parameters.

use std::ffi::{CStr, c_char};

use super::failure::{Result, failure};
use crate::ur::*;

/// A type that an API function's body takes in place of a raw one. A value must not outlive the call.
pub trait Parameter: Sized {
    type Raw;

    /// # Safety
    /// `raw` is as the API demands, for as long as the result lives.
    unsafe fn from_raw(raw: Self::Raw) -> Result<Self>;
}

macro_rules! passed_as_is {
    ($($(<$generic:ident>)? for $type:ty;)*) => {$(
        impl$(<$generic>)? Parameter for $type {
            type Raw = Self;

            unsafe fn from_raw(raw: Self) -> Result<Self> {
                Ok(raw)
            }
        }
    )*};
}

passed_as_is! {
    for bool;
    for u32;
    for usize;
    for ur_rect_offset_t;
    for ur_rect_region_t;
    for ur_event_callback_t;
    for ur_logger_callback_t;
    for ur_context_extended_deleter_t;
    <T> for *const T;
    <T> for *mut T;
}

impl<T> Parameter for Option<&T> {
    type Raw = *const T;

    unsafe fn from_raw(raw: *const T) -> Result<Self> {
        // SAFETY: the caller's promise.
        Ok(unsafe { raw.as_ref() })
    }
}

/// A string that must be there.
pub struct Text(*const c_char);

impl Parameter for Text {
    type Raw = *const c_char;

    unsafe fn from_raw(raw: *const c_char) -> Result<Self> {
        if raw.is_null() { Err(failure!(UR_RESULT_ERROR_INVALID_NULL_POINTER)) } else { Ok(Self(raw)) }
    }
}

impl std::ops::Deref for Text {
    type Target = CStr;

    fn deref(&self) -> &CStr {
        // SAFETY: promised to `from_raw`.
        unsafe { CStr::from_ptr(self.0) }
    }
}

/// The place for a result, which the caller may have left out.
pub struct Out<T>(*mut T);

impl<T> Parameter for Out<T> {
    type Raw = *mut T;

    unsafe fn from_raw(raw: *mut T) -> Result<Self> {
        Ok(Self(raw))
    }
}

impl<T> Out<T> {
    pub fn is_wanted(&self) -> bool {
        !self.0.is_null()
    }

    /// Gives a result that the caller may do without. `value` runs only if it is wanted.
    #[inline(always)]
    pub fn offer(&self, value: impl FnOnce() -> T) {
        if self.is_wanted() {
            // SAFETY: promised to `from_raw`.
            unsafe { self.0.write(value()) };
        }
    }

    /// Gives a result that the caller must take.
    pub fn set(&self, value: impl FnOnce() -> T) -> Result {
        self.offer(value);
        if self.is_wanted() { Ok(()) } else { Err(failure!(UR_RESULT_ERROR_INVALID_NULL_POINTER)) }
    }
}

/// A C array, whose pointer may be null when it is empty.
///
/// # Safety
/// `first` is null, or `count` elements there are valid for `'call`.
pub unsafe fn array<'call, T>(first: *const T, count: usize) -> Result<&'call [T]> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(failure!(UR_RESULT_ERROR_INVALID_NULL_POINTER)),
        // SAFETY: the caller's promise.
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}
