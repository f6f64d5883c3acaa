//! The one [`Compiler`] of a driver in a user's process, which is made when it is first needed.

use std::fs::File;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};

use ncpu_abi::tuning::{Bench, Work, Workshop};
use once_cell::race::OnceBox;

use crate::cache::Cache;
use crate::compiler::Compiler;
use crate::error::Error;
use crate::sys;

/// No thread ever waits for this, so a `fork` cannot leave it locked.
static COMPILER: OnceBox<Compiler> = OnceBox::new();
static PREFIX: OnceBox<PathBuf> = OnceBox::new();

/// The installation to which the library with this code belongs.
pub struct Installation;

impl Installation {
    /// The loader may know this library by a relative path, so call this before the program can change its working folder.
    pub fn locate() -> &'static Self {
        Self::prefix();
        &Self
    }

    fn prefix() -> &'static Path {
        let find = || Some(std::fs::canonicalize(sys::own_library()?).ok()?.parent()?.parent()?.to_owned());
        PREFIX.get_or_init(|| Box::new(find().unwrap_or("/".into())))
    }

    pub fn with_compiler<T>(work: impl FnOnce(&Compiler) -> Result<T, Error>) -> Result<T, Error> {
        let _held = hold_standard_descriptors();
        COMPILER
            .get_or_try_init(|| Compiler::new(Self::prefix(), Cache::from_environment()?).map(Box::new))
            .and_then(work)
    }
}

/// Without a compiler the work is dropped, which costs only speed.
impl Workshop for Installation {
    fn in_background(&self, is_urgent: bool, work: Work) {
        let _ = Self::with_compiler(|compiler| compiler.tune_in_background(is_urgent, work));
    }

    fn at_once(&self, work: Work) {
        let _ = Self::with_compiler(|compiler| compiler.tune_at_once(work));
    }

    fn with_cache(&self, work: &mut dyn FnMut(&mut dyn Bench)) {
        let _ = Self::with_compiler(|compiler| {
            work(&mut compiler.bench_without_lane());
            Ok(())
        });
    }
}

/// Fills the standard descriptors that the program has closed, for as long as the result lives. A file that took
/// one of their numbers would get whatever the program prints.
pub fn hold_standard_descriptors() -> Vec<File> {
    let placeholders = std::iter::from_fn(|| File::open("/dev/null").ok());
    placeholders.take_while(|file| file.as_raw_fd() <= libc::STDERR_FILENO).collect()
}
