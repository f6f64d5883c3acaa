//! Finds the gathers and scatters whose addresses would be consecutive if all lanes took the same branches.
//!
//! An index loses its stride after a loop that lanes may leave at different times, or at a join. They mostly do go the same
//! way, so such an access tests its addresses first. So does one whose index has lost its stride by being stored across a barrier.

use rustc_hash::FxHashMap;

use crate::analysis::shapes::Shapes;
use crate::analysis::shapes::strides::{self, Derived};
use crate::analysis::{address, index};
use crate::llvm::{Opcode, Value};
use crate::model::inputs::Input;

/// The most values that one question visits.
const MAX_VISITS: usize = 48;

pub fn may_be_consecutive<'ir>(access: Value<'ir>, shapes: &Shapes<'ir>, lanes: u32) -> bool {
    let size = access.function().module().layout().size(address::accessed_value(access).ty());
    let mut search = Search { shapes, lanes, size: size as i64, known: FxHashMap::default() };
    address::accessed_pointer(access).and_then(|pointer| search.stride(pointer)) == Some(size as i64)
}

struct Search<'a, 'ir> {
    shapes: &'a Shapes<'ir>,
    lanes: u32,
    /// That of the accessed element.
    size: i64,
    known: FxHashMap<Value<'ir>, Option<i64>>,
}

impl<'ir> Search<'_, 'ir> {
    fn stride(&mut self, value: Value<'ir>) -> Option<i64> {
        if let Some(known) = self.shapes.of(value).x.stride().map(Some).or(self.known.get(&value).copied()) {
            return known;
        }
        if value.is(Opcode::LLVMLoad)
            && address::base(value.operand(0)) == Input::GroupStorage.of(value.function())
        {
            return index::bits_of(value).map(|_| if value.ty().is_pointer() { self.size } else { 1 });
        }
        if !value.is_instruction() || value.may_read() || self.known.len() >= MAX_VISITS {
            return None;
        }
        self.known.insert(value, None);
        let stride = if value.is(Opcode::LLVMPHI) { self.of_phi(value) } else { self.of_operation(value) };
        self.known.insert(value, stride);
        stride
    }

    /// What comes from earlier blocks gives the stride, and what comes round a loop must keep it.
    fn of_phi(&mut self, phi: Value<'ir>) -> Option<i64> {
        let order = &self.shapes.flow.order;
        let (first, _) = phi.incoming().min_by_key(|&(_, from)| order.position(from))?;
        let stride = self.stride(first)?;
        self.known.insert(phi, Some(stride));
        phi.operands().all(|way| self.stride(way) == Some(stride)).then_some(stride)
    }

    fn of_operation(&mut self, value: Value<'ir>) -> Option<i64> {
        let own: Vec<i64> = value.operands().map(|operand| self.stride(operand)).collect::<Option<_>>()?;
        if own.iter().all(|&stride| stride == 0) {
            return (!value.is(Opcode::LLVMCall) || value.is_speculatable()).then_some(0);
        }
        let (Derived::Exact(stride) | Derived::Guess(stride)) =
            strides::derive(value, &own, self.lanes, value.function().module().layout())?;
        Some(stride)
    }
}
