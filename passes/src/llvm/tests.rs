//! The handles catch what LLVM's C API would not.

use super::{Builder, Module, Value};

#[link(name = "LLVM")]
unsafe extern "C" {}

/// Gives `body` an unused sum of a function's two parameters.
fn with_sum(body: impl FnOnce(Value)) {
    let context = inkwell::context::Context::create();
    let owner = context.create_module("test");
    let module = Module::of(&owner);
    let function = module.add_function("f", module.void().function(&[module.int(32); 2], false));
    let builder = Builder::at_end(function.append_block("entry"));
    let sum = builder.add(function.parameter(0), function.parameter(1));
    builder.ret_void();
    body(sum);
}

#[test]
#[should_panic(expected = "`operand` requires")]
fn an_index_past_the_operands_is_caught() {
    with_sum(|sum| _ = sum.operand(2));
}

#[test]
#[should_panic(expected = "`allocated_type` requires")]
fn a_value_of_another_kind_is_caught() {
    with_sum(|sum| _ = sum.allocated_type());
}

#[test]
#[should_panic(expected = "`erase` requires")]
fn erasing_a_value_in_use_is_caught() {
    with_sum(|sum| {
        Builder::after(sum).add(sum, sum);
        sum.erase();
    });
}

#[cfg(feature = "check-handles")]
#[test]
#[should_panic(expected = "used after it was erased")]
fn an_erased_value_is_caught_though_another_may_have_its_address() {
    with_sum(|sum| {
        let (builder, operand) = (Builder::after(sum), sum.operand(0));
        sum.erase();
        builder.add(operand, operand);
        sum.ty();
    });
}

#[cfg(feature = "check-handles")]
#[test]
#[should_panic(expected = "used after it was erased")]
fn a_value_that_went_with_its_function_is_caught() {
    with_sum(|sum| {
        sum.function().erase_function();
        sum.ty();
    });
}
