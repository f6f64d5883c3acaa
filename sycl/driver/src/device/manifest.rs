//! Writes a link's [manifest](ncpu_abi::manifest), by which the adapter notices that a shared library's device
//! code is no longer what the link copied.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ncpu_abi::manifest::{self, HEADING, Line, SECTION};
use ncpu_protocol::steps::Fingerprint;

use super::carried::CarriedUnit;
use super::objects;
use super::shared_libraries::Import;
use crate::build::Build;
use crate::elf;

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
    let own = Vec::from_iter(carried.iter().filter(|unit| !unit.is_imported));
    let lines = build.jobs.map(&own, |unit| -> Result<_> {
        // It covers only the code that others can call, so that they need no new link after an edit to the library's
        // host code or kernels, or after a build in another folder.
        let symbols = unit.symbols.iter().map(|symbol| symbol.as_bytes().to_vec()).collect();
        let hash = objects::run(build, Fingerprint { bitcode: unit.bitcode.clone(), symbols })?;
        let fingerprint = &String::from_iter(hash.map(|byte| format!("{byte:02x}")));
        Ok(Line::Offers { fingerprint, symbols: &unit.symbols.join(" ") }.to_string())
    })?;
    Ok(lines.concat())
}

/// Makes the object that holds the manifest and hands it over.
pub fn write(build: &Build, lines: &str) -> Result<PathBuf> {
    let manifest = objects::section_ir("manifest", SECTION, [HEADING, lines, "\0"].concat().as_bytes());
    objects::assemble(build, "manifest", [ANNOUNCEMENT.as_bytes(), &manifest].concat())
}
