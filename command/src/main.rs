//! `ncpu`: runs, checks and profiles any OpenCL or SYCL program.
//!
//! It tells ncpu's libraries in the program what to do through the environment (`launch`), and reads what they
//! have seen from the `journal`. So it also follows the program's children, and loses nothing when one crashes.

#![deny(unsafe_code)]

mod arguments;
mod cache;
mod check;
mod child;
mod doctor;
mod installation;
mod journal;
mod launch;
mod output;
mod profile;
mod vendors;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::arguments::{Action, Arguments};
use crate::launch::NotStarted;
use crate::output::{plain, say};

/// As `env` and `timeout` do, it keeps its own failures apart from the program's.
const OWN_FAILURE: u8 = 125;

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(mistake) if mistake.use_stderr() => {
            let _ = mistake.print();
            return OWN_FAILURE.into();
        }
        Err(help) => help.exit(),
    };
    act(arguments.action).unwrap_or_else(|error| {
        say(&plain(&format!("ncpu: {error:#}")));
        error.downcast_ref().map_or(OWN_FAILURE, NotStarted::status).into()
    })
}

fn act(action: Action) -> Result<ExitCode> {
    match action {
        Action::Run { device, command } => Err(launch::become_program(&device, &command)),
        Action::Check(options) => check::run(&options),
        Action::Profile(options) => profile::run(&options),
        Action::Doctor { ask } => ask.map_or_else(doctor::run, |library| Ok(doctor::answer(&library))),
        Action::Cache { action } => cache::run(action.unwrap_or_default()),
        Action::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "ncpu", &mut script);
            io::Write::write_all(&mut io::stdout(), &script)?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
