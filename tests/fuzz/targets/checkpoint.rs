//! The checkpoint's decoder, behind the checksum that would turn every changed input away.

use std::sync::LazyLock;

use carrycost_fuzz::{damaged, empty, read};

static SOUND: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let (codex, pi) =
        (include_str!("../../cases/codex-two-usage-rows.jsonl"), include_str!("../../cases/pi-branch.jsonl"));
    [&carrycost::demo::transcript(0), codex, pi].map(|text| read(text.as_bytes()).checkpoint())
});

// A state that decodes may still hold sums that no transcript gives. Only the checksum rules those out.
fn decode(bytes: &[u8]) {
    if let Some(session) = empty().resume(bytes) {
        let again = session.checkpoint();
        assert_eq!(empty().resume(&again).expect("a checkpoint resumes").checkpoint().len(), again.len());
    }
}

pub fn run(bytes: &[u8]) {
    decode(bytes);
    // The layout changes from build to build, so the input also serves as damage to a sound checkpoint.
    let Some((which, damage)) = bytes.split_first() else { return };
    decode(&damaged(&SOUND[usize::from(*which) % SOUND.len()], damage));
}
