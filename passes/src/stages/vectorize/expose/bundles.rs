//! Merges a work-item's accesses to adjacent addresses into one vector access, a *bundle*, where neighboring
//! work-items access addresses that are far apart.
//!
//! Typical cases are the fields of a struct, and successive iterations of a loop in which each work-item
//! walks along its own row of a matrix. A tile can then load one short vector per work-item and transpose
//! them in registers, instead of gathering each element.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use crate::analysis::address::{self, Uses};
use crate::analysis::index::{self, Index, Term};
use crate::analysis::order::Node;
use crate::analysis::shapes::{Shapes, Step};
use crate::emit::storage;
use crate::llvm::{Builder, Opcode, Type, Value};
use crate::stages::vectorize::plan::access;

/// The most elements in a bundle. It is also the unroll factor for loops that walk along a row.
const MAX_BUNDLE: usize = 8;
/// The most instructions in a loop body that is unrolled.
const MAX_UNROLLED: usize = 40;

/// The plain loads and stores whose addresses in neighboring work-items are not adjacent. Those of a private
/// array will be, once it is interleaved, which a bundle would prevent.
fn scattered_accesses<'ir>(shapes: &Shapes<'ir>) -> FxHashSet<Value<'ir>> {
    let instructions = || shapes.flow.order.blocks().flat_map(|(_, block)| block.instructions());
    let interleaved =
        instructions().filter(|&value| value.is(Opcode::LLVMAlloca) && storage::can_be_interleaved(value));
    let private: FxHashSet<Value> =
        interleaved.flat_map(|alloca| Uses::of(alloca).consumers).map(|(access, _)| access).collect();
    let is_scattered = |&access: &Value<'ir>| {
        let (layout, ty) = (access.function().module().layout(), address::accessed_value(access).ty());
        let stride = address::accessed_pointer(access).and_then(|pointer| shapes.of(pointer).x.stride());
        access::packs(ty, layout) && stride.is_none_or(|stride| stride.unsigned_abs() > layout.size(ty))
    };
    instructions()
        .filter(|&access| address::is_plain_access(access))
        .filter(|access| !private.contains(access) && is_scattered(access))
        .collect()
}

/// Marks for unrolling each uniform single-block loop in which every work-item reads along its own row, so
/// that the unrolled loads can be bundled. Returns whether it marked any.
pub fn unroll_row_walks<'ir>(shapes: &Shapes<'ir>) -> bool {
    let order = &shapes.flow.order;
    let (scattered, mut loads) = (scattered_accesses(shapes), Vec::new());
    for (position, block) in order.blocks() {
        let is_simple_loop =
            matches!(order.nodes.get(position + 1), Some(&Node::LoopEnd { header }) if header == position);
        let body: Vec<Value> = block.instructions().collect();
        // A store between the loads might change what they read.
        let may_bundle =
            body.len() <= MAX_UNROLLED && !body.iter().any(|instruction| instruction.may_write());
        let moves = |pointer: Value| pointer.is_instruction() && pointer.block() == block;
        if is_simple_loop && may_bundle && !shapes.is_divergent(block) {
            loads.extend(body.into_iter().filter(|load| scattered.contains(load) && moves(load.operand(0))));
        }
    }
    let Some(function) = loads.first().map(|load| load.function()) else { return false };
    let steps = index::steps_in_loops(function, &Vec::from_iter(loads.iter().map(|load| load.operand(0))));
    let walks_row = |(load, step): (Value<'ir>, Option<i64>)| {
        (step == Some(function.module().layout().size(load.ty()) as i64)).then(|| load.block())
    };
    let walking = IndexSet::<_>::from_iter(loads.into_iter().zip(steps).filter_map(walks_row));
    walking.iter().for_each(|block| block.terminator().request_unrolling(MAX_BUNDLE as u32));
    !walking.is_empty()
}

/// Groups of accesses whose addresses differ only by a constant. The key is the variable part of the address
/// and the accessed type. Each access is listed with its constant offset, in program order.
type Groups<'ir> = IndexMap<(Vec<Term<'ir>>, Type<'ir>), Vec<(i64, Value<'ir>)>>;

