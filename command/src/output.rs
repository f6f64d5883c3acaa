//! Text for people, and files for other programs.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Prints a line on standard error, in one piece, since the program may be printing too.
pub fn say(line: &str) {
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Users' text, in which nothing can act on a terminal.
pub fn plain(text: &str) -> String {
    let shown = |character: char| match character {
        '\t' => " ".to_owned(),
        _ if character.is_control() => character.escape_default().to_string(),
        _ => character.to_string(),
    };
    text.chars().map(shown).collect()
}

pub fn counted(count: u64, one: &str, several: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { several })
}

pub fn duration(nanos: u64) -> String {
    scaled(nanos, 1000.0, &["ns", "us", "ms", "s"])
}

pub fn size(bytes: u64) -> String {
    scaled(bytes, 1024.0, &["B", "KiB", "MiB", "GiB", "TiB"])
}

/// About three digits, and a unit.
fn scaled(amount: u64, step: f64, units: &[&str]) -> String {
    let (mut amount, mut unit) = (amount as f64, 0);
    while amount >= step - 0.5 && unit + 1 < units.len() {
        (amount, unit) = (amount / step, unit + 1);
    }
    let decimals = if unit == 0 || amount >= 99.95 { 0 } else { 1 + usize::from(amount < 9.995) };
    format!("{amount:.decimals$} {}", units[unit])
}

/// Where a report goes. It is tried before the program runs, so that a wrong path costs no run.
pub enum Destination {
    /// `-`.
    StandardOutput,
    /// It stays as it is until there are new contents, and is then opened again, since the program may have replaced it.
    File(PathBuf),
    /// A pipe, a device, or the file that takes our own output. What it already has is kept.
    Stream(File, PathBuf),
}

impl Destination {
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::StandardOutput);
        }
        Self::try_path(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn try_path(path: &Path) -> io::Result<Self> {
        if File::create_new(path).is_ok() {
            return fs::remove_file(path).map(|()| Self::File(path.to_owned()));
        }
        let file = File::options().write(true).create(true).truncate(false).open(path)?;
        let status = file.metadata()?;
        Ok(match own_output_to(&status) {
            _ if !status.is_file() => Self::Stream(file, path.to_owned()),
            Some(output) => Self::Stream(output, path.to_owned()),
            None => Self::File(path.to_owned()),
        })
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(self, Self::StandardOutput)
    }

    pub fn write(self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let buffered = |target: &mut dyn Write| {
            let mut target = BufWriter::new(target);
            contents(&mut target).and_then(|()| target.flush())
        };
        let (file, path) = match self {
            Self::StandardOutput => return buffered(&mut io::stdout()).context("cannot write the report"),
            Self::File(path) => (File::create(&path), path),
            Self::Stream(file, path) => (Ok(file), path),
        };
        file.and_then(|mut file| buffered(&mut file))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Standard output or standard error, if it goes to this file.
fn own_output_to(file: &Metadata) -> Option<File> {
    let outputs = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    let is_same = |status: Metadata| (status.dev(), status.ino()) == (file.dev(), file.ino());
    outputs.into_iter().flatten().map(File::from).find(|output| output.metadata().is_ok_and(is_same))
}

#[test]
fn amounts_have_three_digits() {
    assert_eq!(
        [999, 1000, 12_345, 999_700, 5_000_000_000_000].map(duration),
        ["999 ns", "1.00 us", "12.3 us", "1.00 ms", "5000 s"]
    );
    assert_eq!(size(3 << 19), "1.50 MiB");
}

#[test]
fn control_characters_are_spelt_out() {
    assert_eq!(plain("é\t\u{1b}[2J\r"), "é \\u{1b}[2J\\r");
}
