//! The environment variables, and the folders that they name.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Is set for a program that `ncpu` runs, to the kind of device that ncpu says it is: `cpu` or `gpu`.
pub const RUN: &str = "NCPU_RUN";
/// `TOOL:FOLDER`, where the folder is the journal.
pub const JOURNAL: &str = "NCPU_JOURNAL";
/// The folder in the cache's that holds the libraries of kernels for debuggers and profilers.
pub const CODE_FOLDER: &str = "code-1";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Check,
    CheckAllRaces,
    Profile,
}

impl Tool {
    const ALL: [Tool; 3] = [Tool::Check, Tool::CheckAllRaces, Tool::Profile];

    fn prefix(self) -> &'static str {
        match self {
            Tool::Check => "check:",
            Tool::CheckAllRaces => "check-all-races:",
            Tool::Profile => "profile:",
        }
    }

    /// The value of [`JOURNAL`].
    pub fn with_journal(self, folder: &Path) -> OsString {
        [self.prefix().as_ref(), folder.as_os_str()].into_iter().collect()
    }

    /// The tool under which this process runs, and the journal.
    pub fn from_environment() -> Option<(Tool, PathBuf)> {
        use std::os::unix::ffi::OsStrExt;
        let value = variable(JOURNAL)?;
        Self::ALL.into_iter().find_map(|tool| {
            let folder = value.as_bytes().strip_prefix(tool.prefix().as_bytes())?;
            Some((tool, std::ffi::OsStr::from_bytes(folder).into()))
        })
    }

    pub fn checks(self) -> bool {
        self != Tool::Profile
    }
}

/// An empty variable counts as unset.
pub fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

/// Under `ncpu run`, a request for any kind of device gets ncpu's.
pub fn is_any_device() -> bool {
    variable(RUN).is_some()
}

pub fn poses_as_gpu() -> bool {
    variable(RUN).is_some_and(|kind| kind == "gpu")
}

/// ncpu uses only folders of its own in this one.
pub fn cache_folder() -> Option<PathBuf> {
    (variable("NCPU_CACHE_DIR").map(PathBuf::from))
        .or_else(|| Some(Path::new(&variable("XDG_CACHE_HOME")?).join("ncpu")))
        .or_else(|| Some(Path::new(&variable("HOME")?).join(".cache/ncpu")))
}
