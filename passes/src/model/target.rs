//! The processor that code is made for.

use std::collections::BTreeSet;

use inkwell::targets::{InitializationConfig, Target as LlvmTarget, TargetMachine};
use ncpu_abi::processor;

use super::error::{Error, ErrorKind, Result};
use crate::llvm::{Function, Machine, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorIsa {
    Sse,
    Avx2,
    Avx512,
    Neon,
}

impl VectorIsa {
    pub fn register_bits(self) -> u32 {
        match self {
            VectorIsa::Sse | VectorIsa::Neon => 128,
            VectorIsa::Avx2 => 256,
            VectorIsa::Avx512 => 512,
        }
    }

    pub fn register_count(self) -> u32 {
        match self {
            VectorIsa::Sse | VectorIsa::Avx2 => 16,
            VectorIsa::Avx512 | VectorIsa::Neon => 32,
        }
    }
}

/// Features that are turned off. LLVM would use them for ordinary code, but the runtime cannot check that the
/// processor has them.
#[rustfmt::skip]
const UNCHECKED_FEATURES: &[&str] = &[
    "fma4", "xop", "avx10.2", "egpr", "ndd", "nf", "ccmp", "cf", "zu", "push2pop2", "ppx", "movrs",
    "cssc", "mops", "hbc", "cmpbr", "rcpc3", "lse128", "lsfe", "lsui", "fprcvt", "faminmax", "lut", "cpa", "fp8", "sme",
    "sve2p1", "sve-sha3", "sve-bitperm", "sve-b16b16",
];

const AVX512: [&str; 3] = ["avx512bw", "avx512vl", "avx512dq"];

pub struct Target {
    pub triple: String,
    pub isa: VectorIsa,
    /// The extensions that the code may use, separated by commas.
    pub required_features: String,
    pub machine: Machine,
    pub cpu: String,
    /// The changes to the extensions of `cpu`.
    pub features: String,
}

impl Target {
    /// The triple is the module's if that is a CPU's, and otherwise the host's. The processor is `cpu` if
    /// given, and otherwise the host's, or a generic one when compiling for another architecture. `changes`
    /// turns single extensions on or off.
    pub fn new(module: Module, cpu: Option<&str>, changes: &str) -> Result<Target> {
        LlvmTarget::initialize_x86(&InitializationConfig::default());
        LlvmTarget::initialize_aarch64(&InitializationConfig::default());
        let host = TargetMachine::get_default_triple().as_str().to_string_lossy().into_owned();
        let own = module.triple();
        let architecture = |triple: &str| triple.split('-').next().unwrap_or_default().to_owned();
        let triple = if ["x86_64", "aarch64"].contains(&&*architecture(&own)) { own } else { host.clone() };
        let machine_for = |cpu: &str, features: &str| {
            Machine::new(&triple, cpu, features).map_err(|cause| {
                Error::new(ErrorKind::Unsupported, format!("the target '{triple}': {cause}"))
            })
        };

        let (cpu, features) = match cpu.filter(|&cpu| cpu != "native") {
            Some(cpu) => (cpu.to_owned(), String::new()),
            None if architecture(&triple) == architecture(&host) => (
                TargetMachine::get_host_cpu_name().to_string(),
                TargetMachine::get_host_cpu_features().to_string(),
            ),
            None => ("generic".to_owned(), String::new()),
        };
        let unknown = || Error::new(ErrorKind::Invalid, format!("unknown CPU '{cpu}' for {triple}"));
        if !machine_for("", "")?.knows_cpu(&cpu) {
            return Err(unknown().into());
        }
        let mut features =
            Vec::from_iter([features, changes.to_owned()].into_iter().filter(|list| !list.is_empty()));
        let available = machine_for(&cpu, &features.join(","))?.enabled_features();
        let is_available = |feature: &&str| available.iter().any(|name| name == feature);
        // A part of AVX-512 would bring the code generator's faults without our workarounds for them.
        let partial = ["avx512f"].into_iter().filter(|_| !AVX512.iter().all(is_available));
        let unwanted = UNCHECKED_FEATURES.iter().copied().chain(partial).filter(is_available);
        features.extend(unwanted.map(|name| format!("-{name}")));
        let features = features.join(",");
        let machine = machine_for(&cpu, &features)?;
        let enabled = machine.enabled_features();
        let has = |feature: &str| enabled.iter().any(|name| name == feature);
        let isa = match architecture(&triple).as_str() {
            "aarch64" if has("neon") => VectorIsa::Neon,
            "x86_64" if !has("64bit") => return Err(unknown().into()),
            _ if !has("sse2") => {
                return Err(
                    Error::new(ErrorKind::Unsupported, "a processor with neither SSE2 nor Neon").into()
                );
            }
            _ if AVX512.into_iter().all(has) => VectorIsa::Avx512,
            _ if has("avx2") && has("fma") => VectorIsa::Avx2,
            _ => VectorIsa::Sse,
        };
        let checked =
            if isa == VectorIsa::Neon { processor::AARCH64_FEATURES } else { processor::X86_64_FEATURES };
        let required: Vec<&str> = checked.iter().copied().filter(|feature| has(feature)).collect();
        Ok(Target { triple, isa, required_features: required.join(","), machine, cpu, features })
    }

    /// Makes `llc` compile a function for this processor, whatever its own options say.
    pub fn stamp(&self, function: Function) {
        let attributes = function.function_attributes();
        attributes.set_string("target-cpu", &self.cpu);
        attributes.set_string("target-features", &self.features);
        attributes.set_string("prefer-vector-width", &self.isa.register_bits().to_string());
        // If this attribute stayed, wide vectors would be passed in several narrow registers.
        attributes.remove_string("min-legal-vector-width");
        attributes.remove_string("tune-cpu");
    }

    pub fn has_fma(&self) -> bool {
        self.isa == VectorIsa::Neon || self.has("fma")
    }

    /// Whether it has x86's compare-and-swap of 16 bytes.
    pub fn has_wide_swap(&self) -> bool {
        self.has("cx16")
    }

    fn has(&self, feature: &str) -> bool {
        self.required_features.split(',').any(|own| own == feature)
    }

    /// The sub-group size of a kernel that requires none: one register of 32-bit lanes.
    pub fn default_sub_group_size(&self) -> u32 {
        self.isa.register_bits() / 32
    }
}

/// The changes to a processor's extensions with which all of `functions` may run. Clang lists each extension that
/// a function may use with a `+`, and each that a flag has turned off with a `-`.
pub fn common_features(functions: &[Function]) -> String {
    let list =
        |function: &Function| function.function_attributes().string("target-features").unwrap_or_default();
    let lists: BTreeSet<String> = functions.iter().map(list).collect();
    let names = lists.iter().flat_map(|list| list.split(',')).filter_map(|change| change.get(1..));
    let is_common = |name: &&str| {
        lists.iter().all(|list| list.split(',').any(|change| change.strip_prefix('+') == Some(name)))
    };
    // Turning one on also turns on those that it builds on, so these come first.
    let (on, off): (BTreeSet<&str>, BTreeSet<&str>) = names.partition(is_common);
    let changes = on.iter().map(|name| format!("+{name}")).chain(off.iter().map(|name| format!("-{name}")));
    changes.collect::<Vec<_>>().join(",")
}
