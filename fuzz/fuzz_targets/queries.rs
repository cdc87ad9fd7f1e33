//! Scenarios, tables of queries and of points, and answers to verify.
#![no_main]

use wallbreak_formats::{Queries, read_claim, read_points};
use wallbreak_fuzz::check;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some(queries) = check(Queries::from_bytes(bytes)) {
        let len = queries.pairs().len();
        assert!(queries.lines().len() == len && queries.lengths().is_none_or(|lengths| lengths.len() == len));
    }
    check(read_points(bytes));
    check(read_claim(bytes));
});
