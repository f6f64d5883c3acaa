//! Conversions between handles and the C API's types, for `bind!`.

use std::ffi::{CStr, CString, c_char, c_void};

pub trait IntoRaw<Raw> {
    fn into_raw(self) -> Raw;
}

pub trait FromRaw<Raw> {
    fn from_raw(raw: Raw) -> Self;
}

impl<T> IntoRaw<T> for T {
    fn into_raw(self) -> T {
        self
    }
}

impl<T> FromRaw<T> for T {
    fn from_raw(raw: T) -> T {
        raw
    }
}

impl IntoRaw<i32> for bool {
    fn into_raw(self) -> i32 {
        self.into()
    }
}

impl FromRaw<i32> for bool {
    fn from_raw(raw: i32) -> bool {
        raw != 0
    }
}

impl IntoRaw<u32> for usize {
    fn into_raw(self) -> u32 {
        self as u32
    }
}

impl FromRaw<u32> for usize {
    fn from_raw(raw: u32) -> usize {
        raw as usize
    }
}

/// For functions that take the length as well.
impl IntoRaw<*const c_char> for &str {
    fn into_raw(self) -> *const c_char {
        self.as_ptr().cast()
    }
}

impl IntoRaw<*const c_char> for &CStr {
    fn into_raw(self) -> *const c_char {
        self.as_ptr()
    }
}

impl IntoRaw<*const c_char> for &CString {
    fn into_raw(self) -> *const c_char {
        self.as_ptr()
    }
}

// The C API takes lists as mutable, but only reads them.
impl<T> IntoRaw<*mut *mut T> for &Vec<*mut T> {
    fn into_raw(self) -> *mut *mut T {
        self.as_ptr().cast_mut()
    }
}

pub fn pointers<T>(handles: &[impl IntoRaw<*mut T> + Copy]) -> Vec<*mut T> {
    handles.iter().map(|&handle| handle.into_raw()).collect()
}

/// Defines a handle and its conversions. `$life` is a [`Life`](super::liveness::Life).
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $pointee:ty, $life:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(C)]
        pub struct $name<'ir> {
            pointer: std::ptr::NonNull<$pointee>,
            life: $crate::llvm::liveness::$life,
            owner: std::marker::PhantomData<&'ir ()>,
        }

        impl $name<'_> {
            pub(super) fn raw(self) -> *mut $pointee {
                $crate::llvm::liveness::Life::check(self.life, self.pointer.as_ptr().cast());
                self.pointer.as_ptr()
            }
        }

        impl $crate::llvm::raw::IntoRaw<*mut $pointee> for $name<'_> {
            fn into_raw(self) -> *mut $pointee {
                self.raw()
            }
        }

        impl $crate::llvm::raw::IntoRaw<*mut $pointee> for Option<$name<'_>> {
            fn into_raw(self) -> *mut $pointee {
                self.map_or(std::ptr::null_mut(), $name::raw)
            }
        }

        impl $crate::llvm::raw::FromRaw<*mut $pointee> for Option<$name<'_>> {
            fn from_raw(raw: *mut $pointee) -> Self {
                let pointer = std::ptr::NonNull::new(raw)?;
                Some($name { pointer, life: $crate::llvm::liveness::Life::of(raw.cast()), owner: std::marker::PhantomData })
            }
        }

        impl $crate::llvm::raw::FromRaw<*mut $pointee> for $name<'_> {
            fn from_raw(raw: *mut $pointee) -> Self {
                <Option<Self> as $crate::llvm::raw::FromRaw<_>>::from_raw(raw).expect(concat!("LLVM gave a null ", stringify!($name)))
            }
        }
    };
}
pub(super) use handle;

/// `text` up to its first NUL.
pub fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// # Safety
/// `start` is null or points to `length` bytes.
pub unsafe fn bytes(start: *const c_char, length: usize) -> Vec<u8> {
    if start.is_null() {
        return Vec::new();
    }
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts(start.cast(), length) }.to_vec()
}

/// # Safety
/// As [`bytes`].
pub unsafe fn text(start: *const c_char, length: usize) -> String {
    // SAFETY: the caller's promise.
    String::from_utf8_lossy(&unsafe { bytes(start, length) }).into_owned()
}

/// # Safety
/// `message` is a string that LLVM allocated for the caller.
pub unsafe fn take_message(message: *mut c_char) -> String {
    // SAFETY: the caller's promise; the text is copied before it is freed.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        inkwell::llvm_sys::core::LLVMDisposeMessage(message);
        text
    }
}

/// A snapshot of one of LLVM's linked lists, so that the list may change during the walk.
pub fn list<T: Copy>(first: Option<T>, next: impl Fn(T) -> Option<T>) -> std::vec::IntoIter<T> {
    std::iter::successors(first, |&item| next(item)).collect::<Vec<_>>().into_iter()
}

/// The callback through which the bridge hands over one item of a list.
pub type Push<T> = unsafe extern "C" fn(list: *mut c_void, item: *mut T);

/// Gives `fill` a list and its callback, and returns what was pushed.
pub fn collect<T, Handle: FromRaw<*mut T>>(fill: impl FnOnce(*mut c_void, Push<T>)) -> Vec<Handle> {
    unsafe extern "C" fn push<T>(list: *mut c_void, item: *mut T) {
        // SAFETY: `list` is the vector below.
        unsafe { (*list.cast::<Vec<*mut T>>()).push(item) }
    }
    let mut items: Vec<*mut T> = Vec::new();
    fill((&raw mut items).cast(), push);
    items.into_iter().map(Handle::from_raw).collect()
}
