//! What the operating system says of the processor and its memory. It serves the front ends, and is no part of
//! the public API.

use std::fs::File;
use std::io::{BufRead, BufReader};

use crate::cgroup;
use crate::fork::Lazy;

pub struct Processor {
    pub name: String,
    pub vendor: String,
    /// The vendor's PCI number, or 0.
    pub vendor_id: u32,
    /// The family, model and stepping, as x86's CPUID packs them. 0 on other processors.
    pub signature: u32,
    /// 0 if unknown.
    pub megahertz: u32,
    pub vector_bytes: u32,
    /// What the process may use, which in a container is less than the machine has.
    pub memory_bytes: u64,
}

pub static PROCESSOR: Lazy<Processor> = Lazy::new(|| {
    // Only the first core's paragraph: the kernel takes its time over each.
    let lines = File::open("/proc/cpuinfo").into_iter().flat_map(|file| BufReader::new(file).lines());
    let lines = Vec::from_iter(lines.map_while(Result::ok).take_while(|line| !line.is_empty()));
    let field = |name: &str| {
        let mut fields = lines.iter().filter_map(|line| line.split_once(':'));
        fields.find_map(|(key, value)| (key.trim() == name).then_some(value.trim()))
    };
    let (vendor, vendor_id) = match field("vendor_id").or(field("CPU implementer")) {
        Some("AuthenticAMD") => ("Advanced Micro Devices, Inc.", 0x1022),
        Some("GenuineIntel") => ("Intel(R) Corporation", 0x8086),
        Some("0x41") => ("Arm Limited", 0x13b5),
        other => (other.unwrap_or("unknown"), 0),
    };
    Processor {
        name: field("model name").unwrap_or(std::env::consts::ARCH).to_owned(),
        vendor: vendor.to_owned(),
        vendor_id,
        signature: signature(|name| field(name)?.parse().ok()).unwrap_or(0),
        megahertz: field("cpu MHz").and_then(|text| text.parse::<f64>().ok()).map_or(0, |value| value as u32),
        vector_bytes: vector_bytes(),
        memory_bytes: pages_in_bytes(libc::_SC_PHYS_PAGES)
            .min(cgroup::memory_limit("/".as_ref()).unwrap_or(u64::MAX)),
    }
});

fn signature(number: impl Fn(&str) -> Option<u32>) -> Option<u32> {
    let (family, model, stepping) = (number("cpu family")?, number("model")?, number("stepping")?);
    Some(
        family.saturating_sub(15) << 20
            | (model >> 4) << 16
            | family.min(15) << 8
            | (model & 15) << 4
            | stepping,
    )
}

pub fn free_memory_bytes() -> u64 {
    pages_in_bytes(libc::_SC_AVPHYS_PAGES).min(PROCESSOR.memory_bytes)
}

fn pages_in_bytes(name: libc::c_int) -> u64 {
    // SAFETY: `sysconf` has no preconditions.
    let (pages, page_bytes) = unsafe { (libc::sysconf(name), libc::sysconf(libc::_SC_PAGESIZE)) };
    pages.max(0) as u64 * page_bytes as u64
}

fn vector_bytes() -> u32 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") {
        return 64;
    } else if is_x86_feature_detected!("avx") {
        return 32;
    }
    16
}
