//! Emits the range entry of a kernel that has several [versions](crate::model::version). It runs the one that the launch
//! asks for, or else the one with the least estimate for the rows of this box. If the test of their facts fails, it runs the fallback.

use std::mem::offset_of;

use ncpu_abi::{GroupRange, Launch};

use super::checker::Checker;
use super::frame::{Frame, Place, ScratchLayout};
use super::range;
use crate::llvm::{Builder, FloatPredicate, Function, Opcode, Predicate, Value};
use crate::model::context::Context;
use crate::model::effort::Effort;
use crate::model::error::{Error, ErrorKind, Result};
use crate::model::kernel::{Kernel, Traversal};
use crate::model::version::{Estimate, Role, Version};

/// Takes each version with its own entry.
pub fn emit<'ir>(context: &Context<'ir>, family: &[(&Kernel<'ir>, Function<'ir>)]) -> Result<Function<'ir>> {
    let (main, module) = (family[0].0, context.module);
    let builder = range::declare(context, main, ".range", &[], Effort::Cleanup);
    let rivals = Vec::from_iter(
        family.iter().map(|&(kernel, _)| kernel).filter(|kernel| kernel.version.role != Role::Fallback),
    );
    let mut chosen = if rivals.len() > 1 { fastest(&builder, &rivals) } else { module.i64(0) };
    let mut calls = Vec::new();
    if let Some(test) = main.version.test {
        // The test reads the launch by its own axes.
        let plain = Kernel { version: Version::default(), ..main.clone() };
        let frame = Frame::new(
            &builder,
            &plain,
            Checker::new(context, &plain),
            test,
            ScratchLayout::default(),
            0,
            None,
        );
        let holds = frame.call(test, Place::at(&frame, [module.i64(0); 3], 1), None);
        chosen = builder.select(holds, chosen, module.i64(rivals.len() as u64));
        calls.push(holds);
    }
    let blocks = Vec::from_iter(family.iter().map(|_| builder.new_block("version")));
    builder.switch(
        chosen,
        blocks[0],
        (1..).zip(&blocks[1..]).map(|(number, &block)| (module.i64(number), block)),
    );
    for (&(_, entry), block) in family.iter().zip(blocks) {
        builder.move_to(block);
        builder.call(entry, &Vec::from_iter(builder.function().parameters()));
        builder.ret_void();
    }
    for call in calls {
        call.inline().ok_or_else(|| Error::new(ErrorKind::Internal, "a test cannot be inlined"))?;
    }
    main.version.test.into_iter().for_each(Function::erase_function);
    Ok(builder.function())
}

fn fastest<'ir>(builder: &Builder<'ir>, rivals: &[&Kernel<'ir>]) -> Value<'ir> {
    let module = builder.module;
    let [launch, groups] = [1, 2].map(|index| builder.function().parameter(index));
    let word = |from, offset: usize| builder.load(module.int(64), builder.offset_by(from, offset as u64));
    let extents = [0, 8, 16].map(|within| {
        let size = word(launch, offset_of!(Launch, local_size) + within);
        let [first, end] = [offset_of!(GroupRange, first), offset_of!(GroupRange, end)]
            .map(|offset| word(groups, offset + within));
        if rivals[0].observes_group { size } else { builder.mul(builder.sub(end, first), size) }
    });
    let time = |kernel: &Kernel| {
        let row = match kernel.traversal {
            Traversal::Linear => builder.mul(builder.mul(extents[0], extents[1]), extents[2]),
            _ => extents[kernel.axes()[0]],
        };
        in_rows_of(builder, kernel.version.estimate, row)
    };
    let (mut best, mut least) = (module.i64(0), time(rivals[0]));
    for (number, kernel) in (1..).zip(&rivals[1..]) {
        let own = time(kernel);
        let is_faster = builder.compare_floats(FloatPredicate::LLVMRealOLT, own, least);
        (best, least) =
            (builder.select(is_faster, module.i64(number), best), builder.select(is_faster, own, least));
    }
    let asked = builder.sub(word(launch, offset_of!(Launch, version)), module.i64(1));
    builder.select(
        builder.compare(Predicate::LLVMIntULT, asked, module.i64(rivals.len() as u64)),
        asked,
        best,
    )
}

/// As [`Estimate::in_rows_of`].
fn in_rows_of<'ir>(builder: &Builder<'ir>, estimate: Estimate, items: Value<'ir>) -> Value<'ir> {
    let (float, lanes) = (builder.module.double(), u64::from(estimate.lanes.max(1)));
    let is_short = builder.compare(Predicate::LLVMIntULT, items, builder.module.i64(lanes));
    let vector = builder.select(is_short, float.float(estimate.masked), float.float(estimate.full));
    let [slots, items] =
        [builder.round_up(items, lanes), items].map(|count| builder.cast(Opcode::LLVMSIToFP, count, float));
    let share = builder.binary(Opcode::LLVMFDiv, builder.binary(Opcode::LLVMFMul, vector, slots), items);
    builder.binary(Opcode::LLVMFAdd, share, float.float(estimate.scalar))
}
