//! What the adapter must know of the executable and the shared libraries in this process.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr;

use elf::abi::{DT_JMPREL, DT_NULL, DT_PLTRELSZ, DT_STRTAB, DT_SYMTAB, PT_DYNAMIC, PT_GNU_RELRO, PT_LOAD};
use elf::dynamic::Elf64_Dyn;
use elf::relocation::Elf64_Rela;
use elf::symbol::Elf64_Sym;

/// How many libraries have been unloaded. While it stays the same, so does the library at each address.
pub fn unload_count() -> u64 {
    let mut count = 0;
    for_each(|library| count = library.0.dlpi_subs);
    count
}

fn find(address: *const c_void) -> Option<libc::Dl_info> {
    let mut found = MaybeUninit::uninit();
    // SAFETY: `dladdr` fills in `found` if it succeeds.
    unsafe { (libc::dladdr(address, found.as_mut_ptr()) != 0).then(|| found.assume_init()) }
}

/// A number that tells the executable or library that holds an address from all others that are loaded.
pub fn owner_of(address: *const c_void) -> Option<usize> {
    let mut owner = None;
    // `dladdr` would also search the symbols, of which there are as many as kernels.
    for_each(|library| {
        owner = owner.or(library.holds(PT_LOAD, address.addr()).then_some(library.0.dlpi_phdr.addr()))
    });
    owner
}

/// The name of the executable or library that holds an address.
pub fn describe(address: *const c_void) -> String {
    // SAFETY: `dladdr` gives a C string.
    let name =
        |found: libc::Dl_info| unsafe { CStr::from_ptr(found.dli_fname) }.to_string_lossy().into_owned();
    find(address).map_or("the program".to_owned(), name)
}

/// The definition of a symbol that the executable or library at an address would bind to.
pub fn definition_for(user: *const c_void, symbol: &str) -> Option<*const c_void> {
    let (symbol, user) = (CString::new(symbol).ok()?, find(user)?);
    // SAFETY: the names are C strings. With `RTLD_NOLOAD` no code runs, and only that reference is given up.
    unsafe {
        let mut found = libc::dlsym(libc::RTLD_DEFAULT, symbol.as_ptr());
        let own = libc::dlopen(user.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        if !own.is_null() {
            if found.is_null() {
                found = libc::dlsym(own, symbol.as_ptr());
            }
            libc::dlclose(own);
        }
        (!found.is_null()).then_some(found.cast_const())
    }
}

/// Keeps the library that holds an address loaded until the process ends.
pub fn keep_loaded(address: *const c_void) {
    if let Some(found) = find(address) {
        // SAFETY: with `RTLD_NOLOAD` no code runs.
        unsafe { libc::dlopen(found.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE) };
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

    pub fn file_name(&self) -> &[u8] {
        self.path().to_bytes().rsplit(|&byte| byte == b'/').next().unwrap_or_default()
    }

    /// The addresses of each segment of a kind.
    fn segments(&self, kind: u32) -> impl Iterator<Item = Range<usize>> {
        // SAFETY: the description says where the headers are.
        let headers = unsafe { std::slice::from_raw_parts(self.0.dlpi_phdr, self.0.dlpi_phnum.into()) };
        headers.iter().filter(move |header| header.p_type == kind).map(|header| {
            let start = (self.0.dlpi_addr + header.p_vaddr) as usize;
            start..start + header.p_memsz as usize
        })
    }

    fn holds(&self, kind: u32, address: usize) -> bool {
        self.segments(kind).any(|segment| segment.contains(&address))
    }

    fn dynamic_value(&self, tag: i64) -> Option<usize> {
        let first = ptr::with_exposed_provenance::<Elf64_Dyn>(self.segments(PT_DYNAMIC).next()?.start);
        // SAFETY: the segment is mapped, and holds entries up to one with `DT_NULL`.
        let mut entries =
            (0..).map(|index| unsafe { &*first.add(index) }).take_while(|entry| entry.d_tag != DT_NULL);
        entries.find(|entry| entry.d_tag == tag).map(|entry| entry.d_un as usize)
    }

    fn dynamic_table<T>(&self, tag: i64) -> Option<*const T> {
        let (value, bias) = (self.dynamic_value(tag)?, self.0.dlpi_addr as usize);
        // The dynamic linker has made this an address, unless the segment is read-only.
        Some(ptr::with_exposed_provenance(if value < bias { value + bias } else { value }))
    }

    /// The word that holds the address of a function that the library calls in another.
    fn import_slot(&self, name: &CStr) -> Option<usize> {
        let (names, symbols) = (self.dynamic_table(DT_STRTAB)?, self.dynamic_table::<Elf64_Sym>(DT_SYMTAB)?);
        let count = self.dynamic_value(DT_PLTRELSZ)? / size_of::<Elf64_Rela>();
        // SAFETY: the dynamic linker has used these tables in just this way.
        unsafe {
            let name_of = |import: &Elf64_Rela| {
                let symbol = &*symbols.add((import.r_info >> 32) as usize);
                CStr::from_ptr(<*const c_char>::add(names, symbol.st_name as usize))
            };
            let imports = std::slice::from_raw_parts(self.dynamic_table::<Elf64_Rela>(DT_JMPREL)?, count);
            let import = imports.iter().find(|import| name_of(import) == name)?;
            Some((self.0.dlpi_addr + import.r_offset) as usize)
        }
    }

    /// Sends this library's calls of an imported function to another. Defining the symbol would not do, since the C
    /// library's definition comes first for all that `dlopen` loads.
    ///
    /// # Safety
    /// `function` can stand in for the import for as long as the library is loaded.
    pub unsafe fn redirect_import(&self, name: &CStr, function: *const c_void) {
        let Some(slot) = self.import_slot(name) else { return };
        // SAFETY: the slot is a word of the library, in a page that holds only data.
        unsafe {
            let page_size = libc::sysconf(libc::_SC_PAGESIZE) as usize;
            let page = slot - slot % page_size;
            let protect =
                |access| libc::mprotect(ptr::with_exposed_provenance_mut(page), page_size, access) == 0;
            // The dynamic linker protects the pages that end within this segment.
            let is_protected = self.holds(PT_GNU_RELRO, page + page_size - 1);
            if !is_protected || protect(libc::PROT_READ | libc::PROT_WRITE) {
                ptr::with_exposed_provenance_mut::<*const c_void>(slot).write_volatile(function);
            }
            if is_protected {
                protect(libc::PROT_READ);
            }
        }
    }
}
