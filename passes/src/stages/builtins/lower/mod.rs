//! Replaces one call to a built-in with its implementation. Each family of built-ins has a file, and `site`
//! holds what they share.
//!
//! A lowering checks its operands' types before it uses them, since the input may declare a built-in with any
//! signature. It creates no blocks: anything that needs a branch or a loop is a routine in `passes/library`.

mod atomic;
mod collective;
mod complex;
mod conversion;
mod function;
mod image;
mod memory;
mod printf;
mod site;
mod vector;

use ncpu_protocol::Options;

pub use self::function::is_math;
use self::site::{Lowered, Site, require};
use super::library::Library;
use crate::llvm::Value;
use crate::model::context::Context;
use crate::stages::import::builtin::{Builtin, Decoded, Refusal};

pub fn call<'ir>(
    call: Value<'ir>,
    decoded: &Decoded,
    library: &Library<'ir>,
    context: &Context,
) -> Result<(), Refusal> {
    let mut site = Site::new(call, decoded, library, context.target.isa)?;
    let value = lower(&mut site, &decoded.builtin, &context.options)?;
    if call.ty().is_void() {
        call.erase();
    } else {
        require(value.ty() == call.ty())?;
        call.replace_and_erase(value);
    }
    Ok(())
}

/// Emits the built-in and returns its result. For a void call, the returned value is ignored.
fn lower<'ir>(site: &mut Site<'_, 'ir>, builtin: &Builtin, options: &Options) -> Lowered<'ir> {
    match *builtin {
        Builtin::Function(ref name) => function::plain(site, name),
        Builtin::Approximate(ref name) => function::approximate(site, name),
        Builtin::WithMaxError(ref name) => function::with_max_error(site, name),
        Builtin::Predicate(ref name) => vector::predicate(site, name),
        Builtin::Select => vector::select(site),
        Builtin::TestElements { all, by_sign } => vector::test_elements(site, all, by_sign),
        Builtin::Permute => vector::permute(site),
        Builtin::Convert { to, saturates, rounding } => conversion::convert(site, to, saturates, rounding),
        Builtin::Load(access) => memory::load(site, access),
        Builtin::Store(access, rounding) => memory::store(site, access, rounding),
        Builtin::Bfloat16InMemory { narrows, length } => memory::bfloat16(site, narrows, length),
        Builtin::Atomic(atomic, dialect) => atomic::lower(site, atomic, dialect, options.checks_races()),
        Builtin::ControlBarrier => collective::control_barrier(site),
        Builtin::GroupFunction(scope, collective) => collective::lower(site, scope, collective),
        Builtin::Complex { name, is_float } => complex::lower(site, name, is_float),
        Builtin::Image(function, shape) => image::lower(
            site,
            function,
            shape,
            options.check.is_some_and(ncpu_protocol::Check::watches_memory),
        ),
        Builtin::Sampler => image::sampler(site),
        Builtin::Printf => printf::lower(site),
        Builtin::Libc(name) => Ok(site.builder.call_named(name, site.result, &site.call.arguments())),
        Builtin::Nothing => require(site.result.is_void()).map(|()| site.call),
    }
}
