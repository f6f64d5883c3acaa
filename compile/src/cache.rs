//! A folder of the compiler's products that many processes share.
//!
//! An entry is a file named by its key. It holds a checksum, the product's size as eight bytes, the product and
//! the compiler's messages. It appears whole, by a rename. The checksum covers the key, so an entry that is
//! damaged or under another's name is a miss. Every other failure is a miss too, and only costs time.
//!
//! Two other kinds of file only save time. `KEY.lock` is locked by whoever is making that entry, and its date is
//! that of their latest progress. `tally` holds sizes of eight bytes each, whose sum is at least that of the entries, so that the folder is seldom listed.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ncpu_journal::variables::{cache_folder, variable};

use crate::error::Error;
use crate::key::Key;

/// The number is the format's version. The folder is all ours, so trimming removes nothing of the user's.
const FOLDER: &str = "objects-1";
const TALLY: &str = "tally";
const DEFAULT_MEBIBYTES: u64 = 1024;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub product: Vec<u8>,
    /// Warnings and remarks, which are shown again on a hit.
    pub messages: Vec<u8>,
}

pub struct Cache {
    folder: PathBuf,
    most_bytes: u64,
}

/// The right to make one entry. It ends when this is dropped, or when the process dies.
pub struct Claim(Option<(File, PathBuf)>);

impl Claim {
    /// Tells those who wait for the entry that it is still coming.
    pub fn note_progress(&self) {
        self.0.iter().for_each(|(file, _)| _ = file.set_modified(SystemTime::now()));
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some((file, path)) = &self.0 {
            let _ = fs::remove_file(path);
            // A child that has been forked meanwhile shares the lock, so closing the file is not enough.
            let _ = file.unlock();
        }
    }
}

impl Cache {
    /// The folder that holds the entries, within the one that the user chooses.
    pub const FOLDER: &str = FOLDER;

    /// The cache that `NCPU_CACHE_DIR` and `NCPU_CACHE_SIZE` ask for. Only a size that is no number fails.
    pub fn from_environment() -> Result<Option<Self>, Error> {
        let most_bytes = Self::most_bytes()?;
        Ok(cache_folder().filter(|_| most_bytes > 0).and_then(|parent| Self::open(&parent, most_bytes)))
    }

    /// What `NCPU_CACHE_SIZE` allows.
    pub fn most_bytes() -> Result<u64, Error> {
        let mebibytes: u64 = match variable("NCPU_CACHE_SIZE") {
            None => DEFAULT_MEBIBYTES,
            Some(size) => size.to_string_lossy().parse().map_err(|_| {
                Error::Setting(format!(
                    "NCPU_CACHE_SIZE is {size:?}, but must be a number of MiB, or 0 for no cache"
                ))
            })?,
        };
        Ok(mebibytes.saturating_mul(1 << 20))
    }

    /// `None` if the folder cannot be made, or is not private: its contents become part of users' programs.
    pub fn open(parent: &Path, most_bytes: u64) -> Option<Self> {
        // The process may change its working folder later.
        let folder = std::path::absolute(parent.join(FOLDER)).ok()?;
        fs::create_dir_all(parent).ok()?;
        // It may exist already, which the test below settles.
        let _ = DirBuilder::new().mode(0o700).create(&folder);
        let status = fs::symlink_metadata(&folder).ok()?;
        (status.is_dir() && is_private(&status)).then_some(Self { folder, most_bytes })
    }

    /// Whether a file of the folder is an entry, by its name.
    pub fn is_entry(path: &Path) -> bool {
        path.file_name().is_some_and(|name| name.len() == 2 * Key::BYTES)
    }

    pub fn get(&self, key: &Key) -> Option<Entry> {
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
        let (product, messages) = rest.split_at_checked(usize::from_le_bytes(*size))?;
        // The time of the last use decides what is trimmed. A read-only cache still gives hits.
        let _ = file.set_modified(SystemTime::now());
        Some(Entry { product: product.to_vec(), messages: messages.to_vec() })
    }

