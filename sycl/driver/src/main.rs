//! `ncpu-cxx` takes the place of `icpx -fsycl`.
//!
//! DPC++ compiles each source to a *fat object*: host code, with the device code as bitcode in a
//! section of its own. All that is ncpu's happens when linking, where the device code is joined,
//! lowered by the plugin and linked in as ordinary objects.

mod arguments;
mod build;
mod compile;
mod device;
mod elf;
mod jobs;
mod link;
mod lowering;
mod pipeline;
mod process;
mod response_file;
mod toolchain;

use std::process::ExitCode;

use anyhow::Result;

use arguments::{Goal, Invocation, Word};
use process::{Reported, Runner};
use toolchain::Toolchain;

const VERSION: &str = concat!("ncpu-cxx ", env!("CARGO_PKG_VERSION"));
const HELP: &str = include_str!("help.txt");

fn main() -> ExitCode {
    let outcome = run();
    process::end_if_interrupted();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            if !error.is::<Reported>() {
                eprintln!("ncpu-cxx: error: {error:#}");
            }
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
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
        Goal::Link => return pipeline::run(&invocation, &toolchain, &Runner::new(invocation.echo)?),
        Goal::PlainLink if !invocation.words.contains(&Word::Option("-r".into())) => {
            invocation.linker_inputs().try_for_each(device::refuse_kernels)?;
        }
        _ => {}
    }
    compile::whole_invocation(&invocation, &toolchain)?.replace_this_process(invocation.echo)
}
