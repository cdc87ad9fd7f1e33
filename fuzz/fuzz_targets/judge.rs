//! The inputs of the judge problems, which must read the same however they arrive in pieces.
#![no_main]

use std::io::Read;

use wallbreak_formats::judge::Problem;
use wallbreak_fuzz::check;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (head, tail) = bytes.split_at(bytes.len() / 2);
    for &problem in Problem::ALL {
        let read = |input: &mut dyn Read| -> Vec<_> {
            problem.read(input).map_while(check).map(|case| (case.grid().clone(), case.marks())).collect()
        };
        assert_eq!(read(&mut &*bytes), read(&mut head.chain(tail)));
    }
});
