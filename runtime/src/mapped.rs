//! Loads a shared library of kernels without the dynamic linker, whose every load takes time in proportion to the
//! libraries that it has. Debuggers and profilers do not see such a library.

use std::ffi::{CString, c_void};
use std::ops::Range;
use std::{io, mem, ptr};

use elf::endian::NativeEndian;
use elf::segment::ProgramHeader;
use elf::{ElfBytes, abi};

type Elf<'a> = ElfBytes<'a, NativeEndian>;

/// The relocations that store the library's address, or a symbol's, plus an addend. A library of kernels has no others.
const RELOCATIONS: [u32; 4] = if cfg!(target_arch = "x86_64") {
    [abi::R_X86_64_RELATIVE, abi::R_X86_64_64, abi::R_X86_64_GLOB_DAT, abi::R_X86_64_JUMP_SLOT]
} else {
    [abi::R_AARCH64_RELATIVE, abi::R_AARCH64_ABS64, abi::R_AARCH64_GLOB_DAT, abi::R_AARCH64_JUMP_SLOT]
};

pub struct Mapped {
    reserved: Range<usize>,
    /// What to add to an address in the file.
    pub bias: usize,
}

impl Mapped {
    /// `None` for a library that needs the dynamic linker: one with variables for each thread or with constructors.
    ///
    /// # Safety
    /// The bytes are a shared library that a linker wrote.
    pub unsafe fn load(bytes: &[u8]) -> io::Result<Option<Self>> {
        let file = Elf::minimal_parse(bytes).map_err(io::Error::other)?;
        let has = |name| file.section_header_by_name(name).is_ok_and(|header| header.is_some());
        if [".tdata", ".tbss", ".init_array", ".fini_array"].into_iter().any(has) {
            return Ok(None);
        }
        let segments =
            Vec::from_iter(file.segments().into_iter().flatten().filter(|part| part.p_type == abi::PT_LOAD));
        let library = Self::reserve(&segments)?;
        for segment in &segments {
            let contents = file.segment_data(segment).map_err(io::Error::other)?;
            // SAFETY: the reservation is writable, and covers each segment.
            unsafe {
                ptr::copy_nonoverlapping(contents.as_ptr(), library.at(segment.p_vaddr), contents.len())
            };
        }
        // SAFETY: the segments are in place, and still writable.
        unsafe { library.relocate(&file) }.map_err(io::Error::other)?;
        segments.iter().try_for_each(|segment| library.protect(segment))?;
        Ok(Some(library))
    }

    fn reserve(segments: &[ProgramHeader]) -> io::Result<Self> {
        let greatest =
            |measure: fn(&ProgramHeader) -> u64| segments.iter().map(measure).max().unwrap_or(1) as usize;
        let alignment = greatest(|segment| segment.p_align).max(page_bytes());
        let bytes = greatest(|segment| segment.p_vaddr + segment.p_memsz) + alignment - page_bytes();
        let (access, kind) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: the system chooses the place.
        let start = unsafe { libc::mmap(ptr::null_mut(), bytes, access, kind, -1, 0) };
        if start == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let start = start.expose_provenance();
        Ok(Self { reserved: start..start + bytes, bias: start.next_multiple_of(alignment) })
    }

    fn at(&self, address: u64) -> *mut u8 {
        ptr::with_exposed_provenance_mut(self.bias + address as usize)
    }

    /// # Safety
    /// The segments of `file` are in place and writable.
    unsafe fn relocate(&self, file: &Elf) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
        let (symbols, names) = file.dynamic_symbol_table()?.ok_or("the library has no symbols")?;
        // As for the dynamic linker, the program's own definitions come first. What is opened here stays open.
        let mut scopes = vec![libc::RTLD_DEFAULT];
        for needed in file.dynamic()?.into_iter().flatten().filter(|entry| entry.d_tag == abi::DT_NEEDED) {
            let name = CString::new(names.get_raw(needed.d_val() as usize)?)?;
            // SAFETY: the name is a C string, and is that of one of the system's libraries.
            scopes.push(unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_LOCAL) });
        }
        let import = |name: &CString| {
            // SAFETY: each scope is an open handle or null, which is the default one, and the name is a C string.
            let mut found = scopes.iter().map(|&scope| unsafe { libc::dlsym(scope, name.as_ptr()) });
            found.find(|address| !address.is_null()).map(<*mut c_void>::expose_provenance)
        };
        for table in
            file.section_headers().into_iter().flatten().filter(|table| table.sh_type == abi::SHT_RELA)
        {
            for relocation in file.section_data_as_relas(&table)? {
                if !RELOCATIONS.contains(&relocation.r_type) {
                    return Err(format!("the library has a relocation of type {}", relocation.r_type).into());
                }
                let symbol = symbols.get(relocation.r_sym as usize)?;
                let target = if relocation.r_sym != 0 && symbol.is_undefined() {
                    let name = CString::new(names.get_raw(symbol.st_name as usize)?)?;
                    let absent = (symbol.st_bind() == abi::STB_WEAK).then_some(0);
                    import(&name).or(absent).ok_or_else(|| format!("no library defines {name:?}"))?
                } else {
                    self.bias + symbol.st_value as usize
                };
                let value = target.wrapping_add_signed(relocation.r_addend as isize);
                // SAFETY: a linker's relocation lies within a segment.
                unsafe { self.at(relocation.r_offset).cast::<usize>().write_unaligned(value) };
            }
        }
        Ok(())
    }

    fn protect(&self, segment: &ProgramHeader) -> io::Result<()> {
        let allow = |flag, access| if segment.p_flags & flag != 0 { access } else { 0 };
        let access = libc::PROT_READ | allow(abi::PF_W, libc::PROT_WRITE) | allow(abi::PF_X, libc::PROT_EXEC);
        let before = segment.p_vaddr % page_bytes() as u64;
        // SAFETY: the pages are of our own reservation, and no two segments share one.
        let status = unsafe {
            libc::mprotect(
                self.at(segment.p_vaddr - before).cast(),
                (before + segment.p_memsz) as usize,
                access,
            )
        };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}

impl Drop for Mapped {
    fn drop(&mut self) {
        let Range { start, end } = mem::take(&mut self.reserved);
        // SAFETY: the reservation is ours, and nothing borrows from the library any more.
        unsafe { libc::munmap(ptr::with_exposed_provenance_mut(start), end - start) };
    }
}

fn page_bytes() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}
