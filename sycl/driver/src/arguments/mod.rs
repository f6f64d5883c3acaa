//! Reads the command line, and sorts its words by the step that needs them.
//!
//! Only the options that ncpu-cxx acts on are known here. DPC++ is asked about all the rest.

mod phases;
mod processor;

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::lowering::Lowering;
use crate::process::Echo;
use crate::response_file;
use crate::toolchain::Toolchain;
use phases::Phases;

/// Options whose value is the next word, where that word is ours to read, may look like an option, or
/// would be listed by DPC++ among the inputs.
#[rustfmt::skip]
const TAKE_A_VALUE: &[&str] = &[
    "-o", "--output", "-x", "-I", "-L", "-l", "-e", "-z", "-rpath", "-mllvm",
    "-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-Xarch_host", "-Xarch_device",
];
/// Families of such options, as in `-Xsycl-target-backend=TRIPLE VALUE`.
const TAKE_A_VALUE_PREFIXES: &[&str] = &["-Xsycl-target-", "-Xopenmp-target"];
/// The values of `-fsycl-targets` that describe code which can run on a CPU.
const CPU_TARGETS: &[&str] = &["native_cpu", "spir64", "spir64_x86_64", "x86_64"];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Goal {
    Help,
    Version,
    /// Anything that DPC++ can do alone: compiling, preprocessing, or a question.
    Compile,
    /// A link with `-fno-sycl`, which DPC++ does alone too.
    PlainLink,
    #[default]
    Link,
}

#[derive(Debug, PartialEq)]
pub struct Source {
    pub path: OsString,
    /// The value of the `-x` in force.
    pub language: Option<OsString>,
}

#[derive(Debug, PartialEq)]
pub enum Word {
    /// An option or its value, for every step.
    Option(OsString),
    /// An option or its value that means nothing, or something else, to a plain link.
    CompileOption(OsString),
    /// An option or its value that is for the link alone.
    LinkOption(OsString),
    Source(Source),
    /// An object, a library or a linker script.
    LinkerInput(OsString),
}

#[derive(Debug, Default)]
pub struct Invocation {
    pub goal: Goal,
    /// In the user's order, which matters to the linker.
    pub words: Vec<Word>,
    pub output: Option<PathBuf>,
    pub lowering: Lowering,
    pub echo: Echo,
    pub save_temps: bool,
    /// The value of `-fsycl-device-code-split`.
    pub split: Option<String>,
    is_plain: bool,
    /// The sources of a command with `-fno-sycl`, which stay among its options.
    plain_sources: Vec<PathBuf>,
    /// The positions in `words` of those that are either an input or an option's value.
    undecided: Vec<usize>,
    /// The positions in `words` of the options proper, as opposed to values that look like one.
    options: Vec<usize>,
}

impl Word {
    fn text(&self) -> &OsStr {
        match self {
            Self::Option(word)
            | Self::CompileOption(word)
            | Self::LinkOption(word)
            | Self::LinkerInput(word) => word,
            Self::Source(source) => &source.path,
        }
    }
}

