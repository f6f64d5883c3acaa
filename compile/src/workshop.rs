//! Makes further versions of kernels for the runtime's tuner, and keeps its notes in the cache.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use ncpu_abi::tuning::{Bench, Product, Recipe};
use ncpu_protocol::Options;
use ncpu_protocol::steps::{Lower, Output, Plan};

use crate::cache::Entry;
use crate::key::Key;
use crate::lanes::Lane;
use crate::process::Process;
use crate::route::{Order, Route};

/// The work goes on in a lane, whose descriptors are its own. Without one, only the cache is asked.
pub struct LaneBench<'a> {
    pub route: &'a Arc<Route>,
    pub lane: Option<&'a mut Lane>,
    /// Is told when a version has been made.
    pub on_made: Option<Sender<()>>,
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

impl<'a> LaneBench<'a> {
    pub fn new(route: &'a Arc<Route>, lane: Option<&'a mut Lane>) -> Self {
        Self { route, lane, on_made: None }
    }

    fn fetch_or_make(&mut self, order: &Order<Lower>) -> Result<Product, String> {
        if let Some(made) = order.cached() {
            return Ok(Product { library: made.product.code, nanos: 0 });
        }
        let lane = self.lane.as_deref_mut().ok_or("it is not in the cache")?;
        let used = |lane: &Lane| lane.process.as_ref().and_then(Process::processor_time).unwrap_or_default();
        let before = used(lane);
        let made = order.fulfil(lane, &|_| true).map_err(|error| {
            format!("{error} {}", String::from_utf8_lossy(error.messages())).trim_end().to_owned()
        })?;
        // On a busy machine much of the elapsed time is spent waiting for a core.
        let time = made
            .time
            .map(|elapsed| used(lane).checked_sub(before).filter(|used| !used.is_zero()).unwrap_or(elapsed));
        Ok(Product { library: made.product.code, nanos: time.unwrap_or_default().as_nanos() as u64 })
    }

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
        let product = self.fetch_or_make(&Order::new(self.route, step_for(recipe, parameters)?))?;
        self.on_made.iter().for_each(|listener| _ = listener.send(()));
        Ok(product)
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
