//! `ncpu-cxx` takes the place of `icpx -fsycl`.
//!
//! DPC++ compiles each source to a *fat object*: host code, with the device code as bitcode in a
//! section of its own. All that is ncpu's happens when linking, where the device code is joined,
//! lowered by the plugin and linked in as ordinary objects.

#![deny(unsafe_code)]

mod arguments;
mod as_icpx;
mod build;
mod compile;
mod device;
mod elf;
mod job_server;
mod jobs;
mod link;
mod link_command;
mod lowering;
mod pipeline;
mod process;
mod progress;
mod response_file;
mod toolchain;
mod trial;

use std::fs::Metadata;
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, bail};
use ncpu_compile::Jobs;

use arguments::{Goal, Invocation, Word};
use process::{Echo, Reported, Runner};
use toolchain::Toolchain;

const VERSION: &str = concat!("ncpu-cxx ", env!("CARGO_PKG_VERSION"));
const HELP: &str = include_str!("help.txt");

fn main() -> ExitCode {
    let mut words = std::env::args_os().skip(1);
    let outcome = match words.next() {
        Some(word) if word == as_icpx::OPTION => as_icpx::run(words),
        _ => run(job_server::inherited()),
    };
    process::end_if_interrupted();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            if !error.is::<Reported>() {
                // The error may be that standard error cannot be written.
                _ = writeln!(std::io::stderr(), "ncpu-cxx: error: {error:#}");
            }
            ExitCode::FAILURE
        }
    }
}

fn run(job_server: Option<jobserver::Client>) -> Result<()> {
    let mut invocation = Invocation::parse(std::env::args_os().skip(1))?;
    match invocation.goal {
        Goal::Help => return process::print(HELP),
        // Build systems take the first version on standard output for the compiler's.
        Goal::Version => eprintln!("{VERSION}"),
        _ => {}
    }
    let toolchain = Toolchain::find()?;
    invocation.consult(&toolchain)?;
    match invocation.goal {
        Goal::Link => {
            let jobs = job_server.map_or(Ok(Jobs::on_all_cores()), Jobs::under)?;
            return pipeline::run(&invocation, &toolchain, &Runner::new(invocation.echo)?, jobs);
        }
        Goal::PlainLink if !invocation.words.contains(&Word::Option("-r".into())) => {
            return link_without_sycl(&invocation, &toolchain);
        }
        _ => {}
    }
    compile::whole_invocation(&invocation, &toolchain)?.replace_this_process(invocation.echo)
}

/// Only the result shows which members of archives the linker took, so it is checked for kernels too.
fn link_without_sycl(invocation: &Invocation, toolchain: &Toolchain) -> Result<()> {
    invocation.linker_inputs().try_for_each(device::refuse_kernels)?;
    let output = invocation.link_output();
    let time_of_output = || output.metadata().ok().filter(Metadata::is_file)?.modified().ok();
    let before = time_of_output();
    Runner::new(Echo::Run)?.run(&compile::whole_invocation(invocation, toolchain)?)?;
    // A command that only asks a question, as with `-###`, leaves an older output alone.
    if time_of_output() != before && device::has_linked_kernels(output) {
        std::fs::remove_file(output)?;
        bail!("an input of {} has kernels, which a link without -fsycl would leave out", output.display());
    }
    Ok(())
}
