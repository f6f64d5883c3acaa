//! ScalarEvolution's expressions, through `queries.cpp`.

use std::ffi::c_void;

use inkwell::llvm_sys::prelude::LLVMValueRef;

use super::raw::{FromRaw, pointers};
use super::{Function, Value};

/// The most terms in one expression. Those beyond it are [`Term::Unknown`].
const MAX_TERMS: i32 = 96;

/// All arithmetic wraps at the expression's number of bits.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Term {
    Unknown,
    Value,
    Sum,
    Product,
    /// Unsigned.
    Quotient,
    Truncation,
    SignExtension,
    ZeroExtension,
    /// This and the next may be signed or unsigned.
    Least,
    Greatest,
    /// Its operands are a start, a step, and an unsigned bound on the number of steps.
    Recurrence,
}

pub struct Evolution<'ir> {
    pub term: Term,
    /// For [`Term::Value`].
    pub value: Option<Value<'ir>>,
    pub bits: u32,
    pub operands: Vec<Evolution<'ir>>,
    /// The same for equal expressions from one call of [`Function::evolutions`].
    pub identity: usize,
}

impl Evolution<'_> {
    pub fn has(&self, term: Term) -> bool {
        self.term == term || self.operands.iter().any(|operand| operand.has(term))
    }
}

type Push = unsafe extern "C" fn(*mut c_void, Term, LLVMValueRef, u32, u32, usize);

unsafe extern "C" {
    fn ncpuDescribeEvolutions(
        function: LLVMValueRef,
        values: *mut LLVMValueRef,
        count: usize,
        max_terms: i32,
        list: *mut c_void,
        push: Push,
    );
}

impl<'ir> Function<'ir> {
    /// The expression for each of these integers or pointers.
    pub fn evolutions(self, values: &[Value<'ir>]) -> Vec<Evolution<'ir>> {
        type Report = (Term, LLVMValueRef, u32, u32, usize);
        unsafe extern "C" fn push(
            list: *mut c_void,
            term: Term,
            value: LLVMValueRef,
            bits: u32,
            count: u32,
            identity: usize,
        ) {
            // SAFETY: `list` is the vector below.
            unsafe { (*list.cast::<Vec<Report>>()).push((term, value, bits, count, identity)) }
        }
        assert!(
            !self.is_declaration()
                && values.iter().all(|value| value.ty().is_int() || value.ty().is_pointer())
        );
        let mut reports: Vec<Report> = Vec::new();
        // SAFETY: the function has a body, the values have types that ScalarEvolution takes, and the vector outlives the call.
        unsafe {
            let list = (&raw mut reports).cast();
            ncpuDescribeEvolutions(
                self.raw(),
                pointers(values).as_mut_ptr(),
                values.len(),
                MAX_TERMS,
                list,
                push,
            )
        };
        let mut stack = Vec::new();
        for (term, value, bits, count, identity) in reports {
            let operands = stack.split_off(stack.len() - count as usize);
            stack.push(Evolution { term, value: FromRaw::from_raw(value), bits, operands, identity });
        }
        stack
    }
}
