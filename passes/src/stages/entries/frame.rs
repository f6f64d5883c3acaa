//! The values that a range entry loads once, such as the kernel's arguments and the launch's sizes, and the
//! calls to regions whose arguments it builds from them.

use std::cell::RefCell;
use std::mem::offset_of;

use ncpu_abi::{GroupRange, Launch, MAX_GROUP_SIZE, SCRATCH_ALIGN, SCRATCH_ITEM_MULTIPLE};

use super::checker::Checker;
use crate::emit::{subhandler, sums};
use crate::llvm::{Builder, Function, Predicate, Value};
use crate::model::inputs::{INPUTS, Input};
use crate::model::kernel::{Kernel, Parameter};
use crate::model::primitive::{Id, Scope};

/// The byte offsets of the parts of the *scratch memory*, which the caller provides for each thread. The
/// group's local memory is at offset 0. The group's storage comes last, since its size depends on the launch.
#[derive(Clone, Copy, Default)]
pub struct ScratchLayout {
    pub pending_sums: u64,
    pub tile_storage: u64,
    pub group_storage: u64,
}

impl ScratchLayout {
    pub fn new(kernel: &Kernel, table_bytes: u64, tile_bytes: u64) -> ScratchLayout {
        let pending_sums = kernel.local_bytes.max(table_bytes).next_multiple_of(SCRATCH_ALIGN);
        let tile_storage = pending_sums + kernel.deferred_sums.map_or(0, |_| sums::TABLE_BYTES);
        ScratchLayout {
            pending_sums,
            tile_storage,
            group_storage: (tile_storage + tile_bytes).next_multiple_of(SCRATCH_ALIGN),
        }
    }
}

/// The position of the work-item that a call runs. For a tile, it is that of the first work-item.
#[derive(Clone, Copy)]
pub struct Place<'ir> {
    /// The local ids. With `Traversal::Rows`, the global ids minus the global offset.
    pub position: [Value<'ir>; 3],
    pub linear: Value<'ir>,
    pub remaining: Value<'ir>,
    pub tile_slot: Value<'ir>,
    pub tile_capacity: u32,
    /// Whether this work-item is known to be the first of its sub-group.
    pub starts_sub_group: bool,
    /// Whether its sub-group is known to be full.
    pub fills_sub_group: bool,
    pub sub_group_turn: Option<Value<'ir>>,
}

