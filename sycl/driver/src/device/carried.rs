//! The device code that a shared library carries, for the kernels of those who link with it.
//!
//! It lies in one section, which is allocated so that no kind of `strip` removes it. The section starts
//! with the line `ncpu-device-code 1`, where 1 is the format's version. Each unit follows as a line and
//! then its bitcode. The line holds `own` or `imported`, the bitcode's size in bytes, and the symbols
//! that the unit defines, all separated by spaces.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::objects;
use crate::build::Build;
use crate::elf;

const SECTION: &str = ".ncpu.device_code";
const HEADING: &str = "ncpu-device-code 1";

pub struct CarriedUnit {
    /// Whether the library took it from another library, because its own device code needs it.
    pub is_imported: bool,
    pub symbols: Vec<String>,
    pub bitcode: Vec<u8>,
}

/// Empty for any other kind of file, and for a library that carries nothing.
pub fn read(path: &Path) -> Result<Vec<CarriedUnit>> {
    let Some(section) = elf::shared_library_section(path, SECTION)? else { return Ok(Vec::new()) };
    parse(&section).with_context(|| {
        let name = path.display();
        format!(
            "{name}: its device code is damaged, or a newer ncpu-cxx stored it. Link it again with this one."
        )
    })
}

fn parse(section: &[u8]) -> Option<Vec<CarriedUnit>> {
    let mut rest = section.strip_prefix(format!("{HEADING}\n").as_bytes())?;
    let mut units = Vec::new();
    while !rest.is_empty() {
        let line = str::from_utf8(rest.split(|&byte| byte == b'\n').next()?).ok()?;
        let mut words = line.split(' ');
        let is_imported = words.next()? == "imported";
        let (bitcode, after) = rest.get(line.len() + 1..)?.split_at_checked(words.next()?.parse().ok()?)?;
        units.push(CarriedUnit {
            is_imported,
            symbols: words.map(str::to_owned).collect(),
            bitcode: bitcode.to_vec(),
        });
        rest = after;
    }
    Some(units)
}

/// Makes an object that has the units in the section.
pub fn write(build: &Build, units: &[CarriedUnit]) -> Result<PathBuf> {
    let mut section = format!("{HEADING}\n").into_bytes();
    for unit in units {
        let origin = if unit.is_imported { "imported" } else { "own" };
        section.extend(format!("{origin} {} {}\n", unit.bitcode.len(), unit.symbols.join(" ")).bytes());
        section.extend(&unit.bitcode);
    }
    // The list keeps the section under `--gc-sections`.
    let kept = br#"@llvm.used = appending global [1 x ptr] [ptr @carried], section "llvm.metadata""#;
    objects::assemble(
        build,
        "carried",
        [&objects::section_ir("carried", SECTION, &section), &kept[..]].concat(),
    )
}
