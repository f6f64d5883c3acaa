//! Reads the command line, and sorts its words by the step that needs them.

mod tables;

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::lowering::Lowering;
use crate::process::Echo;
use crate::response_file;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Goal {
    Help,
    Version,
    /// Anything that DPC++ can do alone: compiling, preprocessing, a question, or plain C++.
    Compile,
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
    language: Option<OsString>,
}

impl Invocation {
    pub fn parse(words: impl IntoIterator<Item = OsString>) -> Result<Self> {
        let mut invocation = Self::default();
        let words = response_file::expand(words)?;
        if words
            .iter()
            .rfind(|word| *word == "-fsycl" || *word == "-fno-sycl")
            .is_some_and(|word| word != "-fsycl")
        {
            return Ok(Self {
                goal: Goal::Compile,
                words: words.into_iter().map(Word::Option).collect(),
                ..invocation
            });
        }
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let text = word.to_string_lossy().into_owned();
            if !text.starts_with('-') || text == "-" {
                invocation.add_input(word);
            } else if takes_a_value(&text) {
                let value = words.next().with_context(|| format!("{text} needs a value after it"))?;
                invocation.add_option_with_value(&text, value)?;
            } else {
                invocation.add_option(&text, word)?;
            }
        }
        if invocation.goal == Goal::Link && !invocation.has_inputs() {
            invocation.goal = Goal::Compile;
        }
        if invocation.goal == Goal::Link {
            invocation.check_link()?;
        }
        Ok(invocation)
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

    fn has_inputs(&self) -> bool {
        self.sources().next().is_some() || self.linker_inputs().next().is_some() || self.may_name_libraries()
    }

    fn check_link(&self) -> Result<()> {
        for option in ["-r", "-static", "-static-pie"] {
            ensure!(
                !self.words.contains(&Word::Option(option.into())),
                "{option} is not supported: SYCL programs need shared libraries. Objects can go in an archive."
            );
        }
        if let Ok(output) = self.link_output().canonicalize() {
            let mut inputs = self.sources().map(|source| Path::new(&source.path)).chain(self.linker_inputs());
            let clash = inputs.find(|input| input.canonicalize().is_ok_and(|input| input == output));
            clash
                .map_or(Ok(()), |input| bail!("the output would overwrite the input {}", input.display()))?;
        }
        Ok(())
    }

    fn stop_before_linking(&mut self) {
        if self.goal == Goal::Link {
            self.goal = Goal::Compile;
        }
    }

    fn add_input(&mut self, path: OsString) {
        let extension = Path::new(&path).extension().and_then(OsStr::to_str).unwrap_or_default();
        let is_header = match &self.language {
            Some(language) => language.as_bytes().ends_with(b"-header"),
            None => tables::HEADER_EXTENSIONS.contains(&extension),
        };
        if is_header {
            self.stop_before_linking();
        }
        let is_source =
            self.language.is_some() || path == "-" || tables::SOURCE_EXTENSIONS.contains(&extension);
        self.words.push(if is_header || is_source {
            Word::Source(Source { path, language: self.language.clone() })
        } else if Path::new(&path).is_file() {
            Word::LinkerInput(path)
        } else {
            // The value of an option that we do not know, or else a mistake that DPC++ will report.
            Word::Option(path)
        });
    }

    fn add_option_with_value(&mut self, option: &str, value: OsString) -> Result<()> {
        let text = value.to_string_lossy();
        match option {
            "-o" | "--output" => self.output = Some(value.into()),
            "-x" => self.language = (value != "none").then_some(value),
            "-mllvm" if self.lowering.read_llvm_option(&text)? => {}
            "-Xarch_device" | "-Xarch_host" if text.starts_with("-fsanitize=") => {
                self.add_option(&text, value.clone())?;
            }
            "-l" | "-L" | "-Xlinker" => self.words.extend([option.into(), value].map(Word::LinkOption)),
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
            // A fat object is then no ELF file, and only DPC++'s own SYCL link can read it.
            ("-flto" | "-ipo", _) => {}
            ("-fast", _) => self.words.extend([word, "-fno-lto".into()].map(Word::CompileOption)),
            ("--output", _) => self.output = Some(after("--output=").into()),
            _ if text.starts_with("-fncpu-") => {}
            _ if text.starts_with("-o") => self.output = Some(after("-o").into()),
            _ if text.strip_prefix("-x").is_some_and(|language| tables::LANGUAGES.contains(&language)) => {
                self.add_option_with_value("-x", after("-x"))?;
            }
            _ if ["-fsycl-", "-fno-sycl-", "-sycl-"].iter().any(|prefix| text.starts_with(prefix)) => {
                self.note_stop(text);
                self.words.push(Word::CompileOption(word));
            }
            _ if ["-l", "-L", "-Wl,"].iter().any(|prefix| text.starts_with(prefix)) => {
                self.words.push(Word::LinkOption(word));
            }
            _ => {
                self.note_stop(text);
                self.words.push(Word::Option(word));
            }
        }
        Ok(())
    }

    fn note_stop(&mut self, option: &str) {
        let is_question = option.starts_with("-print-") || option.starts_with("--print-");
        if is_question || tables::STOP_BEFORE_LINKING.contains(&option) {
            self.stop_before_linking();
        }
    }
}

fn takes_a_value(option: &str) -> bool {
    tables::TAKE_A_VALUE.contains(&option)
        || tables::TAKE_A_VALUE_PREFIXES.iter().any(|prefix| option.starts_with(prefix))
}

fn check_targets(targets: &str) -> Result<()> {
    for target in targets.split(',') {
        let architecture = target.split('-').next().unwrap_or(target);
        ensure!(
            tables::CPU_TARGETS.contains(&architecture),
            "-fsycl-targets: cannot build for '{target}'. Use native_cpu, or leave the option out."
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Invocation {
        Invocation::parse(line.split(' ').map(OsString::from)).unwrap()
    }

    fn source_paths(invocation: &Invocation) -> Vec<&OsStr> {
        invocation.sources().map(|source| &*source.path).collect()
    }

    #[test]
    fn an_options_value_is_no_source() {
        let invocation = parse("-include pre.cpp -o out.cpp -MT t.cc main.cpp -Xclang -c");
        assert_eq!(source_paths(&invocation), ["main.cpp"]);
        assert_eq!(invocation.goal, Goal::Link);
        assert_eq!(invocation.link_output(), Path::new("out.cpp"));
    }

    #[test]
    fn a_language_holds_until_the_next() {
        let invocation = parse("-xHost a.txt -xc++ b.txt -x none c.txt d.cpp");
        assert_eq!(source_paths(&invocation), ["b.txt", "d.cpp"]);
        assert!(invocation.has_option("-xHost"));
    }

    #[test]
    fn only_a_sycl_link_is_ours() {
        for line in ["-c a.cpp", "-E a.cpp", "a.hpp", "-dumpversion", "-v", "-fno-sycl a.cpp", "-M a.cpp"] {
            assert_eq!(parse(line).goal, Goal::Compile, "{line}");
        }
        for line in ["a.cpp", "-MD a.cpp", "-shared -la"] {
            assert_eq!(parse(line).goal, Goal::Link, "{line}");
        }
    }
}
