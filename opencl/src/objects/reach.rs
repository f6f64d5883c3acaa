//! The unified memory that a kernel may reach through pointers in other memory, for which a blocking free waits.

use std::sync::Arc;

use ncpu_runtime::fork::Lock;
use ncpu_runtime::{Event, Span, Stage};

use crate::cl::cl_unified_shared_memory_type_intel;

/// What `clSetKernelExecInfo` has declared.
#[derive(Clone, Default)]
pub struct Reach {
    /// It reaches any allocation of these kinds.
    pub kinds: Vec<cl_unified_shared_memory_type_intel>,
    pub unified: Vec<usize>,
    pub svm: Vec<usize>,
    /// The device addresses of buffers.
    pub buffers: Vec<usize>,
}

impl Reach {
    fn is_empty(&self) -> bool {
        self.kinds.is_empty() && self.unified.is_empty() && self.svm.is_empty() && self.buffers.is_empty()
    }

    fn includes(&self, span: Span, kind: cl_unified_shared_memory_type_intel) -> bool {
        let is_inside = |address: &usize| address.wrapping_sub(span.address().addr()) < span.size();
        self.kinds.contains(&kind) || self.unified.iter().chain(&self.svm).chain(&self.buffers).any(is_inside)
    }
}

/// A context's launches that reach some memory indirectly. Some of them may have finished.
#[derive(Default)]
pub struct IndirectLaunches(Lock<Vec<(Event, Arc<Reach>)>>);

impl IndirectLaunches {
    pub fn add(&self, launch: &Event, reach: &Arc<Reach>) {
        if reach.is_empty() {
            return;
        }
        let mut launches = self.0.lock();
        if launches.len() == launches.capacity() {
            launches.retain(|(launch, _)| launch.stage() != Stage::Finished);
            let unfinished = launches.len();
            launches.reserve(unfinished);
        }
        launches.push((launch.clone(), Arc::clone(reach)));
    }

    pub fn reaching(&self, span: Span, kind: cl_unified_shared_memory_type_intel) -> Vec<Event> {
        let mut launches = self.0.lock();
        launches.retain(|(launch, _)| launch.stage() != Stage::Finished);
        launches
            .iter()
            .filter(|(_, reach)| reach.includes(span, kind))
            .map(|(launch, _)| launch.clone())
            .collect()
    }
}
