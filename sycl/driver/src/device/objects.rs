//! Has `ncpu-compile` make the objects of a link's modules.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Error, Result, bail};
use ncpu_compile::{Cache, Compiler, Source, Tools};

use super::modules::Module;
use crate::build::Build;
use crate::process::{self, Reported, Step};
use crate::progress::Progress;

pub(super) fn compile(build: &Build, modules: &[Module]) -> Result<Vec<PathBuf>> {
    // These ask for more than the objects.
    let shows_work = build.runner.is_dry()
        || build.invocation.save_temps
        || env::var_os("NCPU_LOG").is_some()
        || modules.iter().any(|module| module.lowering.dump_ir);
    if shows_work || modules.is_empty() {
        as_whole_modules(build, modules)
    } else {
        in_pieces(build, modules)
    }
}

fn as_whole_modules(build: &Build, modules: &[Module]) -> Result<Vec<PathBuf>> {
    let tools = Tools::new(&build.installation.plugin);
    build.jobs.map(modules, |module| {
        for command in tools.commands(&module.file("bc"), &module.lowering.options()) {
            super::run(build, Step::from(&command))?;
        }
        Ok(build.folder.join(module.file("lowered.o")))
    })
}

fn in_pieces(build: &Build, modules: &[Module]) -> Result<Vec<PathBuf>> {
    let cache = Cache::from_environment().map_err(Error::msg)?;
    let compiler = Compiler::new(&build.installation.plugin, cache, build.jobs.clone());
    let read = |module: &Module| {
        fs::read(build.folder.join(&module.code)).with_context(|| format!("cannot read {}", module.code))
    };
    let bitcode: Vec<Vec<u8>> = modules.iter().map(read).collect::<Result<_>>()?;
    let sources = modules.iter().zip(&bitcode);
    let sources = Vec::from_iter(
        sources.map(|(module, bitcode)| Source { bitcode, options: module.lowering.options() }),
    );

    let progress = Progress::new(!build.runner.is_quiet());
    let split = compiler.split(&sources, &progress).or_else(report)?;
    let pieces = Vec::from_iter(split.iter().flat_map(|module| &module.pieces));
    let compiled = progress.show(&pieces, || compiler.compile(&pieces, &progress)).or_else(report)?;

    let of_modules = split.iter().map(|module| &module.messages);
    for messages in of_modules.chain(compiled.iter().map(|piece| &piece.messages)) {
        io::stderr().write_all(messages)?;
    }
    progress.list_slowest();
    let objects = compiled.iter().enumerate();
    objects.map(|(index, piece)| build.write(&format!("kernels-{index}.o"), &piece.object)).collect()
}

fn report<T>(error: ncpu_compile::Error) -> Result<T> {
    if let ncpu_compile::Error::Tool { status, messages, .. } = &error {
        io::stderr().write_all(messages)?;
        if status.code().is_some() && !messages.is_empty() {
            bail!(Reported);
        }
    }
    if process::is_interrupted() { bail!(Reported) } else { bail!(error) }
}
