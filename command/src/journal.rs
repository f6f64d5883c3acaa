//! Reads the journal while the program's processes write it.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{self, Path};

use anyhow::{Context, Result, ensure};
use borsh::BorshDeserialize;
use ncpu_journal::{FORMAT, Header, Record};
use tempfile::TempDir;

/// Dropping it removes the folder.
pub struct Journal {
    folder: TempDir,
    /// How much of each chunk has been read.
    lengths: HashMap<OsString, u64>,
}

impl Journal {
    pub fn new() -> Result<Self> {
        let parent = std::env::temp_dir();
        // The records hold the program's source and bitcode.
        let private = Permissions::from_mode(0o700);
        let folder = path::absolute(&parent).and_then(|parent| {
            tempfile::Builder::new().prefix("ncpu-").permissions(private).tempdir_in(parent)
        });
        let folder = folder.with_context(|| {
            format!("cannot make a folder in {}; TMPDIR can name another", parent.display())
        })?;
        Ok(Self { folder, lengths: HashMap::new() })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Gives `take` the records that are new. Those of one process come in their order.
    pub fn read(&mut self, take: &mut impl FnMut(u64, Record)) -> Result<()> {
        let list =
            fs::read_dir(self.folder()).and_then(|files| files.map(|file| Ok(file?.file_name())).collect());
        let mut names: Vec<_> = list.with_context(|| format!("cannot read {}", self.folder().display()))?;
        names.sort();
        names
            .into_iter()
            .try_for_each(|name| self.read_chunk(name, take).context("cannot read what the program reported"))
    }

    fn read_chunk(&mut self, name: OsString, take: &mut impl FnMut(u64, Record)) -> Result<()> {
        let path = self.folder().join(&name);
        let file = File::open(&path)?;
        let word = |word: Header| {
            let mut bytes = [0; 8];
            // A chunk that is still being made is short.
            file.read_at(&mut bytes, 8 * word as u64).map(|_| u64::from_ne_bytes(bytes))
        };
        // The system may copy a word while it changes, so it counts only once it has been read twice.
        let settled = |which: fn() -> Header| loop {
            match (word(which())?, word(which())?) {
                (first, second) if first == second => return io::Result::Ok(first),
                _ => {}
            }
        };
        let (is_full, length) = (word(Header::IsFull)? != 0, settled(|| Header::Length)?);
        let known = self.lengths.entry(name.clone()).or_default();
        if length > *known {
            ensure!(word(Header::Format)? == FORMAT, "it uses the libraries of another release of ncpu");
            let mut bytes = vec![0; (length - *known) as usize];
            file.read_exact_at(&mut bytes, Header::BYTES as u64 + *known)?;
            let (process, mut rest) = (word(Header::Process)?, &bytes[..]);
            while !rest.is_empty() {
                take(process, Record::deserialize(&mut rest)?);
            }
            *known = length;
        }
        if is_full {
            fs::remove_file(path)?;
            self.lengths.remove(&name);
        }
        Ok(())
    }
}
