//! Runs the other tools: prints their commands, runs them side by side, and stops at a signal.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::{fmt, thread};

use anyhow::{Context, Result, anyhow, bail};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::response_file;

/// Longer command lines go through a response file. Linux allows at least 128 KiB.
const MAX_COMMAND_BYTES: usize = 100_000;

/// The signal that asked us to stop, or 0.
static INTERRUPTION: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// A failure that the user has already been told of, by the tool that failed.
#[derive(Debug)]
pub struct Reported;

impl fmt::Display for Reported {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a step failed")
    }
}

impl std::error::Error for Reported {}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Echo {
    #[default]
    Run,
    /// `-v`
    PrintAndRun,
    /// `-###`
    PrintOnly,
}

impl Echo {
    /// The option that has DPC++ do the same with its own commands.
    fn option(self) -> Option<&'static str> {
        match self {
            Self::Run => None,
            Self::PrintAndRun => Some("-v"),
            Self::PrintOnly => Some("-###"),
        }
    }
}

/// One run of a tool.
#[derive(Clone, Debug)]
pub struct Step {
    program: PathBuf,
    arguments: Vec<OsString>,
    folder: Option<PathBuf>,
    temporary_folder: Option<PathBuf>,
}

impl Step {
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), arguments: Vec::new(), folder: None, temporary_folder: None }
    }

    pub fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|argument| argument.as_ref().to_owned()));
        self
    }

    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self }
    }

    pub fn with_temporary_folder(self, folder: &Path) -> Self {
        Self { temporary_folder: Some(folder.to_owned()), ..self }
    }

    pub fn arguments(&self) -> &[OsString] {
        &self.arguments
    }

    /// The word that follows each occurrence of `option`.
    pub fn values_of<'a>(&'a self, option: &'a str) -> impl Iterator<Item = &'a OsStr> {
        self.arguments.windows(2).filter(move |pair| pair[0] == option).map(|pair| &*pair[1])
    }

    /// Runs a step that only answers a question, and returns its output whether or not it failed.
    pub fn output(&self) -> Result<Output> {
        execute(self, Stdio::piped)
    }

    /// Hands the whole job to DPC++, which then also owns its signals and its temporary files.
    pub fn replace_this_process(self, echo: Echo) -> Result<()> {
        let step = self.args(echo.option());
        if step.is_too_long() {
            return Runner::new(Echo::Run)?.run(&step);
        }
        Err(step.failure_to_start(Command::new(&step.program).args(&step.arguments).exec()))
    }

    fn is_too_long(&self) -> bool {
        self.arguments.iter().map(|argument| argument.len() + size_of::<usize>()).sum::<usize>()
            > MAX_COMMAND_BYTES
    }

    fn failure_to_start(&self, error: io::Error) -> anyhow::Error {
        anyhow!("cannot run {}: {error}", self.program.display())
    }

    pub fn print(&self) {
        let words =
            [self.program.as_os_str()].into_iter().chain(self.arguments.iter().map(OsString::as_os_str));
        if let Ok(line) = shlex::bytes::try_join(words.map(OsStr::as_bytes)) {
            eprintln!(" {}", String::from_utf8_lossy(&line));
        }
    }
}

pub struct Runner {
    echo: Echo,
}

impl Runner {
    /// From here on a signal fails the next step, so that temporary files are removed on the way out.
    pub fn new(echo: Echo) -> Result<Self> {
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, Arc::clone(&INTERRUPTION), signal as usize)?;
        }
        Ok(Self { echo })
    }

    /// Whether steps are only printed, so that their outputs do not exist.
    pub fn is_dry(&self) -> bool {
        self.echo == Echo::PrintOnly
    }

    pub fn is_quiet(&self) -> bool {
        self.echo == Echo::Run
    }

    pub fn run(&self, step: &Step) -> Result<()> {
        if !self.is_quiet() {
            step.print();
        }
        if self.is_dry() { Ok(()) } else { check(step, &execute(step, Stdio::inherit)?) }
    }

    /// Runs a step, and shows only those lines of its standard error for which `is_shown` holds.
    pub fn run_filtered(&self, step: &Step, is_shown: impl Fn(&str) -> bool) -> Result<()> {
        if self.is_dry() {
            return self.run(step);
        }
        let output = self.ask(step)?;
        check(step, &output)?;
        let messages = String::from_utf8_lossy(&output.stderr);
        messages.lines().filter(|line| is_shown(line)).for_each(|line| eprintln!("{line}"));
        Ok(())
    }

    /// Runs DPC++'s driver, whose own commands `-v` is to show as well: build systems read them.
    pub fn run_dpcpp(&self, step: Step) -> Result<()> {
        self.run(&step.args(self.echo.option().filter(|_| !self.is_dry())))
    }

    /// Runs a step that changes nothing of the user's, and returns its output whether or not it failed.
    pub fn ask(&self, step: &Step) -> Result<Output> {
        if self.echo == Echo::PrintAndRun {
            step.print();
        }
        step.output()
    }
}

fn execute(step: &Step, stream: fn() -> Stdio) -> Result<Output> {
    if is_interrupted() {
        bail!(Reported);
    }
    let mut command = Command::new(&step.program);
    command.stdin(Stdio::inherit()).stdout(stream()).stderr(stream());
    command.envs(step.temporary_folder.iter().map(|folder| ("TMPDIR", folder)));
    if let Some(folder) = &step.folder {
        command.current_dir(folder);
    }
    let response_file = step.is_too_long().then(tempfile::NamedTempFile::new).transpose()?;
    if let Some(file) = &response_file {
        std::fs::write(file, response_file::join(&step.arguments))?;
        command.arg(OsString::from_iter(["@".as_ref(), file.path().as_os_str()]));
    } else {
        command.args(&step.arguments);
    }
    command.output().map_err(|error| step.failure_to_start(error))
}

/// Shows what a failed step said, if that was captured.
pub fn check(step: &Step, output: &Output) -> Result<()> {
    if output.status.success() {
        return Ok(());
    }
    io::stderr().write_all(&output.stderr)?;
    match output.status.signal() {
        Some(signal) if !is_interrupted() => {
            bail!("{} was killed by signal {signal}", step.program.display())
        }
        _ => bail!(Reported),
    }
}

pub fn is_interrupted() -> bool {
    INTERRUPTION.load(Ordering::Relaxed) != 0
}

/// Dies of the signal that was put off, so that the shell or `make` sees it.
pub fn end_if_interrupted() {
    if let signal @ 1.. = INTERRUPTION.load(Ordering::Relaxed) {
        // It returns only for an unknown signal, and then the exit status tells of the failure.
        let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
    }
}

pub fn print(text: &str) -> Result<()> {
    io::stdout().write_all(text.as_bytes()).context("cannot write to standard output")
}

/// Runs two jobs at once, and waits for both.
pub fn side_by_side<A: Send, B>(
    first: impl FnOnce() -> Result<A> + Send,
    second: impl FnOnce() -> Result<B>,
) -> Result<(A, B)> {
    thread::scope(|scope| {
        let first = scope.spawn(first);
        let second = second();
        Ok((first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?, second?))
    })
}
