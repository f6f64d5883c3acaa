//! A link of the host code alone. It shows which libraries and members the real one will take,
//! without our having to search as a linker does.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::build::Build;
use crate::link_command::with_user_words;
use crate::process::{self, Step};

pub struct Trial {
    pub output: PathBuf,
    step: Step,
    outcome: std::process::Output,
    dependency_file: PathBuf,
}

impl Trial {
    pub fn run(build: &Build, host_objects: &[&Path]) -> Result<Self> {
        let output = build.folder.join("trial");
        let dependency_file = output.with_extension("d");
        let step = with_user_words(build, host_objects)
            .args(["-nodefaultlibs", "-Wl,--unresolved-symbols=ignore-all,--strip-debug"])
            .args(["-Xlinker", "--dependency-file", "-Xlinker"])
            .arg(&dependency_file)
            .arg("-o")
            .arg(&output);
        Ok(Self { outcome: build.runner.ask(&step)?, output, step, dependency_file })
    }

    pub fn succeeded(&self) -> bool {
        self.outcome.status.success()
    }

    /// The files that the linker opened, in its order.
    pub fn inputs(&self) -> Result<Vec<PathBuf>> {
        process::check(&self.step, &self.outcome)?;
        if !self.output.exists() {
            return Ok(Vec::new()); // The linker only answered a question, such as `--version`.
        }
        let rules = std::fs::read(&self.dependency_file)?;
        let mut seen = BTreeSet::new();
        // Each has an empty rule to itself. GNU ld writes the name as it is, and lld escapes it.
        let names = rules.split(|&byte| byte == b'\n').filter_map(|line| line.strip_suffix(b":"));
        let paths = names.filter_map(|name| {
            let unescaped: Vec<u8> = name.iter().copied().filter(|&byte| byte != b'\\').collect();
            [name, &unescaped].iter().find_map(|name| Path::new(OsStr::from_bytes(name)).canonicalize().ok())
        });
        Ok(paths.filter(|path| seen.insert(path.clone())).collect())
    }
}
