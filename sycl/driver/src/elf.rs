//! Reads what the driver needs of ELF files. Any other kind of file reads as one that has nothing.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use object::elf::{DT_NEEDED, DT_SONAME};
use object::read::elf::{Dyn, ElfFile64};
use object::{Endianness, Object, ObjectKind, ObjectSection, ObjectSymbol, ReadCache};

pub fn open(path: &Path) -> Result<ReadCache<File>> {
    Ok(ReadCache::new(File::open(path).with_context(|| format!("cannot read {}", path.display()))?))
}

/// The libraries that a shared library needs, by name.
pub fn needed_libraries(path: &Path) -> Result<Vec<String>> {
    dynamic_names(path, DT_NEEDED)
}

/// The name by which a shared library asks to be needed.
pub fn soname(path: &Path) -> Result<Option<String>> {
    Ok(dynamic_names(path, DT_SONAME)?.pop())
}

fn dynamic_names(path: &Path, tag: u32) -> Result<Vec<String>> {
    let file = open(path)?;
    let Ok(elf) = ElfFile64::<Endianness, _>::parse(&file) else { return Ok(Vec::new()) };
    let (endian, sections) = (elf.endian(), elf.elf_section_table());
    let Some((entries, strings)) = sections.dynamic(endian, &file)? else { return Ok(Vec::new()) };
    let strings = sections.strings(endian, &file, strings)?;
    let tagged = entries.iter().filter(|entry| entry.tag32(endian) == Some(tag));
    let names = tagged.filter_map(|entry| strings.get(entry.val32(endian)?).ok());
    Ok(names.map(|name| String::from_utf8_lossy(name).into_owned()).collect())
}

/// The contents of a section of a shared library.
pub fn shared_library_section(path: &Path, name: &str) -> Result<Option<Vec<u8>>> {
    let file = open(path)?;
    let elf = ElfFile64::<Endianness, _>::parse(&file).ok().filter(|elf| elf.kind() == ObjectKind::Dynamic);
    let data = elf.as_ref().and_then(|elf| elf.section_by_name(name)).map(|section| section.data());
    Ok(data.transpose().with_context(|| path.display().to_string())?.map(<[u8]>::to_vec))
}

/// The symbols that a shared library exports or imports.
pub fn dynamic_symbols(path: &Path) -> Result<HashSet<String>> {
    // Through `open`, a name of over 4 KiB could not be read.
    let file = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let elf = ElfFile64::<Endianness, _>::parse(&*file)?;
    Ok(elf.dynamic_symbols().filter_map(|symbol| Some(symbol.name().ok()?.to_owned())).collect())
}