/// Forms the bundles in every block. This invalidates `shapes`.
pub fn bundle(shapes: &Shapes) {
    let scattered = scattered_accesses(shapes);
    let mut complete: Vec<Vec<(i64, Value)>> = Vec::new();
    for (_, block) in shapes.flow.order.blocks() {
        let (mut loads, mut stores) = (Groups::new(), Groups::new());
        for instruction in block.instructions() {
            let member = scattered.contains(&instruction).then(|| {
                let pointer = address::accessed_pointer(instruction).expect("this is an access");
                let address = Index::exact(pointer);
                let offset = address.constant;
                ((address.varying_part(), address::accessed_value(instruction).ty()), offset)
            });
            // Bundling hoists loads to the first of them and sinks stores to the last. A load may not cross a
            // side effect. A store may cross no memory access, except stores of its own group that do not
            // overlap it.
            let continues_stores = instruction.is(Opcode::LLVMStore)
                && member.as_ref().is_some_and(|(key, offset)| {
                    let size = block.function().module().layout().size(key.1);
                    stores
                        .get(key)
                        .is_some_and(|group| group.iter().all(|(other, _)| other.abs_diff(*offset) >= size))
                });
            if instruction.has_side_effects() {
                complete.extend(loads.drain(..).map(|(_, group)| group));
            }
            if (instruction.has_side_effects() || instruction.may_read()) && !continues_stores {
                complete.extend(stores.drain(..).map(|(_, group)| group));
            }
            if let Some((key, offset)) = member {
                let groups = if instruction.is(Opcode::LLVMLoad) { &mut loads } else { &mut stores };
                groups.entry(key).or_default().push((offset, instruction));
            }
        }
        complete.extend(loads.into_values().chain(stores.into_values()));
    }
    let bundles: Vec<Vec<Member>> = complete.iter().flat_map(|group| bundles_of(group, shapes)).collect();
    bundles.iter().for_each(|bundle| merge(bundle));
}

#[derive(Clone, Copy)]
struct Member<'ir> {
    access: Value<'ir>,
    offset: i64,
    /// The index of the access in its group, which is in program order.
    turn: usize,
}

fn bundles_of<'ir>(group: &[(i64, Value<'ir>)], shapes: &Shapes<'ir>) -> Vec<Vec<Member<'ir>>> {
    let mut members: Vec<Member> =
        group.iter().enumerate().map(|(turn, &(offset, access))| Member { access, offset, turn }).collect();
    members.sort_by_key(|member| member.offset);
    let model = members[0].access;
    let size = model.function().module().layout().size(address::accessed_value(model).ty()) as i64;
    let step = address::accessed_pointer(model).map_or(Step::Varying, |pointer| shapes.of(pointer).x);
    let mut bundles = Vec::new();
    for run in members.chunk_by(|first, second| second.offset.wrapping_sub(first.offset) == size) {
        let fills_stride = step.stride() == Some(size * run.len() as i64);
        // A short stride is better served by wide accesses with gaps (`Pattern::Spaced`).
        let is_far = step.stride().is_none_or(|stride| stride.abs() > access::MAX_SPACING * size);
        for piece in run.chunks(MAX_BUNDLE).filter(|_| fills_stride || is_far) {
            let length = if fills_stride { piece.len() } else { 1 << piece.len().ilog2() };
            bundles.extend((length > 1).then(|| piece[..length].to_vec()));
        }
    }
    bundles
}

fn merge<'ir>(bundle: &[Member<'ir>]) {
    let is_load = bundle[0].access.is(Opcode::LLVMLoad);
    let by_turn = bundle.iter().copied();
    let place = if is_load {
        by_turn.min_by_key(|member| member.turn)
    } else {
        by_turn.max_by_key(|member| member.turn)
    };
    let place = place.expect("a bundle has members");
    let builder = Builder::before(place.access);
    let module = builder.module;
    let own = address::accessed_pointer(place.access).expect("this is an access");
    let pointer = builder.offset_by(own, bundle[0].offset.wrapping_sub(place.offset) as u64);
    let ty = address::accessed_value(place.access).ty().vector(bundle.len() as u32);
    let alignment = bundle[0].access.alignment();
    if is_load {
        let all = builder.load_aligned(ty, pointer, alignment);
        (0..).zip(bundle).for_each(|(index, member)| {
            member.access.replace_uses_with(builder.extract(all, module.i32(index)))
        });
    } else {
        let add = |all, (index, member): (u32, &Member<'ir>)| {
            builder.insert_lane(all, member.access.operand(0), module.i32(index))
        };
        builder.store_aligned((0..).zip(bundle).fold(ty.poison(), add), pointer, alignment);
    }
    bundle.iter().for_each(|member| member.access.erase());
}
