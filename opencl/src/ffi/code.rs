//! Loads compiled kernels, and runs commands. Both trust what the user has handed to the API.

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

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
    /// It needs no folder from which code may be run.
    pub fn load(bytes: &[u8]) -> io::Result<Self> {
        // SAFETY: the name is a C string.
        let descriptor = unsafe { libc::memfd_create(c"ncpu-kernels".as_ptr(), libc::MFD_CLOEXEC) };
        if descriptor < 0 {
            return Err(io::Error::last_os_error());
        }
        // SAFETY: the descriptor is new.
        let mut file = unsafe { File::from_raw_fd(descriptor) };
        file.write_all(bytes)?;
        // In a debugger, the link would lead to the debugger. The process's own folder is empty once `main`'s
        // thread has ended.
        let folder = fs::canonicalize("/proc/thread-self/fd")?;
        let path = format!("{}{}/{}", folder.display(), unique_detour(), file.as_raw_fd());
        // SAFETY: the library holds only kernels, which the user has asked to run.
        let program = unsafe { Program::load(path.as_ref()) }.map_err(io::Error::other)?;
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

/// A part of a path that leads nowhere, and is spelt differently each time. The dynamic linker would take a path
/// that it has seen for the same library, and descriptors are too few to keep one open for each.
fn unique_detour() -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let bits = format!("{:b}", COUNT.fetch_add(1, Ordering::Relaxed));
    bits.replace('0', "//").replace('1', "/.")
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
