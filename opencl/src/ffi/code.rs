//! Loads compiled kernels, and runs commands. Both trust what the user has handed to the API.

use std::ffi::CString;
use std::io;
use std::sync::Arc;

use ncpu_runtime::{Command, Event, Kernel, Program, Queue};

/// A shared library in memory. Each has variables of its own, even if another has the same bytes.
pub struct Library(Arc<Program>);

/// A kernel that keeps its library loaded.
#[derive(Clone)]
pub struct Code {
    /// `'static` stands for "as long as the field below".
    kernel: Kernel<'static>,
    _library: Arc<Program>,
}

impl Library {
    pub fn load(bytes: &[u8]) -> io::Result<Self> {
        // SAFETY: the library is our compiler's, and holds only kernels, which the user has asked to run.
        let program = unsafe { Program::from_bytes(bytes) }.map_err(io::Error::other)?;
        Ok(Self(Arc::new(program)))
    }

    pub fn find(&self, name: &[u8]) -> io::Result<Code> {
        // SAFETY: the result holds the program, and lends the kernel for no longer than itself.
        let program: &'static Program = unsafe { &*Arc::as_ptr(&self.0) };
        let kernel = program.find(&CString::new(name)?).map_err(io::Error::other)?;
        Ok(Code { kernel, _library: Arc::clone(&self.0) })
    }
}

impl Code {
    #[inline]
    pub fn kernel(&self) -> Kernel<'_> {
        self.kernel
    }
}

#[inline(always)]
pub fn submit<'event>(
    queue: &Queue,
    command: Command,
    after: impl Iterator<Item = &'event Event>,
    blocks: bool,
) -> ncpu_runtime::Result<Event> {
    // SAFETY: the runtime keeps buffers and libraries until their commands have finished, and the caller of the
    // API vouches for any other memory.
    unsafe { if blocks { queue.submit_and_wait(command, after) } else { queue.submit(command, after) } }
}
