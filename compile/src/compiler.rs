//! Decides what must be compiled, by which process and in which order.

use std::cmp::Reverse;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::PoisonError;
use std::thread;
use std::time::{Duration, Instant};

use crate::cache::{Cache, Compiled};
use crate::error::Error;
use crate::jobs::Jobs;
use crate::key::Key;
use crate::module::{Module, Piece, Source};
use crate::tools::{self, Options, Tools};
use crate::worker::Workers;

/// Up to this many pieces get an `opt` and an `llc` each. More are shared out among workers.
const FEW_PIECES: usize = 2;
/// How long to wait for another process that compiles the same piece. It may have been stopped.
const PATIENCE: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

/// Is told of the work, from any thread. `()` takes no notice.
pub trait Observer: Sync {
    /// A process is about to start.
    fn command(&self, _: &Command) {}
    /// A thread has begun to compile the piece, or to wait for another process that does.
    fn started(&self, _: &Piece) {}
    /// The piece has its object. It took this long to compile, or with `None` it did not have to be.
    fn finished(&self, _: &Piece, _: Option<Duration>) {}
    /// Once this holds, nothing more is begun.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

pub struct Compiler {
    pub(crate) tools: Tools,
    /// With the key of the tools.
    pub(crate) cache: Option<(Cache, Key)>,
    jobs: Jobs,
    /// For the steps in `online`, which come one at a time.
    pub(crate) lingering: Workers,
}

impl Compiler {
    pub fn new(plugin: &Path, cache: Option<Cache>, jobs: Jobs) -> Self {
        let tools = Tools::new(plugin);
        // A tool that is missing gets its error when it is run.
        Self {
            cache: cache.and_then(|cache| Some((cache, tools.key().ok()?))),
            tools,
            jobs,
            lingering: Workers::lingering(),
        }
    }

    /// Cuts each source into pieces.
    pub fn split(&self, sources: &[Source], observer: &dyn Observer) -> Result<Vec<Module>, Error> {
        let workers = Workers::default();
        let modules = self.jobs.map(sources, |source| {
            let request = [b"split", source.bitcode];
            // Of all options, only whether to optimize bears on the cut.
            let options = Options { level: source.options.level.min(1), ..Options::default() };
            let ask = || workers.ask(&self.tools, &options, request, |opt| observer.command(opt));
            let split = self.fetch_or_make(
                self.key("ncpu-worker", &options, source.bitcode).as_ref(),
                observer,
                ask,
            )?;
            Module::read(split, &source.options)
                .map_err(|error| Error::Io("the plugin is of another version".to_owned(), error))
        });
        self.trim_cache();
        modules
    }

    /// The result for each piece. A piece is compiled once, however many threads ask for it, and however many
    /// processes that share the cache.
    pub fn compile<'a>(
        &self,
        pieces: &[&'a Piece],
        observer: &dyn Observer,
    ) -> Result<Vec<&'a Compiled>, Error> {
        let mut missing = Vec::new();
        for &piece in pieces {
            if piece.compiled().is_none() {
                let key = self.key("ncpu", &piece.options, &piece.bitcode);
                let Some(found) =
                    self.cache.as_ref().zip(key.as_ref()).and_then(|((cache, _), key)| cache.get(key))
                else {
                    missing.push((piece, key));
                    continue;
                };
                piece.compiled.get_or_init(|| found);
            }
            observer.finished(piece, None);
        }
        if !missing.is_empty() {
            let outcome = self.compile_missing(missing, observer);
            self.trim_cache();
            outcome?;
        }
        Ok(pieces.iter().filter_map(|piece| piece.compiled()).collect())
    }

