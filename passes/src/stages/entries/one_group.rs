//! Emits a lowered kernel's *subhandler*, the function `K.SYCLNCPU(args, state)` that DPC++'s Native CPU
//! interface expects. It reads the ids from that interface's [`State`](ncpu_abi::State), allocates scratch
//! memory, and calls the range entry for one group.

use std::mem::offset_of;

use ncpu_abi::{GroupRange, Launch, SCRATCH_ALIGN, SCRATCH_ITEM_MULTIPLE};

use super::descriptor::Entry;
use super::thread_state;
use crate::emit::abort::Subject;
use crate::emit::{heap, state_fields, subhandler};
use crate::llvm::{Builder, Function, Predicate, Value};
use crate::model::effort::Effort;
use crate::model::kernel::{Export, Kernel};
use crate::model::primitive::Id;
use crate::model::target::VectorIsa;

pub fn add_subhandler<'ir>(
    kernel: &Kernel<'ir>,
    export: &Export,
    isa: VectorIsa,
    Entry { function: entry, scratch_fixed, scratch_per_item }: Entry<'ir>,
    default_variables: Value<'ir>,
) -> Function<'ir> {
    let module = entry.module();
    let function = subhandler::declare(module, &export.name, export.linkage);
    subhandler::copy_target(function, entry);
    function.function_attributes().add_unwind_table();
    Effort::None.mark(function);
    let builder = Builder::at_end(function.append_block("entry"));
    let id = |id| state_fields::load_id(&builder, function.parameter(1), id);

    let [launch, groups] = [size_of::<Launch>(), size_of::<GroupRange>()]
        .map(|size| builder.alloca(module.int(64).array(size as u64 / 8)));
    let set = |record, offset: usize, value| builder.store(value, builder.offset_by(record, offset as u64));
    for (dimension, within) in [(0, 0), (1, 8), (2, 16)] {
        set(launch, offset_of!(Launch, global_size) + within, id(Id::GlobalSize(dimension)));
        set(launch, offset_of!(Launch, local_size) + within, id(Id::LocalSize(dimension)));
        set(launch, offset_of!(Launch, group_count) + within, id(Id::GroupCount(dimension)));
        set(launch, offset_of!(Launch, global_offset) + within, id(Id::GlobalOffset(dimension)));
        set(groups, offset_of!(GroupRange, first) + within, id(Id::GroupId(dimension)));
        set(
            groups,
            offset_of!(GroupRange, end) + within,
            builder.add(id(Id::GroupId(dimension)), module.i64(1)),
        );
    }
    set(launch, offset_of!(Launch, local_argument_bytes), module.pointer().zero());
    set(launch, offset_of!(Launch, streaming_threshold), module.i64(u64::MAX));
    set(launch, offset_of!(Launch, work_dim), id(Id::WorkDim));
    set(launch, offset_of!(Launch, variables), default_variables);
    set(launch, offset_of!(Launch, version), module.i64(0));

    let run = |memory: Value| _ = builder.call(entry, &[function.parameter(0), launch, groups, memory]);
    let mut bytes = module.i64(scratch_fixed);
    if scratch_per_item > 0 {
        let items = (1..3)
            .fold(id(Id::LocalSize(0)), |items, dimension| builder.mul(items, id(Id::LocalSize(dimension))));
        let capacity = builder.round_up(items, SCRATCH_ITEM_MULTIPLE);
        bytes = builder.add(builder.mul(capacity, module.i64(scratch_per_item)), bytes);
    }
    let on_stack = || {
        let memory = builder.alloca(module.int(8));
        memory.set_operand(0, bytes);
        memory.set_alignment(SCRATCH_ALIGN as u32);
        run(memory)
    };
    let on_heap = || {
        let memory = heap::allocate(&builder, Subject::Kernel(&export.name), bytes, SCRATCH_ALIGN);
        run(memory);
        heap::release(&builder, memory);
    };
    let fits_stack = builder.compare(Predicate::LLVMIntULE, bytes, module.i64(heap::MAX_ON_STACK));
    thread_state::preserve(&builder, isa, kernel.requirements.flushes_denormals, || {
        builder.either(fits_stack, None, on_stack, on_heap)
    });
    builder.ret_void();
    function
}