    /// `None` while another thread or process has the claim. Where locks do not work, everyone gets one.
    pub fn claim(&self, key: &Key) -> Option<Claim> {
        let path = self.lock_path(key);
        let Ok(file) = File::options().create(true).append(true).open(&path) else {
            return Some(Claim(None));
        };
        match file.try_lock() {
            Ok(()) => {
                // Its last holder may have removed this file since it was opened, and another may lock a new one.
                let is_current = file.metadata().is_ok_and(|status| status.nlink() > 0);
                is_current.then(|| Claim(Some((file, path))))
            }
            Err(TryLockError::WouldBlock) => None,
            Err(TryLockError::Error(_)) => Some(Claim(Some((file, path)))),
        }
    }

    /// When the holder of the claim last made progress, by its own clock.
    pub fn last_progress(&self, key: &Key) -> Option<SystemTime> {
        fs::metadata(self.lock_path(key)).and_then(|status| status.modified()).ok()
    }

    fn lock_path(&self, key: &Key) -> PathBuf {
        self.folder.join(key.to_hex() + ".lock")
    }

    /// Stores an entry if it can. The cache may then be over its size until [`trim`](Self::trim).
    pub fn put(&self, key: &Key, entry: &Entry) {
        let contents = [&entry.product.len().to_le_bytes()[..], &entry.product, &entry.messages].concat();
        let write = || -> io::Result<()> {
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(&key.clone().with(&contents).to_bytes())?;
            file.write_all(&contents)?;
            file.persist(self.folder.join(key.to_hex()))?;
            Ok(())
        };
        let bytes = (Key::BYTES + contents.len()) as u64;
        if bytes <= self.most_bytes {
            // This comes first, so that what a killed writer leaves is counted too.
            let _ = self.add_to_tally(bytes);
            let _ = write();
        }
    }

    /// If the cache may be over its size, removes the files that were used longest ago, with whatever killed
    /// writers have left. It frees a tenth more than it must, so that the next builds need not list the folder.
    pub fn trim(&self) {
        if self.tally().is_some_and(|bytes| bytes <= self.most_bytes) {
            return;
        }
        // From here on others count what they store, so the listing may miss that.
        let _ = File::create(self.folder.join(TALLY));
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry.ok().filter(|entry| entry.file_name() != TALLY)?;
            let status = entry.metadata().ok()?;
            Some((status.modified().ok()?, status.len(), entry.path()))
        };
        let mut files: Vec<_> =
            fs::read_dir(&self.folder).into_iter().flatten().filter_map(describe).collect();
        files.sort_unstable();
        let mut total: u64 = files.iter().map(|(_, bytes, _)| bytes).sum();
        let goal = if total > self.most_bytes { self.most_bytes - self.most_bytes / 10 } else { total };
        for (_, bytes, path) in files {
            if total > goal {
                // Another process may have removed it.
                let _ = fs::remove_file(path);
                total -= bytes;
            }
        }
        let _ = self.add_to_tally(total);
    }

    /// `None` if it is missing, empty or damaged.
    fn tally(&self) -> Option<u64> {
        let tally = fs::read(self.folder.join(TALLY)).ok()?;
        let (sizes @ [_, ..], []) = tally.as_chunks() else { return None };
        sizes.iter().try_fold(0, |sum: u64, &size| sum.checked_add(u64::from_le_bytes(size)))
    }

    /// Does not make the file, since a new one would leave out the entries that there are.
    fn add_to_tally(&self, bytes: u64) -> io::Result<()> {
        File::options().append(true).open(self.folder.join(TALLY))?.write_all(&bytes.to_le_bytes())
    }
}

fn is_private(status: &fs::Metadata) -> bool {
    status.uid() == rustix::process::geteuid().as_raw() && status.mode() & 0o022 == 0
}
