//! Any bytes as a transcript.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| carrycost_fuzz::read_every_way(bytes));
