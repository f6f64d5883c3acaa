//! Reads the sections that DPC++ adds to an object.

use std::path::Path;

use anyhow::{Context, Result, bail};
use object::read::archive::ArchiveFile;
use object::read::elf::ElfFile64;
use object::{Endianness, Object, ObjectKind, ObjectSection, ReadRef};

use crate::elf::open;
use crate::toolchain::DEVICE_TRIPLE;

/// The device's triple follows.
const BUNDLE_PREFIX: &str = "__CLANG_OFFLOAD_BUNDLE__sycl-";
/// Lists what the device code defines. The linker joins these sections, as it does any others.
const SYMBOLS_SECTION: &str = ".tgtsym";
/// A kernel is named after a type, or else is a free function with the second mark in its name.
const KERNEL_MARKS: [&str; 2] = ["_ZTS", "__sycl_kernel_"];
const RECORD_SECTION: &str = ".GCC.command.line";

pub struct FatObject {
    pub bitcode: Vec<u8>,
    pub symbols: Vec<String>,
    /// See [`crate::lowering`].
    pub record: String,
}

impl FatObject {
    /// `None` for any other kind of file, and for an object without device code.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        Self::parse(&open(path)?).with_context(|| path.display().to_string())
    }

    /// The members that have device code. Empty for any other kind of file.
    pub fn read_archive(path: &Path) -> Result<Vec<Self>> {
        let file = open(path)?;
        let Ok(archive) = ArchiveFile::parse(&file) else { return Ok(Vec::new()) };
        let mut objects = Vec::new();
        for member in archive.members() {
            let member = member.with_context(|| path.display().to_string())?;
            let name = String::from_utf8_lossy(member.name());
            let (offset, size) = member.file_range();
            objects.extend(if member.is_thin() {
                Self::read(&path.with_file_name(&*name))?
            } else {
                Self::parse(file.range(offset, size))
                    .with_context(|| format!("{}({name})", path.display()))?
            });
        }
        Ok(objects)
    }

    fn parse<'data>(data: impl ReadRef<'data>) -> Result<Option<Self>> {
        let Ok(elf) = ElfFile64::<Endianness, _>::parse(data) else { return Ok(None) };
        if elf.kind() != ObjectKind::Relocatable {
            return Ok(None);
        }
        refuse_other_formats(&elf)?;
        if strings(&elf, SYMBOLS_SECTION)?.is_empty() {
            return Ok(None);
        }
        let Some(bundle) = elf.section_by_name(&format!("{BUNDLE_PREFIX}{DEVICE_TRIPLE}")) else {
            return match elf.sections().find_map(|section| section.name().ok()?.strip_prefix(BUNDLE_PREFIX)) {
                Some(triple) => {
                    bail!("its kernels were compiled for {triple}. Compile it again with ncpu-cxx.")
                }
                None => Ok(None),
            };
        };
        if holds_several_modules(bundle.data()?) {
            bail!(
                "it was merged from several objects with kernels, as by `ld -r`. Put those in an archive instead."
            );
        }
        let record = strings(&elf, RECORD_SECTION)?.pop().unwrap_or_default();
        Ok(Some(Self { bitcode: bundle.data()?.to_vec(), symbols: device_symbols(&elf)?, record }))
    }
}

/// Bitcode is a magic number and then blocks. Each starts with two 32-bit words, the second its length in words.
fn holds_several_modules(bitcode: &[u8]) -> bool {
    const MAGIC: &[u8] = b"BC\xC0\xDE";
    let mut rest = bitcode.strip_prefix(MAGIC).unwrap_or_default();
    while let Some(&[_, _, _, _, length @ ..]) = rest.first_chunk::<8>() {
        let next = rest.get(8 + 4 * u32::from_le_bytes(length) as usize..).unwrap_or_default();
        if next.starts_with(MAGIC) {
            return true;
        }
        rest = next;
    }
    false
}

pub fn is_kernel(symbol: &str) -> bool {
    KERNEL_MARKS.iter().any(|mark| symbol.contains(mark))
}

/// Fails for kernels that DPC++ has stored without a list of symbols. The linker would drop them.
fn refuse_other_formats<'data>(elf: &ElfFile64<'data, Endianness, impl ReadRef<'data>>) -> Result<()> {
    for section in elf.sections() {
        // The reader gives up on a name of over 4 KiB, as a template's section may have. Ours are short.
        let option = match section.name().unwrap_or_default() {
            ".llvm.offloading" => "--offload-new-driver",
            name if name.starts_with(BUNDLE_PREFIX) && name.contains("_image-") => "-fno-sycl-rdc",
            _ => continue,
        };
        if is_kernel(&String::from_utf8_lossy(section.data()?)) {
            bail!(
                "its kernels were compiled with {option}, and cannot be lowered. Compile it again with ncpu-cxx."
            );
        }
    }
    Ok(())
}

/// Whether the file is a shared library with kernels, none of which ncpu has lowered.
pub fn has_only_foreign_images(path: &Path) -> Result<bool> {
    let file = open(path)?;
    let Ok(elf) = ElfFile64::<Endianness, _>::parse(&file) else { return Ok(false) };
    if elf.kind() != ObjectKind::Dynamic {
        return Ok(false);
    }
    let images =
        elf.sections().filter(|section| section.name().is_ok_and(|name| name.starts_with(BUNDLE_PREFIX)));
    let (ours, foreign): (Vec<_>, Vec<_>) =
        images.partition(|images| images.name().is_ok_and(|name| name.contains("native_cpu")));
    Ok(ours.is_empty()
        && foreign
            .iter()
            .any(|images| images.data().is_ok_and(|data| is_kernel(&String::from_utf8_lossy(data)))))
}

/// The device symbols of all objects that went into a program or shared library.
pub fn linked_device_symbols(path: &Path) -> Result<Vec<String>> {
    device_symbols(&ElfFile64::parse(&open(path)?)?)
}

fn device_symbols<'data>(elf: &ElfFile64<'data, Endianness, impl ReadRef<'data>>) -> Result<Vec<String>> {
    let prefix = format!("sycl-{DEVICE_TRIPLE}.");
    Ok(strings(elf, SYMBOLS_SECTION)?
        .iter()
        .filter_map(|name| name.strip_prefix(&prefix))
        .map(str::to_owned)
        .collect())
}

fn strings<'data>(
    elf: &ElfFile64<'data, Endianness, impl ReadRef<'data>>,
    section: &str,
) -> Result<Vec<String>> {
    let data = elf.section_by_name(section).map(|section| section.data()).transpose()?.unwrap_or_default();
    Ok(String::from_utf8_lossy(data).split('\0').filter(|text| !text.is_empty()).map(str::to_owned).collect())
}
