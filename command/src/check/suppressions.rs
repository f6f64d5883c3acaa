//! The kernels whose faults the user does not want to hear of.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wildmatch::WildMatch;

pub struct Suppressions(Vec<WildMatch>);

impl Suppressions {
    pub fn new(names: &[String], files: &[PathBuf]) -> Result<Self> {
        let mut patterns = Vec::from_iter(names.iter().map(|name| WildMatch::new(name)));
        for path in files {
            let text = read(path).with_context(|| format!("cannot read {}", path.display()))?;
            let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim);
            patterns
                .extend(lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(WildMatch::new));
        }
        Ok(Self(patterns))
    }

    /// A SYCL kernel goes by its symbol, by its name in a report, and by the last word of that.
    pub fn cover(&self, symbol: &[u8]) -> bool {
        let (symbol_text, name) = (String::from_utf8_lossy(symbol), ncpu_names::readable(symbol));
        let names = [
            &*symbol_text,
            &name,
            name.trim_end_matches(ncpu_names::ROUNDED),
            &ncpu_names::innermost(symbol),
        ];
        self.0.iter().any(|pattern| names.iter().any(|name| pattern.matches(name)))
    }
}

fn read(path: &Path) -> Result<String> {
    String::from_utf8(fs::read(path)?).ok().filter(|text| !text.contains('\0')).context("it is not in UTF-8")
}
