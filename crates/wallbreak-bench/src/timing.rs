//! The clock.

use std::hint::black_box;
use std::time::Instant;

/// Runs `work` this many times, and at least once. Gives the shortest time in seconds, and the last result.
pub fn best_of<T>(runs: usize, mut work: impl FnMut() -> T) -> (f64, T) {
    let mut timed = || {
        let start = Instant::now();
        let result = black_box(work());
        (start.elapsed().as_secs_f64(), result)
    };
    let best = (1..runs).map(|_| timed().0).fold(f64::INFINITY, f64::min);
    let (last, result) = timed();
    (best.min(last), result)
}
