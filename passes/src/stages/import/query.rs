//! Describes a query of an id or a size, whichever dialect named it.

use crate::model::primitive::Id;

#[derive(Clone, Copy)]
pub enum Query {
    Single(Id),
    /// A query that takes a dimension. The second field is its result for a dimension beyond z.
    ByDimension(fn(usize) -> Id, u64),
    GlobalLinearId,
    /// These two are of a full group, also in one that is not. [`Query::with_groups`] replaces them.
    EnqueuedSize,
    EnqueuedSubGroups,
    /// A query that takes a dimension, and whose results are known.
    Sizes([u32; 3]),
    /// The sub-groups of so many work-items.
    SubGroupsOf(u64),
}

impl Query {
    pub fn takes_dimension(self) -> bool {
        matches!(self, Query::ByDimension(..) | Query::Sizes(_))
    }

    /// `uneven` is the size of a full group, if others may be smaller.
    pub fn with_groups(self, uneven: Option<[u32; 3]>) -> Query {
        match (self, uneven) {
            (Query::EnqueuedSize, _) => uneven.map_or(Query::ByDimension(Id::LocalSize, 1), Query::Sizes),
            (Query::EnqueuedSubGroups, None) => Query::Single(Id::SubGroupCount),
            (Query::EnqueuedSubGroups, Some(sizes)) => {
                Query::SubGroupsOf(sizes.map(u64::from).into_iter().fold(1, u64::saturating_mul))
            }
            _ => self,
        }
    }
}
