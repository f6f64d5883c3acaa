//! Buffers and sub-buffers. One that uses the host's pointer works in place.

use std::mem;
use std::sync::Arc;

use ncpu_boundary::Storage;
use ncpu_runtime::fork::Lock;
use ncpu_runtime::keep_for;

use super::{Context, Destructors};
use crate::cl::*;
use crate::error::{Result, code_of, require};
use crate::ffi::{Address, Handle, Kind, Memory, Ref};

pub struct Buffer {
    pub storage: Storage,
    pub flags: cl_mem_flags,
    pub properties: Vec<cl_mem_properties>,
    pub parent: Option<Ref<Buffer>>,
    pub context: Ref<Context>,
    /// What each map that has not been unmapped returned.
    pub maps: Lock<Vec<Address>>,
    pub destructors: Destructors<Self>,
}

impl Kind for Buffer {
    const INVALID: cl_int = CL_INVALID_MEM_OBJECT;

    /// A destructor may free the memory, so it waits for the commands that use it. Those of the parent and of the
    /// context come after it.
    fn destroy(&mut self, handle: Handle<Self>) {
        struct Deferred(Destructors<Buffer>, Handle<Buffer>, (Option<Ref<Buffer>>, Ref<Context>));
        impl Drop for Deferred {
            fn drop(&mut self) {
                self.0.run(self.1, self.2.clone());
            }
        }
        if !self.destructors.is_empty() {
            let owners = (self.parent.clone(), self.context.clone());
            keep_for(
                &self.storage.memory().span().users(),
                Arc::new(Deferred(mem::take(&mut self.destructors), handle, owners)),
            );
        }
    }
}

impl Buffer {
    pub fn part(&self, offset: usize, size: usize) -> Result<Memory<'_>> {
        self.storage.memory().part(offset, size).map_err(code_of)
    }

    pub fn require_host_reads(&self) -> Result {
        require(self.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS) == 0, CL_INVALID_OPERATION)
    }

    pub fn require_host_writes(&self) -> Result {
        require(self.flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS) == 0, CL_INVALID_OPERATION)
    }
}
