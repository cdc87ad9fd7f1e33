//! The one format of every benchmark's results.

use serde::{Deserialize, Serialize};
use wallbreak::InstructionSet;

/// One job on one map, timed for a peer and for us.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Row {
    /// What was asked, the same on every map.
    pub job: String,
    /// The map's name.
    pub map: String,
    /// What we are compared with.
    pub peer: String,
    /// The peer's time for one question.
    pub peer_seconds: f64,
    /// Our time for the same.
    pub our_seconds: f64,
    /// The instruction set that we ran on.
    pub instruction_set: String,
}

impl Row {
    /// A row for the best instruction set.
    pub fn new(job: &str, map: &str, peer: &str, peer_seconds: f64, our_seconds: f64) -> Self {
        let [job, map, peer, instruction_set] =
            [job, map, peer, InstructionSet::best().name()].map(Into::into);
        Self { job, map, peer, peer_seconds, our_seconds, instruction_set }
    }

    /// Names the instruction set that we ran on.
    #[must_use]
    pub fn on(self, set: InstructionSet) -> Self {
        Self { instruction_set: set.name().into(), ..self }
    }

    /// How many times faster than the peer we are.
    pub fn ratio(&self) -> f64 {
        self.peer_seconds / self.our_seconds
    }

    /// Prints a line of JSON on standard output, and one for people on standard error.
    pub fn print(&self) {
        println!("{}", serde_json::to_string(self).expect("a row is strings and numbers"));
        let Self { job, map, peer, instruction_set, .. } = self;
        let (theirs, ours, ratio) = (self.peer_seconds * 1e6, self.our_seconds * 1e6, self.ratio());
        eprintln!(
            "{job:<28} {map:<16} {ours:>11.2} µs {instruction_set:<8} {ratio:>8.2}× {peer}, {theirs:.2} µs"
        );
    }
}

/// A result that is no ratio of times.
#[derive(Clone, Debug, Serialize)]
pub struct Figure {
    /// What was measured.
    pub figure: String,
    /// What came out, with its unit.
    pub value: String,
}

impl Figure {
    /// A named result.
    pub fn new(figure: &str, value: &str) -> Self {
        Self { figure: figure.into(), value: value.into() }
    }

    /// Prints a line of JSON on standard output, and one for people on standard error.
    pub fn print(&self) {
        println!("{}", serde_json::to_string(self).expect("a figure is strings"));
        eprintln!("{}: {}", self.figure, self.value);
    }
}

/// The mean that suits ratios.
pub fn geometric_mean(ratios: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        ratios.into_iter().fold((0.0, 0.0), |(sum, count), ratio| (sum + ratio.ln(), count + 1.0));
    f64::exp(sum / count)
}
