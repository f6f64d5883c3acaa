//! What users can set, and the cache size, read once from the environment and the machine.

use std::time::Duration;

use crate::error::{Error, Result, error};
use crate::fork::Lazy;
use crate::topology::{ALLOWED_CPUS, Pinning};

const THREADS_VARIABLE: &str = "SYCL_NATIVE_CPU_HOST_THREADS";
const MAX_THREADS: usize = 4096;
const PATIENCE_VARIABLE: &str = "NCPU_EXIT_PATIENCE";
const DEFAULT_PATIENCE: Duration = Duration::from_secs(10);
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
    pub(crate) tuning: Tuning,
    pub(crate) logs_tuning: bool,
    pub(crate) pinning: Pinning,
    /// How long `exit` waits for a kernel that may wait, while nothing moves.
    pub(crate) exit_patience: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Tuning {
    Auto,
    /// With no budget, and launches wait for each version.
    Eager,
    Off,
}

/// The settings of this process, which are fixed at the first call.
#[inline(always)]
pub fn settings() -> Result<Settings> {
    static SETTINGS: Lazy<Result<Settings>> = Lazy::new(read);
    SETTINGS.as_ref().copied().map_err(Error::clone)
}

fn read() -> Result<Settings> {
    let pinnings = [
        ("auto", Pinning::Auto),
        ("nodes", Pinning::Nodes),
        ("cpus", Pinning::Cpus),
        ("none", Pinning::None),
    ];
    // The workers get the CPUs from which they are counted.
    let _ = &*ALLOWED_CPUS;
    Ok(Settings {
        threads: thread_count()?,
        cache_bytes: cache_bytes(),
        is_synchronous: choice("NCPU_SYNCHRONOUS", &[("0", false), ("1", true)])?,
        tuning: choice(
            "NCPU_TUNE",
            &[("auto", Tuning::Auto), ("eager", Tuning::Eager), ("off", Tuning::Off)],
        )?,
        logs_tuning: std::env::var_os("NCPU_LOG").is_some_and(|filter| filter == "tuning"),
        pinning: choice("NCPU_PIN", &pinnings)?,
        exit_patience: exit_patience()?,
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

fn exit_patience() -> Result<Duration> {
    let Some(text) = std::env::var_os(PATIENCE_VARIABLE).filter(|text| !text.is_empty()) else {
        return Ok(DEFAULT_PATIENCE);
    };
    let patience = text.to_str().and_then(|text| Duration::try_from_secs_f64(text.parse().ok()?).ok());
    patience
        .ok_or_else(|| error!(Setting, "{PATIENCE_VARIABLE} is {text:?}, but must be a number of seconds"))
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
