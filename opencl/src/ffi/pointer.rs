//! Parameters that are pointers.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use ncpu_runtime::Span;

use crate::cl::CL_INVALID_VALUE;
use crate::error::{Result, code_of};

/// Null, or a pointer to values that the call may read. They need not be aligned.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct In<T>(*const T);

/// Null, or a pointer to values that the call may write.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Out<T>(*mut T);

/// Memory of the user's that only commands and kernels touch.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Address(pub usize);

impl<T: Copy> In<T> {
    pub const NULL: Self = Self(ptr::null());

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn get(self) -> Option<T> {
        self.values(1).next()
    }

    /// The first `count` values, or none if the pointer is null.
    pub fn values(self, count: usize) -> impl Iterator<Item = T> + Clone {
        // SAFETY: the caller of the API vouches for the count that goes with the pointer.
        let read = move |index| unsafe { self.0.add(index).read_unaligned() };
        (0..if self.is_null() { 0 } else { count }).map(read)
    }

    /// The values of an array that goes with a count, or `None` if just one of the two is zero.
    pub fn list(self, count: u32) -> Option<impl Iterator<Item = T> + Clone> {
        (self.is_null() == (count == 0)).then(|| self.values(count as usize))
    }

    /// The values up to a terminator, which the caller must stop at.
    pub fn endless(self) -> impl Iterator<Item = T> {
        self.values(usize::MAX)
    }

    /// A list of properties: names and values, up to the name 0.
    pub fn pairs(self) -> impl Iterator<Item = [T; 2]>
    where
        T: Default + PartialEq,
    {
        let mut words = self.endless();
        std::iter::from_fn(move || Some([words.next().filter(|name| *name != T::default())?, words.next()?]))
    }

    /// A list of properties with its terminator, as a query gives it back.
    pub fn property_list(self) -> Vec<T>
    where
        T: Default + PartialEq,
    {
        self.pairs().flatten().chain((!self.is_null()).then(T::default)).collect()
    }

    pub fn cast<U>(self) -> In<U> {
        In(self.0.cast())
    }
}

impl In<u8> {
    /// `None` if the pointer is null, or if no object can be that large.
    pub fn bytes<'call>(self, size: usize) -> Option<&'call [u8]> {
        let is_possible = !self.is_null() && size <= isize::MAX as usize;
        // SAFETY: the caller of the API vouches for the size that goes with the pointer.
        is_possible.then(|| unsafe { std::slice::from_raw_parts(self.0, size) })
    }

    /// A C string, without its terminator.
    pub fn text<'call>(self) -> Option<&'call [u8]> {
        // SAFETY: the caller of the API vouches for the string.
        (!self.is_null()).then(|| unsafe { CStr::from_ptr(self.0.cast::<c_char>()) }.to_bytes())
    }
}

impl<T: Copy> Out<T> {
    pub const NULL: Self = Self(ptr::null_mut());

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// Does nothing if the pointer is null.
    pub fn set(self, value: T) {
        self.set_all(&[value]);
    }

    /// Does nothing if the pointer is null.
    pub fn set_all(self, values: &[T]) {
        if !self.is_null() {
            // SAFETY: the caller of the API vouches for the room that it has stated.
            unsafe { self.0.cast::<u8>().copy_from(values.as_ptr().cast(), size_of_val(values)) };
        }
    }

    /// For an array that the call both reads and writes.
    pub fn as_input<U>(self) -> In<U> {
        In(self.0.cast())
    }
}

impl Address {
    pub const NULL: Self = Self(0);

    pub fn of(span: Span) -> Self {
        Self(span.address().expose_provenance())
    }

    pub fn is_null(self) -> bool {
        self == Self::NULL
    }

    /// `None` unless it is the address of one of the span's bytes.
    pub fn offset_in(self, span: Span) -> Option<usize> {
        self.0.checked_sub(Self::of(span).0).filter(|&offset| offset < span.size())
    }

    pub fn pointer(self) -> *mut c_void {
        ptr::with_exposed_provenance_mut(self.0)
    }

    /// The address must not be null.
    pub fn span(self, size: usize) -> Result<Span> {
        if self.is_null() { Err(CL_INVALID_VALUE) } else { Span::new(self.pointer(), size).map_err(code_of) }
    }

    /// Copies the user's memory here to the whole of `target`.
    pub fn copy_to(self, target: Span) {
        // SAFETY: the caller of the API vouches for this much memory, and the target is a buffer's.
        unsafe { target.address().copy_from(self.pointer(), target.size()) };
    }
}
