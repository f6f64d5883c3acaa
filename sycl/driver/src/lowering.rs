//! The options that decide how kernels are lowered.
//!
//! Users give them when compiling, but they act when linking. So each object carries a *record* of
//! those that it was compiled with, written as a command line.

use anyhow::{Context, Error, Result, bail, ensure};
use ncpu_protocol::steps::Plan;
use ncpu_protocol::{Check, Choices, Options};

/// Followed by a record, these have DPC++ store it in the object.
pub const RECORD_OPTIONS: [&str; 3] = ["-Xclang", "-record-command-line", "-Xclang"];
const RECORD_MARK: &str = "ncpu-cxx";
const DEFAULT_LEVEL: u8 = 2;
const WIDTH_OPTION: &str = "-sycl-native-cpu-vecz-width";
const NO_VECTORIZE_OPTION: &str = "-sycl-native-cpu-no-vecz";
const DUMP_OPTION: &str = "-sycl-native-dump-device-ir";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lowering {
    level: Option<u8>,
    debug: bool,
    cpu: Option<String>,
    /// If there are any, `cpu` is for the host code alone.
    cpus: Vec<String>,
    width: Option<u32>,
    no_vectorize: bool,
    remarks: Option<String>,
    missed_remarks: Option<String>,
    sanitize_address: bool,
    /// Only what the user has asked for outright. Fast math alone keeps subnormals.
    flush_subnormals: Option<bool>,
    pub check: Option<Check>,
    pub dump_ir: bool,
}

