//! Parts a counter that starts at a different value in each work-item, but steps alike in all, into its start and a shared distance.
//!
//! ```text
//! for (i = id; ...; i += n) { barrier(); a[i] }    =>    for (d = 0; ...; d += n) { barrier(); a[id + d] }
//! ```
//!
//! Across a barrier the counter would be spilled, and come back with no stride. The distance is kept once, and the start is recomputed.

use crate::analysis::index::{self, Factor, Index, Term};
use crate::analysis::shapes::{Shape, Shapes};
use crate::emit::indices;
use crate::llvm::{Block, Builder, Opcode, Value};
use crate::model::primitive::{Primitives, Scope};

/// `shapes` are those of a whole group. Their flow stays valid.
pub fn part<'ir>(shapes: &Shapes<'ir>, primitives: &Primitives<'ir>) {
    let order = &shapes.flow.order;
    let is_cut = |call| primitives.collective(call, Scope::Group).is_some();
    let has_cut = |&(position, _): &(usize, Block<'ir>)| {
        order.loop_end(position).is_some()
            && order.loop_blocks(position).flat_map(Block::instructions).any(is_cut)
    };
    let mut found = Vec::new();
    for (position, header) in order.blocks().filter(has_cut) {
        for counter in
            header.phis().filter(|&phi| index::bits_of(phi).is_some() && shapes.of(phi) != Shape::UNIFORM)
        {
            let (inside, outside): (Vec<_>, Vec<_>) =
                counter.incoming().partition(|&(_, from)| order.is_in_loop(from, position));
            let ([(next, latch)], [(_, before)]) = (&inside[..], &outside[..]) else { continue };
            let is_uniform = |value: Value<'ir>| shapes.of(value) == Shape::UNIFORM;
            let mut step = Index::down_to(*next, &is_uniform);
            let Some(own) = step
                .terms
                .iter()
                .position(|term| term.scale == 1 && term.factors == [Factor::Value(counter)])
            else {
                continue;
            };
            step.terms.remove(own);
            let is_shared = |factor: &Factor<'ir>| is_uniform(factor.value()) && factor.value().ty().is_int();
            if step.terms.iter().flat_map(|term| &term.factors).all(is_shared) {
                found.push((counter, step, *latch, *before));
            }
        }
    }
    for (counter, step, latch, before) in found {
        let builder = Builder::before(counter);
        let ty = builder.module.int(index::bits_of(counter).expect("it is an index"));
        let distance = builder.phi(ty);
        distance.add_incoming(ty.zero(), before);
        let at_end = Builder::before(latch.terminator());
        let add = |sum, term: &Term<'ir>| {
            at_end.add(sum, indices::product(&at_end, ty.int(term.scale), &term.factors, |value| value))
        };
        distance
            .add_incoming(step.terms.iter().fold(at_end.add(distance, ty.int(step.constant)), add), latch);
        let (start, builder) = (counter.incoming_from(before), Builder::after(distance));
        counter.replace_and_erase(match counter.ty().is_pointer() {
            true => builder.offset(start, distance),
            false => builder.binary(Opcode::LLVMAdd, start, distance),
        });
    }
}
