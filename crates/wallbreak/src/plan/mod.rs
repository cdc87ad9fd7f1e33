//! The planner: the only place that chooses a search. The choice never depends on the instruction set.

pub(crate) mod field;
pub(crate) mod prepare;
pub(crate) mod route;
pub(crate) mod tree;
