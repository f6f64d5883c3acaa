//! Contexts, which own SVM and unified shared memory.

use std::io::Write;
use std::ptr;
use std::sync::{Mutex, PoisonError};

use ncpu_runtime::Allocations;

use super::Device;
use crate::cl::*;
use crate::error::{Result, require};
use crate::ffi::{Address, Callback, Data, ErrorCallback, Handle, Kind, Ref};
use crate::lock;

pub struct Context {
    pub devices: Vec<Ref<Device>>,
    pub properties: Vec<cl_context_properties>,
    pub on_error: (ErrorCallback, Data),
    pub allocations: Allocations<Allocation>,
    pub destructors: Destructors<Self>,
}

/// What a query can learn of an allocation, besides its place.
#[derive(Clone)]
pub struct Allocation {
    /// `CL_MEM_TYPE_UNKNOWN_INTEL` stands for SVM.
    pub kind: cl_unified_shared_memory_type_intel,
    pub device: Handle<Device>,
    pub flags: cl_mem_alloc_flags_intel,
}

impl Kind for Context {
    const INVALID: cl_int = CL_INVALID_CONTEXT;

    fn destroy(&mut self, handle: Handle<Self>) {
        self.destructors.run(handle);
    }
}

impl Context {
    #[inline]
    pub fn require_same(&self, other: &Self) -> Result {
        require(ptr::eq(self, other), CL_INVALID_CONTEXT)
    }

    /// Tells the user a cause that an error code cannot: through the context's callback, or on standard error.
    pub fn report(&self, cause: &str) {
        let cause = cause.trim_end();
        match self.on_error {
            (Some(callback), data) => callback(format!("{cause}\0").as_ptr(), Address::NULL, 0, data),
            (None, _) => _ = writeln!(std::io::stderr(), "{cause}"),
        }
    }
}

/// The user's functions that are called when an object is destroyed.
pub struct Destructors<T>(Mutex<Vec<(Callback<T>, Data)>>);

impl<T> Default for Destructors<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Destructors<T> {
    pub fn add(&self, callback: Callback<T>, data: Data) -> Result {
        require(callback.is_some(), CL_INVALID_VALUE)?;
        lock(&self.0).push((callback, data));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.0).is_empty()
    }

    /// The latest runs first.
    pub fn run(&mut self, handle: Handle<T>) {
        for (callback, data) in self.0.get_mut().unwrap_or_else(PoisonError::into_inner).drain(..).rev() {
            callback.inspect(|callback| callback(handle, data));
        }
    }
}
