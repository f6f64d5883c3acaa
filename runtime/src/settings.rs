//! What users can set, and the cache size, read once from the environment and the machine.

use std::sync::LazyLock;

use crate::error::{Error, Result, error};

const THREADS_VARIABLE: &str = "SYCL_NATIVE_CPU_HOST_THREADS";
const MAX_THREADS: usize = 4096;
/// For machines that do not report their caches.
const TYPICAL_CACHE_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The most threads that one launch runs on, the caller included.
    pub threads: usize,
    /// The size of the last-level cache.
    pub cache_bytes: u64,
    /// Whether every command has finished when `submit` returns.
    pub is_synchronous: bool,
    pub(crate) pinning: Pinning,
}

/// What each worker is confined to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pinning {
    /// As `Nodes` if there is a worker for at least every second CPU, and otherwise as `None`.
    Auto,
    None,
    Nodes,
    Cpus,
}

/// The settings of this process, which are fixed at the first call.
#[inline(always)]
pub fn settings() -> Result<Settings> {
    static SETTINGS: LazyLock<Result<Settings>> = LazyLock::new(read);
    SETTINGS.as_ref().copied().map_err(Error::clone)
}

fn read() -> Result<Settings> {
    let pinnings = [
        ("auto", Pinning::Auto),
        ("nodes", Pinning::Nodes),
        ("cpus", Pinning::Cpus),
        ("none", Pinning::None),
    ];
    Ok(Settings {
        threads: thread_count()?,
        cache_bytes: cache_bytes(),
        is_synchronous: choice("NCPU_SYNCHRONOUS", &[("0", false), ("1", true)])?,
        pinning: choice("NCPU_PIN", &pinnings)?,
    })
}

/// The value that a variable names. The first is the default.
fn choice<T: Copy>(variable: &str, choices: &[(&str, T)]) -> Result<T> {
    let text = std::env::var_os(variable).unwrap_or_default();
    let chosen = choices.iter().find(|&&(name, _)| text.is_empty() || text == name);
    chosen.map(|&(_, value)| value).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|&(name, _)| name)).join(", ");
        error!(Setting, "{variable} is {text:?}, but must be one of {names}")
    })
}

fn thread_count() -> Result<usize> {
    let Some(text) = std::env::var_os(THREADS_VARIABLE).filter(|text| !text.is_empty()) else {
        // This follows both the affinity mask and the cgroup's quota.
        return Ok(std::thread::available_parallelism().map_or(1, usize::from));
    };
    let count = text.to_str().and_then(|text| text.parse().ok());
    count.filter(|count| (1..=MAX_THREADS).contains(count)).ok_or_else(|| {
        error!(Setting, "{THREADS_VARIABLE} is {text:?}, but must be a number from 1 to {MAX_THREADS}")
    })
}

/// The size of the last-level cache, from sysfs. On AMD's processors, `sysconf` would add up caches that no
/// single core can reach.
fn cache_bytes() -> u64 {
    let size = |index| {
        let text = std::fs::read_to_string(format!("/sys/devices/system/cpu/cpu0/cache/index{index}/size"));
        text.ok()?.trim_end().strip_suffix('K')?.parse::<u64>().ok()
    };
    // Try the L3 cache and then the L2. Indices 0 and 1 are the L1 caches.
    [3, 2].into_iter().find_map(size).map_or(TYPICAL_CACHE_BYTES, |kibibytes| kibibytes << 10)
}
