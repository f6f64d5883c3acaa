//! Takes device code to machine code, for all of ncpu's front ends.
//!
//! [`Compiler::run`] gives the product of any [step](ncpu_protocol::steps). It takes that from the [`Cache`], or else
//! asks `ncpu-compiler`, which is another process. So this crate never loads LLVM, and a hit starts no process.
//!
//! [`Compiler::split`] and [`Compiler::open`] cut a module into [`Piece`]s, as a rule one for each kernel. Each is
//! compiled once, whether by [`Compiler::compile`], [`Compiler::compile_all`] or [`Compiler::compile_ahead`].
//!
//! ```no_run
//! # use ncpu_compile::{Cache, Compiler};
//! # use ncpu_protocol::steps::Plan;
//! # fn first_launch(bitcode: Vec<u8>) -> Result<(), Box<dyn std::error::Error>> {
//! let compiler = Compiler::new("/usr/local".as_ref(), Cache::from_environment()?)?;
//! let module = compiler.split(bitcode, None, Plan::default(), &())?;
//! let object = &compiler.compile(&module.pieces[0], &())?.product.code;
//! # Ok(())
//! # }
//! ```

#![deny(unsafe_code)]

mod cache;
mod compiler;
mod error;
mod executable;
mod installation;
mod jobs;
mod key;
mod lanes;
mod limits;
mod opencl_options;
mod overrides;
mod piece;
mod process;
mod route;
#[allow(unsafe_code)]
mod sys;
mod workshop;

pub use cache::{Cache, Claim, Entry};
pub use compiler::{Compiler, Observer};
pub use error::Error;
pub use executable::own_prefix;
pub use installation::{Installation, hold_standard_descriptors};
pub use jobs::Jobs;
pub use key::Key;
pub use opencl_options::{Lowering, OpenClOptions, split_options};
pub use overrides::Overrides;
pub use piece::{Module, Piece};
pub use route::Made;
pub use workshop::step_for;
