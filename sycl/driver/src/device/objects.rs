//! Has `ncpu-compile` make the objects of a link.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use ncpu_compile::{Error, Made};
use ncpu_protocol::steps::{Assemble, Plan, Step};

use super::modules::Module;
use crate::build::Build;
use crate::process::{self, Reported};
use crate::progress::Progress;

/// One object for each piece of the modules.
pub(super) fn compile(build: &Build, modules: &[Module]) -> Result<Vec<PathBuf>> {
    if !build.runner.is_quiet() {
        let compiler = build.compiler.path().display();
        for Module { code, lowering, .. } in modules {
            let Plan { options, remarks, missed_remarks, .. } = lowering.plan()?;
            let [remarks, missed] =
                [("-Rpass", remarks), ("-Rpass-missed", missed_remarks)].map(|(option, passes)| {
                    passes.map(|passes| format!(" {option}={passes:?}")).unwrap_or_default()
                });
            eprintln!(" # {compiler} lowers {code} with ncpu<{options}>{remarks}{missed}");
        }
    }
    if build.runner.is_dry() {
        return Ok(Vec::from_iter(
            (0..modules.len()).map(|index| build.folder.join(format!("kernels-{index}.o"))),
        ));
    }

    let progress = Progress::new(!build.runner.is_quiet());
    let split = build.jobs.map(modules, |module| {
        let keeps_ir = module.lowering.dump_ir || build.invocation.save_temps;
        let (bitcode, mut plan) =
            (build.read_bytes(&module.code)?, Plan { keeps_ir, ..module.lowering.plan()? });
        plan.options.carrier = Some(build.compiler.build());
        build.compiler.split(bitcode, Some(module.kernels.clone()), plan, &progress).or_else(report)
    })?;
    let pieces = Vec::from_iter(split.iter().flat_map(|module| &module.pieces));
    progress.show(&pieces, || build.compiler.compile_all(&pieces, &build.jobs, &progress)).or_else(report)?;

    let mut objects = Vec::new();
    for (module, split) in modules.iter().zip(&split) {
        io::stderr().write_all(&split.messages)?;
        for piece in &split.pieces {
            let Made { product, messages, .. } = piece.lowered().expect("all have been compiled");
            let (stem, ir) =
                (format!("kernels-{}", objects.len()), product.ir.as_deref().unwrap_or_default());
            io::stderr().write_all(messages)?;
            if module.lowering.dump_ir {
                io::stdout().write_all(ir)?;
            }
            if build.invocation.save_temps {
                build.write(&format!("{stem}.bc"), piece.bitcode())?;
                build.write(&format!("{stem}.lowered.ll"), ir)?;
            }
            objects.push(build.write(&format!("{stem}.o"), &product.code)?);
        }
    }
    progress.list_slowest();
    Ok(objects)
}

/// Makes `STEM.o` of the host's IR, which is text or bitcode.
pub(super) fn assemble(build: &Build, stem: &str, ir: Vec<u8>) -> Result<PathBuf> {
    let name = format!("{stem}.o");
    if build.runner.is_dry() {
        return Ok(build.folder.join(name));
    }
    // This waits for a slot of the job server.
    let objects = build.jobs.map(&[ir], |ir| run(build, Assemble(ir.clone())))?;
    build.write(&name, &objects[0])
}

/// The IR of a constant, called `@NAME`, that lies in a section of its own.
pub(super) fn section_ir(name: &str, section: &str, contents: &[u8]) -> Vec<u8> {
    let mut ir = format!("@{name} = private constant [{} x i8] c\"", contents.len()).into_bytes();
    for &byte in contents {
        if byte.is_ascii_alphanumeric() {
            ir.push(byte)
        } else {
            write!(ir, "\\{byte:02x}").expect("a vector can grow")
        }
    }
    [ir, format!("\", section \"{section}\", align 1\n").into_bytes()].concat()
}

pub(super) fn run<S: Step>(build: &Build, step: S) -> Result<S::Product> {
    let made = build.compiler.run(step, &Progress::new(false)).or_else(report)?;
    io::stderr().write_all(&made.messages)?;
    Ok(made.product)
}

fn report<T>(error: Error) -> Result<T> {
    io::stderr().write_all(error.messages())?;
    if matches!(error, Error::Refused(_)) || process::is_interrupted() {
        bail!(Reported)
    } else {
        bail!(error)
    }
}
