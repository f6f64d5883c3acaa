//! Chooses the members of static libraries whose device code joins the program.
//!
//! A member is taken if the host link takes it, or if device code needs one of its symbols. So an
//! unused member costs nothing, and can neither clash nor leave a symbol undefined.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::fat_object::{FatObject, linked_device_symbols};
use super::needs::Needs;
use super::unit::Unit;
use crate::build::Build;
use crate::trial::Trial;

/// Whether the link may take device code from a file that is not itself on the command line.
pub fn may_hold_kernels(build: &Build, inputs: &[PathBuf]) -> Result<bool> {
    Ok(!candidates(build, inputs, &[])?.is_empty())
}

pub fn add_members(
    build: &Build,
    trial: &Trial,
    host_objects: &[&Path],
    units: &mut Vec<Unit>,
) -> Result<()> {
    let mut candidates = candidates(build, &trial.inputs()?, host_objects)?;
    if candidates.is_empty() {
        return Ok(());
    }
    let wanted: HashSet<String> = linked_device_symbols(&trial.output)?.into_iter().collect();
    // Of several members with the same inline kernel, prefer one that the host link has taken.
    candidates.sort_by_key(|member| !member.symbols.iter().all(|symbol| wanted.contains(symbol)));

    let (mut needs, mut examined) = (Needs::new(wanted), 0);
    loop {
        needs.add(build, &Vec::from_iter(units[examined..].iter().map(|unit| &*unit.bitcode)))?;
        examined = units.len();
        for member in candidates.extract_if(.., |member| needs.take(&member.symbols).is_some()) {
            units.push(Unit::extract(build, member)?);
        }
        if examined == units.len() || candidates.is_empty() {
            return Ok(());
        }
    }
}

/// The members of all archives, and any object that reached the linker by way of `-Wl,` or a script.
fn candidates(build: &Build, inputs: &[PathBuf], host_objects: &[&Path]) -> Result<Vec<FatObject>> {
    let named = build.invocation.linker_inputs().chain(host_objects.iter().copied());
    let named: HashSet<_> = named.filter_map(|path| path.canonicalize().ok()).collect();
    let mut candidates = Vec::new();
    for input in inputs {
        candidates.extend(FatObject::read_archive(input)?);
        if !named.contains(input) {
            candidates.extend(FatObject::read(input)?);
        }
    }
    Ok(candidates)
}