impl Lowering {
    /// Takes note of a one-word option, if it bears on lowering.
    pub fn read_option(&mut self, option: &str) -> Result<()> {
        let lists_address =
            |sanitizers: &str| sanitizers.split(',').any(|name| matches!(name, "address" | "all"));
        match option.split_once('=').unwrap_or((option, "")) {
            ("-O0", _) => self.level = Some(0),
            ("-O1" | "-Og", _) => self.level = Some(1),
            ("-O2" | "-O" | "-Os" | "-Oz", _) => self.level = Some(2),
            ("-O3" | "-O4" | "-Ofast" | "-fast", _) => self.level = Some(3),
            ("-g" | "-g2" | "-g3", _) => self.debug = true,
            _ if option.starts_with("-gdwarf") || option.starts_with("-ggdb") => self.debug = true,
            ("-g0", _) => self.debug = false,
            ("-march", cpu) => self.set_cpu(cpu)?,
            ("-Rpass", passes) => self.remarks = Some(passes.to_owned()),
            ("-Rpass-missed", passes) => self.missed_remarks = Some(passes.to_owned()),
            ("-fsanitize", sanitizers) if lists_address(sanitizers) => self.sanitize_address = true,
            ("-fno-sanitize", sanitizers) if lists_address(sanitizers) => self.sanitize_address = false,
            ("-ftz" | "-mdaz-ftz" | "-fgpu-flush-denormals-to-zero", _) => self.flush_subnormals = Some(true),
            ("-no-ftz" | "-mno-daz-ftz" | "-fno-gpu-flush-denormals-to-zero", _) => {
                self.flush_subnormals = Some(false)
            }
            ("-fdenormal-fp-math", modes) => {
                // The first mode is that of results.
                self.flush_subnormals =
                    Some(matches!(modes.split(',').next(), Some("preserve-sign" | "positive-zero")));
            }
            ("-fncpu-cpus", cpus) => {
                self.cpus = cpus.split(',').map(|cpu| cpu_name("-fncpu-cpus", cpu)).collect::<Result<_>>()?;
            }
            _ if option.starts_with("-fncpu-") => {
                let known = "-fncpu-check, -fncpu-check=races, -fncpu-check=all-races or -fncpu-cpus=A,B";
                let check = Check::of_option(option)
                    .with_context(|| format!("unknown option {option}; did you mean {known}?"))?;
                self.check = self.check.max(Some(check));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn set_cpu(&mut self, cpu: &str) -> Result<()> {
        self.cpu = Some(cpu_name("-march", cpu)?);
        Ok(())
    }

    /// Takes note of the value of an `-mllvm`. Returns whether it is ours, and so not for DPC++.
    pub fn read_llvm_option(&mut self, option: &str) -> Result<bool> {
        let option = option.strip_prefix('-').filter(|rest| rest.starts_with('-')).unwrap_or(option);
        let (name, value) = option.split_once('=').unwrap_or((option, ""));
        let switch = || match value {
            "" | "1" | "true" => Ok(true),
            "0" | "false" => Ok(false),
            _ => bail!("{name}: '{value}' is neither true nor false"),
        };
        match name {
            WIDTH_OPTION => {
                self.width =
                    Some(value.parse().ok().with_context(|| format!("{name}: '{value}' is not a width"))?);
            }
            NO_VECTORIZE_OPTION => self.no_vectorize = switch()?,
            DUMP_OPTION => self.dump_ir = switch()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn is_for_several_processors(&self) -> bool {
        !self.cpus.is_empty()
    }

    /// As with `icpx`, `-g` alone turns optimisation off.
    pub fn level(&self) -> u8 {
        self.level.unwrap_or(if self.debug { 0 } else { DEFAULT_LEVEL })
    }

    pub fn to_record(&self) -> Result<String> {
        let flag = |on: bool, option: &str| on.then(|| option.to_owned());
        let words = [
            Some(RECORD_MARK.to_owned()),
            Some(format!("-O{}", self.level())),
            self.cpu.as_ref().map(|cpu| format!("-march={cpu}")),
            self.width.map(|width| format!("{WIDTH_OPTION}={width}")),
            self.remarks.as_ref().map(|passes| format!("-Rpass={passes}")),
            self.missed_remarks.as_ref().map(|passes| format!("-Rpass-missed={passes}")),
            flag(self.no_vectorize, NO_VECTORIZE_OPTION),
            flag(self.dump_ir, DUMP_OPTION),
            self.flush_subnormals.map(|flush| if flush { "-ftz" } else { "-no-ftz" }.to_owned()),
            flag(!self.cpus.is_empty(), &format!("-fncpu-cpus={}", self.cpus.join(","))),
            self.check.map(|check| check.option().to_owned()),
            flag(self.sanitize_address, "-fsanitize=address"),
        ];
        Ok(shlex::try_join(words.iter().flatten().map(String::as_str))?)
    }

    /// These options, overridden by those of an object's record. Another tool's record changes nothing.
    pub fn with_record(&self, record: &str) -> Result<Self> {
        let mut lowering = self.clone();
        if let Some([RECORD_MARK, options @ ..]) = shlex::split(&unwrapped(record))
            .as_ref()
            .map(|words| words.iter().map(String::as_str).collect::<Vec<_>>())
            .as_deref()
        {
            for option in options {
                if !lowering.read_llvm_option(option)? {
                    lowering.read_option(option)?;
                }
            }
        }
        Ok(lowering)
    }

    pub fn plan(&self) -> Result<Plan> {
        let options = Options {
            level: self.level(),
            cpu: self.cpu.clone().filter(|cpu| cpu != "native" && self.cpus.is_empty()),
            cpus: self.cpus.clone(),
            choices: Choices {
                width: if self.no_vectorize { Some(1) } else { self.width },
                ..Choices::default()
            },
            check: self.check,
            sanitize_address: self.sanitize_address,
            flush_subnormals: self.flush_subnormals == Some(true),
            // A portable program holds kernels for other devices, which it never launches here.
            defer_refusals: true,
            ..Options::default()
        };
        let (remarks, missed_remarks) = (self.remarks.clone(), self.missed_remarks.clone());
        Ok(Plan {
            options: options.validated().map_err(Error::msg)?,
            remarks,
            missed_remarks,
            ..Plan::default()
        })
    }
}

fn cpu_name(option: &str, cpu: &str) -> Result<String> {
    // The name goes into the record.
    let is_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    ensure!(!cpu.is_empty() && cpu.chars().all(is_name), "{option}: '{cpu}' is not a processor's name");
    // LLVM does not know Intel's name for what all processors with AVX-512 have.
    Ok(if cpu == "common-avx512" { "x86-64-v4" } else { cpu }.to_owned())
}

/// With `-frecord-gcc-switches`, DPC++ records its whole command line, of which our record is one word.
/// In that text a backslash escapes a space or another backslash, and quotes mean nothing.
fn unwrapped(record: &str) -> String {
    let Some((_, rest)) = record.split_once(&format!(" {} ", RECORD_OPTIONS.join(" "))) else {
        return record.to_owned();
    };
    let mut characters = rest.chars();
    let next = || match characters.next()? {
        ' ' => None,
        '\\' => characters.next(),
        other => Some(other),
    };
    std::iter::from_fn(next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lowering(options: &[&str]) -> Lowering {
        let mut lowering = Lowering::default();
        for option in options {
            if !lowering.read_llvm_option(option).unwrap() {
                lowering.read_option(option).unwrap();
            }
        }
        lowering
    }

    #[test]
    fn a_record_keeps_every_option() {
        let compiled = lowering(&[
            "-O3",
            "-march=haswell",
            "--sycl-native-cpu-vecz-width=4",
            NO_VECTORIZE_OPTION,
            DUMP_OPTION,
            "-Rpass=ncpu|it's in",
            "-Rpass-missed=ncpu",
            "-fncpu-check=races",
            "-fncpu-cpus=x86-64-v2,znver4",
            "-no-ftz",
            "-fsanitize=undefined,address",
        ]);
        assert_eq!(Lowering::default().with_record(&compiled.to_record().unwrap()).unwrap(), compiled);
    }

    #[test]
    fn the_link_line_fills_in_what_a_record_leaves_open() {
        let linked = lowering(&["-g", "-march=znver4", "-fncpu-check"]);
        let options = |compiled| {
            linked
                .with_record(&lowering(compiled).to_record().unwrap())
                .unwrap()
                .plan()
                .unwrap()
                .options
                .to_string()
        };
        assert_eq!(options(&[]), "O2;defer-refusals;cpu=znver4;check");
        assert_eq!(options(&["-g", "-march=native"]), "O0;defer-refusals;check");
        assert_eq!(linked.with_record("/usr/bin/icpx -O3").unwrap(), linked);
    }
}
