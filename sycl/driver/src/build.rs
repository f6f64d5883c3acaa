//! The order of the steps that build a program or a shared library.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::arguments::Invocation;
use crate::compile::Compilation;
use crate::device::{self, Unit};
use crate::link;
use crate::process::{Runner, map_in_parallel, side_by_side};
use crate::toolchain::{Installation, Toolchain};

/// What all steps of one build share.
pub struct Build<'a> {
    pub invocation: &'a Invocation,
    pub toolchain: &'a Toolchain,
    pub installation: Installation,
    pub runner: &'a Runner,
    /// Where intermediate files go. Absolute.
    pub folder: &'a Path,
}

pub fn program(invocation: &Invocation, toolchain: &Toolchain, runner: &Runner) -> Result<()> {
    let installation = Installation::find()?;
    let temporary = tempfile::Builder::new().prefix("ncpu-cxx-").tempdir();
    let temporary = temporary.context("cannot make a temporary folder; is TMPDIR right?")?;
    let mut folder = std::path::absolute(temporary.path())?;
    if invocation.save_temps && !runner.is_dry() {
        folder = std::path::absolute(OsString::from_iter([
            invocation.link_output().as_os_str(),
            ".ncpu".as_ref(),
        ]))?;
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }
    Build { invocation, toolchain, installation, runner, folder: &folder }.run()
}

impl Build<'_> {
    fn run(&self) -> Result<()> {
        let (compilations, needs_host_objects) =
            side_by_side(|| self.compile_device_halves(), || device::archives::may_hold_kernels(self))?;
        let host_objects: Vec<&Path> = compilations.iter().map(|compilation| &*compilation.object).collect();
        let compile_host_halves = || {
            map_in_parallel(&compilations, |compilation| {
                compilation.host_half.iter().try_for_each(|step| self.runner.run(step))
            })
        };

        let device_objects = if needs_host_objects {
            // The host code decides which members of an archive are in the program.
            compile_host_halves()?;
            let mut units = self.units(&compilations)?;
            device::archives::add_members(self, &host_objects, &mut units)?;
            device::lower(self, &units)?
        } else {
            side_by_side(compile_host_halves, || device::lower(self, &self.units(&compilations)?))?.1
        };
        link::program(self, &host_objects, &device_objects)
    }

    fn compile_device_halves(&self) -> Result<Vec<Compilation>> {
        let sources: Vec<_> = self.invocation.sources().enumerate().collect();
        map_in_parallel(&sources, |&(index, source)| {
            let compilation = Compilation::plan(self, source, index)?;
            self.runner.run_dpcpp(compilation.device_half.clone())?;
            Ok(compilation)
        })
    }

    /// The device code of the sources and objects on the command line.
    fn units(&self, compilations: &[Compilation]) -> Result<Vec<Unit>> {
        let mut units = Vec::new();
        for compilation in compilations {
            if compilation.is_in_halves || self.runner.is_dry() {
                units.push(Unit::of_bitcode(self, &compilation.device_output));
            } else {
                units.extend(Unit::of_object(self, &compilation.object)?);
            }
        }
        for input in self.invocation.linker_inputs() {
            units.extend(Unit::of_object(self, input)?);
        }
        Ok(units)
    }

    /// Writes an intermediate file.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<PathBuf> {
        let path = self.folder.join(name);
        std::fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}
