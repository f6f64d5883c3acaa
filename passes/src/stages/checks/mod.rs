//! For the checked modes, adds calls to [hooks](crate::model::hooks) beside each access that may reach shared
//! memory. This runs once helpers are inlined, so that each access has a line of the user's, and before LLVM's passes
//! move, merge or invent any.
//!
//! `regions::checked` later gives each kernel its checker, and `entries::checker` adds the calls that follow groups
//! and barriers.

mod accesses;
mod sites;
mod watch;

use ncpu_protocol::{Check, Options};
use rustc_hash::{FxHashMap, FxHashSet};

use self::accesses::{Instrumenter, Waits, is_atomic};
use self::sites::Sites;
use crate::analysis::synchronization::Synchronization;
use crate::emit::work_item_function;
use crate::llvm::{Builder, Function, Value};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::hooks::Hook;
use crate::model::primitive::Primitives;
use crate::model::{address_space, kernel_function};
use crate::stages::canonicalize::{self, Inlining};

const TIDY: &str = "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(loop-rotate,licm)";

/// Without a checked mode, its methods do nothing.
#[derive(Clone, Copy)]
pub struct Mode {
    is_on: bool,
    finds_races: bool,
    watches_memory: bool,
}

impl Mode {
    pub fn of(options: &Options) -> Self {
        let watches_memory = options.check.is_some_and(Check::watches_memory);
        Self { is_on: options.checks(), finds_races: options.checks_races(), watches_memory }
    }

    /// Comes before any of LLVM's passes.
    pub fn protect_accesses(self, context: &Context) {
        for function in context.module.definitions().filter(|_| self.finds_races) {
            canonicalize::narrow_loads(function);
            if self.watches_memory {
                watch::prepare(function);
            }
            if context.options.optimizes() {
                protect_from_llvm(function);
            }
        }
    }

    /// A report must name the line of the user's that led to an access in a header's function.
    pub fn inlining(self) -> Inlining {
        Inlining { is_forced: self.is_on, keeps_accesses: self.finds_races }
    }

    pub fn instrument(self, context: &Context) -> Result {
        if self.is_on { add_hooks(context, self) } else { Ok(()) }
    }

    /// Comes once large frames have moved to the heap.
    pub fn follow_allocations(self, context: &Context) {
        if self.finds_races {
            forget_reused_memory(context);
        }
    }
}

fn protect_from_llvm(function: Function) {
    // This keeps LLVM from loading what the kernel would not have.
    function.function_attributes().add("sanitize_thread");
    accesses::mark_copies(function);
    // LLVM would warn of each `#pragma unroll` that the checks keep it from following.
    function.blocks().for_each(|block| block.terminator().set_metadata("llvm.loop", None));
}

fn add_hooks(context: &Context, mode: Mode) -> Result {
    let (module, checks_races) = (context.module, mode.finds_races);
    let kernels = kernel_function::kernels(module);
    let primitives = Primitives::of(module);
    let mut waits = FxHashMap::default();
    for &kernel in kernels.iter().filter(|_| checks_races) {
        waits.insert(kernel, how_it_waits(context, kernel, &primitives)?);
    }
    let longest_wait = waits.values().copied().max().unwrap_or_default();
    let has_atomics = longest_wait > Waits::Never
        || module
            .definitions()
            .flat_map(Function::instructions)
            .any(|access| access.is_access() && is_atomic(access));
    let with_local_memory =
        FxHashSet::from_iter(kernels.into_iter().filter(|&kernel| has_local_memory(kernel)));
    let mut sites = Sites::new(mode.watches_memory);
    for function in module.definitions() {
        // A helper is taken to serve every kernel.
        let checks_bounds = match kernel_function::is_kernel(function) {
            _ if mode.watches_memory => false,
            true => with_local_memory.contains(&function),
            false => !with_local_memory.is_empty(),
        };
        if checks_races || checks_bounds {
            let (primitives, sites) = (&primitives, &mut sites);
            let waits = waits.get(&function).copied().unwrap_or(longest_wait);
            if mode.watches_memory {
                watch::instrument(function, primitives, sites, waits);
            }
            let checks_fences = checks_races && has_atomics;
            Instrumenter { function, primitives, sites, checks_races, checks_bounds, checks_fences, waits }
                .run();
        }
        for owner in function.calls().chain([*function]) {
            ["memory", "speculatable", "willreturn"]
                .into_iter()
                .for_each(|name| owner.function_attributes().remove(name));
        }
    }
    sites.write(module);
    Ok(())
}

/// Tells the race detector of each new block on the heap, where another work-item's may have been.
fn forget_reused_memory(context: &Context) {
    for (name, factors) in [("malloc", &[0][..]), ("calloc", &[0, 1]), ("aligned_alloc", &[1])] {
        let allocator = context.module.function(name).filter(|function| function.is_declaration());
        for call in allocator.into_iter().flat_map(Function::calls) {
            let (builder, word, arguments) = (Builder::after(call), context.module.int(64), call.arguments());
            let factors = factors.iter().map(|&index| arguments.get(index).filter(|size| size.ty() == word));
            if let Some(factors) = factors.collect::<Option<Vec<_>>>().filter(|_| call.ty().is_pointer()) {
                let size = factors.into_iter().fold(word.int(1), |size, &factor| builder.mul(size, factor));
                let checker = Hook::Current.call(&builder, &[]);
                Hook::Forget.call(&builder, &[checker, builder.pointer_cast(call, word), size]);
            }
        }
    }
}

fn has_local_memory(kernel: Function) -> bool {
    (0..kernel.parameter_count()).any(|index| {
        kernel.parameter(index).ty().is_pointer() && address_space::is_local_parameter(kernel, index)
    }) || kernel.instructions().flat_map(|instruction| instruction.operands()).any(is_in_local_variable)
}

fn is_in_local_variable(operand: Value) -> bool {
    operand.is_constant()
        && operand.ty().is_pointer()
        && operand.underlying_objects().into_iter().any(address_space::is_local)
}

/// The search for waits needs optimized code. It gets a copy, so that the answer is the same at every level.
fn how_it_waits<'ir>(
    context: &Context<'ir>,
    kernel: Function<'ir>,
    primitives: &Primitives<'ir>,
) -> Result<Waits> {
    if !Synchronization::of(kernel, primitives).is_possible() {
        return Ok(Waits::Never);
    }
    if kernel.indirect_branch().is_some() {
        return Ok(Waits::InLoop);
    }
    let copy = work_item_function::copy(kernel, "copy");
    copy.function_attributes().remove("optnone");
    copy.instructions().filter(|&call| Hook::Order.is_called_by(call)).for_each(|call| call.erase());
    context.run_llvm_on(copy, TIDY)?;
    copy.remove_unreachable_blocks();
    let synchronization = Synchronization::of(copy, primitives);
    let polls = || !synchronization.repeated_polls().is_empty() || synchronization.has_idle_poll();
    let waits = match synchronization.wait() {
        None => Waits::Never,
        Some(wait) if wait.is_access() && !polls() => Waits::Perhaps,
        Some(_) => Waits::InLoop,
    };
    copy.erase_function();
    Ok(waits)
}
