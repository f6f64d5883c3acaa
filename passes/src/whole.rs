//! What `ncpu-compiler` does with whole modules. A failure, a panic included, is the text of a diagnostic.

use inkwell::context::Context as LlvmContext;
use inkwell::module::Module as LlvmModule;
use ncpu_protocol::steps::Piece;
use ncpu_protocol::{Interface, Options};

use crate::llvm::Module;
pub use crate::llvm::parse;
use crate::model::error::catch;
use crate::passes::{self, Pass};
use crate::pieces;
use crate::stages::entries;

/// Runs the pass `ncpu` on a module, which was read from `bitcode`.
pub fn lower(module: &LlvmModule, bitcode: &[u8], options: Options) -> Result<(), String> {
    let module = Module::of(module);
    module.discard_local_names();
    catch(|| {
        passes::run_with(Pass::Pipeline, options, module).map(|()| entries::carry_bitcode(module, bitcode))
    })
}

pub fn link<'c>(context: &'c LlvmContext, parts: Vec<LlvmModule<'c>>) -> Result<LlvmModule<'c>, String> {
    catch(|| pieces::link(context, parts))
}

pub fn split(module: &LlvmModule, wanted: Option<&[Vec<u8>]>, optimizes: bool) -> Result<Vec<Piece>, String> {
    catch(|| pieces::split(module, wanted, optimizes))
}

/// Bytes that change with the code which `symbols` stand for, and with nothing else of the module.
pub fn essence(module: &LlvmModule, symbols: &[Vec<u8>]) -> Result<Vec<u8>, String> {
    catch(|| pieces::essence(module, symbols))
}

/// Checks that a program defines all that it uses, and describes it. `is_in_host_library` tells the symbols that
/// its machine code could be linked with.
pub fn open(
    module: &LlvmModule,
    optimizes: bool,
    is_in_host_library: fn(&[u8]) -> bool,
) -> Result<Interface, String> {
    catch(|| pieces::open(module, optimizes, is_in_host_library))
}
