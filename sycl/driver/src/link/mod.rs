//! The host link, in which DPC++ sees no SYCL: the kernels are ordinary objects by now.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::build::Build;
use crate::device::Lowered;
use crate::toolchain::ADAPTER;
use crate::{elf, link_command};

/// The part of DPC++ that finds the adapters.
const LOADER: &str = "libur_loader.so.0";
/// What lowered code calls.
const KERNEL_LIBRARIES: [&str; 1] = ["-lm"];
/// Libraries of DPC++ that others, such as oneMKL, need without having a run path to them.
#[rustfmt::skip]
const SUPPORT_LIBRARIES: &[&str] = &[
    "libOpenCL.so.1", "libtbb.so.12", "libiomp5.so", "libimf.so", "libsvml.so", "libintlc.so.5", "libirng.so",
];

/// `inputs` are the files that a [`Trial`](crate::trial::Trial) opened.
pub fn program(build: &Build, host_objects: &[&Path], lowered: &Lowered, inputs: &[PathBuf]) -> Result<()> {
    let mut words = link_command::sycl_words(build)?;
    let mkl = mkl_folder(&words, inputs);
    // The SYCL library opens the adapter by name, and finds it already loaded.
    words.extend(["-L".into(), build.installation.libraries.clone().into()]);
    words.extend(["--push-state", "--no-as-needed"].map(OsString::from));
    // The loader must come first. It calls functions of its own that have the same names as the adapter's,
    // and would otherwise get those, and so lose all other back ends.
    words.extend([build.toolchain.libraries().join(LOADER).into(), format!("-l:{ADAPTER}").into()]);
    words.extend(support_libraries(build, inputs)?.into_iter().map(PathBuf::into_os_string));
    words.push("--pop-state".into());
    for folder in [build.installation.libraries.clone(), build.toolchain.libraries()].into_iter().chain(mkl) {
        let name = folder.display();
        ensure!(
            !folder.as_os_str().as_bytes().contains(&b':'),
            "no program can find {name}: its path has a colon"
        );
        words.extend(["-rpath".into(), folder.into()]);
    }
    let link = |words: &[OsString]| {
        let step = link_command::with_user_words(build, host_objects)
            .args(&lowered.objects)
            .args(KERNEL_LIBRARIES)
            .args(words.iter().flat_map(|word| ["-Xlinker".as_ref(), word.as_os_str()]));
        build.runner.run_dpcpp(step.arg("-o").arg(build.invocation.link_output()))
    };
    link(&words)?;
    let dropped = dropped_libraries(build, lowered, inputs)?;
    if dropped.is_empty() {
        return Ok(());
    }
    words.extend(["--push-state", "--no-as-needed"].map(OsString::from));
    for library in dropped {
        words.extend([library.into(), "-rpath".into(), library.parent().unwrap_or(library).into()]);
    }
    words.push("--pop-state".into());
    link(&words)
}

/// The libraries that only kernels use, and that `--as-needed` has therefore left out. They must be loaded all the
/// same, so that the adapter can tell whether their device code has changed.
fn dropped_libraries<'a>(build: &Build, lowered: &'a Lowered, inputs: &[PathBuf]) -> Result<Vec<&'a Path>> {
    let (mut needed, mut dropped) = (Vec::new(), Vec::new());
    let output = Path::new(build.invocation.link_output());
    if lowered.libraries.is_empty() || !output.is_file() {
        return Ok(dropped);
    }
    for file in inputs.iter().map(PathBuf::as_path).chain([output]) {
        needed.extend(elf::needed_libraries(file)?);
    }
    for library in &lowered.libraries {
        let soname = elf::soname(library)?;
        let name = soname.as_deref().map_or(library.as_path(), Path::new).file_name();
        if !needed.iter().any(|needed| Path::new(needed).file_name() == name) {
            dropped.push(library.as_path());
        }
    }
    Ok(dropped)
}

/// A program's run path serves only the libraries that the program itself needs. So it is made to need
/// those of DPC++ that its shared libraries do.
fn support_libraries(build: &Build, inputs: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut needed = Vec::new();
    for input in inputs {
        needed.extend(elf::needed_libraries(input)?);
    }
    let names = SUPPORT_LIBRARIES.iter().filter(|name| needed.iter().any(|needed| needed == *name));
    Ok(names.map(|name| build.toolchain.libraries().join(name)).filter(|path| path.exists()).collect())
}

/// Where the oneMKL is that the link names, by `-qmkl` or by its libraries.
fn mkl_folder(sycl_words: &[OsString], inputs: &[PathBuf]) -> Option<PathBuf> {
    let is_core = |file: &OsStr| file.as_bytes().starts_with(b"libmkl_core.so");
    let by_library = inputs.iter().find(|input| input.file_name().is_some_and(is_core));
    let folders = sycl_words.iter().filter_map(|word| word.as_bytes().strip_prefix(b"-L"));
    let mut by_option = folders.map(|folder| Path::new(OsStr::from_bytes(folder)));
    let folder = by_library.and_then(|library| library.parent());
    folder.or_else(|| by_option.find(|folder| folder.join("libmkl_core.so").exists()))?.canonicalize().ok()
}
