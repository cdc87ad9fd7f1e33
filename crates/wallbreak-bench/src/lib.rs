//! Maps, peers and timing for the benchmarks in `src/bin`.
