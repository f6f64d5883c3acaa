//! The kinds of parameter that both APIs have.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;

use ncpu_runtime::Range;

use crate::entry::{Fault, Parameter};
use crate::parameters;

/// A type that an array or a result can hold in place of the C type `Raw`.
///
/// # Safety
/// The two have the same layout, and any value of either is a valid value of the other.
pub unsafe trait Alike<Raw>: Copy {}

// SAFETY: it is the same type.
unsafe impl<T: Copy> Alike<T> for T {}

/// One C parameter, of any type, that the function has no use for.
pub struct Unused;

/// All the remaining C parameters, for which the function has no use.
pub struct Ignored;

impl<Raw> Parameter<'_, Raw> for Ignored {
    type Rest = ();

    unsafe fn take(_: Raw) -> (Result<Self, Fault>, ()) {
        (Ok(Self), ())
    }
}

/// Null, or a C string.
#[derive(Clone, Copy)]
pub struct Text<'call>(*const c_char, PhantomData<&'call CStr>);

impl<'call> Text<'call> {
    pub fn get(self) -> Option<&'call CStr> {
        // SAFETY: promised to `take`.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }

    /// Without the terminator.
    pub fn bytes(self) -> Option<&'call [u8]> {
        self.get().map(CStr::to_bytes)
    }
}

/// A count, and null or a pointer to that many values. They need not be aligned.
#[derive(Clone, Copy)]
pub struct List<'call, T> {
    count: usize,
    first: *const T,
    call: PhantomData<&'call [T]>,
}

impl<'call, T: Copy> List<'call, T> {
    pub const EMPTY: Self = Self { count: 0, first: std::ptr::null(), call: PhantomData };

    /// # Safety
    /// `first` is null, or `count` values there are readable for `'call`.
    #[inline(always)]
    pub unsafe fn new<Raw>(count: usize, first: *const Raw) -> Self
    where
        T: Alike<Raw>,
    {
        Self { count, first: first.cast(), call: PhantomData }
    }

    pub fn count(self) -> usize {
        self.count
    }

    pub fn is_null(self) -> bool {
        self.first.is_null()
    }

    /// There are none if the pointer is null.
    #[inline(always)]
    pub fn values(self) -> impl ExactSizeIterator<Item = T> + Clone {
        // SAFETY: promised to `new`.
        let read = move |index| unsafe { self.first.add(index).read_unaligned() };
        (0..if self.is_null() { 0 } else { self.count }).map(read)
    }

    /// `None` if just one of the count and the pointer is zero.
    #[inline(always)]
    pub fn consistent(self) -> Option<impl ExactSizeIterator<Item = T> + Clone> {
        (self.is_null() == (self.count == 0)).then(|| self.values())
    }

    /// `None` unless there is at least one.
    pub fn non_empty(self) -> Option<impl ExactSizeIterator<Item = T> + Clone> {
        Some(self.values()).filter(|values| values.len() > 0)
    }
}

/// A size, and null or a pointer to that many bytes, in either order.
pub type Bytes<'call> = List<'call, u8>;

impl<'call> Bytes<'call> {
    /// `None` if the pointer is null, or if no object can be that large.
    #[inline]
    pub fn get(self) -> Option<&'call [u8]> {
        let is_possible = !self.is_null() && self.count <= isize::MAX as usize;
        // SAFETY: promised to `new`.
        is_possible.then(|| unsafe { std::slice::from_raw_parts(self.first, self.count) })
    }
}

/// The place for a result, which the caller may have left out.
#[derive(Clone, Copy)]
pub struct Out<'call, T>(*mut T, PhantomData<&'call mut T>);

impl<T> Out<'_, T> {
    pub const NULL: Self = Self(std::ptr::null_mut(), PhantomData);

    /// # Safety
    /// `place` is null, or writable for as long as the result lives.
    #[inline(always)]
    pub unsafe fn new<Raw>(place: *mut Raw) -> Self
    where
        T: Alike<Raw>,
    {
        Self(place.cast(), PhantomData)
    }

    #[inline(always)]
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// Does nothing if the pointer is null.
    #[inline(always)]
    pub fn set(&self, value: T) {
        if !self.is_null() {
            // SAFETY: promised to `new`.
            unsafe { self.0.write_unaligned(value) };
        }
    }

    /// For a result that the caller must take. `make` runs only if there is a place for it.
    #[inline(always)]
    pub fn give(&self, make: impl FnOnce() -> T) -> Result<(), Fault> {
        (!self.is_null()).then(|| self.set(make())).ok_or(Fault::NullPointer)
    }
}

