//! The answer to a query. The caller may ask for the answer's size, the answer, or both.

use std::ffi::c_void;
use std::marker::PhantomData;

use crate::parameters;
use crate::parameters::Out;

/// How an API refuses a query whose answer does not fit.
pub trait Refusal {
    type Error;
    const TOO_SMALL: Self::Error;
}

/// The last three parameters of a query: the room, the place for the answer, and the place for its size.
pub struct Reply<'call, Api> {
    room: usize,
    value: *mut u8,
    size: Out<'call, usize>,
    api: PhantomData<Api>,
}

impl<'call, Api: Refusal> Reply<'call, Api> {
    /// # Safety
    /// Each pointer is null or writable for `'call`: `value` for `room` bytes.
    #[inline(always)]
    pub unsafe fn new(room: usize, value: *mut c_void, size: *mut usize) -> Self {
        // SAFETY: the caller's promise.
        Self { room, value: value.cast(), size: unsafe { Out::new(size) }, api: PhantomData }
    }

    /// `None` if only the size is wanted.
    pub fn room(&self) -> Option<usize> {
        (!self.value.is_null()).then_some(self.room)
    }

    #[inline(always)]
    pub fn value<T: Copy>(&self, value: T) -> Result<(), Api::Error> {
        self.list(&[value])
    }

    #[inline(always)]
    pub fn list<T: Copy>(&self, values: &[T]) -> Result<(), Api::Error> {
        self.size_only(size_of_val(values))?;
        if !self.value.is_null() {
            // SAFETY: there is room.
            unsafe { self.value.copy_from(values.as_ptr().cast(), size_of_val(values)) };
        }
        Ok(())
    }

    /// For an answer whose memory the caller has filled in, and which stays as it is.
    #[inline(always)]
    pub fn size_only(&self, bytes: usize) -> Result<(), Api::Error> {
        self.size.set(bytes);
        if self.room().is_some_and(|room| room < bytes) { Err(Api::TOO_SMALL) } else { Ok(()) }
    }

    pub fn text(&self, text: impl AsRef<[u8]>) -> Result<(), Api::Error> {
        self.list(&[text.as_ref(), b"\0"].concat())
    }

    pub fn empty(&self) -> Result<(), Api::Error> {
        self.size_only(0)
    }

    // These name the type, which a number alone would not.

    pub fn uint(&self, value: u32) -> Result<(), Api::Error> {
        self.value(value)
    }

    pub fn ulong(&self, value: u64) -> Result<(), Api::Error> {
        self.value(value)
    }

    pub fn size(&self, value: usize) -> Result<(), Api::Error> {
        self.value(value)
    }
}

parameters! {
    [Api: Refusal] Reply<'call, Api> = |room: usize, value: *mut c_void, size: *mut usize| {
        // SAFETY: the caller of the API passes null, or this much room.
        unsafe { Reply::new(room, value, size) }
    };
}
