//! The host link, in which DPC++ sees no SYCL: the kernels are ordinary objects by now.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::arguments::Word;
use crate::build::Build;
use crate::process::{self, Step};
use crate::toolchain::ADAPTER;

/// What lowered code calls.
const KERNEL_LIBRARIES: [&str; 2] = ["-lmvec", "-lm"];

pub fn program(build: &Build, host_objects: &[&Path], device_objects: &[PathBuf]) -> Result<()> {
    let mut step = with_user_words(build.toolchain.compiler(), build, host_objects)
        .args(device_objects)
        .args(KERNEL_LIBRARIES)
        .args(["-lsycl", "-lsycl-devicelib-host"])
        // The SYCL library opens the adapter by name, and finds it already loaded.
        .args(["-Xlinker", "-L", "-Xlinker"])
        .arg(&build.installation.libraries)
        .arg(format!("-Wl,--push-state,--no-as-needed,-l:{ADAPTER},--pop-state"));
    for folder in [&build.installation.libraries, &build.toolchain.libraries()] {
        let name = folder.display();
        ensure!(
            !folder.as_os_str().as_bytes().contains(&b':'),
            "no program can find {name}: its path has a colon"
        );
        step = step.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(folder);
    }
    build.runner.run_dpcpp(step.arg("-o").arg(build.invocation.link_output()))
}

/// The user's command line, with each source replaced by its object, as far as there are any.
fn with_user_words(step: Step, build: &Build, host_objects: &[&Path]) -> Step {
    let mut host_objects = host_objects.iter();
    let words = build.invocation.words.iter().filter_map(|word| match word {
        Word::Option(word) | Word::LinkOption(word) | Word::LinkerInput(word) => Some(word.as_os_str()),
        Word::Source(_) => host_objects.next().map(|object| object.as_os_str()),
        Word::CompileOption(_) => None,
    });
    step.args(words).arg("-Wno-unused-command-line-argument").with_temporary_folder(build.folder)
}

/// A link of the host code alone. It shows which libraries and members the real one will take,
/// without our having to search as a linker does.
pub struct Trial {
    pub output: PathBuf,
    step: Step,
    outcome: std::process::Output,
    dependency_file: PathBuf,
}

impl Trial {
    pub fn run(build: &Build, host_objects: &[&Path]) -> Result<Self> {
        let output = build.folder.join("trial");
        let dependency_file = output.with_extension("d");
        let step = with_user_words(build.toolchain.compiler(), build, host_objects)
            .args(["-nodefaultlibs", "-Wl,--unresolved-symbols=ignore-all,--strip-debug"])
            .args(["-Xlinker", "--dependency-file", "-Xlinker"])
            .arg(&dependency_file)
            .arg("-o")
            .arg(&output);
        Ok(Self { outcome: build.runner.ask(&step)?, output, step, dependency_file })
    }

    pub fn succeeded(&self) -> bool {
        self.outcome.status.success()
    }

    /// The files that the linker opened, in its order.
    pub fn inputs(&self) -> Result<Vec<PathBuf>> {
        process::check(&self.step, &self.outcome)?;
        let rules = std::fs::read(&self.dependency_file)?;
        let mut seen = BTreeSet::new();
        // Each has an empty rule to itself. GNU ld writes the name as it is, and lld escapes it.
        let names = rules.split(|&byte| byte == b'\n').filter_map(|line| line.strip_suffix(b":"));
        let paths = names.filter_map(|name| {
            let unescaped: Vec<u8> = name.iter().copied().filter(|&byte| byte != b'\\').collect();
            [name, &unescaped].iter().find_map(|name| Path::new(OsStr::from_bytes(name)).canonicalize().ok())
        });
        Ok(paths.filter(|path| seen.insert(path.clone())).collect())
    }
}
