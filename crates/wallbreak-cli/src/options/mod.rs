//! Flags that several subcommands share.

mod batch;
mod global;
mod map;
mod pictures;
mod question;
mod rules;
pub mod values;

pub use batch::{BATCH, BatchArgs};
pub use global::Global;
pub use map::MapArgs;
pub use pictures::{OUTPUT, PictureArgs};
pub use question::{Places, QUESTION, QuestionArgs, RouteArgs};
pub use rules::{RuleArgs, with};
