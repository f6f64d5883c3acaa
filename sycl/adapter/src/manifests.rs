//! The *manifests* of the executable and the shared libraries that `ncpu-cxx` linked, which each hands over when it
//! is loaded. They show whether the device code that one has copied from a library is still that library's.
//!
//! [`ncpu_runtime::abi::manifest`] gives the format.

use std::ffi::{CStr, c_void};
use std::sync::Arc;

use ncpu_runtime::abi::manifest::{self, Line};
use ncpu_runtime::fork::{Lazy, Lock};

use crate::ffi::{Result, failure, libraries};
use crate::ur::UR_RESULT_ERROR_INVALID_BINARY;

#[derive(Clone)]
struct Manifest {
    text: Arc<str>,
    /// Where it lies in its owner, which removes it from the list before it is unloaded.
    address: usize,
    owner: Option<usize>,
}

static LOADED: Lazy<Lock<Vec<Manifest>>> = Lazy::new(Lock::default);

pub fn add(manifest: &CStr) {
    let (text, start) = (manifest.to_string_lossy().into(), manifest.as_ptr());
    let owner = libraries::owner_of(start.cast());
    LOADED.lock().push(Manifest { text, address: start.addr(), owner });
}

pub fn remove(address: usize) {
    LOADED.lock().retain(|known| known.address != address);
}

/// Fails if the kernels at this address hold a copy of device code that has changed in its library since.
pub fn refuse_stale(code: *const c_void) -> Result {
    let Some(library) = changed_library(code)? else { return Ok(()) };
    Err(failure!(
        UR_RESULT_ERROR_INVALID_BINARY,
        "the device code of {library} has changed since {} was linked. Link that again with ncpu-cxx.",
        libraries::describe(code)
    ))
}

fn changed_library(code: *const c_void) -> Result<Option<String>> {
    // A library that is being loaded takes this lock within the dynamic linker's.
    let (owner, loaded) = (libraries::owner_of(code), LOADED.lock().clone());
    let Some(own) = loaded.iter().find(|manifest| manifest.owner == owner) else { return Ok(None) };
    let newer = "a newer ncpu-cxx linked these kernels: use the adapter of that release";
    let mut lines = lines_of(own).ok_or_else(|| failure!(UR_RESULT_ERROR_INVALID_BINARY, "{newer}"))?;
    Ok(lines.find_map(|line| {
        let Line::Needs { fingerprint, symbol, library } = line else { return None };
        let offered_by = |manifest| {
            lines_of(manifest)?.find_map(|line| match line {
                Line::Offers { fingerprint, symbols } => {
                    symbols.split(' ').any(|offered| offered == symbol).then_some(fingerprint)
                }
                Line::Needs { .. } => None,
            })
        };
        // The library whose function the host calls must be the one whose device code was copied.
        let definition = libraries::definition_for(code, symbol);
        let definer = definition.and_then(libraries::owner_of);
        let bound = loaded
            .iter()
            .find(|manifest| definer.is_some() && manifest.owner == definer)
            .and_then(offered_by);
        let mut offers = loaded.iter().filter_map(offered_by);
        let has_changed = match (fingerprint, bound) {
            (Some(needed), Some(offered)) => offered != needed,
            (Some(needed), None) => offers.all(|offered| offered != needed),
            // The library had no manifest. If it has one now, it has been linked again.
            (None, _) => offers.next().is_some(),
        };
        has_changed.then(|| library.to_owned())
    }))
}

fn lines_of(manifest: &Manifest) -> Option<impl Iterator<Item = Line<'_>>> {
    manifest::parse(&manifest.text)
}
