//! Gives a gather or a scatter of x86 a scalar base and 32-bit indices, where its addresses have that form.
//!
//! With 64-bit indices it takes two instructions. The code generator finds the short form only if all of the address is
//! computed in the access's own block, and the uniform part is already apart.

use crate::analysis::address::Offset;
use crate::llvm::{Builder, Function, MaskedAccess, Opcode, Value};

/// The most values that one address is taken apart into.
const MAX_PARTS: usize = 24;

/// An address as `base + constant + Σ term × scale + extend(index) × scale`. Only the index is a vector.
#[derive(Default)]
struct Address<'ir> {
    base: Option<Value<'ir>>,
    constant: i64,
    terms: Vec<(Value<'ir>, i64)>,
    index: Option<Index<'ir>>,
}

struct Index<'ir> {
    lanes: Value<'ir>,
    scale: i64,
    is_signed: bool,
}

pub fn shorten(function: Function) {
    for access in function.instructions() {
        let Some(MaskedAccess { pointer, is_store, .. }) =
            MaskedAccess::of(access).filter(|own| own.is_scattered())
        else {
            continue;
        };
        if let Some(short) = Address::of(pointer).and_then(|address| address.emit(access, pointer)) {
            access.set_operand(usize::from(is_store), short);
        }
    }
}

impl<'ir> Address<'ir> {
    fn of(pointers: Value<'ir>) -> Option<Self> {
        let (mut address, mut pending) = (Self::default(), vec![(pointers, 1)]);
        for _ in 0..MAX_PARTS {
            let Some((value, scale)) = pending.pop() else { return Some(address) };
            pending.extend(address.take(value, scale)?);
        }
        None
    }

    /// Adds `value × scale`, and gives the parts of it that are still to be added.
    fn take(&mut self, value: Value<'ir>, scale: i64) -> Option<Vec<(Value<'ir>, i64)>> {
        use Opcode::*;
        if let Some(scalar) = uniform(value) {
            match scalar.ty().is_pointer() {
                true => self.base = Some(scalar),
                false => self.terms.push((scalar, scale)),
            }
            return Some(Vec::new());
        }
        let mut index = |lanes: Value<'ir>, is_signed| {
            let is_first = self.index.replace(Index { lanes, scale, is_signed }).is_none();
            (is_first && lanes.ty().scalar().int_bits() <= 32).then(Vec::new)
        };
        // An index of a `getelementptr` is extended by its sign.
        if value.ty().scalar().is_int() && value.ty().scalar().int_bits() != 64 {
            return index(value, true);
        }
        let factor = || uniform(value.operand(1))?.as_int();
        Some(match value.opcode()? {
            LLVMSExt => index(value.operand(0), true)?,
            LLVMZExt => index(value.operand(0), value.is_non_negative())?,
            LLVMAddrSpaceCast => vec![(value.operand(0), 1)],
            LLVMGetElementPtr => {
                let offset = Offset::of(value, value.function().module().layout());
                self.constant = self.constant.wrapping_add(offset.constant);
                offset.scaled.into_iter().chain([(value.operand(0), 1)]).collect()
            }
            LLVMAdd => vec![(value.operand(0), scale), (value.operand(1), scale)],
            LLVMOr if value.is_disjoint() => vec![(value.operand(0), scale), (value.operand(1), scale)],
            LLVMSub => vec![(value.operand(0), scale), (value.operand(1), scale.wrapping_neg())],
            LLVMMul => vec![(value.operand(0), scale.wrapping_mul(factor()?))],
            LLVMShl => vec![(value.operand(0), scale.wrapping_shl(factor()? as u32))],
            _ => return None,
        })
    }

    fn emit(self, access: Value<'ir>, pointers: Value<'ir>) -> Option<Value<'ir>> {
        let (base, builder) = (self.base?, Builder::before(access));
        let Index { lanes, scale, is_signed } =
            self.index.filter(|index| matches!(index.scale, 1 | 2 | 4 | 8))?;
        let words = builder.module.int(32).vector(lanes.ty().lanes());
        // The instruction extends by the sign. So an unsigned word is moved down by half its range, and the base up.
        let (index, bias) = match is_signed {
            true => (builder.resize_signed(lanes, words), 0),
            false if lanes.ty() != words => (builder.resize(lanes, words), 0),
            false => (builder.binary(Opcode::LLVMXor, lanes, words.int(i32::MIN.into())), scale << 31),
        };
        let offset = Offset { constant: self.constant.wrapping_add(bias), scaled: self.terms };
        let base = builder.offset(builder.pointer_cast(base, pointers.ty().scalar()), offset.emit(&builder));
        Some(builder.index(builder.module.int(8 * scale as u32), base, &[index]))
    }
}

/// The scalar that is in every lane.
fn uniform(value: Value) -> Option<Value> {
    if !value.ty().is_vector() {
        return Some(value);
    }
    if value.is_constant() {
        let first = value.constant_member(0)?;
        return (1..value.ty().lanes())
            .all(|lane| value.constant_member(lane) == Some(first))
            .then_some(first);
    }
    let is_splat = value.is(Opcode::LLVMShuffleVector)
        && value.shuffle_mask().iter().all(|&lane| lane == Some(0))
        && value.operand(0).is(Opcode::LLVMInsertElement)
        && value.operand(0).operand(2).as_int() == Some(0);
    is_splat.then(|| value.operand(0).operand(1))
}
