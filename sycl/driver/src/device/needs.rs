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

    /// The first of `symbols` that is lacking. If there is one, they all count as defined now.
    pub fn take(&mut self, symbols: &[String]) -> Option<String> {
        let needed =
            symbols.iter().find(|&symbol| self.wanted.contains(symbol) && !self.defined.contains(symbol))?;
        self.defined.extend(symbols.iter().cloned());
        Some(needed.clone())
    }
}
