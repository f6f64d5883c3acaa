//! The pieces of device code that a link joins.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;

use super::fat_object::FatObject;
use crate::build::Build;
use crate::lowering::Lowering;
use crate::process;

/// The device code of one source.
pub struct Unit {
    pub bitcode: PathBuf,
    pub lowering: Lowering,
}

impl Unit {
    /// A source of this very command line.
    pub fn of_bitcode(build: &Build, bitcode: &Path) -> Self {
        Self { bitcode: bitcode.to_owned(), lowering: build.invocation.lowering.clone() }
    }

    pub fn of_object(build: &Build, path: &Path) -> Result<Option<Self>> {
        FatObject::read(path)?.map(|object| Self::extract(build, object)).transpose()
    }

    pub fn extract(build: &Build, object: FatObject) -> Result<Self> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let bitcode =
            build.write(&format!("unit-{}.bc", COUNT.fetch_add(1, Ordering::Relaxed)), &object.bitcode)?;
        Ok(Self { bitcode, lowering: build.invocation.lowering.with_record(&object.record)? })
    }
}

/// The external symbols of bitcode or object files, as far as `llvm-nm` lists them with these options.
pub fn list_symbols(build: &Build, files: &[&Path], options: &[&str]) -> Result<Vec<String>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let step = build
        .toolchain
        .tool("llvm-nm")
        .args(["--just-symbol-name", "--extern-only", "--quiet"])
        .args(options)
        .args(files);
    let output = build.runner.ask(&step)?;
    process::check(&step, &output)?;
    // Where there are several files, each list follows an empty line and the file's name.
    let listing = String::from_utf8_lossy(&output.stdout);
    Ok(listing.lines().filter(|line| !line.is_empty() && !line.ends_with(':')).map(str::to_owned).collect())
}
