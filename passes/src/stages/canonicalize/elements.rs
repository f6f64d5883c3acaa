//! Makes an assignment to some elements of a vector in shared memory write only those.
//!
//! For `v->y = 1`, Clang loads the whole vector, changes it, and stores it again. That would undo what another
//! work-item, in another lane or on another thread, has assigned to `v->x` in between. This runs before LLVM's
//! passes, which would move the load away from its store.

use crate::llvm::{Builder, Function, Opcode, Type, Value};

/// An element's index, and where its new value comes from.
enum Change<'ir> {
    Scalar { index: Value<'ir>, value: Value<'ir> },
    FromVector { index: u32, vector: Value<'ir>, lane: u32 },
}

pub fn narrow_stores(function: Function) {
    for block in function.blocks() {
        // The vectors that were loaded since the last write.
        let mut fresh = Vec::new();
        for instruction in block.instructions() {
            let writes = instruction.may_write() && !instruction.is(Opcode::LLVMLoad);
            if instruction.is(Opcode::LLVMLoad) && instruction.ty().is_vector() {
                fresh.push(instruction);
            } else if instruction.is(Opcode::LLVMStore) {
                narrow(instruction, &fresh);
            }
            if writes {
                fresh.clear();
            }
        }
    }
}

fn narrow<'ir>(store: Value<'ir>, fresh: &[Value<'ir>]) {
    let (vector, pointer) = (store.operand(0), store.operand(1));
    let is_old = |value: Value<'ir>| fresh.contains(&value) && value.operand(0) == pointer;
    let Some(changes) = changes(vector, &is_old) else { return };
    let (builder, element) = (Builder::before(store), vector.ty().element());
    let (module, size) = (builder.module, builder.module.layout().size(element));
    if !has_own_bytes(vector.ty(), pointer) {
        return;
    }
    for change in changes {
        let (index, value) = match change {
            Change::Scalar { index, value } => (builder.resize(index, module.int(64)), value),
            Change::FromVector { index, vector, lane } => {
                (module.i64(index.into()), builder.extract(vector, module.i32(lane)))
            }
        };
        let place = builder.index(element, pointer, &[index]);
        let part = builder.store_aligned(value, place, store.alignment().min(size as u32));
        if store.is_volatile() {
            part.set_volatile();
        }
    }
    store.erase();
    erase_if_unused(vector);
}

/// The changes that make `vector` from an old one, in order. `None` if it is made in another way.
fn changes<'ir>(mut vector: Value<'ir>, is_old: &dyn Fn(Value<'ir>) -> bool) -> Option<Vec<Change<'ir>>> {
    let mut changes = Vec::new();
    loop {
        if vector.is(Opcode::LLVMInsertElement) {
            changes.push(Change::Scalar { index: vector.operand(2), value: vector.operand(1) });
            vector = vector.operand(0);
        } else if vector.is(Opcode::LLVMShuffleVector) && vector.operand(0).ty() == vector.ty() {
            let lanes = vector.ty().lanes();
            let side = usize::from(is_old(vector.operand(1)));
            let sources =
                (0..).zip(vector.shuffle_mask()).filter_map(|(index, source)| Some((index, source?)));
            let moved = sources.filter(|&(index, source)| source != index + side as u32 * lanes);
            let moved = Vec::from_iter(moved.map(|(index, source)| Change::FromVector {
                index,
                vector: vector.operand((source / lanes) as usize),
                lane: source % lanes,
            }));
            if moved.len() == lanes as usize {
                return None;
            }
            changes.extend(moved);
            vector = vector.operand(side);
        } else {
            changes.reverse();
            return (is_old(vector) && !changes.is_empty()).then_some(changes);
        }
    }
}

/// Unoptimized code would otherwise still read the other elements, and the race detector would report that.
fn erase_if_unused(mut vector: Value) {
    while vector.is_any(&[Opcode::LLVMInsertElement, Opcode::LLVMShuffleVector, Opcode::LLVMLoad])
        && !vector.is_used()
    {
        let source = vector.operand(0);
        vector.erase();
        if !source.ty().is_vector() {
            return;
        }
        vector = source;
    }
}

/// Makes a read of some elements of a vector read only those. That matters only to the race detector, since the
/// others are not used.
pub fn narrow_loads(function: Function) {
    let is_vector_load =
        |load: &Value| load.is(Opcode::LLVMLoad) && load.ty().is_vector() && !load.is_volatile();
    for load in Vec::from_iter(function.instructions().filter(is_vector_load)) {
        let (builder, element) = (Builder::before(load), load.ty().element());
        let read = |index| {
            let place =
                builder.index(element, load.operand(0), &[builder.resize(index, builder.module.int(64))]);
            builder.load_aligned(element, place, 1)
        };
        let [user] = Vec::from_iter(load.users())[..] else { continue };
        if !has_own_bytes(load.ty(), load.operand(0)) || load.next() != Some(user) {
            continue;
        } else if user.is(Opcode::LLVMExtractElement) {
            user.replace_and_erase(read(user.operand(1)));
        } else if user.is(Opcode::LLVMShuffleVector) && user.operand(1).is_undefined() {
            let sources = (0..).zip(user.shuffle_mask()).filter_map(|(lane, source)| Some((lane, source?)));
            let fill = |vector, (lane, source)| {
                builder.insert_lane(vector, read(builder.module.i32(source)), builder.module.i32(lane))
            };
            let sources = sources.filter(|&(_, source)| source < load.ty().lanes());
            user.replace_and_erase(sources.fold(user.ty().poison(), fill));
        }
        erase_if_unused(load);
    }
}

/// Whether each element of the vector at `pointer` has bytes of its own, in memory that work-items may share.
fn has_own_bytes(vector: Type, pointer: Value) -> bool {
    let is_private = pointer.underlying_objects().iter().all(|object| object.is(Opcode::LLVMAlloca));
    let bits = if vector.element().is_int() { vector.element().int_bits() } else { 8 };
    !is_private && bits >= 8 && bits.is_power_of_two()
}
