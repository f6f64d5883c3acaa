//! Compiles a kernel again from the bitcode that its program carries, where `NCPU_OPTIONS` or `ncpu check` asks for
//! other code than it was built with.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Write};
use std::sync::Arc;

use ncpu_compile::{Installation, Overrides};
use ncpu_runtime::abi::tuning::Recipe;
use ncpu_runtime::fork::{Lazy, Lock};
use ncpu_runtime::{Kernel, Program};

use super::{Result, failure};
use crate::ur::UR_RESULT_ERROR_INVALID_VALUE;

/// By a hash of the recipe. They stay loaded, since an object that one kernel makes may lead another to its virtual functions.
static REMADE: Lazy<Lock<HashMap<u64, Option<Arc<Program>>>>> = Lazy::new(Lock::default);

/// A program with the kernel's new code. `None` if it keeps the code that it has.
pub fn of(kernel: Kernel) -> Result<Option<Arc<Program>>> {
    let overrides = Overrides::get().map_err(|cause| failure!(UR_RESULT_ERROR_INVALID_VALUE, "{cause}"))?;
    if !overrides.need_compiling() {
        return Ok(None);
    }
    let recipe = kernel.recipe();
    let parts = recipe.as_ref().map(|recipe| (&recipe.parameters, &recipe.bitcode));
    let key = BuildHasherDefault::<DefaultHasher>::new().hash_one((kernel.name(), parts));
    if let Some(known) = REMADE.lock().get(&key) {
        return Ok(known.clone());
    }
    let recipe = recipe.ok_or_else(|| "an earlier ncpu-cxx linked it. Link it again".to_owned());
    let remade =
        recipe.and_then(|recipe| make(&recipe, overrides)).inspect_err(|cause| warn(kernel, cause)).ok();
    Ok(REMADE.lock().entry(key).or_insert(remade).clone())
}

pub fn warn(kernel: Kernel, cause: &str) {
    let name = ncpu_names::readable(kernel.name().as_bytes());
    let _ = writeln!(io::stderr(), "ncpu: kernel '{name}' runs as it was built: {}", cause.trim_end());
}

fn make(recipe: &Recipe, overrides: &Overrides) -> std::result::Result<Arc<Program>, String> {
    let mut step = ncpu_compile::step_for(recipe, "")?;
    step.plan = overrides.apply(step.plan)?;
    let made = Installation::with_compiler(|compiler| {
        step.plan.options.carrier = Some(compiler.build());
        compiler.run(step, &())
    });
    let made = made.map_err(|error| format!("{error} {}", String::from_utf8_lossy(error.messages())))?;
    // Its warnings were shown when it was built.
    overrides.show_messages(&made, false);
    let _held = ncpu_compile::hold_standard_descriptors();
    // SAFETY: the library is our compiler's, and holds only a kernel of the user's program.
    let program = unsafe { Program::from_bytes(&made.product.code) }.map_err(|error| error.to_string())?;
    let kernel = program
        .name(0)
        .ok_or("it has no code")
        .map(|name| program.find(name))?
        .map_err(|error| error.to_string())?;
    ncpu_runtime::note_compiled(kernel, &recipe.bitcode, || made.compilation());
    Ok(Arc::new(program))
}
