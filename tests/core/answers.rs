//! Answers that were worked out without this library.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::fixtures::{case_text, compare, read};
use crate::support::{case, corpus};

fn answers(file: &Path) -> Map<String, Value> {
    let answers: Map<String, Value> = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
    assert!(!answers.is_empty());
    answers
}

#[test]
fn every_case_gives_its_answer() {
    for (name, wanted) in answers(&case("expected").with_extension("json")) {
        compare(&json!(read(case_text(&name)).status()), &wanted, &name);
    }
}

#[test]
#[cfg_attr(not(corpus), ignore = "CARRYCOST_CORPUS is not set")]
fn real_transcripts_give_an_independent_readers_totals() {
    let folder = corpus();
    for (name, wanted) in answers(&folder.join("expected.json")) {
        let session = read(std::fs::read(folder.join(&name)).unwrap());
        let mut found = json!(session.status().main);
        found["lastContext"] = json!(session.history().calls.last().unwrap().context);
        compare(&found, &wanted, &name);
    }
}
