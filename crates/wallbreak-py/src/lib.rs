//! `wallbreak._core`: the engine for Python. The public classes, in `python/wallbreak`, wrap what is here.

// Each module imports only from those above it.
mod error;

mod cells;
mod draw;
mod live;

mod interrupt;
mod layers;
mod options;
mod world;

mod answers;

mod corridor;
mod field;
mod frames;

mod grid;

mod build;
mod judge;
mod questions;
mod read;
mod save;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `wallbreak` command, and returns its exit status.
#[pyfunction]
fn run(py: Python, args: Vec<OsString>) -> u8 {
    py.detach(|| wallbreak_cli::run(args))
}

// The GIL orders edits, and keeps a fork from happening while a grid is locked.
#[pymodule(gil_used = true)]
mod _core {
    #[pymodule_export]
    use super::{
        answers::{Answer, Route, Tree},
        build::Builder,
        corridor::Corridor,
        field::Field,
        frames::{Flow, PendingRoute},
        grid::Grid,
        judge::judge,
        live::Moment,
        read::read,
        run,
        save::save,
        world::Georeference,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyo3::pyfunction]
    fn instruction_set() -> &'static str {
        wallbreak::InstructionSet::best().name()
    }
}
