//! `ncpu-clc`: compiles OpenCL C to an object for the CPU.

#![forbid(unsafe_code)]

mod arguments;

use std::io::{self, IsTerminal, Write};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use ncpu_compile::{Compiler, Error};
use ncpu_protocol::steps::{CompileOpenClC, Lower, Source, Step};

use crate::arguments::{Invocation, USAGE};

fn main() -> ExitCode {
    let Err(error) = compile() else { return ExitCode::SUCCESS };
    // Clang and the passes have said why.
    if !matches!(error.downcast_ref(), Some(Error::Refused(_))) {
        let _ = writeln!(io::stderr(), "ncpu-clc: {error:#}");
    }
    ExitCode::FAILURE
}

fn compile() -> Result<()> {
    let Some(Invocation { source, object, mut for_clang, plan }) = Invocation::read(env::args_os().skip(1))?
    else {
        return Ok(io::stdout().write_all(USAGE.as_bytes())?);
    };
    ensure!(source.is_file(), "{}: no such file", source.display());
    ensure!(!is_same_file(&source, &object), "{} is the source, and would be overwritten", object.display());
    if io::stderr().is_terminal() {
        for_clang.insert(0, b"-fcolor-diagnostics".to_vec());
    }

    // A build system decides what to compile again, and wants the files that options such as `-MD` write.
    let compiler = Compiler::new(&ncpu_compile::own_prefix()?, None)?;
    let source = Source::Path(source.into_os_string().into_vec());
    let step =
        CompileOpenClC { source, headers: Vec::new(), level: plan.options.level, arguments: for_clang };
    let bitcode = run(&compiler, step)?.bitcode;
    let code = run(&compiler, Lower { bitcode, plan })?.code;
    if object.as_os_str() == "-" {
        return Ok(io::stdout().write_all(&code)?);
    }
    fs::write(&object, code)
        // A build system would take part of an object for a whole one.
        .inspect_err(|_| _ = object.is_file().then(|| fs::remove_file(&object)))
        .with_context(|| format!("cannot write {}", object.display()))
}

fn run<S: Step>(compiler: &Compiler, step: S) -> Result<S::Product, Error> {
    let made = compiler.run(step, &());
    let _ = io::stderr().write_all(made.as_ref().map_or_else(Error::messages, |made| &made.messages));
    Ok(made?.product)
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    let identity = |path: &Path| path.metadata().ok().map(|status| (status.dev(), status.ino()));
    identity(one) == identity(other)
}