impl Invocation {
    /// Reads the options. Inputs are not told from other words until [`Self::consult`].
    pub fn parse(words: impl IntoIterator<Item = OsString>) -> Result<Self> {
        let words = response_file::expand(words)?;
        let last_choice = words.iter().rfind(|word| *word == "-fsycl" || *word == "-fno-sycl");
        let mut invocation =
            Self { is_plain: last_choice.is_some_and(|word| word != "-fsycl"), ..Self::default() };
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let text = word.to_string_lossy().into_owned();
            if !text.starts_with('-') || text == "-" {
                invocation.undecided.push(invocation.words.len());
                invocation.words.push(Word::Option(word));
            } else if takes_a_value(&text) {
                let value = words.next().with_context(|| format!("{text} needs a value after it"))?;
                if is_for_linker(&text) || text == "-e" {
                    invocation.words.extend([word, value].map(Word::LinkOption));
                } else if invocation.is_plain && !matches!(&*text, "-o" | "--output") {
                    invocation.words.extend([word, value].map(Word::Option));
                } else {
                    invocation.add_option_with_value(&text, value)?;
                }
            } else if is_for_linker(&text) {
                invocation.words.push(Word::LinkOption(word));
            } else if invocation.is_plain && !text.starts_with("-o") && !text.starts_with("--output=") {
                invocation.words.push(Word::Option(word));
            } else {
                invocation.add_option(&text, word)?;
            }
        }
        Ok(invocation)
    }

    /// Asks DPC++ for the inputs, the goal and the processor.
    pub fn consult(&mut self, toolchain: &Toolchain) -> Result<()> {
        let spellings = self.distinct_spellings();
        // DPC++ crashes when it lists a linker's option that has no value left, such as `-r` or its own
        // form of `-lm`. One harmless library stands in for them all.
        let words = self.words.iter().enumerate().filter_map(|(position, word)| match word {
            Word::CompileOption(option) if option != "-fsycl-device-only" => None,
            Word::LinkOption(_) => None,
            Word::Option(option) if option == "-r" => None,
            _ => Some(spellings.get(&position).map_or(word.text(), |spelling| spelling).to_owned()),
        });
        let library = self.may_name_libraries().then(|| "-l:stand-in".into());
        let phases = Phases::ask(toolchain, &library.into_iter().chain(words).collect::<Vec<_>>())?;

        let options = self.options.iter().filter_map(|&position| self.words[position].text().to_str());
        let is_language =
            |option: &str| option.strip_prefix("-x").is_some_and(|name| phases.is_language(name));
        let options: Vec<&str> = options.filter(|option| !is_language(option)).collect();
        if let Some(cpu) = processor::requested(toolchain, &options)? {
            self.lowering.set_cpu(&cpu)?;
        }
        self.find_inputs(&phases, &spellings)?;
        self.goal = match (phases.links, self.is_plain) {
            (false, _) => Goal::Compile,
            (true, true) => Goal::PlainLink,
            (true, false) => Goal::Link,
        };
        self.check()
    }

    /// How each undecided word is put to DPC++. One file can be both a value and an input, as in
    /// `-MT a.cpp a.cpp`, so each repetition of its name gets another `./`.
    fn distinct_spellings(&self) -> HashMap<usize, OsString> {
        let mut repetitions = HashMap::<&OsStr, usize>::new();
        let spell = |&position: &usize| {
            let word = self.words[position].text();
            let count = repetitions.entry(word).or_default();
            let prefix = if word.as_bytes().starts_with(b"/") { "/." } else { "./" }.repeat(*count);
            *count += usize::from(Path::new(word).is_file());
            (position, OsString::from_iter([prefix.as_ref(), word]))
        };
        self.undecided.iter().map(spell).collect()
    }

    /// Marks the inputs, and moves each `-x LANGUAGE` into the sources that it applies to.
    fn find_inputs(&mut self, phases: &Phases, spellings: &HashMap<usize, OsString>) -> Result<()> {
        let mut language = None;
        for (position, word) in std::mem::take(&mut self.words).into_iter().enumerate() {
            let path = word.text().to_owned();
            let chosen = path.to_str().and_then(|option| option.strip_prefix("-x"));
            if let Some(name) =
                chosen.filter(|name| phases.is_language(name) && self.options.contains(&position))
            {
                language = (name != "none").then(|| name.into());
                continue;
            }
            self.words.push(match spellings.get(&position).and_then(|name| phases.language_of(name)) {
                None => word,
                Some("object" | "ir") if language.is_none() => Word::LinkerInput(path),
                Some(_) if self.is_plain => {
                    self.plain_sources.push(path.into());
                    word
                }
                Some(kind) if kind.ends_with("-header") && phases.links => {
                    bail!("{} is a header: precompile it with a command that links nothing", path.display())
                }
                Some(_) => Word::Source(Source { path, language: language.clone() }),
            });
        }
        Ok(())
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.words.iter().filter_map(|word| if let Word::Source(source) = word { Some(source) } else { None })
    }

    pub fn linker_inputs(&self) -> impl Iterator<Item = &Path> {
        self.words
            .iter()
            .filter_map(|word| if let Word::LinkerInput(path) = word { Some(Path::new(path)) } else { None })
    }

    pub fn link_output(&self) -> &Path {
        self.output.as_deref().unwrap_or(Path::new("a.out"))
    }

    pub fn links_shared_library(&self) -> bool {
        ["-shared", "--shared"].iter().any(|option| self.words.contains(&Word::Option(option.into())))
    }

    pub fn has_option(&self, prefix: &str) -> bool {
        self.words.iter().any(|word| match word {
            Word::Option(option) | Word::CompileOption(option) | Word::LinkOption(option) => {
                option.as_bytes().starts_with(prefix.as_bytes())
            }
            Word::Source(_) | Word::LinkerInput(_) => false,
        })
    }

    /// Whether the linker may be given more than the objects that the command line names.
    pub fn may_name_libraries(&self) -> bool {
        ["-l", "-Wl,", "-Xlinker"].iter().any(|prefix| self.has_option(prefix))
            || self.linker_inputs().any(|path| path.extension().is_none_or(|extension| extension != "o"))
    }

    fn check(&self) -> Result<()> {
        for option in ["-r", "-static", "-static-pie"] {
            ensure!(
                self.goal != Goal::Link || !self.words.contains(&Word::Option(option.into())),
                "{option} is not supported: SYCL programs need shared libraries. Objects can go in an archive."
            );
        }
        let output = if self.goal == Goal::Link { Some(self.link_output()) } else { self.output.as_deref() };
        if let Some(output) = output.filter(|output| output.is_file()) {
            let output = output.canonicalize()?;
            let sources = self.sources().map(|source| Path::new(&source.path));
            let mut inputs =
                sources.chain(self.plain_sources.iter().map(PathBuf::as_path)).chain(self.linker_inputs());
            let clash = inputs.find(|input| input.canonicalize().is_ok_and(|input| input == output));
            clash
                .map_or(Ok(()), |input| bail!("the output would overwrite the input {}", input.display()))?;
        }
        Ok(())
    }

    fn add_option_with_value(&mut self, option: &str, value: OsString) -> Result<()> {
        let text = value.to_string_lossy();
        match option {
            "-o" | "--output" => self.output = Some(value.into()),
            "-x" => self.add_option(&format!("-x{text}"), format!("-x{text}").into())?,
            "-mllvm" if self.lowering.read_llvm_option(&text)? => {}
            "-Xarch_device" | "-Xarch_host" if text.starts_with("-fsanitize=") => {
                self.add_option(&text, value.clone())?;
            }
            "-Xarch_device" => self.words.extend([option.into(), value].map(Word::CompileOption)),
            // The target that it names has been replaced with ours.
            _ if option.starts_with("-Xsycl-target-frontend") => {
                self.words.extend(["-Xsycl-target-frontend".into(), value].map(Word::CompileOption));
            }
            _ if option.starts_with("-Xsycl-target-") => {} // For Intel's back end, which does not run.
            _ => self.words.extend([option.into(), value].map(Word::Option)),
        }
        Ok(())
    }

    fn add_option(&mut self, text: &str, word: OsString) -> Result<()> {
        let after = |prefix: &str| OsStr::from_bytes(&word.as_bytes()[prefix.len()..]).to_owned();
        self.lowering.read_option(text)?;
        match text.split_once('=').unwrap_or((text, "")) {
            ("--help" | "-help", _) => self.goal = Goal::Help,
            ("--version", _) => {
                self.goal = Goal::Version;
                self.words.push(Word::Option(word));
            }
            ("-v" | "--verbose", _) => self.echo = self.echo.max(Echo::PrintAndRun),
            ("-###", _) => self.echo = Echo::PrintOnly,
            ("-fsycl" | "-fno-sycl", _) => {}
            ("-fsycl-targets", targets) => check_targets(targets)?,
            ("-fsycl-link", _) => bail!("{text} is not supported: ncpu-cxx lowers kernels in the final link"),
            ("-fsycl-device-code-split", mode) => self.split = Some(mode.to_owned()),
            ("-save-temps" | "--save-temps", _) => {
                self.save_temps = true;
                self.words.push(Word::CompileOption(word));
            }
            // DPC++ would instrument the kernels for Intel's runtime.
            ("-fsanitize" | "-fno-sanitize", _) => {
                self.words.extend([Word::CompileOption("-Xarch_host".into()), Word::Option(word)]);
            }
            // With these a fat object no longer holds plain bitcode, which is all that can be lowered.
            ("-flto" | "-ipo" | "-foffload-lto" | "--offload-new-driver" | "-fsycl-device-obj", _) => {}
            ("-fno-sycl-rdc" | "-fno-gpu-rdc", _) => {}
            ("-fast", _) => self.words.extend([word, "-fno-lto".into()].map(Word::CompileOption)),
            ("--output", _) => self.output = Some(after("--output=").into()),
            _ if text.starts_with("-fncpu-") => {}
            _ if text.starts_with("-o") => self.output = Some(after("-o").into()),
            _ if ["-fsycl-", "-fno-sycl-", "-sycl-"].iter().any(|prefix| text.starts_with(prefix)) => {
                self.words.push(Word::CompileOption(word));
            }
            _ => {
                self.options.push(self.words.len());
                self.words.push(Word::Option(word));
            }
        }
        Ok(())
    }
}

fn is_for_linker(option: &str) -> bool {
    ["-l", "-L", "-Wl,", "-Xlinker", "--no-undefined"].iter().any(|prefix| option.starts_with(prefix))
}

fn takes_a_value(option: &str) -> bool {
    TAKE_A_VALUE.contains(&option) || TAKE_A_VALUE_PREFIXES.iter().any(|prefix| option.starts_with(prefix))
}

fn check_targets(targets: &str) -> Result<()> {
    for target in targets.split(',') {
        let architecture = target.split('-').next().unwrap_or(target);
        ensure!(
            CPU_TARGETS.contains(&architecture),
            "-fsycl-targets: cannot build for '{target}'. Use native_cpu, or leave the option out."
        );
    }
    Ok(())
}
