//! The unified shared memory that one context has allocated.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{PoisonError, RwLock};

use super::block::Block;
use super::transfer::Span;
use crate::ffi::{Out, Result, failure};
use crate::ur::*;

/// A context's allocations, by address.
#[derive(Default)]
pub struct Allocations(RwLock<BTreeMap<usize, (Block, ur_usm_type_t)>>);

impl Allocations {
    pub fn allocate(
        &self,
        kind: ur_usm_type_t,
        options: Option<&ur_usm_desc_t>,
        size: usize,
        address: Out<*mut c_void>,
    ) -> Result {
        address.set(std::ptr::null_mut)?;
        if size == 0 {
            return Err(failure!(UR_RESULT_ERROR_INVALID_USM_SIZE));
        }
        let block = Block::new(size, options.map_or(0, |options| options.align as usize))?;
        let start = block.span.address();
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(start.addr(), (block, kind));
        address.set(|| start)
    }

    pub fn free(&self, address: *const c_void) -> Result {
        let freed = self.0.write().unwrap_or_else(PoisonError::into_inner).remove(&address.addr());
        freed.map(drop).ok_or_else(|| {
            failure!(
                UR_RESULT_ERROR_INVALID_VALUE,
                "cannot free {address:p}: no USM allocation of this context starts there"
            )
        })
    }

    /// The allocation in which the address lies.
    pub fn find(&self, address: *const c_void) -> Option<(Span, ur_usm_type_t)> {
        let allocations = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let (start, (block, kind)) = allocations.range(..=address.addr()).next_back()?;
        (address.addr() - start < block.span.size()).then_some((block.span, *kind))
    }
}
