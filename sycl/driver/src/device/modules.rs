//! Decides which modules are lowered, and with which options.
//!
//! Each kernel is lowered as its own source was compiled. One of `sycl-post-link`'s modules may hold kernels of
//! several sources, so it is divided where their options differ. Its image stays whole: that is only a list of kernels.

use std::collections::HashMap;

use anyhow::Result;

use super::table::Row;
use super::unit::{Unit, list_symbols};
use crate::build::Build;
use crate::lowering::Lowering;

pub struct Module<'a> {
    /// The name of its bitcode.
    pub code: String,
    /// The bitcode may hold others too.
    pub kernels: Vec<Vec<u8>>,
    pub lowering: &'a Lowering,
}

/// The rows that have kernels, and the modules that hold those.
pub fn of_rows<'a>(
    build: &'a Build,
    units: &'a [Unit],
    rows: Vec<Row>,
) -> Result<(Vec<Row>, Vec<Module<'a>>)> {
    if build.runner.is_dry() {
        let modules = rows
            .iter()
            .map(|row| Module { code: row.code.clone(), kernels: Vec::new(), lowering: &units[0].lowering })
            .collect();
        return Ok((rows, modules));
    }
    let lowerings = lowerings_by_symbol(build, units)?;
    let lowering_of = |kernel: &str| lowerings.get(kernel).copied().unwrap_or(&units[0].lowering);
    let (mut images, mut modules) = (Vec::new(), Vec::new());
    // Rows that share a module follow each other.
    for rows in rows.chunk_by(|one, next| one.code == next.code) {
        let mut kernels = Vec::new();
        for row in rows {
            let symbols = build.read(&row.symbols)?;
            images.extend((!symbols.trim().is_empty()).then(|| row.clone()));
            kernels.extend(symbols.lines().map(|kernel| (kernel.into(), lowering_of(kernel))));
        }
        modules.extend(divide(&rows[0].code, kernels));
    }
    Ok((images, modules))
}

/// Empty if all units have the same options.
fn lowerings_by_symbol<'a>(build: &Build, units: &'a [Unit]) -> Result<HashMap<String, &'a Lowering>> {
    let mut lowerings = HashMap::new();
    if units.iter().any(|unit| unit.lowering != units[0].lowering) {
        let defined =
            build.jobs.map(units, |unit| list_symbols(build, &[&unit.bitcode], &["--defined-only"]))?;
        // The first definition of a symbol is the one that `llvm-link` keeps.
        for (unit, symbols) in units.iter().zip(defined).rev() {
            lowerings.extend(symbols.into_iter().map(|symbol| (symbol, &unit.lowering)));
        }
    }
    Ok(lowerings)
}

/// One module for each set of options among the kernels of `code`.
fn divide<'a>(code: &str, kernels: Vec<(Vec<u8>, &'a Lowering)>) -> Vec<Module<'a>> {
    let mut modules = Vec::<Module>::new();
    for (kernel, lowering) in kernels {
        match modules.iter_mut().find(|module| module.lowering == lowering) {
            Some(module) => module.kernels.push(kernel),
            None => modules.push(Module { code: code.to_owned(), kernels: vec![kernel], lowering }),
        }
    }
    modules
}
