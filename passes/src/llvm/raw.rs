//! Conversions between handles and the C API's types, for `bind!`.

use std::ffi::{CStr, CString, c_char};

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

/// Defines a pointer-sized handle and its conversions.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $pointee:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(transparent)]
        pub struct $name(pub(super) std::ptr::NonNull<$pointee>);

        impl $crate::llvm::raw::IntoRaw<*mut $pointee> for $name {
            fn into_raw(self) -> *mut $pointee {
                self.0.as_ptr()
            }
        }

        impl $crate::llvm::raw::IntoRaw<*mut $pointee> for Option<$name> {
            fn into_raw(self) -> *mut $pointee {
                self.map_or(std::ptr::null_mut(), |handle| handle.0.as_ptr())
            }
        }

        // The C API takes lists as mutable, but only reads them.
        impl $crate::llvm::raw::IntoRaw<*mut *mut $pointee> for &[$name] {
            fn into_raw(self) -> *mut *mut $pointee {
                self.as_ptr().cast_mut().cast()
            }
        }

        impl $crate::llvm::raw::FromRaw<*mut $pointee> for Option<$name> {
            fn from_raw(raw: *mut $pointee) -> Self {
                std::ptr::NonNull::new(raw).map($name)
            }
        }

        impl $crate::llvm::raw::FromRaw<*mut $pointee> for $name {
            fn from_raw(raw: *mut $pointee) -> Self {
                $name(std::ptr::NonNull::new(raw).expect(concat!("LLVM gave a null ", stringify!($name))))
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
