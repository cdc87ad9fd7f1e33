//! Finds a small input on which someone's solution to a judge problem fails.

// Each module imports only from those above it.
mod input;
mod process;

mod generate;
mod shrink;

pub use generate::Series;
pub use input::{Input, Statement};
pub use process::{Ending, Program, Run};
pub use shrink::shrink;
