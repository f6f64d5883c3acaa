//! Memory objects: buffers, sub-buffers and images. One that uses the host's pointer works in place.

use std::mem;
use std::sync::Arc;

use ncpu_boundary::Storage;
use ncpu_runtime::fork::Lock;
use ncpu_runtime::keep_for;

use super::{Context, Destructors, Pixels};
use crate::cl::*;
use crate::error::{Result, code_of, require};
use crate::ffi::{Address, Handle, Kind, Memory, Ref, Rows, Triple};

/// The property of `cl_ext_buffer_device_address`.
pub const DEVICE_PRIVATE_ADDRESS: cl_mem_properties = 0x5000;

pub struct Buffer {
    pub storage: Storage,
    /// Set for an image.
    pub pixels: Option<Pixels>,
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
        let memory = self.storage.memory().span();
        let mut users = Vec::new();
        if self.has_device_address() {
            users = self.context.indirect_launches.reaching(memory, CL_MEM_TYPE_UNKNOWN_INTEL);
            keep_for(&users, Arc::new(self.storage.part(0, 0)));
        }
        if !self.destructors.is_empty() {
            let owners = (self.parent.clone(), self.context.clone());
            users.extend(memory.users());
            keep_for(&users, Arc::new(Deferred(mem::take(&mut self.destructors), handle, owners)));
        }
    }
}

impl Buffer {
    pub fn part(&self, offset: usize, size: usize) -> Result<Memory<'_>> {
        self.storage.memory().part(offset, size).map_err(code_of)
    }

    pub fn pixels(&self) -> Result<Pixels> {
        self.pixels.ok_or(CL_INVALID_MEM_OBJECT)
    }

    /// A box of an image's pixels.
    pub fn region(&self, origin: Triple, region: Triple) -> Result<Rows<'_>> {
        self.pixels()?.within(self.storage.memory(), origin, region)
    }

    /// Whether the user may ask for the buffer's address, and hand that to kernels.
    pub fn has_device_address(&self) -> bool {
        let properties = self.parent.as_ref().map_or(&self.properties, |parent| &parent.properties);
        self.pixels.is_none() && matches!(properties[..], [DEVICE_PRIVATE_ADDRESS, is_on, ..] if is_on != 0)
    }

    pub fn require_host_reads(&self) -> Result {
        require(self.flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS) == 0, CL_INVALID_OPERATION)
    }

    pub fn require_host_writes(&self) -> Result {
        require(self.flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS) == 0, CL_INVALID_OPERATION)
    }
}