/// A count, and null or a pointer to room for that many results.
pub struct Room<'call, T> {
    count: usize,
    first: *mut T,
    call: PhantomData<&'call mut [T]>,
}

impl<T> Room<'_, T> {
    /// # Safety
    /// `first` is null, or `count` values there are writable for as long as the result lives.
    pub unsafe fn new<Raw>(count: usize, first: *mut Raw) -> Self
    where
        T: Alike<Raw>,
    {
        Self { count, first: first.cast(), call: PhantomData }
    }

    /// `None` if the pointer is null.
    pub fn count(&self) -> Option<usize> {
        (!self.first.is_null()).then_some(self.count)
    }

    /// Takes only as many values as there is room for.
    pub fn fill(&self, values: impl IntoIterator<Item = T>) {
        for (index, value) in (0..self.count().unwrap_or(0)).zip(values) {
            // SAFETY: promised to `new`.
            unsafe { self.first.add(index).write_unaligned(value) };
        }
    }
}

/// A launch's number of dimensions, and its offset, global size and local size. Each of those is null, which reads
/// as zeros, or has an element for each dimension.
pub struct Sizes {
    /// It has only its number of dimensions if that is invalid.
    pub range: Range,
    pub has_global_size: bool,
    pub has_local_size: bool,
}

/// # Safety
/// `sizes` is null, or has an element for each of a valid number of dimensions.
#[inline(always)]
unsafe fn read_sizes(sizes: *const usize, dimensions: u32) -> [u64; 3] {
    let given = if sizes.is_null() || dimensions > 3 { 0 } else { dimensions as usize };
    // SAFETY: the caller's promise.
    let size = |axis| if axis < given { unsafe { sizes.add(axis).read_unaligned() as u64 } } else { 0 };
    [size(0), size(1), size(2)]
}

parameters! {
    [] bool = |value: bool| value;
    [] i32 = |value: i32| value;
    [] u32 = |value: u32| value;
    [] u64 = |value: u64| value;
    [] usize = |value: usize| value;
    [T] *const T = |pointer: *const T| pointer;
    [T] *mut T = |pointer: *mut T| pointer;
    [T] Unused = |_any: T| Unused;
    [] Text<'call> = |text: *const c_char| Text(text, PhantomData);
    [] &'call CStr = |text: *const c_char| Text(text, PhantomData).get().ok_or(Fault::NullPointer)?;
    // SAFETY: the caller of the API passes null, or such a value.
    [T] Option<&'call T> = |pointer: *const T| unsafe { pointer.as_ref() };
    // SAFETY: it passes this many values.
    [T: Alike<Raw>, Raw] List<'call, T> = |count: u32, first: *const Raw| unsafe { List::new(count as usize, first) };
    // SAFETY: as above.
    [T: Alike<Raw>, Raw] List<'call, T> = |count: u32, first: *mut Raw| unsafe { List::new(count as usize, first) };
    // SAFETY: it passes this many bytes.
    [] Bytes<'call> = |size: usize, first: *const c_void| unsafe { List::new(size, first.cast::<u8>()) };
    // SAFETY: as above.
    [] Bytes<'call> = |first: *const c_void, size: usize| unsafe { List::new(size, first.cast::<u8>()) };
    // SAFETY: it passes null, or a place.
    [T: Alike<Raw>, Raw] Out<'call, T> = |place: *mut Raw| unsafe { Out::new(place) };
    // SAFETY: it passes null, or this much room.
    [T: Alike<Raw>, Raw] Room<'call, T> = |count: u32, first: *mut Raw| unsafe { Room::new(count as usize, first) };
    [] Sizes = |dimensions: u32, offset: *const usize, global: *const usize, local: *const usize| {
        // SAFETY: it passes null, or a size for each dimension.
        let (global_offset, global_size, local_size) =
            unsafe { (read_sizes(offset, dimensions), read_sizes(global, dimensions), read_sizes(local, dimensions)) };
        let range = Range { dimensions, global_size, local_size, global_offset };
        Sizes { range, has_global_size: !global.is_null(), has_local_size: !local.is_null() }
    };
}
