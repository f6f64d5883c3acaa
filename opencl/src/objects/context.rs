//! Contexts, which own SVM and unified shared memory.

use std::ffi::CString;
use std::io::Write;
use std::ptr;

use ncpu_runtime::fork::Lock;
use ncpu_runtime::{Allocations, Span};

use super::{Device, IndirectLaunches};
use crate::cl::*;
use crate::error::{Result, code_of, require};
use crate::ffi::{Address, Callback, ErrorCallback, Handle, Kind, Ref};

pub struct Context {
    pub devices: Vec<Ref<Device>>,
    pub properties: Vec<cl_context_properties>,
    pub on_error: ErrorCallback,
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

    /// Waits for nothing. The memory stays for the commands that may use it.
    pub fn release_memory(&self, address: Address) -> Result {
        let (span, label) = self.allocations.find(address.pointer()).ok_or(CL_INVALID_VALUE)?;
        let declared_users = || self.indirect_launches.reaching(span, label.kind);
        self.allocations.release(address.pointer(), declared_users).map_err(code_of)
    }

    /// Bytes that start in one of the context's allocations must end in it too.
    pub fn allocation_holds(&self, start: Address, size: usize) -> bool {
        let holds = |whole: Span| whole.part(start.pointer().addr() - whole.address().addr(), size).is_ok();
        self.allocations.find(start.pointer()).is_none_or(|(whole, _)| holds(whole))
    }

    /// Tells the user a cause that an error code cannot: through the context's callback, or on standard error.
    pub fn report(&self, cause: &str) {
        let cause = cause.trim_end();
        if self.on_error.is_null() {
            let _ = writeln!(std::io::stderr(), "{cause}");
        } else {
            self.on_error.call(&CString::new(cause.replace('\0', "")).unwrap_or_default());
        }
    }
}

/// The user's functions that are called when an object is destroyed.
pub struct Destructors<T>(Lock<Vec<Callback<T>>>);

impl<T: 'static> Default for Destructors<T> {
    fn default() -> Self {
        Self(Lock::default())
    }
}

impl<T: 'static> Destructors<T> {
    pub fn add(&self, callback: Callback<T>) -> Result {
        require(!callback.is_null(), CL_INVALID_VALUE)?;
        self.0.lock().push(callback);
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
                destructors.iter().rev().for_each(|destructor| destructor.call(handle));
                drop(kept);
            });
        }
    }
}
