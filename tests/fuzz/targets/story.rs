//! Well-formed rows of each agent, in any order.
#![no_main]

use carrycost_fuzz::{read_every_way, story};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| read_every_way(story::transcript(bytes).as_bytes()));
