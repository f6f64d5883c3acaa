//! The settings with which a program runs on ncpu.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fmt, io};

use anyhow::{Context, Error, Result, ensure};
use elf::endian::AnyEndian;
use elf::{ElfStream, abi};
use ncpu_compile::{Cache, Overrides};
use ncpu_journal::variables::{RUN, variable};

use crate::arguments::Device;
use crate::installation::{self, ADAPTER, DRIVER};
use crate::vendors;

#[derive(Debug)]
pub struct NotStarted(pub OsString, pub io::Error);

impl NotStarted {
    /// A shell's.
    pub fn status(&self) -> u8 {
        if self.1.kind() == io::ErrorKind::NotFound { 127 } else { 126 }
    }
}

impl fmt::Display for NotStarted {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cannot run '{}': {}", self.0.display(), self.1)
    }
}

impl std::error::Error for NotStarted {}

/// Returns only if it fails.
pub fn become_program(device: &Device, words: &[OsString]) -> Error {
    command(device, words)
        .map_or_else(|error| error, |mut command| NotStarted(words[0].clone(), command.exec()).into())
}

pub fn command(device: &Device, words: &[OsString]) -> Result<Command> {
    let driver = installation::prefix()?.join(DRIVER);
    ensure!(driver.is_file(), "{} is missing: install ncpu again", driver.display());
    // The program would meet these mistakes only in a build log, which it may never show.
    Overrides::get().map_err(Error::msg)?;
    Cache::most_bytes()?;

    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).env(RUN, if device.as_gpu { "gpu" } else { "cpu" });
    match vendors::folder_for(&driver) {
        Some(folder) => command.env("OCL_ICD_VENDORS", folder).env_remove("OCL_ICD_FILENAMES"),
        None => command.env("OCL_ICD_VENDORS", &driver).env("OCL_ICD_FILENAMES", &driver),
    };
    command.env("PYOPENCL_CTX", "ncpu").env("OPENCV_OPENCL_DEVICE", ":CPU:");

    let needs = Needs::of(&words[0]).unwrap_or_default();
    // The adapter overrides these two, but that of an older installation does not.
    let back_end =
        if needs.libraries.iter().any(|library| library == ADAPTER) { "native_cpu" } else { "opencl" };
    command
        .env("ONEAPI_DEVICE_SELECTOR", format!("{back_end}:*"))
        .env("SYCL_DEVICE_ALLOWLIST", format!("BackendName:{back_end}"));
    if let Some(folder) = needs.missing_dpcpp() {
        let folders = library_path().into_iter().chain([folder]);
        command
            .env("LD_LIBRARY_PATH", env::join_paths(folders).context("cannot add DPC++ to LD_LIBRARY_PATH")?);
    }
    Ok(command)
}

fn library_path() -> Vec<PathBuf> {
    variable("LD_LIBRARY_PATH").map(|path| env::split_paths(&path).collect()).unwrap_or_default()
}

/// What an executable tells the dynamic linker.
#[derive(Default)]
struct Needs {
    libraries: Vec<String>,
    folders: Vec<PathBuf>,
}

impl Needs {
    /// `None` for a script.
    fn of(program: &OsStr) -> Option<Self> {
        let path = match program.as_encoded_bytes().contains(&b'/') {
            true => PathBuf::from(program),
            false => env::split_paths(&variable("PATH")?)
                .map(|folder| folder.join(program))
                .find(|path| path.is_file())?,
        };
        let path = path.canonicalize().ok().filter(|path| path.is_file())?;
        let mut file = ElfStream::<AnyEndian, _>::open_stream(File::open(&path).ok()?).ok()?;
        let entries = Vec::from_iter(file.dynamic().ok()??.iter().map(|entry| (entry.d_tag, entry.d_val())));
        let (_, strings) = file.dynamic_symbol_table().ok()??;
        let texts = |tags: &'static [i64]| {
            let chosen = entries.iter().filter(|(tag, _)| tags.contains(tag));
            chosen.filter_map(|&(_, offset)| strings.get(offset as usize).ok())
        };
        let origin = path.parent()?.to_string_lossy();
        let folders = texts(&[abi::DT_RPATH, abi::DT_RUNPATH]).flat_map(|list| list.split(':'));
        Some(Self {
            libraries: texts(&[abi::DT_NEEDED]).map(str::to_owned).collect(),
            folders: folders
                .map(|folder| folder.replace("${ORIGIN}", &origin).replace("$ORIGIN", &origin).into())
                .collect(),
        })
    }

    /// The folder of DPC++'s libraries, if the program would not find them. It also holds common libraries, so no other
    /// program is shown it.
    fn missing_dpcpp(&self) -> Option<PathBuf> {
        let library = self.libraries.iter().find(|library| library.starts_with("libsycl"))?;
        let is_found =
            self.folders.iter().chain(&library_path()).any(|folder| Path::new(folder).join(library).exists());
        installation::dpcpp_with(library).filter(|_| !is_found).map(|root| root.join("lib"))
    }
}
