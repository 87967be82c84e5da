//! Any text to mask, alone and beside a key.

use crate::guard::{Kind, MASK, find, masked, masked_as};

pub fn run(text: &str) {
    for kind in [Kind::Prose, Kind::Name, Kind::Id] {
        let (found, shown) = (find(text, kind), masked_as(text, kind));
        assert!(found.iter().all(|secret| text.get(secret.clone()).is_some()), "{found:?}");
        assert!(if found.is_empty() { shown == text } else { shown.contains(MASK) }, "{shown:?}");
    }
    let key = "Zq7".repeat(12);
    let (before, after) = text.split_at(text.floor_char_boundary(text.len() / 2));
    assert!(text.contains("Zq7") || !masked(&format!("{before} ghp_{key} {after}")).contains("Zq7"));
}
