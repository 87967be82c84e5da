//! `ledger check`, `estimate` and `trend`.

use serde_json::json;

use crate::sandbox::{Sandbox, assert_has};

const REPORT: &str = include_str!("../cases/step-report.md");

#[test]
fn check_exits_with_2_and_still_gives_the_figures() {
    let sandbox = Sandbox::new();
    sandbox.write("good.md", REPORT);
    assert_eq!(sandbox.json(&["ledger", "check", "good.md"])["share"], 36);
    sandbox.write("bad.md", REPORT.replace("39%", "45%"));
    let outcome = sandbox.command(&["ledger", "check", "bad.md"]).outcome();
    assert_eq!(outcome.code, Some(2));
    assert_has(&outcome.stdout, "bad.md:36: row_share: the row's tokens give 39%");
    assert_has(&outcome.stdout, "~3700 fresh, ~2050 cached, ~36% reused");
}

#[test]
fn a_warning_is_shown_and_fails_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("run.md", REPORT.replace("39%", "38%"));
    let printed = sandbox.ok(&["ledger", "check", "run.md"]);
    assert_has(&printed, "run.md:36: warning: row_share: the row's tokens give 39%");
    assert_has(&printed, "Valid. 4 rows");
    let check = sandbox.json(&["ledger", "check", "run.md"]);
    assert_eq!(json!([check["ok"], check["errors"], check["warnings"][0]["line"]]), json!([true, [], 36]));
}

/// Each flood fills a report to 7.9 MB, or to just under its most lines.
#[test]
#[cfg(target_os = "linux")]
fn a_flood_of_bad_lines_is_checked_in_256_mb() {
    let sandbox = Sandbox::new();
    let capped = |words: &[&str]| sandbox.command(words).under("ulimit -v 262144").outcome();
    for (before, unit, times, verdict) in [
        ("| 4 ship", "|x|\n", 1_975_000, "too_large"),
        ("| 4 ship", "x|", 3_950_000, "row_cells"),
        ("| 4 ship", "## 1. a\n", 499_000, "duplicate_section:1"),
        ("| 4 ship", "|x|x|x|x|x|x|x|x|x|x|\n", 359_000, "359,004 rows"),
    ] {
        sandbox.write("runs/bad.md", REPORT.replace(before, &(unit.repeat(times) + before)));
        let outcome = capped(&["ledger", "check", "runs/bad.md"]);
        assert_eq!(outcome.code, Some(2), "{unit}: {}", outcome.stderr);
        assert_has(&outcome.stdout, verdict);
        assert!(outcome.stdout.lines().count() < 60);
    }
    assert_has(&capped(&["ledger", "trend", "runs"]).stdout, "bad.md");
}

#[test]
fn check_names_the_one_cause_of_many_errors() {
    let sandbox = Sandbox::new();
    let coloured = format!("\x1b[32m{REPORT}\x1b[0m");
    for (text, cause) in
        [("", "is empty"), (&coloured, "colour codes"), ("# Notes", "not look like a step report")]
    {
        sandbox.write("run.md", text);
        assert_has(&sandbox.command(&["ledger", "check", "run.md"]).outcome().stdout, cause);
    }
}

#[test]
fn check_refuses_what_it_cannot_read() {
    let sandbox = Sandbox::new();
    sandbox.write("huge.md", vec![b' '; 8_000_001]);
    sandbox.write("wide.md", b"\xff\xfe-\0");
    for (file, cause) in
        [("huge.md", "8 MB"), ("wide.md", "UTF-8"), ("gone.md", "cannot read gone.md"), (".", "is a folder")]
    {
        assert_has(&sandbox.command(&["ledger", "check", file]).refused(), cause);
    }
}

#[test]
fn estimate_counts_characters_of_input_or_of_all_files_together() {
    let sandbox = Sandbox::new();
    let piped = sandbox.command(&["ledger", "estimate", "--json"]).stdin("😀".repeat(400));
    assert_eq!(piped.json(), json!({"tokens": 100}));
    sandbox.write("a", "x".repeat(150));
    assert_eq!(sandbox.json(&["ledger", "estimate", "a", "a"]), json!({"tokens": 100}));
}

#[test]
fn trend_reads_the_reports_of_a_folder() {
    let sandbox = Sandbox::new();
    assert_has(&sandbox.ok(&["ledger", "trend"]), "Found no step report");
    assert_has(&sandbox.command(&["ledger", "trend", "docs/dogfod"]).refused(), "docs/dogfod");
    sandbox.write("docs/dogfood/new.md", REPORT.replace("03-02T", "03-09T").replace("~350", "~4350"));
    sandbox.write("docs/dogfood/old.md", REPORT);
    sandbox.write("docs/dogfood/old.md.bak", REPORT);
    sandbox.write("docs/dogfood/README.md", "# Our runs");
    let trend = sandbox.json(&["ledger", "trend"]);
    assert_eq!((trend["runs"].as_array().unwrap().len(), &trend["change"]), (2, &json!(26)));
    assert_has(&sandbox.ok(&["ledger", "trend", "docs/dogfood"]), "rose from ~36% to ~62% [~estimate]");
}
