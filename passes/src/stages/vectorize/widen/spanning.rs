//! The ids of a vector whose lanes run by linear id, from each row of the group into the next.

use crate::emit::lanes;
use crate::llvm::{Builder, Function, Opcode, Value};
use crate::model::inputs::Input;
use crate::model::primitive::Id;

/// Each local and global id that `source` uses, with its vector. The function that `builder` is in has the ids of a
/// work-item whose local id in x is the first lane's linear id, and whose others are 0.
pub fn ids<'ir>(builder: &Builder<'ir>, source: Function<'ir>, count: u32) -> Vec<(Value<'ir>, Value<'ir>)> {
    let module = builder.module;
    let (int, float) = (module.int(32), module.float());
    let own = |id| Input::Id(id).of(builder.function());
    let narrow = |id| builder.resize(own(id), int);
    let mut rest = builder.add(builder.splat(narrow(Id::LocalLinearId), count), lanes::steps(int, count, 1));
    let mut vectors = Vec::new();
    for axis in 0..3 {
        // There is no instruction that divides vectors of integers. For numbers as small as a group's size, this is exact.
        let size = narrow(Id::LocalSize(axis));
        let inverse =
            builder.binary(Opcode::LLVMFDiv, float.float(1.0), builder.cast(Opcode::LLVMSIToFP, size, float));
        let floats = builder.cast(Opcode::LLVMSIToFP, rest, float.vector(count));
        let middle = builder.binary(Opcode::LLVMFAdd, floats, floats.ty().float(0.5));
        let quotient = builder.cast(
            Opcode::LLVMFPToSI,
            builder.binary(Opcode::LLVMFMul, middle, builder.splat(inverse, count)),
            rest.ty(),
        );
        let local = builder.sub(rest, builder.mul(quotient, builder.splat(size, count)));
        let local = builder.resize(local, module.int(64).vector(count));
        rest = quotient;
        let [local_id, global_id] =
            [Id::LocalId(axis), Id::GlobalId(axis)].map(|id| Input::Id(id).of(source));
        vectors.push((local_id, local));
        if global_id.is_used() {
            let first = builder.sub(own(Id::GlobalId(axis)), own(Id::LocalId(axis)));
            vectors.push((global_id, builder.add(builder.splat(first, count), local)));
        }
    }
    vectors
}
