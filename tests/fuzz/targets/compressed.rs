//! Any bytes as a compressed transcript, and as the content of one with several frames.

use std::io::{self, Read};

use carrycost::host::Source;
use carrycost_fuzz::disk::Disk;
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

const SKIPPED_FRAME: &[u8] = b"\x50\x2a\x4d\x18\x02\0\0\0ab";
/// A few bytes can stand for megabytes.
const MOST_BYTES: u64 = 1 << 18;

fn content(file: &[u8]) -> io::Result<Vec<u8>> {
    let (disk, mut content) = (Disk::with([("/a.jsonl.zst", file)]), Vec::new());
    Source::lines("/a.jsonl.zst").read(&*disk)?.take(MOST_BYTES).read_to_end(&mut content)?;
    Ok(content)
}

pub fn run(bytes: &[u8]) {
    let (start, end) = bytes.split_at(bytes.len() / 2);
    let [first, second] = [start, end].map(|half| compress_to_vec(half, CompressionLevel::Uncompressed));
    let file = [&first, SKIPPED_FRAME, &second].concat();
    assert_eq!(content(&file).unwrap(), bytes);
    let cut = bytes.last().map_or(0, |&byte| usize::from(byte)) % file.len();
    let is_between_frames = [0, first.len(), first.len() + SKIPPED_FRAME.len()].contains(&cut);
    assert_eq!(content(&file[..cut]).is_ok(), is_between_frames, "a file that is cut short is refused");

    // What is added to a file that can be read is read too.
    if let Some(own) = content(bytes).ok().filter(|own| own.len() + start.len() < MOST_BYTES as usize) {
        assert_eq!(content(&[bytes, &first].concat()).unwrap(), [&own, start].concat());
    }
}
