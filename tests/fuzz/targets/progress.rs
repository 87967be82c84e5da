//! Any text as a stored record, and its lines as entries to record.

use carrycost::ledger::progress::{Entry, ProgressRecord, lint};

/// Whatever a record took, its stored text gives the same answers.
fn assert_rereads(record: &ProgressRecord) {
    let reread = ProgressRecord::parse(record.text(), "stored").expect("a stored record can be read");
    assert!(reread.evidence().eq(record.evidence()));
    assert_eq!((reread.next_steps(), reread.readiness()), (record.next_steps(), record.readiness()));
}

fn finish(mut record: ProgressRecord) {
    assert_rereads(&record);
    if let Ok(update) = record.update(false) {
        assert!(update.is_none_or(|update| !update.describe().contains('\u{1b}')));
        assert!(matches!(record.update(false), Ok(None)), "an update is given once");
    }
    let _refused = record.close(String::new(), &mut |text| Ok(text.to_owned()));
    assert_rereads(&record);
}

pub fn run(text: &str) {
    let _refused = lint("checkpoint", text);
    if let Ok(record) = ProgressRecord::parse(text, "given") {
        finish(record);
    }
    let opening = Entry::from_json(r#"{"name":"task","text":"Ship","root":"/p"}"#);
    let mut record = opening.and_then(ProgressRecord::open).expect("the opening is sound");
    for entry in text.lines().filter_map(|line| Entry::from_json(line).ok()) {
        let before = record.text().len();
        assert_eq!(record.add(entry).is_ok(), record.text().len() > before);
    }
    finish(record);
}
