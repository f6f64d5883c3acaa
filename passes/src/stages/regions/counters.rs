//! Parts a counter that starts at a different value in each work-item, but steps alike in all, into its start and a shared distance.
//!
//! ```text
//! for (i = id; ...; i += n) { barrier(); a[i] }    =>    for (d = 0; ...; d += n) { barrier(); a[id + d] }
//! ```
//!
//! Across a barrier the counter would be spilled, and come back with no stride. The distance is kept once, and the start is recomputed.

use std::collections::BTreeSet;

use crate::analysis::index::{self, Index};
use crate::analysis::shapes::{Shape, Shapes};
use crate::emit::indices;
use crate::llvm::{Builder, Opcode, Value};

/// `shapes` are those of a whole group. Their flow stays valid. `with_cuts` has the positions of the headers of the loops with cuts.
pub fn part<'ir>(shapes: &Shapes<'ir>, with_cuts: &BTreeSet<usize>) {
    let order = &shapes.flow.order;
    let mut found = Vec::new();
    for (position, header) in order.blocks().filter(|(position, _)| with_cuts.contains(position)) {
        for counter in
            header.phis().filter(|&phi| index::bits_of(phi).is_some() && shapes.of(phi) != Shape::UNIFORM)
        {
            let (inside, outside): (Vec<_>, Vec<_>) =
                counter.incoming().partition(|&(_, from)| order.is_in_loop(from, position));
            let ([(next, latch)], [(_, before)]) = (&inside[..], &outside[..]) else { continue };
            let is_uniform = |value: Value<'ir>| shapes.of(value) == Shape::UNIFORM;
            let Some(step) = Index::down_to(*next, &is_uniform).beyond(counter) else { continue };
            if step.factors().all(|factor| is_uniform(factor) && factor.ty().is_int()) {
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
        distance.add_incoming(at_end.add(distance, indices::sum(&at_end, ty, &step, |value| value)), latch);
        let (start, builder) = (counter.incoming_from(before), Builder::after(distance));
        counter.replace_and_erase(match counter.ty().is_pointer() {
            true => builder.offset(start, distance),
            false => builder.binary(Opcode::LLVMAdd, start, distance),
        });
    }
}
