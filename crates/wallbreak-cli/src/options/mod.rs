//! Flags that several subcommands share.

mod global;

pub use global::Global;
