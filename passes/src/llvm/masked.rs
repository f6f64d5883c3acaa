//! Masked loads, stores, gathers and scatters, whose operands depend on LLVM's release.

use ncpu_llvm_versions::MASKED_ACCESS_TAKES_ALIGNMENT;

use super::{Builder, Value};

/// The operands of a masked intrinsic.
#[derive(Clone, Copy)]
pub struct MaskedAccess<'ir> {
    /// The values to store, or those that inactive lanes read as.
    pub values: Value<'ir>,
    /// The first lane's address, or a vector with each lane's.
    pub pointer: Value<'ir>,
    pub mask: Value<'ir>,
    pub alignment: u32,
    pub is_store: bool,
}

impl<'ir> MaskedAccess<'ir> {
    pub fn of(call: Value<'ir>) -> Option<MaskedAccess<'ir>> {
        let is_store = match call.intrinsic()? {
            "llvm.masked.load" | "llvm.masked.gather" => false,
            "llvm.masked.store" | "llvm.masked.scatter" => true,
            _ => return None,
        };
        let (pointer, mask) = (usize::from(is_store), Self::mask_position(is_store));
        let alignment = if MASKED_ACCESS_TAKES_ALIGNMENT {
            call.operand(pointer + 1).as_int().map(|bytes| bytes as u64)
        } else {
            call.parameter_attributes(pointer).number("align")
        };
        Some(MaskedAccess {
            values: call.operand(if is_store { 0 } else { mask + 1 }),
            pointer: call.operand(pointer),
            mask: call.operand(mask),
            alignment: alignment.unwrap_or(1).max(1) as u32,
            is_store,
        })
    }

    pub fn mask_position(is_store: bool) -> usize {
        usize::from(is_store) + 1 + usize::from(MASKED_ACCESS_TAKES_ALIGNMENT)
    }

    /// Whether this is a gather or a scatter.
    pub fn is_scattered(self) -> bool {
        self.pointer.ty().is_vector()
    }

    pub fn emit(self, builder: &Builder<'ir>) -> Value<'ir> {
        let name = match (self.is_store, self.is_scattered()) {
            (false, false) => "llvm.masked.load",
            (false, true) => "llvm.masked.gather",
            (true, false) => "llvm.masked.store",
            (true, true) => "llvm.masked.scatter",
        };
        let (result, mut arguments) = if self.is_store {
            (builder.module.void(), vec![self.values, self.pointer, self.mask])
        } else {
            (self.values.ty(), vec![self.pointer, self.mask, self.values])
        };
        let pointer = usize::from(self.is_store);
        if MASKED_ACCESS_TAKES_ALIGNMENT {
            arguments.insert(pointer + 1, builder.module.i32(self.alignment));
            return builder.intrinsic(name, result, &arguments);
        }
        let call = builder.intrinsic(name, result, &arguments);
        call.parameter_attributes(pointer).add_number("align", self.alignment.into());
        call
    }
}
