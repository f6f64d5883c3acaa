//! What the adapter must know of the executable and the shared libraries in this process.
//!
//! The first release ran each command inside `submit`, and said so, so a program that it linked may lack
//! waits. Whatever `ncpu-cxx` links names the adapter as a library that it needs, and since that release also
//! has a *link note*. If anything that is loaded has the one and not the other, commands are synchronous.

use std::ffi::{CStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use elf::abi::{DT_NEEDED, DT_NULL, DT_STRTAB, PT_DYNAMIC, PT_NOTE};
use elf::dynamic::DynamicTable;
use elf::endian::NativeEndian;
use elf::file::Class::ELF64;
use elf::note::{Note, NoteIterator};

const ADAPTER: &CStr = c"libur_adapter_native_cpu.so.0";
/// The owner and type of the link note. It holds a version, of which any allows commands to run later.
const LINK_NOTE: (&[u8], u64) = (b"ncpu\0", 1);

static IS_SYNCHRONOUS: AtomicBool = AtomicBool::new(false);

/// Whether every command must have finished when its call returns, as of the last [`review`].
#[inline]
pub fn is_synchronous() -> bool {
    IS_SYNCHRONOUS.load(Relaxed)
}

/// Looks at what is loaded now. The SYCL library makes a program before it launches any library's kernel.
pub fn review() {
    let mut is_wanted = ncpu_runtime::settings().is_ok_and(|settings| settings.is_synchronous);
    for_each(|library| is_wanted |= library.needs_adapter() && !library.has_link_note());
    IS_SYNCHRONOUS.fetch_or(is_wanted, Relaxed);
}

/// How many libraries have been unloaded. While it stays the same, so does the library at each address.
pub fn unload_count() -> u64 {
    let mut count = 0;
    for_each(|library| count = library.0.dlpi_subs);
    count
}

/// Keeps the library that holds an address loaded until the process ends.
pub fn keep_loaded(address: *const c_void) {
    let mut found = MaybeUninit::uninit();
    // SAFETY: `dladdr` fills in `found` if it succeeds, and with `RTLD_NOLOAD` no code runs.
    unsafe {
        if libc::dladdr(address, found.as_mut_ptr()) != 0 {
            libc::dlopen(
                found.assume_init().dli_fname,
                libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE,
            );
        }
    }
}

/// The executable or a shared library, while the dynamic linker lists it.
#[repr(transparent)]
pub struct Library(libc::dl_phdr_info);

pub fn for_each<Visit: FnMut(&Library)>(mut visit: Visit) {
    unsafe extern "C" fn call<Visit: FnMut(&Library)>(
        library: *mut libc::dl_phdr_info,
        _size: usize,
        visit: *mut c_void,
    ) -> c_int {
        // SAFETY: the C library passes a description, and our own closure.
        unsafe { (*visit.cast::<Visit>())(&*library.cast()) };
        0
    }
    // SAFETY: `call` takes its last argument for what it is.
    unsafe { libc::dl_iterate_phdr(Some(call::<Visit>), (&raw mut visit).cast()) };
}

impl Library {
    pub fn path(&self) -> &CStr {
        // SAFETY: every description has a name.
        unsafe { CStr::from_ptr(self.0.dlpi_name) }
    }

    /// The bytes of each segment of a kind, and their alignment.
    fn segments(&self, kind: u32) -> impl Iterator<Item = (&[u8], usize)> {
        // SAFETY: the description says where the headers are.
        let headers = unsafe { std::slice::from_raw_parts(self.0.dlpi_phdr, self.0.dlpi_phnum.into()) };
        headers.iter().filter(move |header| header.p_type == kind).map(|header| {
            let start = std::ptr::with_exposed_provenance((self.0.dlpi_addr + header.p_vaddr) as usize);
            // SAFETY: the two kinds that we ask for are mapped, and do not change after loading.
            (unsafe { std::slice::from_raw_parts(start, header.p_memsz as usize) }, header.p_align as usize)
        })
    }

    fn has_link_note(&self) -> bool {
        let mut notes = self
            .segments(PT_NOTE)
            .flat_map(|(bytes, align)| NoteIterator::new(NativeEndian, ELF64, align, bytes));
        notes.any(|note| matches!(note, Note::Unknown(note) if (note.name, note.n_type) == LINK_NOTE))
    }

    fn needs_adapter(&self) -> bool {
        let entries = |tag| {
            let all = self
                .segments(PT_DYNAMIC)
                .flat_map(|(bytes, _)| DynamicTable::new(NativeEndian, ELF64, bytes));
            let used = all.take_while(|entry| entry.d_tag != DT_NULL);
            used.filter(move |entry| entry.d_tag == tag).map(|entry| entry.d_val())
        };
        let Some(names) = entries(DT_STRTAB).next() else { return false };
        // The dynamic linker has made this an address, unless the segment is read-only.
        let names = if names < self.0.dlpi_addr { names + self.0.dlpi_addr } else { names };
        let name = |offset| std::ptr::with_exposed_provenance((names + offset) as usize);
        // SAFETY: each of these entries is the offset of a string in that table.
        entries(DT_NEEDED).any(|offset| unsafe { CStr::from_ptr(name(offset)) } == ADAPTER)
    }
}
