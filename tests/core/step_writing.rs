//! Writing a step report: rows, what finalizing adds, and what it leaves alone.

use carrycost::ledger::steps::write::{
    Closed, Closing, Drift, Finding, Measured, Opening, ResolvedStep, add_finding, add_note, add_remarks,
    add_step, finalize, open,
};
use carrycost::ledger::steps::{Column, MAX_REPORT_BYTES, inspect, parse};
use serde_json::{Value, json};

fn opened(steps: Option<u32>) -> String {
    let started_at = "2026-03-02T09:00:00Z".to_owned();
    open(&Opening { run_id: "r".into(), testee: "shop".into(), started_at, steps, ..Opening::default() })
        .unwrap()
}

/// A step passes unless `fields` say otherwise.
fn attempt(text: &str, name: &str, mut fields: Value) -> Result<String, String> {
    fields["name"] = json!(name);
    fields.as_object_mut().unwrap().entry("outcome").or_insert(json!("PASS"));
    let step: ResolvedStep = serde_json::from_value(fields).unwrap();
    add_step(text, &step).map_err(|error| error.to_string())
}

fn with(text: &str, name: &str, fields: Value) -> String {
    attempt(text, name, fields).unwrap()
}

fn one_step() -> String {
    with(&opened(None), "one", json!({"sizes": {"fresh": [400]}}))
}

/// Half an hour after the start.
fn close(text: &str, closing: Closing) -> Closed {
    finalize(text, &Closing { finished_at: "2026-03-02T09:30:00Z".into(), ..closing }).unwrap()
}

#[track_caller]
fn complete(text: &str, closing: Closing) -> String {
    let closed = close(text, closing);
    assert_eq!(closed.reasons, [""; 0]);
    closed.text
}

#[test]
fn a_row_says_what_was_observed() {
    for (fields, cells) in [
        (json!({}), "~unknown ~unknown — usage not observed"),
        (json!({"basis": " "}), "~unknown ~unknown — usage not observed"),
        (json!({"changed": ["a.rs"]}), "~unknown ~unknown — usage not observed; changed a.rs"),
        (json!({"outcome": "N/A", "batch": true}), "— — — not run"),
        (json!({"sizes": {"cached": [400]}}), "~0 ~100 100% 0 new and 400 reused characters, 0 tool calls"),
    ] {
        let report = parse(&with(&opened(None), "one", fields));
        let columns = [Column::Fresh, Column::Cached, Column::Share, Column::Basis];
        assert_eq!(columns.map(|column| report.rows[0].cell(column)).join(" "), cells);
    }
    let skipped = inspect(&with(&opened(None), "one", json!({"outcome": "na"}))).unwrap();
    assert_eq!(skipped.steps[0].outcome.as_deref(), Some("N/A"));
}

#[test]
fn an_outcome_may_be_typed_in_everyday_words() {
    for (typed, written) in [
        ("FAIL", "UNRESOLVED"),
        (" failed ", "UNRESOLVED"),
        ("Passed", "PASS"),
        ("ok", "PASS"),
        ("skipped", "N/A"),
    ] {
        let report = parse(&with(&opened(None), "one", json!({"outcome": typed})));
        assert_eq!(report.rows[0].cell(Column::Outcome), written);
    }
}

#[test]
fn a_bad_row_is_refused_however_many_the_report_has_already() {
    let bad = "| x | 0 | PASS | — | — | — | — | — | lost | — |\n".repeat(150);
    let text = one_step().replace("| one |", &format!("{bad}| one |"));
    assert!(attempt(&text, "two", json!({"attempts": 0})).unwrap_err().contains("--attempts"));
}

#[test]
fn a_step_that_ran_on_nothing_is_observed_all_the_same() {
    let report = parse(&with(&opened(None), "one", json!({"sizes": {"fresh": [0]}})));
    assert_eq!(report.rows[0].observed(), Some((0, 0)));
}

#[test]
fn what_cannot_be_a_row_is_refused() {
    let full = one_step() + &" ".repeat(MAX_REPORT_BYTES - one_step().len() - 1);
    for (text, name, fields, reason) in [
        (one_step(), "two", json!({"outcome": "FIXED", "fix": "a.rs:1"}), "max_retry"),
        (one_step(), "drift:external", json!({}), "not a step's"),
        (one_step(), &"n".repeat(10_001), json!({}), "10000 characters"),
        (full, "two", json!({}), "8 MB"),
    ] {
        assert!(attempt(&text, name, fields).unwrap_err().contains(reason), "{reason}");
    }
}

#[test]
fn a_slow_run_that_was_written_live_and_observed_has_no_finding() {
    let text = with(&one_step(), "leg", json!({"chained": true, "sizes": {"fresh": [800]}}));
    let report = complete(&text, Closing::default());
    assert_eq!(parse(&report).findings, []);
    for absent in ["write mode", "Unknown rows", "Proposal", "not reached"] {
        assert!(!report.contains(absent), "{absent}");
    }
}

