//! All that the compiler can be asked to do. A step holds all that decides its product, so its bytes serve as a key
//! of the cache. Paths and command-line words are bytes, since they need not be UTF-8.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::dependency::Dependency;
use crate::interface::Interface;
use crate::options::Options;

pub trait Step: Into<AnyStep> + 'static {
    type Product: BorshSerialize + BorshDeserialize + Send;

    /// Whether a product that was made earlier is still right.
    fn is_current(_: &Self::Product) -> bool {
        true
    }
}

macro_rules! steps {
    ($($step:ident => $product:ty $(where $is_current:path)?,)*) => {
        #[derive(BorshSerialize, BorshDeserialize)]
        pub enum AnyStep {
            $($step($step),)*
        }
        $(
            impl Step for $step {
                type Product = $product;
                $(fn is_current(product: &$product) -> bool {
                    $is_current(product)
                })?
            }
            impl From<$step> for AnyStep {
                fn from(step: $step) -> Self {
                    Self::$step(step)
                }
            }
        )*
    };
}

steps! {
    CompileOpenClC => Translation where Translation::is_current,
    ReadSpirv => Bitcode,
    Link => Bitcode,
    Split => Vec<Piece>,
    Open => (Vec<Piece>, Interface),
    Lower => Lowered,
    Assemble => Vec<u8>,
    Fingerprint => [u8; 32],
}

pub type Bitcode = Vec<u8>;

/// OpenCL C to unoptimized bitcode.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct CompileOpenClC {
    pub source: Source,
    /// `#include` finds these before any file. Of several with one name, the first counts.
    pub headers: Vec<Header>,
    /// The level at which the result will be lowered.
    pub level: u8,
    /// Options for Clang, which name no input or output.
    pub arguments: Vec<Vec<u8>>,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub enum Source {
    Text(Vec<u8>),
    Path(Vec<u8>),
}

#[derive(Clone, BorshSerialize, BorshDeserialize)]
pub struct Header {
    pub name: Vec<u8>,
    pub text: Vec<u8>,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct Translation {
    /// The same step gives the same bitcode for as long as all of these hold.
    pub dependencies: Vec<Dependency>,
    pub bitcode: Bitcode,
}

impl Translation {
    fn is_current(&self) -> bool {
        self.dependencies.iter().all(Dependency::holds)
    }
}

/// SPIR-V to bitcode.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct ReadSpirv(pub Vec<u8>);

/// Joins modules.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Link(pub Vec<Bitcode>);

/// Cuts a module into pieces.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Split {
    pub bitcode: Bitcode,
    /// Those that are wanted, if not all are.
    pub kernels: Option<Vec<Vec<u8>>>,
    /// Of all options, only this bears on the cut.
    pub optimizes: bool,
}

/// Checks that a module is a whole program, describes it, and cuts it into pieces.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Open(pub Split);

/// One kernel, or several that must stay together, with all the code that they reach.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Piece {
    /// There is at least one.
    pub kernels: Vec<Vec<u8>>,
    pub bitcode: Bitcode,
}

/// Device code to machine code.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Lower {
    pub bitcode: Bitcode,
    pub plan: Plan,
}

/// How device code is lowered, and what is wanted of it.
#[derive(Clone, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub struct Plan {
    pub options: Options,
    pub output: Output,
    /// Patterns for the passes whose remarks are wanted.
    pub remarks: Option<String>,
    pub missed_remarks: Option<String>,
    pub keeps_ir: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum Output {
    #[default]
    Object,
    /// It needs only the C and math libraries.
    SharedLibrary,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct Lowered {
    pub code: Vec<u8>,
    /// The text of the IR from which the code was generated, if the plan keeps it.
    pub ir: Option<Vec<u8>>,
}

/// The host's IR, as text or bitcode, to an object.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Assemble(pub Vec<u8>);

/// A hash that changes with the code which these symbols stand for, and with nothing else of their module.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct Fingerprint {
    pub bitcode: Bitcode,
    pub symbols: Vec<Vec<u8>>,
}
