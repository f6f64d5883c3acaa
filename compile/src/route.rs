//! The one route from a step to its product: the cache, or else another process that is making it, or else our own
//! compiler.

use std::marker::PhantomData;
use std::os::unix::ffi::OsStringExt;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, thread};

use ncpu_protocol::steps::{AnyStep, Step};
use ncpu_protocol::{Limits, Request, wire};

use crate::cache::{Cache, Claim, Entry};
use crate::error::Error;
use crate::executable::Executable;
use crate::key::Key;
use crate::lanes::Lane;
use crate::process::{Priority, Process};

/// Another process that has made no progress for this long has been stopped, and is waited for no longer.
const PATIENCE: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(3);

/// A step's product.
pub struct Made<T> {
    pub product: T,
    /// Warnings and remarks, which are the same on a hit.
    pub messages: Vec<u8>,
    /// How long the compiler took. `None` if the product came from the cache.
    pub time: Option<Duration>,
}

pub struct Route {
    pub executable: Executable,
    /// With the key that all entries start from.
    pub cache: Option<(Cache, Key)>,
    pub limits: Limits,
    pub absent_extensions: Vec<String>,
}

/// A step, ready to be looked up or sent.
pub struct Order<S: Step> {
    route: Arc<Route>,
    bytes: Vec<u8>,
    key: Option<Key>,
    step: PhantomData<fn() -> S>,
}

/// Is told often whether the work is making progress, and says whether to go on.
pub type Tick<'a> = &'a dyn Fn(bool) -> bool;

impl<S: Step> Order<S> {
    pub fn new(route: &Arc<Route>, step: S) -> Self {
        let bytes = wire::to_bytes(&Into::<AnyStep>::into(step));
        let key = route.cache.as_ref().map(|(_, key)| key.clone().with(&bytes));
        Self { route: Arc::clone(route), bytes, key, step: PhantomData }
    }

    pub fn cached(&self) -> Option<Made<S::Product>> {
        let (cache, key) = self.slot()?;
        let Entry { product, messages } = cache.get(key)?;
        let product = wire::from_bytes(&product).ok().filter(S::is_current)?;
        Some(Made { product, messages, time: None })
    }

    /// Whether another thread or process is making the product.
    pub fn is_claimed(&self) -> bool {
        self.slot().is_some_and(|(cache, key)| cache.claim(key).is_none())
    }

    /// Waits for whoever has claimed the product, for as long as they make progress. Failing that, makes it.
    pub fn fulfil(&self, lane: &mut Lane, tick: Tick) -> Result<Made<S::Product>, Error> {
        let Some((cache, key)) = self.slot() else { return self.make(lane, None, tick) };
        let (mut progress, mut since) = (None, Instant::now());
        loop {
            let claim = cache.claim(key);
            // This look follows the claim, since its last holder may just have finished.
            if let Some(found) = self.cached() {
                return Ok(found);
            }
            // The holder's clock may be ahead of ours, so the time that we have waited counts too.
            let latest = cache.last_progress(key);
            let age = latest.and_then(|time| time.elapsed().ok()).unwrap_or_default();
            if claim.is_some() || age.max(since.elapsed()) > PATIENCE {
                return self.make(lane, claim.as_ref(), tick);
            }
            let has_moved = latest != progress;
            if lane.priority == Priority::Idle || !tick(has_moved) {
                return Err(Error::Cancelled);
            }
            if has_moved {
                (progress, since) = (latest, Instant::now());
            }
            thread::sleep(POLL_INTERVAL);
        }
    }

    /// Asks the lane's compiler, and stores the product.
    pub fn make(
        &self,
        lane: &mut Lane,
        claim: Option<&Claim>,
        tick: Tick,
    ) -> Result<Made<S::Product>, Error> {
        let start = Instant::now();
        let mut process = match lane.process.take().filter(Process::is_waiting) {
            Some(process) => process,
            None => Process::start(&self.route.executable, lane.priority)?,
        };
        let working_folder = env::current_dir().unwrap_or_default().into_os_string().into_vec();
        let (limits, absent_extensions) = (self.route.limits, self.route.absent_extensions.clone());
        let request = wire::to_bytes(&Request { limits, absent_extensions, working_folder });
        let entry = process.ask([&request, &self.bytes], &|has_moved| {
            claim.filter(|_| has_moved).inspect(|claim| claim.note_progress());
            tick(has_moved)
        });
        lane.process = matches!(entry, Ok(_) | Err(Error::Refused(_))).then_some(process);
        let entry = entry?;
        let product = wire::from_bytes(&entry.product)
            .map_err(|error| Error::Io("ncpu-compiler is of another version".to_owned(), error))?;
        if let Some((cache, key)) = self.slot() {
            cache.put(key, &entry);
            cache.trim();
        }
        Ok(Made { product, messages: entry.messages, time: Some(start.elapsed()) })
    }

    fn slot(&self) -> Option<(&Cache, &Key)> {
        self.route.cache.as_ref().map(|(cache, _)| cache).zip(self.key.as_ref())
    }
}
