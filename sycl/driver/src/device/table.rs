//! Runs `sycl-post-link`, and reads the table and the properties that it writes.

use anyhow::{Context, Result};

use crate::build::Build;

pub const HEADING: &str = "[Code|Properties|Symbols]";

/// The names of the files that describe one program image.
#[derive(Clone)]
pub struct Row {
    pub code: String,
    pub properties: String,
    pub symbols: String,
}

impl Row {
    pub fn named(stem: &str) -> Self {
        Self {
            code: format!("{stem}.bc"),
            properties: format!("{stem}.prop"),
            symbols: format!("{stem}.sym"),
        }
    }

    pub fn line(&self) -> String {
        format!("{}|{}|{}", self.code, self.properties, self.symbols)
    }
}

/// Makes modules of `device.bc`, in files whose names start with `stem`. Without a `split` there is one.
pub fn post_link(build: &Build, split: Option<&str>, stem: &str) -> Result<Vec<Row>> {
    let table = format!("{stem}.table");
    let step = build
        .toolchain
        .tool("sycl-post-link")
        .args(split)
        .args(["-spec-const=emulation", "-device-globals", "-properties", "-symbols", "-emit-param-info"])
        .args(["-emit-program-metadata", "-emit-only-kernels-as-entry-points", "device.bc", "-o", &table]);
    // Functions that it misses, such as those of <cmath>, are for the plugin or the linker to supply.
    let is_shown = |line: &str| !line.starts_with("warning: Undefined function ");
    build.runner.run_filtered(&step.in_folder(build.folder), is_shown)?;
    if build.runner.is_dry() {
        return Ok(vec![Row::named(&format!("{stem}_0"))]);
    }
    let row = |line: &str| {
        let [code, properties, symbols] =
            Vec::from_iter(line.split('|').map(str::to_owned)).try_into().ok()?;
        Some(Row { code, properties, symbols })
    };
    let rows = build.read(&table)?.lines().skip(1).map(row).collect::<Option<_>>();
    rows.with_context(|| format!("sycl-post-link wrote a row that is not {HEADING}"))
}

/// The `NAME=VALUE` lines under one heading of a file of properties.
pub fn section<'a>(properties: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    let lines = properties.lines().skip_while(move |line| *line != heading).skip(1);
    lines.take_while(|line| !is_heading(line))
}

pub fn is_heading(line: &str) -> bool {
    line.starts_with('[')
}
