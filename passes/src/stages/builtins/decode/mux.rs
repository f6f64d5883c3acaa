//! Decodes the `__mux_*` functions, to which DPC++'s Native CPU target partly lowers its built-ins.

use super::opencl::combination;
use crate::stages::builtins::builtin::{Builtin, Decoded, GroupFunction, Scope, Source};

pub fn decode(name: &str) -> Option<Decoded> {
    // The first argument of a barrier or of a work-group collective only identifies the call, and is skipped.
    match name {
        "mem_barrier" => return Some(Builtin::function("__ncpu_fence").into()),
        "work_group_barrier" | "sub_group_barrier" => {
            return Some(Builtin::Function(format!("__ncpu_{name}")).skipping(1));
        }
        _ => {}
    }
    let (scope, skipped, name) = match name.strip_prefix("work_group_") {
        Some(name) => (Scope::Group, 1, name),
        None => (Scope::SubGroup, 0, name.strip_prefix("sub_group_")?),
    };
    let (name, _type) = name.rsplit_once('_')?;
    let mut is_unsigned = false;
    let collective = match name {
        "all" | "any" => GroupFunction::vote(name == "all"),
        "broadcast" => GroupFunction::Broadcast,
        "shuffle" => GroupFunction::Shuffle(Source::Index),
        "shuffle_xor" => GroupFunction::Shuffle(Source::Xor),
        "shuffle_up" => GroupFunction::Shuffle(Source::Up),
        "shuffle_down" => GroupFunction::Shuffle(Source::Down),
        _ => {
            let (span, operator) = name.rsplit_once('_')?;
            is_unsigned = operator.starts_with('u');
            combination(&format!("{span}_{}", operator.strip_prefix(['f', 's', 'u']).unwrap_or(operator)))?
        }
    };
    Some(Decoded { skipped, ..Builtin::GroupFunction(Some(scope), collective).with_sign(is_unsigned) })
}
