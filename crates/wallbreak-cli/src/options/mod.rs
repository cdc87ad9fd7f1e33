//! Flags that several subcommands share.

mod global;
mod map;

pub use global::Global;
pub use map::MapArgs;
