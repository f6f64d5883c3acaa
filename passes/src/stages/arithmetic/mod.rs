//! Makes every decision that can change a floating-point value, so that all code for a kernel gives the same bits,
//! whatever its width or its tile.
//!
//! LLVM has used the fast-math flags on the code of one work-item. This stage takes what else they allow, and then
//! removes them, so that no later pass has such a licence.
//!
//! | File | Decides |
//! |---|---|
//! | `quotients` | which divisions become products with a reciprocal, or with an estimate of one |
//! | `contraction` | which products and sums are fused |
//! | `conversions` | the integer that a number out of range becomes |
//! | `extremes` | the sign of a zero from `fmin` and `fmax` |
//! | `angles` | which sines and cosines share their work |
//! | `math` | which calls of math routines are inlined. That changes no value |

mod angles;
mod contraction;
mod conversions;
mod extremes;
mod math;
mod quotients;

use crate::llvm::Function;
use crate::llvm::fast_math::{NO_INFINITIES, NO_NANS};
use crate::model::context::Context;
use crate::model::error::Result;
use crate::model::target::VectorIsa;

/// The licences that a function can give for all its instructions, among which may now be those of math routines.
const LICENCES: [&str; 6] = [
    "approx-func-fp-math",
    "less-precise-fpmad",
    "no-infs-fp-math",
    "no-nans-fp-math",
    "no-signed-zeros-fp-math",
    "unsafe-fp-math",
];

pub fn run(context: &Context) -> Result {
    let (target, has_fma) = (&context.target, context.target.has_fma());
    angles::pair(context.module);
    for function in context.module.definitions() {
        if context.options.optimizes() {
            quotients::replace(function, target.isa);
        }
        contraction::settle(function, has_fma);
        if target.isa != VectorIsa::Neon {
            extremes::settle(function);
        }
        conversions::settle(function, target.isa);
        drop_licences(function);
    }
    if context.options.optimizes() {
        context.module.definitions().for_each(math::inline);
    }
    Ok(())
}

/// The two flags that stay change only results which are unspecified.
fn drop_licences(function: Function) {
    LICENCES.into_iter().for_each(|name| function.function_attributes().remove_string(name));
    for instruction in function.instructions() {
        instruction.keep_fast_math(NO_NANS | NO_INFINITIES);
    }
}
