//! Has DPC++ compile sources.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use ncpu_protocol::Check;

use crate::arguments::{Invocation, Source, Word};
use crate::build::Build;
use crate::jobs::JobList;
use crate::lowering::RECORD_OPTIONS;
use crate::process::Step;
use crate::toolchain::{DEVICE_TRIPLE, Toolchain};

/// The command that does all of an invocation that has no SYCL link in it.
pub fn whole_invocation(invocation: &Invocation, toolchain: &Toolchain) -> Result<Step> {
    let mut step = with_sycl_options(invocation, toolchain)?;
    let mut language = &None;
    for word in &invocation.words {
        step = match word {
            Word::Source(source) => {
                with_source(step, source, std::mem::replace(&mut language, &source.language))
            }
            Word::Option(word)
            | Word::CompileOption(word)
            | Word::LinkOption(word)
            | Word::LinkerInput(word) => step.arg(word),
        };
    }
    Ok(step.args(invocation.output.iter().flat_map(|output| ["-o".as_ref(), output.as_os_str()])))
}

fn with_sycl_options(invocation: &Invocation, toolchain: &Toolchain) -> Result<Step> {
    let step = toolchain.compiler();
    if invocation.sources().next().is_none() {
        return Ok(step);
    }
    Ok(step
        // The user did not ask for these, and so is not to be told that a step has no use for them.
        .arg("--start-no-unused-arguments")
        .args(["-fsycl", &format!("-fsycl-targets={DEVICE_TRIPLE}")])
        // The runtime cuts any range well, so the rounding twin of each kernel is of no use.
        .arg("-fsycl-range-rounding=disable")
        .args(RECORD_OPTIONS)
        .arg(invocation.lowering.to_record()?)
        // Asking for remarks is the way to get source lines in device code without `-g`.
        .args(invocation.lowering.check.map(|_| "-Rpass-analysis=ncpu"))
        // DPC++'s optimizer may add loads, and merge or drop the accesses that race.
        .args((invocation.lowering.check >= Some(Check::Races)).then_some("-fno-sycl-early-optimizations"))
        .arg("--end-no-unused-arguments"))
}

fn with_source(mut step: Step, source: &Source, language_in_force: &Option<OsString>) -> Step {
    if source.language != *language_in_force {
        step = step.arg("-x").arg(source.language.as_deref().unwrap_or("none".as_ref()));
    }
    step.arg(&source.path)
}

/// The compilation of one source of a link, in two halves, so that the kernels can be lowered
/// while the host code compiles.
pub struct Compilation {
    /// Writes `device_output`.
    pub device_half: Step,
    /// Bitcode, or the fat object where the compilation is not in halves.
    pub device_output: PathBuf,
    /// Writes `object`.
    pub host_half: Vec<Step>,
    pub object: PathBuf,
    pub is_in_halves: bool,
}

impl Compilation {
    pub fn plan(build: &Build, source: &Source, index: usize) -> Result<Self> {
        let object = build.folder.join(format!("source-{index}.o"));
        let whole = single_source(build, source, &object)?;
        let jobs = build.runner.is_quiet().then(|| JobList::of(&whole)).transpose()?;
        // Running the whole compilation will show an objection.
        if let Some(JobList { jobs, notes, has_objection: false }) = jobs
            && let [device, host, bundle] = &*jobs
            && let Some(bitcode) = device.values_of("-o").next().map(Path::new)
            && bitcode.extension() == Some("bc".as_ref())
        {
            // The driver makes its folder only when it runs the jobs itself.
            std::fs::create_dir_all(bitcode.parent().unwrap_or(build.folder))?;
            eprint!("{notes}");
            return Ok(Self {
                device_half: device.clone(),
                device_output: bitcode.to_owned(),
                host_half: vec![host.clone(), bundle.clone()],
                object,
                is_in_halves: true,
            });
        }
        Ok(Self {
            device_half: whole,
            device_output: object.clone(),
            host_half: Vec::new(),
            object,
            is_in_halves: false,
        })
    }
}

fn single_source(build: &Build, source: &Source, object: &Path) -> Result<Step> {
    let invocation = build.invocation;
    let output = invocation.link_output();
    let options = invocation.words.iter().filter_map(|word| match word {
        Word::Option(option) | Word::CompileOption(option) => Some(option),
        Word::LinkOption(_) | Word::Source(_) | Word::LinkerInput(_) => None,
    });
    let mut step = with_sycl_options(invocation, build.toolchain)?
        // Side files, such as those of --coverage, belong beside the program, not the temporary object.
        .arg("-dumpdir")
        .arg(OsString::from_iter([output.as_os_str(), "-".as_ref()]))
        .args(options)
        .arg("-Wno-unused-command-line-argument")
        .with_temporary_folder(build.folder);
    if invocation.has_option("-MD") || invocation.has_option("-MMD") {
        let stem = Path::new(Path::new(&source.path).file_name().unwrap_or_default());
        let target = invocation.output.clone().unwrap_or_else(|| stem.with_extension("o"));
        if !invocation.has_option("-MF") {
            step = step.arg("-MF").arg(target.with_extension("d"));
        }
        if !invocation.has_option("-MT") && !invocation.has_option("-MQ") {
            step = step.arg("-MQ").arg(target);
        }
    }
    Ok(with_source(step, source, &None).args(["-c", "-o"]).arg(object))
}
