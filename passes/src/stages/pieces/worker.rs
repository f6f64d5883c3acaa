//! `ncpu-worker`: lets one `opt` process split or compile many modules for the crate `ncpu-compile`.
//!
//! To start `opt` and `llc` costs more than to compile a small kernel. Each request gets an LLVM context of its
//! own, so its result does not depend on those before it. An error ends the process, as under any other pass.
//!
//! A *frame* is a length of eight bytes, lowest first, and that many bytes. A request is two frames, a verb and
//! bitcode. The reply is one frame. The plugin and its client are installed together, so this has no version.
//!
//! | Verb | Reply |
//! |---|---|
//! | `split` | two frames for each piece: its kernels' names, each in a frame, and its bitcode |
//! | a triple | the object that `opt -mtriple=TRIPLE -passes=ncpu<...>` and `llc` would make |

use std::io::{self, Read, Write};

use inkwell::OptimizationLevel;
use inkwell::context::Context as LlvmContext;
use inkwell::memory_buffer::MemoryBuffer;
use inkwell::module::Module as LlvmModule;
use inkwell::support::LLVMString;
use inkwell::targets::{CodeModel, FileType, RelocMode, Target, TargetTriple};

use super::internal;
use crate::llvm::Module;
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::options::Options;

/// Answers requests until they end. `lower` is the pass `ncpu`.
pub fn serve(
    options: &Options,
    lower: impl Fn(Module) -> Result,
    mut requests: impl Read,
    mut replies: impl Write,
) -> Result {
    while let Ok(verb) = read_frame(&mut requests) {
        let bitcode = read_frame(&mut requests).map_err(internal)?;
        let context = LlvmContext::create();
        let module = parse(&context, &bitcode)?;
        let reply = if verb == b"split" {
            split(&context, module, options)?
        } else {
            module.set_triple(&TargetTriple::create(&String::from_utf8_lossy(&verb)));
            lower(Module::of(&module))?;
            generate_code(&module, options)?
        };
        replies.write_all(&frame(&reply)).and_then(|()| replies.flush()).map_err(internal)?;
    }
    Ok(())
}

fn parse<'c>(context: &'c LlvmContext, bitcode: &[u8]) -> Result<LlvmModule<'c>> {
    let invalid = |cause: LLVMString| {
        Error::new(ErrorKind::Invalid, format!("invalid device code: {}", cause.to_string_lossy()))
    };
    let buffer = MemoryBuffer::create_from_memory_range_copy(bitcode, "device code");
    let module = LlvmModule::parse_bitcode_from_buffer(&buffer, context).map_err(invalid)?;
    module.verify().map_err(invalid)?;
    Ok(module)
}

fn split<'c>(context: &'c LlvmContext, module: LlvmModule<'c>, options: &Options) -> Result<Vec<u8>> {
    let mut reply = Vec::new();
    for piece in super::split(context, module, options)? {
        reply.extend(frame(&piece.kernels.iter().flat_map(|name| frame(name)).collect::<Vec<_>>()));
        reply.extend(frame(&piece.bitcode));
    }
    Ok(reply)
}

/// Each function names its processor, so the machine need not.
fn generate_code(module: &LlvmModule, options: &Options) -> Result<Vec<u8>> {
    use OptimizationLevel::{Aggressive, Default, Less, None};
    module.verify().map_err(internal)?;
    let (triple, level) = (module.get_triple(), [None, Less, Default, Aggressive][options.level as usize]);
    let target = Target::from_triple(&triple).map_err(internal)?;
    let machine = target.create_target_machine(&triple, "", "", level, RelocMode::PIC, CodeModel::Default);
    let machine = machine.ok_or_else(|| internal("LLVM has no code generator"))?;
    Ok(machine.write_to_memory_buffer(module, FileType::Object).map_err(internal)?.as_slice().to_vec())
}

fn frame(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u64).to_le_bytes(), bytes].concat()
}

fn read_frame(stream: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    stream.read_exact(&mut length)?;
    let (length, mut bytes) = (u64::from_le_bytes(length), Vec::new());
    let is_whole = stream.take(length).read_to_end(&mut bytes)? as u64 == length;
    if is_whole { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}
