//! Loads a shared library from its bytes. That needs no folder from which code may be run.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::os::fd::{AsRawFd, FromRawFd};
use std::ptr;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use crate::abi::ImageEntry;
use crate::error::{Result, error};
use crate::kept_code;
use crate::library::{self, Library};
use crate::mapped::Mapped;
use crate::watch::blocks;
use crate::watch::monitor::{self, MONITOR, Monitor};

/// The dynamic linker shows a library to debuggers and profilers, but each makes its later loads slower. So it gets
/// only this many at a time, and any that only it can load.
const MOST_LINKED: usize = 256;
static LINKED: AtomicUsize = AtomicUsize::new(0);

/// It is unloaded when this is dropped.
pub enum InMemory {
    Linked { _library: Library },
    Mapped { _library: Mapped },
}

impl InMemory {
    /// Also gives the library's list of kernels. Each call makes a copy, with variables of its own.
    ///
    /// # Safety
    /// The bytes are a shared library that a linker wrote. Its initializers run.
    pub unsafe fn load(bytes: &[u8]) -> Result<(Self, Range<*const ImageEntry>)> {
        let failure = |cause: io::Error| error!(Library, "cannot load the library: {cause}");
        let fits_file = bytes.len() as u64 <= most_file_bytes();
        let kept = (fits_file && kept_code::is_wanted()).then(|| kept_code::store(bytes)).flatten();
        // This fails in a folder from which no code may be run. SAFETY: the caller's promise.
        if let Some(library) = kept.and_then(|path| unsafe { Library::open(&path) }.ok()) {
            return Self::linked(library);
        }
        if ((LINKED.load(Ordering::Relaxed) >= MOST_LINKED && !blocks::is_on()) || !fits_file)
            // This fails where memory that was writable may not be run. SAFETY: the caller's promise.
            && let Ok(Some(mapped)) = unsafe { Mapped::load(bytes) }
        {
            let section = library::kernel_section_in(io::Cursor::new(bytes))
                .map_err(io::Error::other)
                .map_err(failure)?;
            let address = |offset| ptr::with_exposed_provenance(mapped.bias + offset as usize);
            let entries = address(section.start)..address(section.end);
            return Ok((Self::Mapped { _library: mapped }, entries));
        }
        if !fits_file {
            return Err(failure(io::ErrorKind::FileTooLarge.into()));
        }
        let (path, _file) = store(bytes).map_err(failure)?;
        // SAFETY: the caller's promise.
        Self::linked(unsafe { Library::open(path.as_ref()) }?)
    }

    fn linked(library: Library) -> Result<(Self, Range<*const ImageEntry>)> {
        let entries = library.kernel_section()?;
        if let Some(variable) = blocks::is_on().then(|| library.symbol(monitor::SYMBOL)).flatten() {
            // SAFETY: the checker defines it with this type, and no kernel of the library has run.
            unsafe { variable.cast::<&Monitor>().write(&MONITOR) };
        }
        LINKED.fetch_add(1, Ordering::Relaxed);
        Ok((Self::Linked { _library: library }, entries))
    }
}

impl Drop for InMemory {
    fn drop(&mut self) {
        if matches!(self, Self::Linked { .. }) {
            LINKED.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

/// To write more, even to a file in memory, would end the process.
fn most_file_bytes() -> u64 {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the result outlives the call.
    unsafe { libc::getrlimit(libc::RLIMIT_FSIZE, &mut limit) };
    limit.rlim_cur
}

/// Gives a path that leads to the bytes for as long as the file is open.
fn store(bytes: &[u8]) -> io::Result<(String, File)> {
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
    Ok((format!("{}{}/{}", folder.display(), unique_detour(), file.as_raw_fd()), file))
}

/// A part of a path that leads nowhere, and is spelt differently each time. The dynamic linker would take a path
/// that it has seen for the same library, and descriptors are too few to keep one open for each.
fn unique_detour() -> String {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let bits = format!("{:b}", COUNT.fetch_add(1, Ordering::Relaxed));
    bits.replace('0', "//").replace('1', "/.")
}
