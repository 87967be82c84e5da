//! Any bytes as a transcript.

pub fn run(bytes: &[u8]) {
    carrycost_fuzz::read_every_way(bytes);
}