impl<'ir> Place<'ir> {
    pub fn at(frame: &Frame<'_, 'ir>, position: [Value<'ir>; 3], tile_capacity: u32) -> Place<'ir> {
        let (builder, [x, y, z]) = (frame.builder, position);
        let [width, height, _] = frame.local_size;
        Place {
            position,
            linear: builder.add(builder.mul(builder.add(builder.mul(z, height), y), width), x),
            remaining: builder.module.i64(1),
            tile_slot: builder.module.i64(0),
            tile_capacity,
            starts_sub_group: false,
            fills_sub_group: false,
            sub_group_turn: None,
        }
    }
}

pub struct Frame<'a, 'ir> {
    pub builder: &'a Builder<'ir>,
    pub kernel: &'a Kernel<'ir>,
    pub checker: Checker<'a, 'ir>,
    pub local_size: [Value<'ir>; 3],
    pub group_items: Value<'ir>,
    pub group_capacity: Value<'ir>,
    pub group_storage: Value<'ir>,
    pub tile_storage: Value<'ir>,
    pub first_group: [Value<'ir>; 3],
    pub end_group: [Value<'ir>; 3],
    /// The first work-item of the box and its end, for each axis, without the global offset.
    pub items: [(Value<'ir>, Value<'ir>); 3],
    /// The current group's ids. `None` outside the loop over groups.
    pub group_id: Option<[Value<'ir>; 3]>,
    /// The first work-item of the current strip.
    strip: Option<[Value<'ir>; 3]>,
    pub kept: Option<[Value<'ir>; 2]>,
    pub streams: Value<'ir>,
    pub pending_sums: Value<'ir>,
    /// The calls to inline once the entry is complete.
    pub calls: RefCell<Vec<Value<'ir>>>,
    arguments: Vec<Value<'ir>>,
    global_size: [Value<'ir>; 3],
    group_count: [Value<'ir>; 3],
    global_offset: [Value<'ir>; 3],
    launch: Value<'ir>,
    scratch: Value<'ir>,
}

impl<'a, 'ir> Frame<'a, 'ir> {
    /// `model` is one of the kernel's regions. `structs` has the caller's [copies](Self::structs) of the arguments
    /// that are passed by value. Without it, the frame makes its own.
    pub fn new(
        builder: &'a Builder<'ir>,
        kernel: &'a Kernel<'ir>,
        checker: Checker<'a, 'ir>,
        model: Function<'ir>,
        layout: ScratchLayout,
        streamed_bytes: u64,
        structs: Option<&[Value<'ir>]>,
    ) -> Frame<'a, 'ir> {
        let module = builder.module;
        let [launch, groups, scratch] = [1, 2, 3].map(|index| builder.function().parameter(index));
        let args = checker.arguments(builder);
        let word = |from, offset: usize| builder.load(module.int(64), builder.offset_by(from, offset as u64));
        let triple = |from, offset: usize| kernel.axes().map(|axis| word(from, offset + 8 * axis));

        let mut structs = structs.into_iter().flatten().copied();
        let argument = |(index, parameter): (usize, &Parameter)| {
            let ty = model.parameter(index).ty();
            let value = subhandler::load_argument(builder, args, index, ty);
            let Some(alignment) = parameter.by_value else { return value };
            if let Some(copy) = structs.next() {
                return copy;
            }
            // Copy the struct. The caller's bytes may be misaligned, and LLVM can prove that nothing writes
            // to a local copy.
            let size = u64::from(parameter.argument.size);
            let copy = builder.stack_slot(module.int(8).array(size));
            copy.set_alignment(alignment);
            builder.copy_memory(copy, alignment, value, 1, module.i64(size));
            builder.pointer_cast(copy, ty)
        };
        let arguments = kernel.parameters.iter().enumerate().map(argument).collect();

        let in_range = |size: Value<'ir>| {
            // A local size that the kernel cannot observe has no upper limit, which `!range` writes as an end of 0.
            let end = if kernel.observes_group { MAX_GROUP_SIZE + 1 } else { 0 };
            size.set_metadata("range", Some(module.node(&[module.i64(1), module.i64(end)])));
            size.set_metadata("noundef", Some(module.node(&[])));
            size
        };
        let required = kernel.requirements.local_size.filter(|_| kernel.observes_group);
        let local_size = required.map_or_else(
            || triple(launch, offset_of!(Launch, local_size)).map(in_range),
            |sizes| kernel.axes().map(|axis| module.i64(sizes[axis])),
        );
        let product = |sizes: [Value<'ir>; 3]| builder.mul(builder.mul(sizes[0], sizes[1]), sizes[2]);
        let global_size = triple(launch, offset_of!(Launch, global_size));
        let written = builder.mul(product(global_size), module.i64(streamed_bytes));
        let streams = builder.compare(
            Predicate::LLVMIntUGT,
            written,
            word(launch, offset_of!(Launch, streaming_threshold)),
        );
        let [first_group, end_group] =
            [offset_of!(GroupRange, first), offset_of!(GroupRange, end)].map(|offset| triple(groups, offset));
        let items = builder.mul(
            product([0, 1, 2].map(|axis| builder.sub(end_group[axis], first_group[axis]))),
            product(local_size),
        );
        let defers = builder.compare(Predicate::LLVMIntUGE, items, module.i64(sums::MIN_ITEMS));
        Frame {
            builder,
            kernel,
            checker,
            pending_sums: builder.select(
                defers,
                builder.offset_by(scratch, layout.pending_sums),
                module.pointer().zero(),
            ),
            local_size,
            group_items: product(local_size),
            group_capacity: builder.round_up(product(local_size), SCRATCH_ITEM_MULTIPLE),
            group_storage: builder.offset_by(scratch, layout.group_storage),
            tile_storage: builder.offset_by(scratch, layout.tile_storage),
            first_group,
            end_group,
            items: [0, 1, 2].map(|axis| {
                (
                    builder.mul(first_group[axis], local_size[axis]),
                    builder.mul(end_group[axis], local_size[axis]),
                )
            }),
            group_id: None,
            strip: None,
            kept: None,
            streams,
            calls: RefCell::default(),
            arguments,
            global_size,
            group_count: triple(launch, offset_of!(Launch, group_count)),
            global_offset: triple(launch, offset_of!(Launch, global_offset)),
            launch,
            scratch,
        }
    }

    /// Has the work-items of one row, from `first` on, act as the group. There are at most `cut` of them.
    pub fn enter_strip(&mut self, first: [Value<'ir>; 3], cut: u32) {
        let (builder, module) = (self.builder, self.builder.module);
        self.group_items = builder.min(builder.sub(self.items[0].1, first[0]), module.i64(cut.into()));
        self.group_capacity = module.i64(u64::from(cut).next_multiple_of(SCRATCH_ITEM_MULTIPLE));
        self.local_size = [self.group_items, module.i64(1), module.i64(1)];
        self.strip = Some(first);
    }

    /// The copy of each struct that is passed by value. A work-item may keep a pointer into one across a barrier,
    /// so all regions must use the same.
    pub fn structs(&self) -> impl Iterator<Item = (Value<'ir>, Parameter)> {
        let all = self.arguments.iter().copied().zip(self.kernel.parameters.iter().copied());
        all.filter(|(_, parameter)| parameter.by_value.is_some())
    }

    /// Calls a work-item function for `place`. `turn` is the tag that is being resumed, if the group's
    /// work-items have tags.
    pub fn call(&self, function: Function<'ir>, place: Place<'ir>, turn: Option<Value<'ir>>) -> Value<'ir> {
        let module = self.builder.module;
        let input = |&input: &Input| match input.of(function).is_used() {
            true => self.input(input, place, turn),
            false => input.ty(module).zero(),
        };
        let arguments: Vec<Value> = self.arguments.iter().copied().chain(INPUTS.iter().map(input)).collect();
        self.checker.run_item(self.builder, place.linear);
        let call = self.builder.call(function, &arguments);
        self.calls.borrow_mut().push(call);
        call
    }

    fn input(&self, input: Input, place: Place<'ir>, turn: Option<Value<'ir>>) -> Value<'ir> {
        let (builder, module) = (self.builder, self.builder.module);
        match input {
            Input::Id(id) => self.id(id, place),
            Input::LocalMemory => self.scratch,
            Input::LocalArgumentBytes => {
                let field = builder.offset_by(self.launch, offset_of!(Launch, local_argument_bytes) as u64);
                let given = builder.load(module.pointer(), field);
                let unknown = module.int(64).const_array(&vec![module.i64(u64::MAX); self.arguments.len()]);
                let is_given = builder.compare(Predicate::LLVMIntNE, given, module.pointer().zero());
                builder.select(is_given, given, module.add_constant("ncpu.unknown_sizes", unknown))
            }
            Input::GroupStorage => self.group_storage,
            Input::GroupCapacity => self.group_capacity,
            Input::TileStorage => self.tile_storage,
            Input::TileCapacity => module.i64(place.tile_capacity.into()),
            Input::TileSlot => place.tile_slot,
            Input::KeptBefore => self.kept.expect("a region that keeps values has buffers")[0],
            Input::KeptAfter => self.kept.expect("a region that keeps values has buffers")[1],
            Input::Turn(Scope::Group) => turn.unwrap_or(module.i64(0)),
            Input::Turn(Scope::SubGroup) => place.sub_group_turn.unwrap_or(module.i64(0)),
            Input::PendingSums => self.pending_sums,
            Input::Remaining => place.remaining,
            Input::Streams => builder.resize(self.streams, module.int(64)),
        }
    }

    pub fn id(&self, id: Id, place: Place<'ir>) -> Value<'ir> {
        let (builder, module) = (self.builder, self.builder.module);
        let sub_group_size = u64::from(self.kernel.requirements.sub_group_size);
        let in_sub_groups = |items| builder.lshr(items, module.i64(sub_group_size.ilog2().into()));
        let lane = || {
            if place.starts_sub_group {
                module.i64(0)
            } else {
                builder.and(place.linear, module.i64(sub_group_size - 1))
            }
        };
        match id {
            Id::GlobalId(dimension) => {
                let full = self
                    .kernel
                    .requirements
                    .full_size
                    .map(|sizes| module.i64(sizes[self.kernel.axes()[dimension]]));
                let of_group = self
                    .group_id
                    .map(|group| builder.mul(group[dimension], full.unwrap_or(self.local_size[dimension])));
                let first = of_group.or(self.strip.map(|first| first[dimension])).unwrap_or(module.i64(0));
                builder.add(builder.add(first, self.global_offset[dimension]), place.position[dimension])
            }
            Id::GlobalSize(dimension) => self.global_size[dimension],
            Id::LocalSize(dimension) => self.local_size[dimension],
            Id::GroupId(dimension) => {
                self.group_id.expect("a kernel that reads it runs in groups")[dimension]
            }
            Id::LocalId(dimension) => place.position[dimension],
            Id::GroupCount(dimension) => self.group_count[dimension],
            Id::GlobalOffset(dimension) => self.global_offset[dimension],
            Id::LocalLinearId => place.linear,
            Id::WorkDim => builder
                .load(module.int(64), builder.offset_by(self.launch, offset_of!(Launch, work_dim) as u64)),
            Id::Variables => builder
                .load(module.int(64), builder.offset_by(self.launch, offset_of!(Launch, variables) as u64)),
            Id::SubGroupCount => in_sub_groups(builder.round_up(self.group_items, sub_group_size)),
            Id::SubGroupId => in_sub_groups(place.linear),
            Id::SubGroupLocalId => lane(),
            Id::SubGroupSize if place.fills_sub_group => module.i64(sub_group_size),
            Id::SubGroupSize => builder.min(
                builder.sub(self.group_items, builder.sub(place.linear, lane())),
                module.i64(sub_group_size),
            ),
            Id::MaxSubGroupSize => module.i64(sub_group_size),
        }
    }
}
