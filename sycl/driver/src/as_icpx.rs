//! `ncpu-cxx --as-icpx COMMAND...`, which runs a build whose files name `icpx`, and has it find our stand-in.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};

use crate::toolchain::Installation;

pub const OPTION: &str = "--as-icpx";

/// CMake looks for a compiler in the second of these before the first, and oneAPI's `setvars.sh` puts DPC++ in both.
const SEARCH_PATHS: [&str; 2] = ["PATH", "CMAKE_PREFIX_PATH"];

/// Returns only if it fails.
pub fn run(mut words: impl Iterator<Item = OsString>) -> Result<()> {
    let program = words.next().with_context(|| format!("{OPTION} needs a command after it, such as make"))?;
    let folder = Installation::find()?.prefix.join("ncpu-shims");
    let mut command = Command::new(&program);
    for name in SEARCH_PATHS {
        let old = env::var_os(name).filter(|old| !old.is_empty());
        let folders = [folder.clone()].into_iter().chain(old.iter().flat_map(env::split_paths));
        let has_colon = || format!("{} cannot be in {name}: its path has a colon", folder.display());
        command.env(name, env::join_paths(folders).with_context(has_colon)?);
    }
    Err(command.args(words).exec()).with_context(|| format!("cannot run {}", program.display()))
}
