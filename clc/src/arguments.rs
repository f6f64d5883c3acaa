//! Reads the command line.

use std::ffi::OsString;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, bail, ensure};
use ncpu_compile::OpenClOptions;
use ncpu_protocol::Options;
use ncpu_protocol::steps::Plan;

pub const USAGE: &str = include_str!("help.txt");

/// Clang's options whose value is the next word, apart from those that [`OpenClOptions`] takes.
const WITH_VALUE: [&str; 11] = [
    "-x",
    "-include",
    "-imacros",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-Xclang",
    "-mllvm",
    "-MF",
    "-MT",
    "-MQ",
];
/// Line tables let diagnostics name the line. The user's options follow these, and so override them.
const DEFAULTS: [&str; 2] = ["-cl-std=CL3.0", "-gline-tables-only"];

pub struct Invocation {
    pub source: PathBuf,
    pub object: PathBuf,
    pub for_clang: Vec<Vec<u8>>,
    pub plan: Plan,
}

impl Invocation {
    /// `None` if the user asks for help.
    pub fn read(words: impl Iterator<Item = OsString>) -> Result<Option<Self>> {
        let mut words = words.map(OsString::into_vec);
        let mut common =
            OpenClOptions { for_clang: DEFAULTS.map(Vec::from).into(), ..OpenClOptions::default() };
        let mut plan = Plan::default();
        let (mut sources, mut object) = (Vec::new(), None);
        while let Some(word) = words.next() {
            if common.take_for_lowering(&word)
                || common.take_for_source(&word, &mut words).map_err(Error::msg)?
            {
                continue;
            }
            let text = String::from_utf8_lossy(&word).into_owned();
            let mut value = || words.next().with_context(|| format!("{text} needs a value"));
            match text.split_once('=').unwrap_or((&text, "")) {
                ("-h" | "--help", _) => return Ok(None),
                ("-c", _) => {}
                _ if text == "-o" => object = Some(path(value()?)),
                _ if text.starts_with("-o") => object = Some(path(word[2..].to_vec())),
                _ if WITH_VALUE.contains(&text.as_str()) => common.for_clang.extend([word, value()?]),
                ("-E" | "-S" | "-M" | "-MM" | "-fsyntax-only" | "-emit-llvm", _) => {
                    bail!("{text} is not supported: the result is always an object")
                }
                ("--target" | "-target", _) => {
                    bail!("{text} is not supported: the object is for this machine's architecture")
                }
                ("-O" | "-Os" | "-Oz", _) => common.level = Some(2),
                ("-march", cpu) => {
                    ensure!(!cpu.is_empty(), "-march= needs a processor's name");
                    plan.options.cpu = (cpu != "native").then(|| cpu.to_owned());
                }
                ("-fncpu-cpus", cpus) => {
                    plan.options.cpus = cpus.split(',').map(str::to_owned).collect();
                    let is_whole = !plan.options.cpus.iter().any(String::is_empty);
                    ensure!(is_whole, "{text}: expected processors' names, separated by commas");
                }
                _ if text.starts_with("-fncpu-") => bail!("unknown option {text}\n{}", USAGE.trim_end()),
                _ if text.starts_with('-') => common.for_clang.push(word),
                _ => sources.push(path(word)),
            }
        }

        let count = sources.len();
        let Ok([source]) = <[PathBuf; 1]>::try_from(sources) else {
            bail!("expected one source file, not {count}\n{}", USAGE.trim_end());
        };
        let object =
            object.unwrap_or_else(|| Path::new(source.file_name().unwrap_or_default()).with_extension("o"));
        plan.options = Options {
            level: common.level.unwrap_or(plan.options.level),
            check: common.check,
            flush_subnormals: plan.options.flush_subnormals || common.flushes_subnormals,
            cpu: plan.options.cpu.filter(|_| plan.options.cpus.is_empty()),
            ..plan.options
        };
        let plan = common.lowering.apply(plan).map_err(Error::msg)?;
        name_rule_after(&object, &mut common.for_clang);
        Ok(Some(Self { source, object, for_clang: common.for_clang, plan }))
    }
}

fn path(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

/// Clang never learns of the object, which a rule for make must name.
fn name_rule_after(object: &Path, for_clang: &mut Vec<Vec<u8>>) {
    let has = |starts: &[&str]| {
        for_clang.iter().any(|word| starts.iter().any(|start| word.starts_with(start.as_bytes())))
    };
    let wants_rule = has(&["-MD", "-MMD"]);
    let additions =
        [("-MF", object.with_extension("d"), has(&["-MF"])), ("-MQ", object.into(), has(&["-MT", "-MQ"]))];
    for (option, value, _) in additions.into_iter().filter(|(.., is_given)| wants_rule && !is_given) {
        for_clang.extend([option.into(), value.as_os_str().as_bytes().to_vec()]);
    }
}
