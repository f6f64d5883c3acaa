//! Where the rest of ncpu is, and DPC++.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ncpu_journal::variables::variable;

pub const DRIVER: &str = "lib/libncpu_opencl.so";
pub const ADAPTER: &str = "libur_adapter_native_cpu.so.0";

pub fn prefix() -> Result<PathBuf> {
    ncpu_compile::own_prefix().context("cannot find where ncpu is installed")
}

/// The root of the DPC++ whose `lib` holds this library. It looks where `ncpu-cxx` does.
pub fn dpcpp_with(library: &str) -> Option<PathBuf> {
    let path = variable("PATH").unwrap_or_default();
    let root_of =
        |folder: PathBuf| Some(folder.join("icpx").canonicalize().ok()?.ancestors().nth(2)?.to_owned());
    let data = variable("XDG_DATA_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(Path::new(&variable("HOME")?).join(".local/share")));
    let mut roots = (variable("NCPU_DPCPP").map(PathBuf::from).into_iter())
        .chain(env::split_paths(&path).filter_map(root_of))
        .chain(data.map(|data| data.join("ncpu/dpcpp")));
    roots.find(|root| root.join("lib").join(library).exists())
}
