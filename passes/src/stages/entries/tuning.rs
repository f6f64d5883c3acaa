//! Writes the part of a descriptor with which a runtime [tunes](ncpu_abi::tuning) the kernel.

use std::mem::offset_of;

use ncpu_abi::DescriptorV4;
use ncpu_abi::tuning::{Probe, Slot};
use ncpu_protocol::{Choices, Lanes, Options};

use crate::llvm::{Linkage, Module, Value};
use crate::model::context::Context;
use crate::model::kernel::Kernel;
use crate::model::version::Role;

/// These stand for the module's bitcode and its end until [`carry_bitcode`] has them. No pass knows the bytes.
const BITCODE: &str = "ncpu.bitcode";
const BITCODE_END: &str = "ncpu.bitcode_end";

pub struct Tuning<'ir> {
    module: Module<'ir>,
    /// An [`ncpu_abi::tuning::Source`], or null.
    source: Value<'ir>,
}

pub struct Description<'ir> {
    pub is_tunable: bool,
    /// Each with its offset in the descriptor.
    pub fields: [(usize, Value<'ir>); 6],
}

impl<'ir> Tuning<'ir> {
    pub fn new(context: &Context<'ir>) -> Self {
        let (module, target) = (context.module, &context.target);
        let source = context.options.carrier.as_ref().map(|compiler| {
            // The machine that compiles it again may have another processor.
            let options =
                Options { cpu: Some(target.cpu.clone()), cpus: Vec::new(), ..context.options.clone() };
            let texts = [compiler, &options.to_string(), &target.features]
                .map(|text| module.add_string(text.as_bytes()));
            let bounds =
                [BITCODE, BITCODE_END].map(|name| module.add_global(name, module.int(8).array(0), 0));
            module.add_constant("ncpu.source", module.const_struct(&[&texts[..], &bounds].concat(), false))
        });
        Self { module, source: source.unwrap_or(module.pointer().zero()) }
    }

    pub fn describe(&self, family: &[&Kernel]) -> Description<'ir> {
        let (module, null, main) = (self.module, self.module.pointer().zero(), family[0]);
        let lines = |list: &[Choices]| {
            let line = |&choices: &Choices| {
                Choices { lanes: choices.lanes.or(Some(Lanes::X)), ..choices }.parameters().join(";")
            };
            let text = Vec::from_iter(list.iter().map(line)).join("\n");
            if list.is_empty() { null } else { module.add_string(text.as_bytes()) }
        };
        let rivals = family.iter().filter(|kernel| kernel.version.role != Role::Fallback);
        let mut versions = Vec::from_iter(rivals.map(|kernel| kernel.version.choices));
        if versions.len() == 1 {
            versions.clear();
        }
        let row = |probe: &Probe| {
            let words =
                [probe.kind as u32, probe.place.argument, probe.place.offset, probe.bytes, probe.within];
            module.int(32).const_array(&words.map(|word| module.i32(word)))
        };
        let rows = Vec::from_iter(main.probes.iter().flatten().map(row));
        // A kernel with no probes still has a table, which says that it may be compiled again.
        let probes = main
            .probes
            .as_ref()
            .map(|_| module.add_constant("ncpu.probes", module.int(32).array(5).const_array(&rows)));
        let is_tunable = probes.is_some() || !versions.is_empty();
        let slot = is_tunable.then(|| {
            let ty = module.int(64).array(size_of::<Slot>() as u64 / 8);
            let slot = module.add_global("ncpu.slot", ty, 0);
            slot.set_initializer(ty.zero());
            slot.set_linkage(Linkage::LLVMPrivateLinkage);
            slot
        });
        let fields = [
            (offset_of!(DescriptorV4, versions), lines(&versions)),
            (offset_of!(DescriptorV4, suggestions), lines(&main.version.suggestions)),
            (offset_of!(DescriptorV4, probes), probes.unwrap_or(null)),
            (offset_of!(DescriptorV4, probe_count), module.i64(rows.len() as u64)),
            (offset_of!(DescriptorV4, source), self.source),
            (offset_of!(DescriptorV4, slot), slot.unwrap_or(null)),
        ];
        Description { is_tunable, fields }
    }
}

/// Puts into a lowered module the bitcode that it came from, if its descriptors lead there.
pub fn carry_bitcode(module: Module, bitcode: &[u8]) {
    let (Some(first), Some(end)) = (module.global(BITCODE), module.global(BITCODE_END)) else { return };
    let bytes = module.add_string(bitcode);
    first.replace_uses_with(bytes);
    end.replace_uses_with(bytes.const_offset(module.i64(bitcode.len() as u64)));
    [first, end].into_iter().for_each(Value::erase_global);
}
