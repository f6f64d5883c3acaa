//! The command line. The comments are its help.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueHint};

/// Runs, checks and profiles OpenCL and SYCL programs on this machine's processor, without changing them.
#[derive(Parser)]
#[command(name = "ncpu", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub action: Action,
}

#[derive(Subcommand)]
pub enum Action {
    /// Run a program with ncpu as its only device
    Run {
        #[command(flatten)]
        device: Device,
        /// The program and its arguments
        #[arg(required = true, trailing_var_arg = true, value_hint = ValueHint::CommandWithArguments)]
        command: Vec<OsString>,
    },
    /// Run a program, and report its kernels' races, bad accesses and uses of unwritten memory
    Check(Check),
    /// Run a program, and then say where its kernels' time went and what held them back
    Profile(Profile),
    /// Say what is installed, and which drivers a program would see
    Doctor {
        /// List the platforms of one loader or driver. It is a process of its own, since a driver may crash.
        #[arg(long, hide = true)]
        ask: Option<OsString>,
    },
    /// Show or clear the cache of compiled kernels
    Cache {
        #[command(subcommand)]
        action: Option<CacheAction>,
    },
    /// Print the script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Device {
    /// Have the device say that it is a GPU, for a program that accepts nothing else
    #[arg(long)]
    pub as_gpu: bool,
}

#[derive(Args)]
pub struct Check {
    /// Write the report as JSON to FILE, or to standard output. The program's output then goes to standard error
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", value_hint = ValueHint::FilePath)]
    pub json: Option<PathBuf>,
    /// Ignore the faults of the kernels with this name, in which * stands for any text. It may be repeated
    #[arg(long, value_name = "KERNEL")]
    pub suppress: Vec<String>,
    /// Read such names from a file, one on each line
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub suppressions: Vec<PathBuf>,
    /// Also report work-items that store the same value to one place
    #[arg(long)]
    pub all_races: bool,
    #[command(flatten)]
    pub device: Device,
    /// The program and its arguments
    #[arg(required = true, last = true)]
    pub command: Vec<OsString>,
}

#[derive(Args)]
pub struct Profile {
    /// Also write a timeline of all launches and copies, which Perfetto opens
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub trace: Option<PathBuf>,
    #[command(flatten)]
    pub device: Device,
    /// The program and its arguments
    #[arg(required = true, last = true)]
    pub command: Vec<OsString>,
}

#[derive(Clone, Copy, Default, Subcommand)]
pub enum CacheAction {
    /// Say where the cache is, and how full. This is the default
    #[default]
    Show,
    /// Remove all that it holds
    Clear,
}
