//! Gets a kernel's versions, and the search of earlier runs, from a [`Bench`].

use super::search::{Candidate, Code, Family, Search};
use crate::abi::tuning::{Bench, Probe, Recipe};
use crate::in_memory::InMemory;
use crate::{Kernel, fork, settings};

/// A version may need this much more memory than the general code, on each thread.
const MORE_SCRATCH_BYTES: u64 = 4 << 20;

pub struct Loaded {
    pub library: InMemory,
    pub code: Code,
    pub suggestions: Vec<String>,
    pub nanos: u64,
}

impl Loaded {
    /// Fails if it needs much more memory than `general`, for groups of so many work-items.
    pub fn if_frugal(self, general: Code, items: u64) -> Result<Self, String> {
        let more = self.code.scratch_bytes(items).saturating_sub(general.scratch_bytes(items));
        (more <= MORE_SCRATCH_BYTES)
            .then_some(self)
            .ok_or(format!("it needs {more} more bytes for each thread"))
    }
}

/// The parameters of the pass for one of a family's versions.
pub fn parameters(family: &Family, choices: &str, probes: &[Probe]) -> String {
    let facts = family.conditions.iter().filter_map(|own| own.fact(probes)).map(|fact| fact.to_string());
    Vec::from_iter(facts.chain((!choices.is_empty()).then(|| choices.to_owned()))).join(";")
}

pub fn load(
    bench: &mut dyn Bench,
    recipe: &Recipe,
    parameters: &str,
    variables: Vec<(String, u64)>,
) -> Result<Loaded, String> {
    let product = bench.make(recipe, parameters)?;
    // SAFETY: the compiler wrote the library.
    let (library, entries) = fork::uninterrupted(|| unsafe { InMemory::load(&product.library) })
        .map_err(|error| error.to_string())?;
    // SAFETY: the entries are the library's, which stays loaded.
    let subhandler =
        (!entries.is_empty()).then(|| unsafe { *entries.start }).and_then(|entry| entry.subhandler);
    // SAFETY: as above.
    let kernel = unsafe { Kernel::from_subhandler(subhandler.ok_or("it has no kernel")?) }
        .map_err(|error| error.to_string())?;
    // The version gets the table of addresses that was made for the general code.
    if kernel.uses_variables() && (variables.is_empty() || kernel.variable_shapes() != variables) {
        return Err("it has other variables".to_owned());
    }
    Ok(Loaded {
        code: Code::of(kernel.descriptor()),
        suggestions: kernel.suggestions(),
        library,
        nanos: product.nanos,
    })
}

/// The winners of a search that the bench can get, each with its parameters.
pub fn winners(
    bench: &mut dyn Bench,
    recipe: &Recipe,
    search: &Search,
    kernel: Kernel,
    probes: &[Probe],
) -> Vec<(String, Loaded)> {
    let winner = |family: &Family| {
        let Candidate::Made(choices) = &family.best.candidate else { return None };
        let parameters = parameters(family, choices, probes);
        let loaded = load(bench, recipe, &parameters, kernel.variable_shapes()).ok()?;
        Some((parameters, loaded))
    };
    search.families.iter().filter_map(winner).collect()
}

pub fn recall(bench: &mut dyn Bench, recipe: &Recipe) -> Option<Search> {
    borsh::from_slice(&bench.recall(recipe, &title())?).ok()
}

/// The title of the search's note. The number is the format's. Which version is fastest depends on the threads.
pub fn title() -> String {
    format!("search 1, {} threads", settings().map_or(0, |settings| settings.threads))
}
