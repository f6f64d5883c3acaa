//! Makes further versions of kernels for the runtime's tuner, and keeps its notes in the cache.

use std::sync::Arc;

use ncpu_abi::tuning::{Bench, Product, Recipe};
use ncpu_protocol::Options;
use ncpu_protocol::steps::{Lower, Output, Plan};

use crate::cache::Entry;
use crate::key::Key;
use crate::lanes::Lane;
use crate::process::Process;
use crate::route::{Order, Route};

/// The work goes on in a lane, whose descriptors are its own.
pub struct LaneBench<'a> {
    pub route: &'a Arc<Route>,
    pub lane: &'a mut Lane,
}

/// The step that makes a shared library of a kernel, with further parameters of the pass.
pub fn step_for(recipe: &Recipe, parameters: &str) -> Result<Lower, String> {
    let options = recipe.parameters.parse::<Options>()?.with_parameters(parameters)?;
    let options =
        Options { extensions: recipe.extensions.clone(), kernel: Some(recipe.kernel.clone()), ..options };
    Ok(Lower {
        bitcode: recipe.bitcode.clone(),
        plan: Plan { options, output: Output::SharedLibrary, ..Plan::default() },
    })
}

impl LaneBench<'_> {
    fn key_of(&self, recipe: &Recipe, title: &str) -> Option<Key> {
        let Recipe { kernel, compiler, parameters, extensions, bitcode } = recipe;
        let (_, key) = self.route.cache.as_ref()?;
        Some(
            key.clone()
                .with(title)
                .with(kernel)
                .with(compiler)
                .with(parameters)
                .with(extensions)
                .with(bitcode),
        )
    }
}

impl Bench for LaneBench<'_> {
    fn make(&mut self, recipe: &Recipe, parameters: &str) -> Result<Product, String> {
        if recipe.compiler != self.route.executable.build() {
            return Err("another build of ncpu compiled it, and may have rounded differently. Link it again"
                .to_owned());
        }
        let order = Order::new(self.route, step_for(recipe, parameters)?);
        let used = |lane: &Lane| lane.process.as_ref().and_then(Process::processor_time).unwrap_or_default();
        let before = used(self.lane);
        let made = order.cached().map_or_else(|| order.fulfil(self.lane, &|_| true), Ok);
        let made = made.map_err(|error| {
            format!("{error} {}", String::from_utf8_lossy(error.messages())).trim_end().to_owned()
        })?;
        // On a busy machine much of the elapsed time is spent waiting for a core.
        let time = made.time.map(|elapsed| {
            used(self.lane).checked_sub(before).filter(|used| !used.is_zero()).unwrap_or(elapsed)
        });
        Ok(Product { library: made.product.code, nanos: time.unwrap_or_default().as_nanos() as u64 })
    }

    fn recall(&mut self, recipe: &Recipe, title: &str) -> Option<Vec<u8>> {
        Some(self.route.cache.as_ref()?.0.get(&self.key_of(recipe, title)?)?.product)
    }

    fn keep(&mut self, recipe: &Recipe, title: &str, note: Vec<u8>) {
        if let Some(((cache, _), key)) = self.route.cache.as_ref().zip(self.key_of(recipe, title)) {
            cache.put(&key, &Entry { product: note, messages: Vec::new() });
            cache.trim();
        }
    }
}
