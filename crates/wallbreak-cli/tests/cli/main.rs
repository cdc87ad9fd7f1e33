//! The command, run as a user would.

mod judge;
mod stress;
