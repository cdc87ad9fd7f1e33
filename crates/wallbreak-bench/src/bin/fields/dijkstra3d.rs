//! Runs the Python package dijkstra3d on the same costs.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use wallbreak::Cell;
use wallbreak_bench::Result;

use crate::ground::Ground;

const SCRIPT: &str = include_str!("../../../peers/fields.py");

/// The seconds for one field, and the field from the last start.
pub fn time(
    python: &Path,
    ground: &Ground,
    neighbours: usize,
    starts: &[Cell],
    runs: usize,
) -> Result<(f64, Vec<f64>)> {
    let places = starts.iter().flat_map(|start| [start.row, start.col]);
    let numbers = [ground.map.rows, ground.map.cols, neighbours, runs].into_iter().chain(places);
    let mut child =
        (Command::new(python).args(["-c", SCRIPT]).args(numbers.map(|number| number.to_string())))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| format!("{}: {error}", python.display()))?;
    let costs: Vec<_> = ground.costs.iter().flat_map(|cost| cost.to_le_bytes()).collect();
    let sent = child.stdin.take().expect("it is piped").write_all(&costs);
    let output = child.wait_with_output()?;
    let answer = output.stdout.split_first_chunk().filter(|_| sent.is_ok() && output.status.success());
    let (seconds, field) = answer.ok_or_else(|| format!("dijkstra3d failed in {}", python.display()))?;
    let field = field.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes).into()).collect();
    Ok((f64::from_le_bytes(*seconds), field))
}