    /// Compiles one piece while the user's program runs.
    pub(crate) fn compile_online<'a>(&self, piece: &'a Piece) -> Result<&'a Compiled, Error> {
        let key = self.key("ncpu", &piece.options, &piece.bitcode);
        self.compile_piece(piece, key.as_ref(), Some(&self.lingering), &())?;
        Ok(piece.compiled().expect("it has just been compiled"))
    }

    fn compile_missing(
        &self,
        mut missing: Vec<(&Piece, Option<Key>)>,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        // With the largest first, the cores finish at about the same time.
        missing.sort_by_key(|(piece, _)| Reverse(piece.bitcode.len()));
        let workers = (missing.len() > FEW_PIECES).then(Workers::default);
        let compile = |(piece, key): &(&Piece, Option<Key>)| {
            self.compile_piece(piece, key.as_ref(), workers.as_ref(), observer)
        };
        // Pieces that another process has begun are left to the end, so that two builds share the work.
        let is_taken = |key: &Key| self.cache.as_ref().is_some_and(|(cache, _)| cache.claim(key).is_none());
        let left = self.jobs.map(&missing, |task| match task.1.as_ref().is_some_and(is_taken) {
            true => Ok(Some(task)),
            false => compile(task).map(|()| None),
        })?;
        self.jobs.map(&Vec::from_iter(left.into_iter().flatten()), |task| compile(task)).map(drop)
    }

    fn compile_piece(
        &self,
        piece: &Piece,
        key: Option<&Key>,
        workers: Option<&Workers>,
        observer: &dyn Observer,
    ) -> Result<(), Error> {
        let _turn = piece.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let mut time = None;
        if piece.compiled().is_none() {
            observer.started(piece);
            let compiled = self.fetch_or_make(key, observer, || {
                let (start, triple) = (Instant::now(), tools::host_triple());
                let request = [triple.as_bytes(), &piece.bitcode];
                let compiled = match workers.filter(|_| !needs_llc(piece)) {
                    Some(workers) => {
                        workers.ask(&self.tools, &piece.options, request, |opt| observer.command(opt))
                    }
                    None => self.run_opt_and_llc(piece, observer),
                };
                time = Some(start.elapsed());
                compiled
            })?;
            piece.compiled.get_or_init(|| compiled);
        }
        observer.finished(piece, time);
        Ok(())
    }

    fn run_opt_and_llc(&self, piece: &Piece, observer: &dyn Observer) -> Result<Compiled, Error> {
        let folder = tempfile::Builder::new().prefix("ncpu-").tempdir().map_err(Error::temporary_file)?;
        let bitcode = folder.path().join("piece.bc");
        fs::write(&bitcode, &piece.bitcode).map_err(Error::temporary_file)?;
        let mut messages = Vec::new();
        for mut command in self.tools.commands(&bitcode, &piece.options) {
            stop_if_cancelled(observer)?;
            observer.command(&command);
            let name = command.get_program().to_string_lossy().into_owned();
            let output =
                command.stdin(Stdio::null()).output().map_err(|error| Error::starting(&name, error))?;
            messages.extend(output.stderr);
            if !output.status.success() {
                return Err(Error::Tool { name, status: output.status, messages });
            }
        }
        let object = fs::read(bitcode.with_extension("lowered.o")).map_err(Error::temporary_file)?;
        Ok(Compiled { object, messages })
    }

    /// Takes the entry from the cache, waits for another process to store it, or else makes and stores it.
    pub(crate) fn fetch_or_make(
        &self,
        key: Option<&Key>,
        observer: &dyn Observer,
        make: impl FnOnce() -> Result<Compiled, Error>,
    ) -> Result<Compiled, Error> {
        stop_if_cancelled(observer)?;
        let Some(((cache, _), key)) = self.cache.as_ref().zip(key) else { return make() };
        let (start, mut claim) = (Instant::now(), None);
        loop {
            // The last look follows the claim, since its last holder may just have finished.
            if let Some(found) = cache.get(key) {
                return Ok(found);
            }
            if claim.is_some() || start.elapsed() > PATIENCE {
                return make().inspect(|made| cache.put(key, made));
            }
            claim = cache.claim(key);
            if claim.is_none() {
                thread::sleep(POLL_INTERVAL);
                stop_if_cancelled(observer)?;
            }
        }
    }

    fn key(&self, pass: &str, options: &Options, bitcode: &[u8]) -> Option<Key> {
        let (_, tools) = self.cache.as_ref()?;
        Some(options.for_opt(pass).iter().fold(tools.clone().with(bitcode), Key::with))
    }

    pub(crate) fn trim_cache(&self) {
        self.cache.iter().for_each(|(cache, _)| cache.trim());
    }
}

/// A worker would put constructors in `.ctors`, which not every linker runs: LLVM's C API cannot ask for
/// `.init_array`. AddressSanitizer adds one. Bitcode holds the names of variables as plain text.
fn needs_llc(piece: &Piece) -> bool {
    let mentions = |name: &[u8]| piece.bitcode.windows(name.len()).any(|window| window == name);
    piece.options.parameters.iter().any(|parameter| parameter == "sanitize-address")
        || mentions(b"llvm.global_ctors")
        || mentions(b"llvm.global_dtors")
}

fn stop_if_cancelled(observer: &dyn Observer) -> Result<(), Error> {
    if observer.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
}
