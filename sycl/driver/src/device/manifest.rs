//! Writes a link's [manifest](ncpu_abi::manifest), by which the adapter notices that a shared library's device
//! code is no longer what the link copied.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ncpu_abi::manifest::{self, HEADING, Line, SECTION};
use sha2::{Digest, Sha256};

use super::HOST_TRIPLE;
use super::carried::CarriedUnit;
use super::shared_libraries::Import;
use crate::build::Build;
use crate::toolchain::llvm_tool;
use crate::{elf, process};

const ANNOUNCEMENT: &str = include_str!("announce.ll");

/// The lines for what a link takes from shared libraries.
pub fn needs(imports: &[Import]) -> Result<String> {
    imports.iter().map(need).collect()
}

fn need(import: &Import) -> Result<String> {
    let section = elf::shared_library_section(&import.library, SECTION)?;
    let section = section.as_deref().map_or(HEADING.into(), String::from_utf8_lossy);
    let mut lines = manifest::parse(section.trim_end_matches('\0')).with_context(|| {
        format!("{}: a newer ncpu-cxx linked it. Link it again with this one.", import.library.display())
    })?;
    let name = import.library.file_name().unwrap_or_default().to_string_lossy().replace('\n', " ");
    let (symbol, library) = (import.symbol.as_str(), name.as_str());
    let found = lines.find_map(|line| match line {
        Line::Offers { fingerprint, symbols } if symbols.split(' ').any(|offered| offered == symbol) => {
            Some(Line::Needs { fingerprint: Some(fingerprint), symbol, library })
        }
        // The library has itself copied the code from another.
        Line::Needs { symbol, .. } if import.unit.symbols.iter().any(|defined| defined == symbol) => {
            Some(line)
        }
        _ => None,
    });
    Ok(found.unwrap_or(Line::Needs { fingerprint: None, symbol, library }).to_string())
}

/// The lines for a shared library's own device code.
pub fn offers(build: &Build, carried: &[CarriedUnit]) -> Result<String> {
    let own = Vec::from_iter(carried.iter().filter(|unit| !unit.is_imported).enumerate());
    let lines = build.jobs.map(&own, |&(index, unit)| -> Result<_> {
        let bitcode = build.write(&format!("offer-{index}.bc"), &unit.bitcode)?;
        let symbols = build.write(&format!("offer-{index}.txt"), unit.symbols.join("\n").as_bytes())?;
        let fingerprint = &fingerprint(build, &bitcode, &symbols)?;
        Ok(Line::Offers { fingerprint, symbols: &unit.symbols.join(" ") }.to_string())
    })?;
    Ok(lines.concat())
}

/// Covers only the code that others can call, so that they need no new link after an edit to the library's host
/// code or kernels, or after a build in another folder.
fn fingerprint(build: &Build, bitcode: &Path, symbols: &Path) -> Result<String> {
    let step = llvm_tool("opt")
        .args(["-S", "-passes=internalize,globaldce,strip", "-mtriple", HOST_TRIPLE])
        .args(["-internalize-public-api-file".as_ref(), symbols, bitcode]);
    let output = build.runner.ask(&step)?;
    process::check(&step, &output)?;
    let text = String::from_utf8_lossy(&output.stdout);
    let hash = text.lines().flat_map(code_in).fold(Sha256::new(), Sha256::chain_update);
    Ok(format!("{:x}", hash.finalize()))
}

/// The parts of a line of IR that tell neither of the source's path nor of metadata, whose numbers count through
/// the whole source.
fn code_in(line: &str) -> [&str; 2] {
    match line.split_once(r#""sycl-module-id"=""#) {
        Some((before, path)) => [before, path.split_once('"').unwrap_or_default().1],
        None if line.starts_with(['!', ';']) || line.starts_with("source_filename") => ["", ""],
        // Within quotes, the mark of metadata is only text.
        None => {
            let (quoted, rest) = line.rsplit_once('"').unwrap_or(("", line));
            [quoted, rest.split(" !").next().unwrap_or(rest)]
        }
    }
}

/// Writes the IR that holds the manifest and hands it over.
pub fn write(build: &Build, lines: &str) -> Result<PathBuf> {
    let text = [HEADING, lines, "\0"].concat();
    let escaped = String::from_iter(text.bytes().map(|byte| format!("\\{byte:02x}")));
    let size = text.len();
    let ir = format!(
        r#"{ANNOUNCEMENT}@manifest = private constant [{size} x i8] c"{escaped}", section "{SECTION}""#
    );
    build.write("manifest.ll", ir.as_bytes())
}
