//! Links device code across shared libraries.
//!
//! A function's host version cannot stand in for its device version: it has no work-item, and it passes
//! structs differently. So a library carries its bitcode, and each link copies the functions that its
//! kernels call. A library also carries what it has copied, so those who link with it need no other.

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::carried::{self, CarriedUnit};
use super::fat_object::{has_only_foreign_images, is_kernel};
use super::needs::Needs;
use super::unit::{Unit, list_symbols};
use crate::build::Build;
use crate::elf;

/// A unit that this link takes from a shared library.
pub struct Import {
    pub library: PathBuf,
    pub bitcode: PathBuf,
    pub unit: CarriedUnit,
    /// The symbol for which it was taken.
    pub symbol: String,
}

/// The units that define what `units` leave undefined, and so on in turn. `inputs` are the linker's.
pub fn imports(build: &Build, units: &[Unit], inputs: &[PathBuf]) -> Result<Vec<Import>> {
    let mut candidates = Vec::new();
    for library in inputs {
        candidates.extend(carried::read(library)?.into_iter().map(|unit| (library, unit)));
    }
    if candidates.is_empty() || units.is_empty() {
        return Ok(Vec::new());
    }
    // A library's own code may be newer than another's copy of it.
    candidates.sort_by_key(|(_, unit)| unit.is_imported);

    let own: Vec<&Path> = units.iter().map(|unit| &*unit.bitcode).collect();
    let (mut needs, mut imports) = (Needs::new(HashSet::new()), Vec::new());
    needs.add(build, &own)?;
    // Each search starts from the first candidate, which keeps to the order above.
    while let Some((position, symbol)) = candidates
        .iter()
        .enumerate()
        .find_map(|(position, (_, unit))| Some((position, needs.take(&unit.symbols)?)))
    {
        let (library, unit) = candidates.remove(position);
        let bitcode = build.write(&format!("import-{}.bc", imports.len()), &unit.bitcode)?;
        needs.add(build, &[&bitcode])?;
        imports.push(Import { library: library.clone(), bitcode, unit, symbol });
    }
    refuse_hidden_twins(build, &own, &imports)?;
    Ok(imports)
}

/// Device code has one name space. A library's calls to a function that it hides would reach another
/// definition of that name, which on the host they never do.
fn refuse_hidden_twins(build: &Build, own: &[&Path], imports: &[Import]) -> Result<()> {
    let strong = |bitcode: &[&Path]| list_symbols(build, bitcode, &["--defined-only", "--no-weak"]);
    for import in imports {
        // The same object may well have been linked into both.
        let differs = |path: &&Path| std::fs::read(path).is_ok_and(|bitcode| bitcode != import.unit.bitcode);
        let from_elsewhere = imports.iter().filter(|other| other.library != import.library);
        let others = own.iter().copied().chain(from_elsewhere.map(|other| &*other.bitcode));
        let others: HashSet<_> = strong(&others.filter(differs).collect::<Vec<_>>())?.into_iter().collect();
        let visible = elf::dynamic_symbols(&import.library)?;
        let is_twin =
            |symbol: &String| others.contains(symbol) && !visible.contains(symbol) && !is_kernel(symbol);
        if let Some(symbol) = strong(&[&import.bitcode])?.into_iter().find(is_twin) {
            bail!(
                "{} hides its device function or variable {symbol}, and this link has another of that name. \
                 Make one of them static, or rename it.",
                import.library.display()
            );
        }
    }
    Ok(())
}

/// What a shared library made of these carries: each unit that defines more than kernels.
pub fn units_to_carry(build: &Build, units: &[Unit], imports: Vec<Import>) -> Result<Vec<CarriedUnit>> {
    let mut carried = build.jobs.map(units, |unit| -> Result<_> {
        let mut symbols = list_symbols(build, &[&unit.bitcode], &["--defined-only"])?;
        symbols.retain(|symbol| !is_kernel(symbol));
        Ok(CarriedUnit { is_imported: false, symbols, bitcode: std::fs::read(&unit.bitcode)? })
    })?;
    carried.retain(|unit| !unit.symbols.is_empty());
    carried.extend(imports.into_iter().map(|import| CarriedUnit { is_imported: true, ..import.unit }));
    Ok(carried)
}

/// Names each library whose kernels cannot run here. When such a kernel is launched, the SYCL library
/// says only that it knows none of that name.
pub fn warn_of_foreign_kernels(inputs: &[PathBuf]) -> Result<()> {
    // oneMKL's kernels are for GPUs. On a CPU it runs host code.
    let is_mkl = |path: &Path| path.file_name().is_some_and(|name| name.as_bytes().starts_with(b"libmkl_"));
    for library in inputs.iter().filter(|input| !is_mkl(input)) {
        if has_only_foreign_images(library)? {
            eprintln!(
                "ncpu-cxx: warning: the kernels of {} are only SPIR-V or code for other devices, so launching \
                 one will fail with \"No kernel named\". Build that library with ncpu-cxx.",
                library.display()
            );
        }
    }
    Ok(())
}
