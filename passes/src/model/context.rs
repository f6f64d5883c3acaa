//! What the stages of one run share.

use std::cell::Cell;
use std::time::{Duration, Instant};

use ncpu_protocol::Options;

use super::error::{Error, ErrorKind, Result};
use super::target::{Target, VectorIsa};
use crate::llvm::{Function, Module};

/// Which of a module's versions for several processors is being lowered. Rank 0 has the fewest extensions.
#[derive(Clone, Copy)]
pub struct Version {
    pub rank: usize,
    pub count: usize,
}

impl Version {
    pub const ONLY: Version = Version { rank: 0, count: 1 };
    pub const DESCRIPTOR_PREFIX: &str = "ncpu.descriptor.";

    /// The symbol by which a kernel's descriptor of one rank is known to that of the rank below.
    pub fn descriptor_name(rank: usize, kernel: &[u8]) -> Vec<u8> {
        [format!("{}{rank}.", Self::DESCRIPTOR_PREFIX).as_bytes(), kernel].concat()
    }
}

pub struct Context<'ir> {
    pub module: Module<'ir>,
    pub options: Options,
    pub target: Target,
    pub version: Version,
    /// Whether this is a run of the pass `ncpu-print`.
    pub prints: bool,
    time_in_llvm: Cell<Duration>,
}

impl<'ir> Context<'ir> {
    pub fn new(module: Module<'ir>, options: Options) -> Result<Context<'ir>> {
        Context::for_version(module, options, Version::ONLY)
    }

    pub fn for_version(module: Module<'ir>, options: Options, version: Version) -> Result<Context<'ir>> {
        let target_with = |extensions: &str| Target::new(module, options.cpu.as_deref(), extensions);
        let mut target = target_with(&options.extensions)?;
        if options.choices.avoids_gathers && target.isa != VectorIsa::Neon {
            target = target_with(
                [&options.extensions, ",+prefer-no-gather,+prefer-no-scatter"]
                    .concat()
                    .trim_start_matches(','),
            )?;
        }
        Ok(Context { module, options, target, version, prints: false, time_in_llvm: Cell::default() })
    }

    /// Runs a pipeline of LLVM's passes with our own target machine. That of `opt` knows only the input's
    /// triple, and so has no cost model for the CPU.
    ///
    /// Later stages rely on what these passes do, so `-opt-bisect-limit` skips none of them.
    pub fn run_llvm(&self, pipeline: &str) -> Result {
        self.module.without_pass_gate(|| self.run_optional_llvm(pipeline))
    }

    /// Runs passes that only optimize, which `-opt-bisect-limit` may skip.
    pub fn run_optional_llvm(&self, pipeline: &str) -> Result {
        self.time_llvm(|| self.target.machine.run_passes(self.module, pipeline))
    }

    /// Runs LLVM's function passes on one function.
    pub fn run_llvm_on(&self, function: Function<'ir>, pipeline: &str) -> Result {
        self.module.without_pass_gate(|| self.run_optional_llvm_on(function, pipeline))
    }

    pub fn run_optional_llvm_on(&self, function: Function<'ir>, pipeline: &str) -> Result {
        self.time_llvm(|| self.target.machine.run_function_passes(function, pipeline))
    }

    fn time_llvm(&self, run: impl FnOnce() -> std::result::Result<(), String>) -> Result {
        let start = Instant::now();
        let result = run();
        self.time_in_llvm.set(self.time_in_llvm.get() + start.elapsed());
        result.map_err(|cause| Error::new(ErrorKind::Internal, cause).into())
    }

    /// Runs one stage and logs its time.
    pub fn stage<T>(&self, name: &str, run: impl FnOnce(&Context<'ir>) -> Result<T>) -> Result<T> {
        let start = Instant::now();
        let result = run(self)?;
        let [whole, llvm] = [start.elapsed(), self.time_in_llvm.take()].map(|time| time.as_secs_f64() * 1e3);
        log::info!("stage {name}: {whole:.3} ms, of which LLVM's passes {llvm:.3} ms");
        Ok(result)
    }

    /// Writes to standard error, as LLVM's own printing passes do.
    pub fn print(&self, text: impl FnOnce() -> String) {
        if self.prints {
            eprint!("{}", text());
        }
    }

    /// Runs LLVM's verifier, to catch broken IR before LLVM's passes crash on it or miscompile it.
    pub fn verify(&self) -> Result {
        self.module.verify().map_err(|cause| Error::new(ErrorKind::Internal, cause).into())
    }
}
