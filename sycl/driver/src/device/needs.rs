//! Tracks which symbols the device code of a link still lacks, as more code is added to it.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use super::unit::list_symbols;
use crate::build::Build;

pub struct Needs {
    wanted: HashSet<String>,
    defined: HashSet<String>,
}

impl Needs {
    pub fn new(wanted: HashSet<String>) -> Self {
        Self { wanted, defined: HashSet::new() }
    }

    pub fn add(&mut self, build: &Build, bitcode: &[&Path]) -> Result<()> {
        self.defined.extend(list_symbols(build, bitcode, &["--defined-only"])?);
        self.wanted.extend(list_symbols(build, bitcode, &["--undefined-only"])?);
        Ok(())
    }

    /// Whether code that defines `symbols` supplies one that is lacking. If so, they now count as defined.
    pub fn take(&mut self, symbols: &[String]) -> bool {
        let is_needed =
            symbols.iter().any(|symbol| self.wanted.contains(symbol) && !self.defined.contains(symbol));
        if is_needed {
            self.defined.extend(symbols.iter().cloned());
        }
        is_needed
    }
}
