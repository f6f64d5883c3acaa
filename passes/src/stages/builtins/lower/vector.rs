//! Lowers the built-ins whose vector form is not just the scalar form applied to each element: the relational
//! functions, `select`, `any`, `all` and `shuffle`.

use super::function;
use super::site::{Lowered, Site, is_numeric, lanes, require};
use crate::llvm::Value;
use crate::stages::import::builtin::Refusal;

pub fn predicate<'ir>(site: &Site<'_, 'ir>, name: &str) -> Lowered<'ir> {
    let truth = function::apply(site, name, &site.operands)?;
    let result = site.truth_result(truth)?;
    Ok(if result.ty().is_vector() { site.builder.sub(result.ty().zero(), result) } else { result })
}

fn is_negative<'ir>(site: &Site<'_, 'ir>, value: Value<'ir>) -> Lowered<'ir> {
    require(value.ty().scalar().is_int())?;
    Ok(site.builder.is_negative(value))
}

pub fn select<'ir>(site: &Site<'_, 'ir>) -> Lowered<'ir> {
    let [no, yes, choice] = site.exactly()?.map(|operand| operand.value);
    require(is_numeric(no.ty()) && no.ty() == yes.ty() && lanes(no.ty()) == lanes(choice.ty()))?;
    let condition = if choice.ty().is_vector() { is_negative(site, choice) } else { site.is_true(choice) }?;
    Ok(site.builder.select(condition, yes, no))
}

pub fn test_elements<'ir>(site: &Site<'_, 'ir>, all: bool, by_sign: bool) -> Lowered<'ir> {
    let [operand] = site.exactly()?;
    let truths = if by_sign { is_negative(site, operand.value) } else { site.is_true(operand.value) }?;
    let combine =
        |left, right| if all { site.builder.and(left, right) } else { site.builder.or(left, right) };
    let others = (1..lanes(truths.ty()).unwrap_or(1)).map(|lane| site.lane(truths, lane));
    site.truth_result(others.fold(site.lane(truths, 0), combine))
}

pub fn permute<'ir>(site: &Site<'_, 'ir>) -> Lowered<'ir> {
    let is_source = |ty| lanes(ty).is_some_and(|length| length.is_power_of_two() && length <= 16);
    let (source, mask) = match *site.operands {
        [source, mask] if is_source(source.ty()) => (source.value, mask),
        [low, high, mask] if is_source(low.ty()) && low.ty() == high.ty() => {
            (site.builder.shuffle(low.value, high.value, 0..2 * low.ty().lanes()), mask)
        }
        _ => return Err(Refusal::WrongSignature),
    };
    site.each_lane(&[mask], |index, _| {
        let lane = site.builder.and(site.index(index[0], 32)?, site.module.i32(source.ty().lanes() - 1));
        Ok(site.builder.extract(source, lane))
    })
}
