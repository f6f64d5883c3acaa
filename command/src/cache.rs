//! `ncpu cache`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use ncpu_compile::Cache;
use ncpu_journal::variables::{CODE_FOLDER, cache_folder};

use crate::arguments::CacheAction;
use crate::output::{counted, size};

pub fn run(action: CacheAction) -> Result<ExitCode> {
    let folder = cache_folder()
        .context("there is no cache, since none of NCPU_CACHE_DIR, XDG_CACHE_HOME and HOME is set")?;
    let text = match action {
        CacheAction::Show => format!("{}\n{}", folder.display(), describe(&folder)?.join("\n")),
        CacheAction::Clear => clear(&folder)?,
    };
    writeln!(io::stdout(), "{text}")?;
    Ok(ExitCode::SUCCESS)
}

/// Whether `Cache` or the runtime's `kept_code` gives a file this name, if only while writing it.
fn is_ours(name: &str) -> bool {
    let is_hash =
        |text: &str, digits| text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_code = name
        .strip_prefix("kernels-")
        .and_then(|rest| rest.split_once('-'))
        .is_some_and(|(hash, _)| is_hash(hash, 16));
    let is_partial = name.strip_prefix(".tmp").is_some_and(|rest| rest.len() == 6);
    is_code || is_partial || name == "tally" || is_hash(name.trim_end_matches(".lock"), 64)
}

/// Ours, each with its size. A link in the folder's place leads to what is not ours.
fn files_in(folder: &Path) -> Result<Vec<(PathBuf, u64)>> {
    if !fs::symlink_metadata(folder).is_ok_and(|status| status.is_dir()) {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let describe = |entry: fs::DirEntry| {
        Some((entry.path(), entry.metadata().ok().filter(|status| !status.is_dir())?.len()))
    };
    let ours = entries.flatten().filter(|entry| entry.file_name().to_str().is_some_and(is_ours));
    Ok(ours.filter_map(describe).collect())
}

fn total(files: &[(PathBuf, u64)]) -> String {
    size(files.iter().map(|(_, bytes)| bytes).sum())
}

pub fn describe(folder: &Path) -> Result<Vec<String>> {
    let (files, most_bytes) = (files_in(&folder.join(Cache::FOLDER))?, Cache::most_bytes()?);
    let entries = files.iter().filter(|(path, _)| Cache::is_entry(path)).count();
    let mut lines = vec![format!(
        "{}, {} of at most {}",
        counted(entries as u64, "entry", "entries"),
        total(&files),
        size(most_bytes)
    )];
    let kept = files_in(&folder.join(CODE_FOLDER))?;
    if !kept.is_empty() {
        lines.push(format!(
            "{} for debuggers and profilers, {}",
            counted(kept.len() as u64, "file", "files"),
            total(&kept)
        ));
    }
    if most_bytes == 0 {
        lines.push("It is turned off, since NCPU_CACHE_SIZE is 0".to_owned());
    } else if Cache::open(folder, most_bytes).is_none() {
        lines.push(format!(
            "It is not used: {} cannot be made there, or another user could write to it",
            Cache::FOLDER
        ));
    }
    Ok(lines)
}

/// The folder itself is the user's, and may hold other things.
fn clear(folder: &Path) -> Result<String> {
    let files = [files_in(&folder.join(Cache::FOLDER))?, files_in(&folder.join(CODE_FOLDER))?].concat();
    for (path, _) in &files {
        match fs::remove_file(path) {
            // A build that is running may have removed it.
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(cause).with_context(|| format!("cannot remove {}", path.display()));
            }
            _ => {}
        }
    }
    Ok(format!("Removed {} from {}", total(&files), folder.display()))
}
