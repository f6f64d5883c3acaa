//! The order of the steps that build a program or a shared library.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ncpu_compile::{Cache, Compiler, Jobs};

use crate::arguments::Invocation;
use crate::build::Build;
use crate::compile::Compilation;
use crate::device::{self, unit::Unit};
use crate::link;
use crate::process::{Runner, side_by_side};
use crate::toolchain::{Installation, Toolchain};
use crate::trial::Trial;

pub fn run(invocation: &Invocation, toolchain: &Toolchain, runner: &Runner, jobs: Jobs) -> Result<()> {
    let installation = Installation::find()?;
    let compiler = Compiler::new(&installation.prefix, Cache::from_environment()?)?;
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
    run_steps(&Build { invocation, toolchain, installation, runner, jobs, compiler, folder: &folder })
}

fn run_steps(build: &Build) -> Result<()> {
    let (compilations, early_inputs) =
        side_by_side(|| compile_device_halves(build), || inputs_without_host_code(build))?;
    let host_objects: Vec<&Path> = compilations.iter().map(|compilation| &*compilation.object).collect();
    let compile_host_halves = || {
        build.jobs.map(&compilations, |compilation| {
            compilation.host_half.iter().try_for_each(|step| build.runner.run(step))
        })
    };

    let (inputs, lowered) = if let Some(inputs) = early_inputs {
        let lower = || device::lower(build, &units(build, &compilations)?, &inputs);
        let (_, lowered) = side_by_side(compile_host_halves, lower)?;
        (inputs, lowered)
    } else {
        compile_host_halves()?;
        let mut units = units(build, &compilations)?;
        let trial = Trial::run(build, &host_objects)?;
        device::archives::add_members(build, &trial, &host_objects, &mut units)?;
        let inputs = trial.inputs()?;
        let lowered = device::lower(build, &units, &inputs)?;
        (inputs, lowered)
    };
    link::program(build, &host_objects, &lowered, &inputs)
}

/// The files that the linker will open besides the sources' objects. `None` if the kernels must wait for
/// the host code, which decides which members of an archive are in the program.
fn inputs_without_host_code(build: &Build) -> Result<Option<Vec<PathBuf>>> {
    if !build.invocation.may_name_libraries() || build.runner.is_dry() {
        return Ok(Some(Vec::new()));
    }
    if build.invocation.sources().next().is_none() {
        return Ok(None); // With no compilation to overlap, a first look gains nothing.
    }
    let trial = Trial::run(build, &[])?;
    if !trial.succeeded() {
        return Ok(None);
    }
    let inputs = trial.inputs()?;
    Ok((!device::archives::may_hold_kernels(build, &inputs)?).then_some(inputs))
}

fn compile_device_halves(build: &Build) -> Result<Vec<Compilation>> {
    let sources: Vec<_> = build.invocation.sources().enumerate().collect();
    build.jobs.map(&sources, |&(index, source)| {
        let compilation = Compilation::plan(build, source, index)?;
        build.runner.run_dpcpp(compilation.device_half.clone())?;
        Ok(compilation)
    })
}

/// The device code of the sources and objects on the command line.
fn units(build: &Build, compilations: &[Compilation]) -> Result<Vec<Unit>> {
    let mut units = Vec::new();
    for compilation in compilations {
        if compilation.is_in_halves || build.runner.is_dry() {
            units.push(Unit::of_bitcode(build, &compilation.device_output));
        } else {
            units.extend(Unit::of_object(build, &compilation.object)?);
        }
    }
    for input in build.invocation.linker_inputs() {
        units.extend(Unit::of_object(build, input)?);
    }
    Ok(units)
}
