//! A folder of compiled objects that many processes share without locks.
//!
//! An entry is a file named by its key. It holds a checksum, the object's size as eight bytes, the object and
//! the compiler's messages. It appears whole, by a rename. The checksum covers the key, so an entry that is
//! damaged or under another's name is a miss. Every other failure is a miss too, and only costs time.

use std::env;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Key;

/// The number is the format's version. The folder is all ours, so trimming removes nothing of the user's.
const FOLDER: &str = "objects-1";
const DEFAULT_MEBIBYTES: u64 = 1024;

#[derive(Clone, Debug, PartialEq)]
pub struct Compiled {
    pub object: Vec<u8>,
    /// Warnings and remarks, which are shown again on a hit.
    pub messages: Vec<u8>,
}

pub struct Cache {
    folder: PathBuf,
    most_bytes: u64,
}

impl Cache {
    /// The cache that `NCPU_CACHE_DIR` and `NCPU_CACHE_SIZE` ask for. Only a size that is no number fails.
    pub fn from_environment() -> Result<Option<Self>, String> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        let mebibytes: u64 = match variable("NCPU_CACHE_SIZE") {
            None => DEFAULT_MEBIBYTES,
            Some(size) => size.to_string_lossy().parse().map_err(|_| {
                format!("NCPU_CACHE_SIZE is {size:?}, but must be a number of MiB, or 0 for no cache")
            })?,
        };
        let parent = variable("NCPU_CACHE_DIR")
            .map(PathBuf::from)
            .or_else(|| Some(Path::new(&variable("XDG_CACHE_HOME")?).join("ncpu")))
            .or_else(|| Some(Path::new(&variable("HOME")?).join(".cache/ncpu")));
        Ok(parent
            .filter(|_| mebibytes > 0)
            .and_then(|parent| Self::open(&parent, mebibytes.saturating_mul(1 << 20))))
    }

    /// `None` if the folder cannot be made, or is not private: its contents become part of users' programs.
    pub fn open(parent: &Path, most_bytes: u64) -> Option<Self> {
        let folder = parent.join(FOLDER);
        fs::create_dir_all(parent).ok()?;
        // It may exist already, which the test below settles.
        let _ = DirBuilder::new().mode(0o700).create(&folder);
        let status = fs::symlink_metadata(&folder).ok()?;
        (status.is_dir() && is_private(&status)).then_some(Self { folder, most_bytes })
    }

    pub fn get(&self, key: &Key) -> Option<Compiled> {
        let mut file = File::open(self.folder.join(key.to_hex())).ok()?;
        // Whoever owns a folder above ours could have replaced it since it was opened.
        file.metadata().ok().filter(is_private)?;
        let mut entry = Vec::new();
        file.read_to_end(&mut entry).ok()?;
        let (checksum, contents) = entry.split_first_chunk::<{ Key::BYTES }>()?;
        if *checksum != key.clone().with(contents).to_bytes() {
            return None;
        }
        let (size, rest) = contents.split_first_chunk()?;
        let (object, messages) = rest.split_at_checked(usize::from_le_bytes(*size))?;
        // The time of the last use decides what is trimmed. A read-only cache still gives hits.
        let _ = file.set_modified(SystemTime::now());
        Some(Compiled { object: object.to_vec(), messages: messages.to_vec() })
    }

    /// Stores an entry if it can. The cache may then be over its size until [`trim`](Self::trim).
    pub fn put(&self, key: &Key, compiled: &Compiled) {
        let contents =
            [&compiled.object.len().to_le_bytes()[..], &compiled.object, &compiled.messages].concat();
        let write = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(&key.clone().with(&contents).to_bytes())?;
            file.write_all(&contents)?;
            file.persist(self.folder.join(key.to_hex()))?;
            Ok(())
        };
        if (Key::BYTES + contents.len()) as u64 <= self.most_bytes {
            let _ = write();
        }
    }

    /// Removes the files that were used longest ago, until the rest fit. What a killed writer left goes so too.
    pub fn trim(&self) {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry.ok()?;
            let status = entry.metadata().ok()?;
            Some((status.modified().ok()?, status.len(), entry.path()))
        };
        let mut files: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().filter_map(describe).collect();
        files.sort_unstable();
        let mut total = 0;
        for (_, bytes, path) in files.into_iter().rev() {
            total += bytes;
            if total > self.most_bytes {
                // Another process may have removed it.
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn is_private(status: &fs::Metadata) -> bool {
    status.uid() == rustix::process::geteuid().as_raw() && status.mode() & 0o022 == 0
}
