//! The time and memory that one step of a build may take.

use std::env;

use ncpu_protocol::Limits;

/// Far above what real kernels need, so that only a runaway build meets them.
const DEFAULT_SECONDS: u64 = 300;
const DEFAULT_MEBIBYTES: u64 = 8192;

pub fn from_environment() -> Result<Limits, String> {
    let machine = rustix::system::sysinfo();
    let half_of_memory = (machine.totalram * u64::from(machine.mem_unit)) >> 21;
    Ok(Limits {
        seconds: setting(Limits::SECONDS_VARIABLE, "seconds")?.unwrap_or(DEFAULT_SECONDS),
        mebibytes: setting(Limits::MEMORY_VARIABLE, "MiB")?.unwrap_or(DEFAULT_MEBIBYTES.min(half_of_memory)),
    })
}

fn setting(name: &str, unit: &str) -> Result<Option<u64>, String> {
    let Some(value) = env::var_os(name).filter(|value| !value.is_empty()) else { return Ok(None) };
    let number = value.to_string_lossy().trim().parse().ok().filter(|&number| number > 0);
    number.map(Some).ok_or_else(|| format!("{name} is {value:?}, but must be a number of {unit} above 0"))
}
