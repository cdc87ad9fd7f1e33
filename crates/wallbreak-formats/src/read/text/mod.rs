//! Maps and volumes in text: characters, tables, arrays of rows, and Moving AI's.

pub(super) mod arrays;
mod char_rows;
mod chars;
mod heading;
mod layers;
mod layout;
pub(super) mod moving_ai;
pub(super) mod preamble;
mod table;
pub(super) mod tidy;
pub(super) mod voxels;
