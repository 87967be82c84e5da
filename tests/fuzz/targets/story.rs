//! Well-formed rows of each agent, in any order.

use carrycost_fuzz::{read_every_way, story};

pub fn run(bytes: &[u8]) {
    read_every_way(story::transcript(bytes).as_bytes());
}
