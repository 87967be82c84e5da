//! A Zstandard file gives what its content gives, or a message that names the cause.

use std::io::Write;

use crate::sandbox::{Sandbox, assert_has};

fn frame(text: &str) -> Vec<u8> {
    let mut encoder = zstd::Encoder::new(Vec::new(), 3).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn every_frame_is_read() {
    let sandbox = Sandbox::new();
    let text = sandbox.script().prompt("Go").call(40_000).calls(900, 100).text();
    let (first, second) = text.split_at(text.len() / 3);
    let skippable = vec![0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, b'h', b'i'];
    let file = sandbox.write("s.jsonl.zst", [skippable, frame(first), frame(""), frame(second)].concat());
    assert_eq!(sandbox.json(&["status", &file]), sandbox.json(&["status", &sandbox.write("s.jsonl", text)]));
}

#[test]
fn a_cut_changed_or_foreign_file_is_refused() {
    let sandbox = Sandbox::new();
    let text = sandbox.script().prompt("Go").calls(20, 1_000).text();
    let (whole, mut changed) = (frame(&text), frame(&text));
    *changed.last_mut().unwrap() ^= 1;
    for bytes in [&whole[..whole.len() / 2], &whole[..whole.len() - 1], &changed, text.as_bytes()] {
        let refusal = sandbox.command(&["status", &sandbox.write("s.jsonl.zst", bytes)]).refused();
        assert_has(&refusal, "cut short, damaged or no Zstandard file");
    }
}
