//! Takes device code to objects, for all of ncpu's front ends.
//!
//! [`Compiler::split`] cuts a module of LLVM bitcode into [`Piece`]s, as a rule one for each kernel.
//! [`Compiler::compile`] compiles any of them, side by side. Both run LLVM's tools as processes, and keep their
//! results in a [`Cache`]. What the cache has needs no process, and this crate never loads LLVM.
//!
//! A front end that compiles while the user's program runs also has [`Compiler::compile_opencl_c`],
//! [`Compiler::translate_spirv`], [`Compiler::link`], [`Compiler::open`] and [`Compiler::shared_library`].
//!
//! ```no_run
//! # use ncpu_compile::{Cache, Compiler, Jobs, Options, Source};
//! # fn first_launch(bitcode: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
//! let compiler = Compiler::new("lib/libncpu.so".as_ref(), Cache::from_environment()?, Jobs::on_all_cores());
//! let modules = compiler.split(&[Source { bitcode, options: Options::default() }], &())?;
//! let piece = modules[0].piece_of(b"saxpy").ok_or("no such kernel")?;
//! let object = &compiler.compile(&[piece], &())?[0].object;
//! # Ok(())
//! # }
//! ```

#![forbid(unsafe_code)]

mod cache;
mod compiler;
mod error;
mod frames;
mod interface;
mod jobs;
mod key;
mod module;
mod online;
mod tools;
mod worker;

pub use cache::{Cache, Claim, Compiled};
pub use compiler::{Compiler, Observer};
pub use error::Error;
pub use interface::{Interface, KernelInterface, Parameter, Variable};
pub use jobs::Jobs;
pub use key::Key;
pub use module::{Module, Piece, Source};
pub use ncpu_protocol::Check;
pub use online::Header;
pub use tools::{Options, Tools};
