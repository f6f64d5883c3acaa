//! Recognizes the fast-math forms of `rsqrt` and of division by a square root, for which x86 has an estimate
//! instruction.

use crate::llvm::{FloatPredicate, Opcode, Value, fast_math};
use crate::model::target::VectorIsa;

/// `factor / sqrt(radicand)`.
#[derive(Clone, Copy)]
pub struct ReciprocalRoot<'ir> {
    pub factor: Value<'ir>,
    pub radicand: Value<'ir>,
}

/// Matches a `float` whose vector fills exactly one register, and which is either `factor / sqrt(radicand)`
/// or the expansion of the `rsqrt` built-in, `x == inf ? 0 : x == 0 ? inf : 1 / sqrt(x)`.
pub fn find<'ir>(value: Value<'ir>, isa: VectorIsa, lanes: u32) -> Option<ReciprocalRoot<'ir>> {
    // Matches `x == at ? result : other`, and returns `x` and `other`.
    let special_case = |select: Value<'ir>, at: f64, result: f64| {
        let test = Some(select).filter(|select| select.is(Opcode::LLVMSelect))?.operand(0);
        let is_equality = test.is(Opcode::LLVMFCmp) && test.float_predicate() == FloatPredicate::LLVMRealOEQ;
        let matches = is_equality
            && test.operand(1) == value.ty().float(at)
            && select.operand(1) == value.ty().float(result);
        matches.then(|| (test.operand(0), select.operand(2)))
    };
    let fills_register =
        matches!(isa, VectorIsa::Avx2 | VectorIsa::Avx512) && 32 * lanes == isa.register_bits();
    if !fills_register || value.ty() != value.function().module().float() {
        return None;
    }
    let Some((x, rest)) = special_case(value, f64::INFINITY, 0.0) else { return quotient(value) };
    let (_, general) = special_case(rest, 0.0, f64::INFINITY).filter(|&(same, _)| same == x)?;
    quotient(general).filter(|found| found.radicand == x && found.factor == x.ty().float(1.0))
}

fn quotient(value: Value) -> Option<ReciprocalRoot> {
    let root = value.is(Opcode::LLVMFDiv).then(|| value.operand(1))?;
    let is_approximate = value.fast_math() & root.fast_math() & fast_math::APPROXIMATE != 0;
    (root.intrinsic() == Some("llvm.sqrt") && is_approximate)
        .then(|| ReciprocalRoot { factor: value.operand(0), radicand: root.operand(0) })
}
