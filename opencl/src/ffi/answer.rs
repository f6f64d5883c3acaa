//! The result of a `clGet...Info` query.

use super::{Handle, Kind, Out, Ref};
use crate::cl::{CL_INVALID_VALUE, cl_bool};
use crate::error::{Result, require};

pub struct Answer(Vec<u8>);

impl Answer {
    /// The type must have no padding.
    pub fn of<T: Copy>(value: T) -> Self {
        Self::list(&[value])
    }

    /// The type must have no padding.
    pub fn list<T: Copy>(values: &[T]) -> Self {
        // SAFETY: the values are numbers, handles and structs of those, so each byte is initialized.
        Self(unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }.to_vec())
    }

    pub fn uint(value: u32) -> Self {
        Self::of(value)
    }

    pub fn ulong(value: u64) -> Self {
        Self::of(value)
    }

    pub fn size(value: usize) -> Self {
        Self::of(value)
    }

    pub fn boolean(value: bool) -> Self {
        Self::of(cl_bool::from(value))
    }

    /// The object's handle, or null.
    pub fn handle<T: Kind>(object: Option<&Ref<T>>) -> Self {
        Self::of(object.map_or(Handle::NULL, |object| object.handle()))
    }

    pub fn handles<T: Kind>(objects: &[Ref<T>]) -> Self {
        Self::list(&Vec::from_iter(objects.iter().map(|object| object.handle())))
    }

    pub fn text(text: impl AsRef<[u8]>) -> Self {
        Self([text.as_ref(), &[0]].concat())
    }

    pub fn empty() -> Self {
        Self(Vec::new())
    }

    /// Takes the last three parameters of a query.
    pub fn send(self, room: usize, value: Out<u8>, size: Out<usize>) -> Result {
        require(value.is_null() || room >= self.0.len(), CL_INVALID_VALUE)?;
        value.set_all(&self.0);
        size.set(self.0.len());
        Ok(())
    }
}
