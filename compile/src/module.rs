//! Device code, before and after it is split.

use std::io;
use std::sync::{Arc, Mutex, OnceLock};

use crate::cache::Compiled;
use crate::frames;
use crate::tools::Options;

pub struct Source<'a> {
    pub bitcode: &'a [u8],
    pub options: Options,
}

pub struct Module {
    /// In the order of their first kernels.
    pub pieces: Vec<Piece>,
    /// Warnings about the module as a whole.
    pub messages: Vec<u8>,
}

/// One kernel, or several that share a variable, with all the code that they reach. Its object needs no other.
///
/// Every object defines all `device_global`s of its module, as weak hidden symbols. If objects are loaded apart
/// and not linked together, the copy that counts is that of the one piece whose kernels use the variable.
pub struct Piece {
    kernels: Vec<Vec<u8>>,
    pub(crate) bitcode: Vec<u8>,
    pub(crate) options: Arc<Options>,
    /// Held by the thread that fills `compiled`.
    pub(crate) turn: Mutex<()>,
    pub(crate) compiled: OnceLock<Compiled>,
}

impl Module {
    /// `split` holds a worker's reply to that request.
    pub(crate) fn read(split: Compiled, options: &Options) -> io::Result<Self> {
        let options = Arc::new(options.clone());
        let (mut rest, mut pieces) = (split.object.as_slice(), Vec::new());
        while !rest.is_empty() {
            pieces.push(Piece {
                kernels: frames::read_all(&frames::read(&mut rest)?)?,
                bitcode: frames::read(&mut rest)?,
                options: Arc::clone(&options),
                turn: Mutex::default(),
                compiled: OnceLock::new(),
            });
        }
        Ok(Self { pieces, messages: split.messages })
    }

    pub fn piece_of(&self, kernel: &[u8]) -> Option<&Piece> {
        self.pieces.iter().find(|piece| piece.kernels.iter().any(|name| name == kernel))
    }
}

impl Piece {
    /// The names of its kernels, of which there is at least one.
    pub fn kernels(&self) -> &[Vec<u8>] {
        &self.kernels
    }

    /// The result, once any thread has asked for it. This neither waits nor allocates.
    pub fn compiled(&self) -> Option<&Compiled> {
        self.compiled.get()
    }
}