#[test]
fn a_run_with_nothing_observed_proposes_how_to_measure() {
    let report = complete(&with(&opened(None), "one", json!({})), Closing::default());
    for part in ["**Meter:** n/a", "**Unknown rows:** 1, in no sum", "**Proposal for the driver:**"] {
        assert!(report.contains(part), "{part}");
    }
}

#[test]
fn only_a_valid_run_with_a_step_is_complete() {
    let miscounted = one_step().replace("| 0% |", "| 45% |");
    for (text, reason) in [(&opened(None), "ledger_cardinality"), (&miscounted, "row_share")] {
        let closed = close(text, Closing::default());
        assert!(closed.reasons[0].starts_with(reason) && closed.text.contains("status: aborted"), "{reason}");
    }
    let finding = Finding {
        priority: "P4".into(),
        text: "Wordy".into(),
        tag: Some("stale".into()),
        ..Finding::default()
    };
    assert!(add_finding(&miscounted, &finding).is_ok(), "a fault elsewhere holds up no finding");
    let given_up = close(&opened(Some(3)), Closing { abort: true, ..Closing::default() });
    assert!(given_up.reasons.is_empty() && given_up.text.contains("**Aborted:** by the driver"));
    assert!(finalize("### 1. Testee", &Closing::default()).unwrap_err().to_string().contains("front matter"));
}

#[test]
fn a_file_that_a_fix_names_is_not_drift() {
    let text = with(&opened(None), "one", json!({"fix": "./src/cart.rs:3 and pay.rs."}));
    let drifted = |paths: &[&str]| {
        let paths = paths.iter().map(|&path| path.to_owned()).collect();
        let drift = Some(Drift { paths, basis: "a to b".into() });
        let rows = parse(&complete(&text, Closing { drift, ..Closing::default() })).rows;
        rows.get(1).map(|row| row.cell(Column::Fix).to_owned())
    };
    assert_eq!(drifted(&["src/cart.rs", "pay.rs"]), None);
    assert_eq!(drifted(&["cart.rs", "pay.r", "src"]).unwrap(), "cart.rs, pay.r, src");
}

#[test]
fn finalizing_again_repeats_nothing() {
    let text = with(&one_step(), "leg", json!({"outcome": "UNRESOLVED", "chained": true}));
    let text = add_note(&text, "Tried twice").unwrap().replace("#### Fixed\n", "#### Fixed\nBy hand.\n");
    let closing = || Closing { measured: vec![Measured::default()], ..Closing::default() };
    let once = complete(&text, closing());
    assert_eq!(once.matches("(none)").count(), 0);
    assert_eq!(complete(&once, closing()), once);
    assert_eq!(complete(&one_step(), closing()).matches("(none)").count(), 4);
}

#[test]
fn a_row_that_is_updated_after_a_failed_finalize_leaves_nothing_stale() {
    let leg = json!({"outcome": "UNRESOLVED", "chained": true, "finding": "hangs"});
    let failed = close(&with(&opened(Some(2)), "leg", leg), Closing::default()).text;
    let mend = |text: &str| {
        let text = with(text, "leg", json!({"chained": true, "update": true, "sizes": {"fresh": [400]}}));
        complete(&with(&text, "two", json!({"outcome": "N/A"})), Closing::default())
    };
    for stale in ["Step chained:leg: hangs", "cost not observable", "Proposal", "**Unknown rows:** 1"] {
        assert!(failed.contains(stale) && !mend(&failed).contains(stale), "{stale}");
    }
    assert!(mend(&failed).contains("PASS (0 fixed, 0 unresolved, 0 findings)"));
    assert!(mend(&failed.replace("leg: hangs", "leg: hangs, on Mondays")).contains("on Mondays"));
}

#[test]
fn a_finding_stays_while_another_row_bears_it_out() {
    let legs = with(&with(&opened(Some(3)), "a", json!({"chained": true})), "b", json!({"chained": true}));
    let observed = || json!({"chained": true, "update": true, "sizes": {"fresh": [400]}});
    let one_left = with(&close(&legs, Closing::default()).text, "a", observed());
    assert!(one_left.contains("cost not observable"));
    assert!(!with(&one_left, "b", observed()).contains("cost not observable"));
}

#[test]
fn a_remark_from_the_mirror_is_quoted_if_it_would_change_the_record() {
    let text = one_step();
    let after = |start: &str| text.lines().position(|line| line.starts_with(start)).unwrap() + 1;
    let row = text.lines().find(|line| line.starts_with("| one")).unwrap().replace("one", "two");
    for (start, remark, is_quoted) in [
        ("### 4.", "#### Details", false),
        ("run_id", "owner: ops", false),
        ("| one", &row, true),
        ("status", "status: complete", true),
        ("### 4.", "```", true),
        ("### 4.", "### 4. Again", true),
    ] {
        let merged = add_remarks(&text, &[(after(start), &[remark])]);
        assert_eq!(merged.contains("Did\n\n- Written in the mirror: "), is_quoted, "{remark}");
        assert_eq!(merged.lines().any(|line| line == remark), !is_quoted, "{remark}");
    }
}
