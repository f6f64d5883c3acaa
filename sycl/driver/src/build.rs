//! What all steps of one link share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ncpu_compile::{Compiler, Jobs};

use crate::arguments::Invocation;
use crate::process::Runner;
use crate::toolchain::{Installation, Toolchain};

pub struct Build<'a> {
    pub invocation: &'a Invocation,
    pub toolchain: &'a Toolchain,
    pub installation: Installation,
    pub runner: &'a Runner,
    pub jobs: Jobs,
    pub compiler: Compiler,
    /// Where intermediate files go. Absolute.
    pub folder: &'a Path,
}

impl Build<'_> {
    /// Reads an intermediate file.
    pub fn read(&self, name: &str) -> Result<String> {
        let path = self.folder.join(name);
        std::fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn read_bytes(&self, name: &str) -> Result<Vec<u8>> {
        let path = self.folder.join(name);
        std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Writes an intermediate file.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<PathBuf> {
        let path = self.folder.join(name);
        std::fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}
