//! Links the routines that a module calls from `passes/library`, whose bitcode is embedded in the plugin.

use std::cell::{OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::emit::avx512;
use crate::llvm::{Function, Linkage, Module, OwnedModule, Value};
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::mangling;
use crate::model::routine::{PAIRED, PREFIX, Routine, UNPAIRED};
use crate::model::target::Target;

static BITCODE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/library.bc"));

const HAS_FMA: &str = "ncpu.has_fma";

pub struct Library<'ir> {
    destination: Module<'ir>,
    contents: OnceCell<Contents<'ir>>,
    /// The destination's declaration of each routine that it calls, by mangled name.
    called: RefCell<FxHashMap<String, Function<'ir>>>,
}

struct Contents<'ir> {
    source: OwnedModule<'ir>,
    identifiers: FxHashSet<String>,
}

impl<'ir> Library<'ir> {
    pub fn new(destination: Module<'ir>) -> Library<'ir> {
        Library { destination, contents: OnceCell::new(), called: RefCell::default() }
    }

    fn contents(&self) -> &Contents<'ir> {
        self.contents.get_or_init(|| {
            let source = OwnedModule::read(BITCODE, self.destination).expect("the library is valid bitcode");
            let identifier = |routine: Function| mangling::identifier(&routine.name()).map(str::to_owned);
            Contents { identifiers: source.module().definitions().filter_map(identifier).collect(), source }
        })
    }

    /// Whether any routine has this unmangled name.
    pub fn has(&self, identifier: &str) -> bool {
        self.contents().identifiers.contains(identifier)
    }

    /// Declares the routine of this signature in the destination, if there is one.
    pub fn routine(&self, signature: &mangling::Signature) -> Option<Function<'ir>> {
        self.named(mangling::write(signature))
    }

    fn named(&self, name: String) -> Option<Function<'ir>> {
        if let Some(&declaration) = self.called.borrow().get(&name) {
            return Some(declaration);
        }
        let source = &self.contents().source;
        let declaration =
            self.destination.add_function(&format!("{PREFIX}{name}"), source.signature_of(&name)?);
        source.module().function(&name)?.set_name(&declaration.name());
        self.called.borrow_mut().insert(name, declaration);
        Some(declaration)
    }

    pub fn link(self, target: &Target) -> Result {
        let may_pair =
            UNPAIRED.iter().any(|names| names.iter().all(|&name| self.called.borrow().contains_key(name)));
        let spare = Vec::from_iter(
            PAIRED
                .into_iter()
                .filter(|_| may_pair)
                .filter_map(|name| Some(self.named(name.to_owned())?.name())),
        );
        let called: FxHashSet<String> = self.called.borrow().values().map(|routine| routine.name()).collect();
        let Some(Contents { source, .. }) = self.contents.into_inner().filter(|_| !called.is_empty()) else {
            return Ok(());
        };
        // Make the other routines internal, so that the linker copies only those that the called ones use.
        for routine in source.module().definitions().filter(|routine| !called.contains(&routine.name())) {
            routine.set_linkage(Linkage::LLVMInternalLinkage);
        }
        let is_math = |routine: &Function| {
            let attributes = routine.function_attributes();
            attributes.has("noinline") && attributes.number("memory") == Some(0)
        };
        for routine in source.module().definitions().filter(is_math) {
            if routine.name().contains("__ncpu_rare_") { Routine::Rare } else { Routine::Math }.mark(routine);
        }
        if !source.link_into(self.destination) {
            return Err(Error::new(ErrorKind::Internal, "the library of built-ins did not link").into());
        }
        for routine in called.iter().filter_map(|name| self.destination.function(name)) {
            routine.internalize();
            // Without this, LLVM may duplicate a call, and the barrier in it, into both arms of a branch.
            let is_convergent = |callee: Function| callee.function_attributes().has("convergent");
            if routine.instructions().filter_map(Value::callee).any(is_convergent) {
                routine.function_attributes().add("convergent");
            }
        }
        // Nothing need call these before the stage `arithmetic`, which makes them internal again.
        for routine in spare.iter().filter_map(|name| self.destination.function(name)) {
            routine.set_linkage(Linkage::LLVMExternalLinkage);
        }
        if let Some(query) = self.destination.function(HAS_FMA) {
            let answer = self.destination.int(1).int(target.has_fma().into());
            Vec::from_iter(query.calls()).into_iter().for_each(|call| call.replace_and_erase(answer));
        }
        avx512::adopt(self.destination);
        log::debug!("linked {} library routines", called.len());
        Ok(())
    }
}
