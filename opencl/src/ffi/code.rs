//! Loads the kernels that the user has had compiled.

use std::ffi::CString;
use std::io;
use std::sync::Arc;

use ncpu_runtime::{BoundKernel, HeldKernel, Program};

/// A shared library in memory. Each has variables of its own, even if another has the same bytes.
pub struct Library(Arc<Program>);

impl Library {
    pub fn load(bytes: &[u8]) -> io::Result<Self> {
        // SAFETY: the library is our compiler's, and holds only kernels, which the user has asked to run.
        let program = unsafe { Program::from_bytes(bytes) }.map_err(io::Error::other)?;
        Ok(Self(Arc::new(program)))
    }

    /// For a kernel that was compiled again, and is to use the variables of `first`.
    pub fn find_beside(&self, first: &HeldKernel, name: &[u8]) -> io::Result<BoundKernel> {
        BoundKernel::beside(first, &self.0, &CString::new(name)?).map_err(io::Error::other)
    }

    pub fn find(&self, name: &[u8]) -> io::Result<HeldKernel> {
        HeldKernel::find(&self.0, &CString::new(name)?).map_err(io::Error::other)
    }
}
