//! Lowers and compiles the modules of a link, or takes their objects from the cache.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Error, Result};
use ncpu_compile::{Cache, Compiled, Key};

use super::{HOST_TRIPLE, Module};
use crate::build::Build;
use crate::process::{Step, map_in_parallel};
use crate::toolchain::llvm_tool;

pub(super) fn compile(build: &Build, modules: &[Module]) -> Result<Vec<PathBuf>> {
    // These ask for more than the object.
    let shows_work =
        build.runner.is_dry() || build.invocation.save_temps || env::var_os("NCPU_LOG").is_some();
    let cache = if shows_work || modules.is_empty() {
        None
    } else {
        Cache::from_environment().map_err(Error::msg)?
    };
    let cache = cache.and_then(|cache| Some((cache, key_of_tools(build).ok()?)));
    let objects = map_in_parallel(modules, |module| {
        let steps = [opt(build, module), llc(&module.file("lowered.bc"), module.lowering.level())];
        let object = build.folder.join(module.file("lowered.o"));
        match cache.as_ref().filter(|_| !module.lowering.dump_ir) {
            Some((cache, tools)) => {
                let key = tools.clone().with(read(&build.folder.join(&module.code))?);
                let key = module.lowering.opt_options().iter().fold(key, Key::with);
                run_or_fetch(build, &steps, &object, cache, &key)?;
            }
            None => steps.into_iter().try_for_each(|step| super::run(build, step))?,
        }
        Ok(object)
    });
    cache.inspect(|(cache, _)| cache.trim());
    objects
}

/// The builds of ncpu and LLVM, and the processor, which is the target unless `-march` names another.
fn key_of_tools(build: &Build) -> Result<Key> {
    let processors = fs::read_to_string("/proc/cpuinfo")?;
    let features = processors.lines().find(|line| line.starts_with("flags")).context("no flags")?;
    let mut key = Key::default()
        .with(features)
        .with(read(&build.installation.plugin)?)
        .with(read(&env::current_exe()?)?);
    for tool in ["opt", "llc"] {
        // This also gives the processor's name.
        key = key.with(llvm_tool(tool).arg("--version").output()?.stdout);
    }
    Ok(key)
}

fn run_or_fetch(build: &Build, steps: &[Step], object: &Path, cache: &Cache, key: &Key) -> Result<()> {
    if let Some(compiled) = cache.get(key) {
        if !build.runner.is_quiet() {
            eprintln!("ncpu-cxx: {} is from the cache", object.display());
        }
        io::stderr().write_all(&compiled.messages)?;
        return fs::write(object, compiled.object)
            .with_context(|| format!("cannot write {}", object.display()));
    }
    let mut messages = Vec::new();
    for step in steps {
        messages.extend(build.runner.run_recorded(&step.clone().in_folder(build.folder))?);
    }
    cache.put(key, &Compiled { object: read(object)?, messages });
    Ok(())
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn opt(build: &Build, module: &Module) -> Step {
    llvm_tool("opt")
        .arg("-load-pass-plugin")
        .arg(&build.installation.plugin)
        .args(module.lowering.opt_options())
        // Stock LLVM does not know the triple in the module.
        .arg(format!("-mtriple={HOST_TRIPLE}"))
        .args([&module.file("bc"), Path::new("-o"), &module.file("lowered.bc")])
}

/// Writes the object beside `ir`. By default `llc` contracts floating-point arithmetic only where the IR allows it.
pub(super) fn llc(ir: &Path, level: u8) -> Step {
    let llc = llvm_tool("llc").arg(format!("-O{level}")).args(["-relocation-model=pic", "-filetype=obj"]);
    llc.args([ir, Path::new("-o"), &ir.with_extension("o")])
}
