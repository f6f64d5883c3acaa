//! Makes a kernel's [versions](crate::model::version).
//!
//! The main version is a copy that is simplified with facts that hold for most launches, if any is of use. The entry tests
//! those facts before it runs any work-item, and the kernel as it came is the fallback.
//!
//! | File | The fact |
//! |---|---|
//! | `grid_stride` | a loop over the range runs only once |
//! | `overlap`, with `bounds` | a location that a loop updates is none of those that it otherwise accesses |
//!
//! The alternatives are copies of the main version that fill the lanes in other ways. The vectorizer drops most of them.

mod bounds;
mod grid_stride;
mod overlap;
mod test;

use ncpu_protocol::{Choices, Lanes};

use self::test::Test;
use super::{arrange, cuts};
use crate::analysis::atomics;
use crate::analysis::order::Order;
use crate::emit::{sums, work_item_function};
use crate::llvm::Function;
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::kernel::{Kernel, Traversal};
use crate::model::primitive::Primitives;
use crate::model::version::{Role, Version};

/// A larger kernel is not worth compiling twice.
const MAX_INSTRUCTIONS: usize = 2_000;
/// A kernel with barriers is meant for wide groups. Only one this small is also planned for narrow ones, on a guess.
const MAX_WITH_BARRIERS: usize = 150;
/// The fewest lanes that are worth a vector.
const FEWEST_LANES: u32 = 4;

/// One kind of fact.
struct Fact {
    name: &'static str,
    /// Whether it is worth making a copy to try on.
    may_apply: fn(&Kernel, Function) -> bool,
    /// Simplifies the copy, and adds to the test what it has assumed. Returns whether that has gained anything.
    apply: for<'ir> fn(&Context<'ir>, Function<'ir>, &mut Test<'_, 'ir>) -> Result<bool>,
}

const FACTS: [Fact; 2] = [
    Fact { name: "once", may_apply: grid_stride::may_apply, apply: grid_stride::apply },
    Fact { name: "apart", may_apply: overlap::may_apply, apply: overlap::apply },
];

/// The kernel's family. `general` may be erased.
pub fn of<'ir>(
    context: &Context<'ir>,
    mut kernel: Kernel<'ir>,
    general: Function<'ir>,
    primitives: &Primitives<'ir>,
) -> Result<Vec<(Kernel<'ir>, Function<'ir>)>> {
    if !context.options.vectorizes() {
        return Ok(vec![(kernel, general)]);
    }
    let is_suited = kernel.traversal != Traversal::SubGroups
        && !kernel.may_wait
        && general.instructions().len() <= MAX_INSTRUCTIONS
        && Order::of(general).is_reducible();
    let (main, test) = match is_suited.then(|| specialize(context, &kernel, general)).transpose()?.flatten() {
        Some((special, test)) => match test.entry().terminator().operand(0).as_int() {
            None => (special, Some(test)),
            Some(holds) => {
                let (kept, dropped) = if holds != 0 { (special, general) } else { (general, special) };
                [dropped, test].into_iter().for_each(Function::erase_function);
                (kept, None)
            }
        },
        None => (general, None),
    };
    // Without its loop, a grid-stride kernel may end in its additions. The fallback's are not marked.
    if kernel.deferred_sums.is_none() && kernel.traversal == Traversal::Rows && main != general {
        kernel.deferred_sums = sums::mark(&atomics::deferrable_sums(main, false, primitives, |_| None));
    }
    let version = |role, choices, test| Kernel {
        version: Version { role, choices, test, ..Version::default() },
        ..kernel.clone()
    };
    let asked = arrange::possible(context.options.choices, &kernel, main, primitives);
    let mut family = vec![(version(Role::Main, asked, test), main)];
    if is_suited && context.options.choices == Choices::default() {
        for choices in alternatives(context, &kernel, main, primitives) {
            let copy = work_item_function::copy(main, &choices.parameters().join("."));
            family.push((version(Role::Alternative, choices, test), copy));
        }
    }
    family.extend(test.map(|_| (version(Role::Fallback, asked, None), general)));
    Ok(family)
}

/// A copy with all the facts that gain something, and their test.
fn specialize<'ir>(
    context: &Context<'ir>,
    kernel: &Kernel<'ir>,
    general: Function<'ir>,
) -> Result<Option<(Function<'ir>, Function<'ir>)>> {
    let mut special: Option<(Function, Function)> = None;
    for fact in FACTS {
        let model = special.map_or(general, |(function, _)| function);
        if !(fact.may_apply)(kernel, model) {
            continue;
        }
        let copy = work_item_function::copy(model, fact.name);
        let mut test = Test::new(kernel, copy);
        if (fact.apply)(context, copy, &mut test)? {
            let test = test.finish(special.map(|(_, earlier)| earlier));
            context.run_llvm_on(test, "instsimplify")?;
            special.replace((copy, test)).inspect(|(replaced, _)| replaced.erase_function());
        } else {
            [copy, test.finish(None)].into_iter().for_each(Function::erase_function);
        }
    }
    Ok(special)
}

/// The choices that are worth planning for some launch that the kernel may get.
fn alternatives<'ir>(
    context: &Context,
    kernel: &Kernel,
    function: Function<'ir>,
    primitives: &Primitives<'ir>,
) -> Vec<Choices> {
    let order = Order::of(function);
    let has_barriers = !cuts::of_group(&order, primitives).is_empty();
    let [width, height, _] = kernel.extents();
    let is_narrow = width.map(|width| width < context.target.default_sub_group_size().into());
    let has_rows = kernel.reads_axis[1] && height != Some(1);
    let is_small = function.instructions().len() <= MAX_WITH_BARRIERS;
    let may_be_narrow =
        has_rows && kernel.traversal == Traversal::Groups && is_narrow.unwrap_or(!has_barriers || is_small);
    // Where a launch's shape is only guessed, a version gets the least code that will do.
    let lean = Choices { tile: width.is_none().then_some([1, 1]), ..Choices::default() };
    let short = width.map_or(FEWEST_LANES, |width| (width as u32).next_power_of_two().max(FEWEST_LANES));
    let wishes = [
        (
            has_rows
                && (!has_barriers
                    || kernel.suits_columns
                    || is_narrow.unwrap_or(is_small && order.has_loops())),
            Choices { lanes: Some(Lanes::Y), ..Choices::default() },
        ),
        (may_be_narrow, Choices { lanes: Some(Lanes::Linear), ..lean }),
        (
            short < context.target.default_sub_group_size() && is_narrow.unwrap_or(may_be_narrow && is_small),
            Choices { width: Some(short), ..lean },
        ),
        (
            is_narrow.unwrap_or(order.has_loops() && (!has_barriers || is_small)),
            Choices { lanes: Some(Lanes::Loop), ..Choices::default() },
        ),
    ];
    let is_possible =
        |choices: &Choices| arrange::possible(*choices, kernel, function, primitives) == *choices;
    wishes
        .into_iter()
        .filter_map(|(is_wanted, choices)| is_wanted.then_some(choices))
        .filter(is_possible)
        .collect()
}
