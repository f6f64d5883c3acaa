//! Contexts, which own SVM and unified shared memory.

use std::io::Write;
use std::ptr;

use ncpu_runtime::Allocations;
use ncpu_runtime::fork::Lock;

use super::{Device, IndirectLaunches};
use crate::cl::*;
use crate::error::{Result, require};
use crate::ffi::{Address, Callback, Data, ErrorCallback, Handle, Kind, Ref};

pub struct Context {
    pub devices: Vec<Ref<Device>>,
    pub properties: Vec<cl_context_properties>,
    pub on_error: (ErrorCallback, Data),
    pub allocations: Allocations<Allocation>,
    pub indirect_launches: IndirectLaunches,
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
        self.destructors.run(handle, ());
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
pub struct Destructors<T>(Lock<Vec<(Callback<T>, Data)>>);

impl<T: 'static> Default for Destructors<T> {
    fn default() -> Self {
        Self(Lock::default())
    }
}

impl<T: 'static> Destructors<T> {
    pub fn add(&self, callback: Callback<T>, data: Data) -> Result {
        require(callback.is_some(), CL_INVALID_VALUE)?;
        self.0.lock().push((callback, data));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    /// The latest runs first. `kept` outlasts them all.
    pub fn run(&self, handle: Handle<T>, kept: impl Send + 'static) {
        let destructors = std::mem::take(&mut *self.0.lock());
        if !destructors.is_empty() {
            ncpu_runtime::call_back(move || {
                for (callback, data) in destructors.into_iter().rev() {
                    callback.inspect(|callback| callback(handle, data));
                }
                drop(kept);
            });
        }
    }
}
