//! Where `ncpu-compiler` is, and which build of it that is.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::error::Error;
use crate::key::Key;
use crate::sys;

const UNDER_PREFIX: &str = "libexec/ncpu/ncpu-compiler";
/// The linker puts a hash of the whole file, its build id, within this many bytes of its start.
const HEAD_BYTES: u64 = 4096;
/// The lines of `/proc/cpuinfo` from which LLVM could tell the processor, on x86-64 and on AArch64.
const PROCESSOR_FACTS: [&str; 7] =
    ["vendor_id", "cpu family", "model", "flags", "CPU implementer", "CPU part", "Features"];

pub struct Executable {
    pub path: PathBuf,
    head: Vec<u8>,
}

/// The prefix in whose `bin` the running program lies.
pub fn own_prefix() -> io::Result<PathBuf> {
    let program = fs::canonicalize(env::current_exe()?)?;
    Ok(program.ancestors().nth(2).unwrap_or(Path::new("/")).to_owned())
}

impl Executable {
    pub fn under(prefix: &Path) -> Result<Self, Error> {
        let path = prefix.join(UNDER_PREFIX);
        Ok(Self { head: head(&path)?, path })
    }

    /// Another build might speak another protocol, and its products must not be stored under this one's key.
    pub fn check_unchanged(&self) -> Result<(), Error> {
        if head(&self.path)? == self.head {
            return Ok(());
        }
        let remedy = io::Error::other("start the program again");
        Err(Error::Io(format!("{} has been replaced while this program ran", self.path.display()), remedy))
    }

    /// A word that stands for this build.
    pub fn build(&self) -> String {
        Key::default().with(&self.head).to_hex()
    }

    /// Stands for this build, the processor, and the C library that kernels are linked with.
    pub fn key(&self) -> io::Result<Key> {
        let mut key = Key::default().with(&self.head).with(sys::glibc_version());
        // The first processor is enough, and the kernel is slow to describe many.
        for line in BufReader::new(File::open("/proc/cpuinfo")?).lines() {
            match line? {
                line if line.is_empty() => break,
                line if PROCESSOR_FACTS.iter().any(|fact| line.starts_with(fact)) => key = key.with(line),
                _ => {}
            }
        }
        Ok(key)
    }
}

fn head(path: &Path) -> Result<Vec<u8>, Error> {
    let mut head = Vec::with_capacity(HEAD_BYTES as usize);
    File::open(path)
        .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
        .map_err(|error| Error::Io(format!("cannot read ncpu's compiler, {}", path.display()), error))?;
    Ok(head)
}
