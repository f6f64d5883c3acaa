//! `ncpu-cxx` takes the place of `icpx -fsycl`.
//!
//! DPC++ compiles each source to a *fat object*: host code, with the device code as bitcode in a
//! section of its own. All that is ncpu's happens when linking, where the device code is joined,
//! lowered by the plugin and linked in as ordinary objects.

mod arguments;
mod build;
mod compile;
mod device;
mod link;
mod lowering;
mod pipeline;
mod process;
mod response_file;
mod toolchain;

use std::process::ExitCode;

use anyhow::Result;

use arguments::{Goal, Invocation};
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
    let invocation = Invocation::parse(std::env::args_os().skip(1))?;
    match invocation.goal {
        Goal::Help => return process::print(HELP),
        Goal::Version => process::print(&format!("{VERSION}\n"))?,
        Goal::Compile | Goal::Link => {}
    }
    let toolchain = Toolchain::find()?;
    if invocation.goal == Goal::Link {
        pipeline::run(&invocation, &toolchain, &Runner::new(invocation.echo)?)
    } else {
        compile::whole_invocation(&invocation, &toolchain)?.replace_this_process(invocation.echo)
    }
}
