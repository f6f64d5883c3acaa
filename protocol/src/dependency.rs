//! What a source's translation took from outside its request. The compiler notes it, and a client tests it before it
//! trusts an entry of the cache.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::{env, fs, io};

use borsh::{BorshDeserialize, BorshSerialize};
use sha2::{Digest, Sha256};

#[derive(BorshSerialize, BorshDeserialize)]
pub enum Dependency {
    /// A path at which nothing was found counts too, since a new file there would hide one that was included.
    Path(Vec<u8>, Found),
    /// Two files with the same contents. `#pragma once` depends on whether they are one file.
    Alike { paths: [Vec<u8>; 2], are_one: bool },
    /// Debug information names it.
    WorkingFolder(Vec<u8>),
    /// The source uses the date or the time.
    Clock,
}

#[derive(Clone, Copy, Debug, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum Found {
    /// With the system's number for the cause.
    Nothing(i32),
    Folder,
    /// With the SHA-256 of its contents.
    File([u8; 32]),
    /// A pipe or a device, which might never end.
    Other,
}

impl Dependency {
    pub fn holds(&self) -> bool {
        match self {
            Self::Path(path, found) => Found::at(path).0 == *found,
            Self::Alike { paths: [one, other], are_one } => {
                (Found::identity_at(one) == Found::identity_at(other)) == *are_one
            }
            Self::WorkingFolder(path) => {
                env::current_dir().is_ok_and(|own| own.as_os_str().as_bytes() == path)
            }
            Self::Clock => false,
        }
    }
}

impl Found {
    /// The device and the inode.
    pub fn identity_at(path: &[u8]) -> [u64; 2] {
        fs::metadata(OsStr::from_bytes(path)).map_or([0; 2], |status| [status.dev(), status.ino()])
    }

    /// What is there, and the contents of a file.
    pub fn at(path: &[u8]) -> (Self, Vec<u8>) {
        let path = OsStr::from_bytes(path);
        let look = || -> io::Result<_> {
            Ok(match fs::metadata(path)? {
                status if status.is_dir() => (Self::Folder, Vec::new()),
                status if status.is_file() => {
                    let contents = fs::read(path)?;
                    (Self::File(Sha256::digest(&contents).into()), contents)
                }
                _ => (Self::Other, Vec::new()),
            })
        };
        look().unwrap_or_else(|error| (Self::Nothing(error.raw_os_error().unwrap_or(0)), Vec::new()))
    }
}
