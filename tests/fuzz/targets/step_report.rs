//! Any text as a report to check and to go on writing, and as what a user types into a sound one.

use carrycost::ledger::steps::write::{self, Closing, Finding, Opening, ResolvedStep};
use carrycost::ledger::steps::{Column, check, escape_cell, inspect, parse, trend, unescape_cell};

const TIME: &str = "2026-03-02T09:00:00Z";

fn step(name: &str, remark: &str) -> ResolvedStep {
    let (name, outcome) = (name.to_owned(), "UNRESOLVED".to_owned());
    ResolvedStep { name, outcome, finding: Some(remark.to_owned()), ..ResolvedStep::default() }
}

fn finding(text: &str) -> Finding {
    Finding {
        priority: "P2".to_owned(),
        text: text.to_owned(),
        tag: Some("stale".to_owned()),
        ..Finding::default()
    }
}

fn closing() -> Closing {
    Closing { finished_at: TIME.to_owned(), ..Closing::default() }
}

fn as_a_report(text: &str) {
    let rows = check(text).rows;
    trend(&Vec::from_iter(inspect(text).map(|report| (String::new(), report))));
    let (edited, added) = match text.len() % 5 {
        0 => (write::add_step(text, &step("added", "slow")), 1),
        1 => (write::add_note(text, "A note."), 0),
        2 => (write::add_finding(text, &finding("Slow.")), 0),
        3 => (Ok(write::add_remarks(text, &[(text.len() % 64, &["A remark."])])), 0),
        _ => (write::finalize(text, &closing()).map(|closed| closed.text), 0),
    };
    if let Ok(edited) = edited {
        assert_eq!(parse(&edited).rows.len(), rows + added, "{edited}");
    }
}

fn as_typed(typed: &str) -> carrycost::Result<()> {
    let opening = Opening {
        run_id: "run".to_owned(),
        testee: typed.to_owned(),
        started_at: TIME.to_owned(),
        live_path: "live.md".to_owned(),
        report_path: "report.md".to_owned(),
        ..Opening::default()
    };
    let mut text = write::add_step(&write::open(&opening)?, &step(typed, typed))?;
    text = write::add_finding(&write::add_note(&text, typed)?, &finding(typed))?;
    let report = parse(&write::finalize(&text, &closing())?.text);
    assert_eq!((report.rows.len(), report.sections.len()), (1, 9));
    assert_eq!(report.rows[0].cell(Column::Step), typed.trim());
    Ok(())
}

pub fn run(text: &str) {
    assert_eq!(unescape_cell(&escape_cell(text)), text);
    if text.len() < 100 {
        let _refused = as_typed(text);
    }
    as_a_report(&text.replace('\n', ["\n", "\r\n", "\r"][text.len() % 3]));
}
