//! Emits an access to a [`Partner`]'s element as a contiguous access and a permutation. If the lanes' indices
//! are not an aligned block, or the address wraps within it, there is a gather or a scatter instead.

use super::guess;
use super::values::{self, Row};
use super::widener::{Part, Widener};
use crate::analysis::address;
use crate::emit::control::ALMOST_SURE;
use crate::emit::{lanes, vectors};
use crate::llvm::{Opcode, Predicate, Value};
use crate::stages::vectorize::plan::partner::Partner;

pub fn access<'ir>(widener: &Widener<'_, 'ir>, access: Value<'ir>, partner: &Partner<'ir>) -> Vec<Row<'ir>> {
    let row =
        |row| widener.columns().flat_map(move |column| one_vector(widener, access, partner, (row, column)));
    widener.rows_of(access).map(|number| values::vectors(row(number))).collect()
}

/// Returns what is loaded, and nothing for a store.
fn one_vector<'ir>(
    widener: &Widener<'_, 'ir>,
    access: Value<'ir>,
    partner: &Partner<'ir>,
    part: Part,
) -> Vec<Value<'ir>> {
    let (builder, count, mask) = (&widener.builder, widener.lanes(), widener.masks[part.1]);
    let (module, ty) = (builder.module, address::accessed_value(access).ty());
    let size = module.layout().size(ty) as u32;
    let alignment = access.alignment().min(size);
    let transfer = |pointer, mask, arrange: &dyn Fn(Value<'ir>) -> Value<'ir>| {
        if access.is(Opcode::LLVMLoad) {
            return vec![arrange(lanes::load(builder, ty.vector(count), pointer, alignment, mask))];
        }
        lanes::store(builder, arrange(widener.vector(access.operand(0), part)), pointer, alignment, mask);
        Vec::new()
    };

    let (index, distance) =
        (widener.first_of_column(partner.index, part), widener.first(partner.distance, part.0));
    let low_bits = index.ty().int(i64::from(count) - 1);
    let least = builder.and(builder.binary(Opcode::LLVMXor, index, distance), builder.not(low_bits));
    let [start, last] =
        [least, builder.or(least, low_bits)].map(|index| address_of(widener, partner, index, part.0));
    let is_aligned = builder.is_zero(builder.and(index, low_bits));
    let is_contiguous = builder.compare(
        Predicate::LLVMIntEQ,
        last,
        guess::advance(builder, start, i64::from((count - 1) * size)),
    );
    let fits = builder.both(widener.holds(partner.index, part.0), builder.and(is_aligned, is_contiguous));

    let permuted = || {
        let word = module.int(32);
        let flipped = builder.splat(builder.resize(distance, word), count);
        let order = builder.binary(Opcode::LLVMXor, lanes::steps(word, count, 1), flipped);
        // The permutation is its own inverse, so it serves in both directions.
        let arrange = |values| vectors::rearrange(builder, widener.plan.isa, builder.freeze(values), order);
        transfer(start, if lanes::is_full(mask) { mask } else { arrange(mask) }, &arrange)
    };
    let pointer = *partner.steps.last().expect("there is an xor");
    builder.choose(fits, ALMOST_SURE, permuted, || {
        transfer(widener.vector(pointer, part), mask, &|values| values)
    })
}

/// The address of a work-item whose `xor` gives `index`.
fn address_of<'ir>(
    widener: &Widener<'_, 'ir>,
    partner: &Partner<'ir>,
    index: Value<'ir>,
    row: usize,
) -> Value<'ir> {
    partner.steps.windows(2).fold(index, |value, pair| {
        let operand = |operand| if operand == pair[0] { value } else { widener.first(operand, row) };
        guess::repeat_safely(&widener.builder, pair[1], &pair[1].operands().map(operand).collect::<Vec<_>>())
            .0
    })
}
