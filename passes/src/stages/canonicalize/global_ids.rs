//! Recognizes `group id × local size + local id`, as CUDA's programmers write it, for the global id less the offset.
//!
//! A kernel that then reads nothing else of its group runs whole rows of the range. The two are equal in the wrapping
//! arithmetic of any width, so no fact is needed.

use crate::analysis::index::{self, Factor, Index, Term};
use crate::llvm::{Builder, Function, Opcode, Value};
use crate::model::primitive::{Id, Primitives};

pub fn recognize<'ir>(kernel: Function<'ir>, local_size: Option<[u64; 3]>, primitives: &Primitives<'ir>) {
    let reads_group = kernel.instructions().any(|call| matches!(primitives.id(call), Some(Id::GroupId(_))));
    for sum in
        kernel.instructions().filter(|sum| reads_group && sum.is_any(&[Opcode::LLVMAdd, Opcode::LLVMOr]))
    {
        let Some(index) = index::bits_of(sum).map(|_| Index::in_low_bits(sum)) else { continue };
        let is = |term: &Term<'ir>, scale: u64, ids: &[Id]| {
            let has = |&id: &Id| {
                term.factors
                    .iter()
                    .any(|factor| matches!(*factor, Factor::Value(call) if primitives.id(call) == Some(id)))
            };
            term.scale as u64 == scale && term.factors.len() == ids.len() && ids.iter().all(has)
        };
        let is_global = |&axis: &usize| {
            let is_start = |term: &Term<'ir>| match local_size {
                Some(sizes) => is(term, sizes[axis], &[Id::GroupId(axis)]),
                None => is(term, 1, &[Id::GroupId(axis), Id::LocalSize(axis)]),
            };
            index.terms.len() == 2
                && index.terms.iter().any(is_start)
                && index.terms.iter().any(|term| is(term, 1, &[Id::LocalId(axis)]))
        };
        if let Some(axis) = (0..3).find(is_global) {
            let builder = Builder::before(sum);
            let id: Value =
                builder.sub(Id::GlobalId(axis).read(&builder), Id::GlobalOffset(axis).read(&builder));
            sum.replace_and_erase(builder.add(builder.resize(id, sum.ty()), sum.ty().int(index.constant)));
        }
    }
}
