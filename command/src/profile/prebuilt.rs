//! Gets the remarks of kernels that were built ahead of time, by compiling them again once the program has ended.

use std::cmp::Reverse;

use ncpu_abi::tuning::Recipe;
use ncpu_compile::{Cache, Compiler, Lowering};
use ncpu_journal::Source;
use ncpu_protocol::steps::Output;

use super::totals::{Kernel, Totals};
use crate::installation;

/// The user waits for this, so it is done only for the kernels that took longest.
const MOST_KERNELS: usize = 10;

/// A failure costs only the remarks.
pub fn find_remarks(totals: &mut Totals) {
    let mut kernels = Vec::from_iter(totals.kernels.iter_mut().filter(|kernel| kernel.source.is_some()));
    kernels.sort_by_key(|kernel| Reverse(kernel.time.nanos));
    let start = || Compiler::new(&installation::prefix().ok()?, Cache::from_environment().ok()?).ok();
    let Some(compiler) = kernels.first().and_then(|_| start()) else { return };
    for kernel in kernels.into_iter().take(MOST_KERNELS) {
        kernel.remarks = remarks_on(kernel, &compiler);
    }
}

fn remarks_on(kernel: &mut Kernel, compiler: &Compiler) -> Option<String> {
    let Source { parameters, extensions, bitcode } = kernel.source.take()?;
    let recipe =
        Recipe { kernel: kernel.symbol.clone(), parameters, extensions, bitcode, ..Recipe::default() };
    let mut step = ncpu_compile::step_for(&recipe, "").ok()?;
    step.plan = Lowering::all_remarks().apply(step.plan).ok()?;
    step.plan.output = Output::Object;
    Some(compiler.run(step, &()).ok()?.compilation().remarks)
}
