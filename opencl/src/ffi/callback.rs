//! Functions of the user's, each with its data. By passing one, the user allows any thread to call it.

use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;

use ncpu_boundary::{Address, parameters};

use super::handle::Handle;
use crate::cl::cl_int;

/// The function may be null. `T` is the kind of object that it is told of.
pub struct Function<Pointer, T> {
    function: Option<Pointer>,
    data: usize,
    kind: PhantomData<fn(T)>,
}

type Object = *mut c_void;
type Data = *mut c_void;

/// For a program, a context or a memory object.
pub type Callback<T> = Function<unsafe extern "C" fn(Object, Data), T>;
/// It gets the event's status.
pub type EventCallback<T> = Function<unsafe extern "C" fn(Object, cl_int, Data), T>;
/// It gets a C string, and then details in binary with their size.
pub type ErrorCallback = Function<unsafe extern "C" fn(*const c_char, *const c_void, usize, Data), ()>;
/// It gets a queue, the number of allocations that it should free, and an array of them.
pub type FreeCallback<T> = Function<unsafe extern "C" fn(Object, u32, *mut *mut c_void, Data), T>;

parameters! {
    [Pointer, T] Function<Pointer, T> = |function: Option<Pointer>, data: Data| {
        Function { function, data: data.expose_provenance(), kind: PhantomData }
    };
}

impl<Pointer: Copy, T> Function<Pointer, T> {
    pub fn is_null(&self) -> bool {
        self.function.is_none()
    }

    /// False if there is data, but no function.
    pub fn is_consistent(&self) -> bool {
        !self.is_null() || self.data == 0
    }

    fn with(&self, call: impl FnOnce(Pointer, Data)) {
        self.function.inspect(|&function| call(function, std::ptr::with_exposed_provenance_mut(self.data)));
    }
}

impl<T> Callback<T> {
    pub fn call(&self, object: Handle<T>) {
        // SAFETY: the user gave the function for this.
        self.with(|function, data| unsafe { function(object.raw(), data) });
    }
}

impl<T> EventCallback<T> {
    pub fn call(&self, event: Handle<T>, status: cl_int) {
        // SAFETY: the user gave the function for this.
        self.with(|function, data| unsafe { function(event.raw(), status, data) });
    }
}

impl ErrorCallback {
    pub fn call(&self, cause: &CStr) {
        // SAFETY: the user gave the function for this.
        self.with(|function, data| unsafe { function(cause.as_ptr(), std::ptr::null(), 0, data) });
    }
}

impl<T> FreeCallback<T> {
    pub fn call(&self, queue: Handle<T>, addresses: &mut [Address]) {
        let (count, first) = (addresses.len() as u32, addresses.as_mut_ptr().cast());
        // SAFETY: the user gave the function for this, and an address has the layout of a pointer.
        self.with(|function, data| unsafe { function(queue.raw(), count, first, data) });
    }
}
