//! The *manifests* of the executable and the shared libraries that `ncpu-cxx` linked, which each hands over when it
//! is loaded. They show whether the device code that one has copied from a library is still that library's.
//!
//! [`ncpu_runtime::abi::manifest`] gives the format.

use std::ffi::{CStr, c_void};

use ncpu_runtime::abi::manifest::{self, Line};
use ncpu_runtime::fork::{Lazy, Lock};

use crate::ffi::{Result, failure, libraries};
use crate::ur::UR_RESULT_ERROR_INVALID_BINARY;

struct Manifest {
    text: String,
    /// Where it lies in its owner, which removes it from the list before it is unloaded.
    address: usize,
    owner: Option<usize>,
}

static LOADED: Lazy<Lock<Vec<Manifest>>> = Lazy::new(Lock::default);

pub fn add(manifest: &CStr) {
    let (text, start) = (manifest.to_string_lossy().into_owned(), manifest.as_ptr());
    let owner = libraries::owner_of(start.cast());
    LOADED.lock().push(Manifest { text, address: start.addr(), owner });
}

pub fn remove(address: usize) {
    LOADED.lock().retain(|known| known.address != address);
}

/// Fails if the kernels at this address hold a copy of device code that has changed in its library since.
pub fn refuse_stale(code: *const c_void) -> Result {
    let Some(library) = changed_library(libraries::owner_of(code))? else { return Ok(()) };
    Err(failure!(
        UR_RESULT_ERROR_INVALID_BINARY,
        "the device code of {library} has changed since {} was linked. Link that again with ncpu-cxx.",
        libraries::describe(code)
    ))
}

fn changed_library(owner: Option<usize>) -> Result<Option<String>> {
    let loaded = LOADED.lock();
    let Some(own) = loaded.iter().find(|manifest| manifest.owner == owner) else { return Ok(None) };
    let newer = "a newer ncpu-cxx linked these kernels: use the adapter of that release";
    let mut lines = lines_of(own).ok_or_else(|| failure!(UR_RESULT_ERROR_INVALID_BINARY, "{newer}"))?;
    let offers = || {
        loaded.iter().filter_map(lines_of).flatten().filter_map(|line| match line {
            Line::Offers { fingerprint, symbols } => Some((fingerprint, symbols)),
            Line::Needs { .. } => None,
        })
    };
    Ok(lines.find_map(|line| {
        let Line::Needs { fingerprint, symbol, library } = line else { return None };
        let has_changed = match fingerprint {
            Some(needed) => offers().all(|(offered, _)| offered != needed),
            // The library had no manifest. If it has one now, it has been linked again.
            None => offers().any(|(_, symbols)| symbols.split(' ').any(|offered| offered == symbol)),
        };
        has_changed.then(|| library.to_owned())
    }))
}

fn lines_of(manifest: &Manifest) -> Option<impl Iterator<Item = Line<'_>>> {
    manifest::parse(&manifest.text)
}
