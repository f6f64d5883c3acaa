//! A shared library with kernels.

use std::ffi::{CStr, CString, OsStr, c_char, c_void};
use std::fs::File;
use std::io::{Read, Seek};
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr::{self, NonNull};

use elf::ElfStream;
use elf::endian::NativeEndian;

use crate::abi::{ImageEntry, KERNEL_SECTION};
use crate::error::{Error, Result, error};

pub struct Library(NonNull<c_void>);

// SAFETY: any thread may use or close a handle from `dlopen`.
unsafe impl Send for Library {}
// SAFETY: as above.
unsafe impl Sync for Library {}

/// The start of the dynamic linker's `struct link_map`.
#[repr(C)]
struct LinkMap {
    load_bias: usize,
    path: *const c_char,
}

impl Library {
    /// # Safety
    /// The library's initializers run.
    pub unsafe fn open(path: &Path) -> Result<Self> {
        let name = CString::new(path.as_os_str().as_bytes())
            .map_err(|_| error!(Library, "the path {path:?} holds a null byte"))?;
        // SAFETY: the name is a C string, and the caller accepts the rest.
        let handle = unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_NOW | libc::RTLD_LOCAL) };
        NonNull::new(handle).map(Self).ok_or_else(linker_error)
    }

    /// The address of an exported symbol.
    pub fn symbol(&self, name: &CStr) -> Option<NonNull<c_void>> {
        // SAFETY: the handle is open, and the name is a C string.
        NonNull::new(unsafe { libc::dlsym(self.0.as_ptr(), name.as_ptr()) })
    }

    /// Where the list of kernels lies in memory. The symbols at its ends are not exported, so this reads
    /// the file's section headers, which `strip` keeps.
    pub fn kernel_section(&self) -> Result<Range<*const ImageEntry>> {
        let mut map: *const LinkMap = ptr::null();
        // SAFETY: the handle is open, and this request writes one pointer.
        if unsafe { libc::dlinfo(self.0.as_ptr(), libc::RTLD_DI_LINKMAP, (&raw mut map).cast()) } != 0 {
            return Err(linker_error());
        }
        // SAFETY: the map and its path live while the library is open.
        let (load_bias, path) = unsafe { ((*map).load_bias, CStr::from_ptr((*map).path)) };
        let path = Path::new(OsStr::from_bytes(path.to_bytes()));
        let section = (File::open(path).map_err(Into::into).and_then(kernel_section_in))
            .map_err(|cause| error!(Library, "cannot read the sections of {}: {cause}", path.display()))?;
        let address = |offset| ptr::with_exposed_provenance(load_bias.wrapping_add(offset as usize));
        Ok(address(section.start)..address(section.end))
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        // SAFETY: the handle is open, and nothing borrows from the library any more.
        unsafe { libc::dlclose(self.0.as_ptr()) };
    }
}

/// The addresses that the file gives its list of kernels.
pub fn kernel_section_in(file: impl Read + Seek) -> std::result::Result<Range<u64>, elf::ParseError> {
    let mut file = ElfStream::<NativeEndian, _>::open_stream(file)?;
    let header = file.section_header_by_name(KERNEL_SECTION)?;
    Ok(header.map_or(0..0, |header| header.sh_addr..header.sh_addr + header.sh_size))
}

fn linker_error() -> Error {
    // SAFETY: this thread's last call to the dynamic linker failed, so there is a message.
    let message = unsafe { CStr::from_ptr(libc::dlerror()) };
    error!(Library, "cannot load the library: {}", message.to_string_lossy())
}
