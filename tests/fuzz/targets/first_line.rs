//! Any text as a first prompt. A session's name is one short line with no key in it, wherever it is shown.

use carrycost::discovery::Catalogue;
use carrycost::host::Source;
use carrycost_fuzz::disk::Disk;
use carrycost_fuzz::{lines, read};
use serde_json::json;

fn name_of(prompt: &str) -> Option<String> {
    let message = json!({"role": "user", "content": prompt});
    let transcript = lines(&[json!({"type": "user", "sessionId": "s", "uuid": "u", "message": message})]);
    let (disk, mut catalogue) = (Disk::with([("/s.jsonl", &transcript)]), Catalogue::default());
    catalogue.add(Source::lines("/s.jsonl"), &*disk);
    let listed = catalogue.entries()[0].name(&*disk);
    assert_eq!(read(transcript.as_bytes()).first_line(), listed.as_deref());
    listed
}

pub fn run(text: &str) {
    if let Some(name) = name_of(text) {
        assert!((1..=100).contains(&name.chars().count()), "{name:?}");
        assert!(name.trim() == name && !name.contains(char::is_control), "{name:?}");
    }
    let (before, after) = text.split_at(text.floor_char_boundary(text.len() / 4));
    let name = name_of(&format!("{before} ghp_{} {after}", "Zq7".repeat(12))).unwrap_or_default();
    assert!(text.contains("Zq") || !name.contains("Zq"), "{name:?}");
}
