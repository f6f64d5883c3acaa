//! Why a call failed.

use std::fmt;

/// The values are those of `ncpu_status` in `ncpu.h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    InvalidValue = 1,
    Library = 2,
    KernelNotFound = 3,
    KernelFormat = 4,
    CpuFeatures = 5,
    ArgumentCount = 6,
    Argument = 7,
    Dimensions = 8,
    GlobalSize = 9,
    LocalSize = 10,
    LocalMemory = 11,
    OutOfMemory = 12,
    Setting = 13,
}

/// A failure. It displays as a sentence that gives the cause and the numbers.
#[derive(Clone, Debug)]
pub struct Error(Box<(ErrorKind, String)>);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: fmt::Arguments) -> Self {
        Self(Box::new((kind, message.to_string())))
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}

/// Builds an [`Error`] from the name of its kind and a format string.
macro_rules! error {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)+))
    };
}
pub(crate) use error;
