//! Gives a kernel without barriers a second *version*: a copy that is simplified with facts that hold for most
//! launches, and a test of those facts that the entry makes before it runs any work-item.
//!
//! | File | The fact |
//! |---|---|
//! | `grid_stride` | a loop over the range runs only once |
//! | `overlap`, with `bounds` | a location that a loop updates is none of those that it otherwise accesses |

mod bounds;
mod grid_stride;
mod overlap;
mod test;

use self::test::Test;
use crate::analysis::order::Order;
use crate::emit::work_item_function;
use crate::llvm::Function;
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::kernel::{Kernel, Traversal};
use crate::model::region::Split;

/// A larger kernel is not worth compiling twice.
const MAX_INSTRUCTIONS: usize = 2_000;

/// One kind of fact.
struct Fact {
    name: &'static str,
    /// Whether it is worth making a copy to try on.
    may_apply: fn(&Kernel, Function) -> bool,
    /// Simplifies the copy, and adds to the test what it has assumed. Returns whether that has gained anything.
    apply: for<'ir> fn(&Context<'ir>, Function<'ir>, &mut Test<'ir>) -> Result<bool>,
}

const FACTS: [Fact; 2] = [
    Fact { name: "once", may_apply: grid_stride::may_apply, apply: grid_stride::apply },
    Fact { name: "apart", may_apply: overlap::may_apply, apply: overlap::apply },
];

pub fn of<'ir>(
    context: &Context<'ir>,
    kernel: &Kernel,
    general: Function<'ir>,
) -> Result<Split<'ir, Function<'ir>>> {
    let is_suited = context.options.vectorizes()
        && kernel.traversal != Traversal::SubGroups
        && !kernel.may_wait
        && general.instructions().len() <= MAX_INSTRUCTIONS
        && Order::of(general).is_reducible();
    let mut special: Option<(Function, Function)> = None;
    for fact in FACTS.iter().filter(|_| is_suited) {
        let model = special.map_or(general, |(function, _)| function);
        if !(fact.may_apply)(kernel, model) {
            continue;
        }
        let copy = work_item_function::copy(model, fact.name);
        let mut test = Test::new(copy);
        if (fact.apply)(context, copy, &mut test)? {
            let test = test.finish(special.map(|(_, earlier)| earlier));
            special.replace((copy, test)).inspect(|(replaced, _)| replaced.erase_function());
        } else {
            [copy, test.finish(None)].into_iter().for_each(Function::erase_function);
        }
    }
    Ok(special.map_or_else(
        || Split::whole(general),
        |(function, test)| Split::versions([function, general], Some(test)),
    ))
}
