//! The commands that run `opt` and `llc`, and the identity of those tools.

use std::env;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};

use rustix::io::Errno;

use crate::key::Key;

pub(crate) const OPT: &str = "opt-22";
const LLC: &str = "llc-22";
/// The lines of `/proc/cpuinfo` from which LLVM could tell the processor, on x86-64 and on AArch64.
const PROCESSOR_FACTS: [&str; 7] =
    ["vendor_id", "cpu family", "model", "flags", "CPU implementer", "CPU part", "Features"];

/// How kernels are lowered.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// From 0 to 3.
    pub level: u8,
    /// The other parameters of the pass `ncpu`, such as `cpu=znver3`. None may hold `;`, `,`, `<` or `>`.
    pub parameters: Vec<String>,
    /// Patterns for the passes whose remarks are wanted.
    pub remarks: Option<String>,
    pub missed_remarks: Option<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self { level: 2, parameters: Vec::new(), remarks: None, missed_remarks: None }
    }
}

impl Options {
    /// The options with which `opt` runs this pass of the plugin.
    pub fn for_opt(&self, pass: &str) -> Vec<String> {
        let parameters: String = self.parameters.iter().map(|parameter| format!(";{parameter}")).collect();
        let options = [
            Some(format!("-passes={pass}<O{}{parameters}>", self.level)),
            self.remarks.as_ref().map(|passes| format!("-pass-remarks={passes}")),
            self.missed_remarks.as_ref().map(|passes| format!("-pass-remarks-missed={passes}")),
        ];
        options.into_iter().flatten().collect()
    }
}

/// LLVM's tools on `PATH`, with the plugin.
pub struct Tools {
    plugin: PathBuf,
}

impl Tools {
    pub fn new(plugin: &Path) -> Self {
        Self { plugin: std::path::absolute(plugin).unwrap_or_else(|_| plugin.to_owned()) }
    }

    /// The commands that take a whole module from `STEM.bc` to `STEM.lowered.bc`, and that to `STEM.lowered.o`.
    pub fn commands(&self, bitcode: &Path, options: &Options) -> [Command; 2] {
        let lowered = bitcode.with_extension("lowered.bc");
        let mut opt = self.opt("ncpu", options);
        // Stock LLVM does not know the triple of SYCL's device code.
        opt.arg(format!("-mtriple={}", host_triple())).args([bitcode, Path::new("-o"), &lowered]);
        [opt, Self::llc(&lowered, options.level)]
    }

    /// Writes the object beside `ir`. By default `llc` contracts floating-point arithmetic only where the IR
    /// allows it.
    pub fn llc(ir: &Path, level: u8) -> Command {
        let mut llc = Command::new(LLC);
        llc.arg(format!("-O{level}")).args(["-relocation-model=pic", "-filetype=obj"]);
        llc.args([ir, Path::new("-o"), &ir.with_extension("o")]);
        llc
    }

    pub(crate) fn opt(&self, pass: &str, options: &Options) -> Command {
        let mut opt = Command::new(OPT);
        opt.arg("-load-pass-plugin").arg(&self.plugin).args(options.for_opt(pass));
        opt
    }

    /// Stands for the builds of ncpu and LLVM, and for this processor. It starts no process.
    pub(crate) fn key(&self) -> io::Result<Key> {
        let mut key = Key::default().with(fs::read(&self.plugin)?);
        key =
            Self::llc(Path::new("ir"), 0).get_args().fold(key, |key, word| key.with(word.as_encoded_bytes()));
        // LLVM is too large to read each time, so it is known by sizes and dates.
        let (opt, llc) = (on_path(OPT)?, on_path(LLC)?);
        let library = opt.with_file_name("../lib/libLLVM-22.so");
        for file in [opt, llc].into_iter().chain(Some(library).filter(|library| library.exists())) {
            let status = file.metadata()?;
            key = key.with(format!("{} {}.{}", status.len(), status.mtime(), status.mtime_nsec()));
        }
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

pub(crate) fn host_triple() -> String {
    format!("{}-unknown-linux-gnu", env::consts::ARCH)
}

pub(crate) fn on_path(tool: &str) -> io::Result<PathBuf> {
    let is_program =
        |file: &PathBuf| file.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o111 != 0);
    let path = env::var_os("PATH").unwrap_or_default();
    let found = env::split_paths(&path).map(|folder| folder.join(tool)).find(is_program);
    found.ok_or(io::ErrorKind::NotFound)?.canonicalize()
}

/// A program that ignores SIGCHLD, or reaps every child, takes the status away. Then `has_succeeded` decides.
pub(crate) fn or_if_reaped(
    status: io::Result<ExitStatus>,
    has_succeeded: impl FnOnce() -> bool,
) -> io::Result<ExitStatus> {
    const FAILURE: i32 = 1 << 8;
    match status {
        Err(error) if Errno::from_io_error(&error) == Some(Errno::CHILD) => {
            Ok(ExitStatus::from_raw(if has_succeeded() { 0 } else { FAILURE }))
        }
        status => status,
    }
}
