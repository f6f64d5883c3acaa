//! Finds the processor that a command line asks for, by asking DPC++ what it makes of the options.
//!
//! The plugin takes a processor's name and no single extensions. So where a switch such as `-mavx2` or
//! `-mno-avx512f` changes the vector extensions, the answer is the generic level that fits them.

use anyhow::Result;

use crate::jobs::JobList;
use crate::process::{self, Step};
use crate::toolchain::Toolchain;

/// The generic levels, lowest first: the name, the macro that marks it, and the extensions that it adds.
#[rustfmt::skip]
const LEVELS: &[(&str, &str, &[&str])] = &[
    ("x86-64-v2", "__SSE4_2__", &["sse3", "ssse3", "sse4.1", "sse4.2", "popcnt"]),
    ("sandybridge", "__AVX__", &["avx"]),
    ("x86-64-v3", "__AVX2__", &["avx2", "fma", "f16c", "bmi", "bmi2", "lzcnt", "movbe"]),
    ("x86-64-v4", "__AVX512F__", &["avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"]),
];
const BASELINE: &str = "x86-64";
const NATIVE: &str = "native";

/// `None` if the options leave the processor open.
pub fn requested(toolchain: &Toolchain, options: &[&str]) -> Result<Option<String>> {
    let names_processor = |option: &&str| option.starts_with("-march=") || option.starts_with("-x");
    let naming: Vec<&str> = options.iter().copied().filter(names_processor).collect();
    let switches: Vec<&str> = options.iter().copied().filter(|option| is_switch(option)).collect();
    if switches.is_empty() {
        return (!naming.is_empty()).then(|| named(toolchain, &naming)).transpose();
    }

    let job = JobList::of(&probe(toolchain, &switches).arg("-c"))?.last()?;
    let features: Vec<_> = job.values_of("-target-feature").map(|value| value.to_string_lossy()).collect();
    let disabled: Vec<&str> = features.iter().filter_map(|feature| feature.strip_prefix('-')).collect();
    let enables_vectors =
        features.iter().any(|feature| ["+sse", "+ssse", "+avx"].iter().any(|p| feature.starts_with(p)));
    // Switches that only take extensions away start from the default, which is this processor.
    let base = if naming.is_empty() && !enables_vectors { &["-march=native"][..] } else { &naming };
    let with_switches = level(toolchain, &[base, &switches].concat(), &disabled)?;
    if !base.is_empty() && disabled.is_empty() && with_switches == level(toolchain, base, &[])? {
        return (!naming.is_empty()).then(|| named(toolchain, &naming)).transpose();
    }
    Ok(Some(with_switches.to_owned()))
}

/// Whether the option may turn an extension of the instruction set on or off.
fn is_switch(option: &str) -> bool {
    let Some(name) = option.strip_prefix("-mno-").or(option.strip_prefix("-m")) else { return false };
    ["sse", "avx", "gfni"].iter().any(|family| name.starts_with(family))
        || LEVELS.iter().any(|(_, _, extensions)| extensions.contains(&name))
}

fn probe(toolchain: &Toolchain, options: &[&str]) -> Step {
    toolchain.compiler().args(options).args(["-x", "c++", "/dev/null"])
}

fn named(toolchain: &Toolchain, naming: &[&str]) -> Result<String> {
    let job = JobList::of(&probe(toolchain, naming).arg("-c"))?.last()?;
    // DPC++ lists single extensions only for the processor that it runs on.
    if job.values_of("-target-feature").any(|feature| feature == "+sse2") {
        return Ok(NATIVE.to_owned());
    }
    Ok(job.values_of("-target-cpu").last().map_or(BASELINE.into(), |cpu| cpu.to_string_lossy().into_owned()))
}

/// The highest level that the options reach and that needs none of the `disabled` extensions.
fn level(toolchain: &Toolchain, options: &[&str], disabled: &[&str]) -> Result<&'static str> {
    let step = probe(toolchain, options).args(["-E", "-dM"]);
    let output = step.output()?;
    process::check(&step, &output)?;
    let macros = String::from_utf8_lossy(&output.stdout);
    let reached = LEVELS.iter().take_while(|(_, mark, extensions)| {
        macros.contains(&format!("#define {mark} ")) && !extensions.iter().any(|name| disabled.contains(name))
    });
    Ok(reached.last().map_or(BASELINE, |(name, _, _)| name))
}
