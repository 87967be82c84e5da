//! Estimates, and step reports as people write them.

use carrycost::ledger::steps::{self, Column, check, escape_cell, estimate, inspect, parse, share};
use proptest::prelude::*;
use serde_json::json;

const REPORT: &str = include_str!("../cases/step-report.md");

#[test]
fn estimates_and_shares_round_halves_up() {
    assert_eq!([0, 196, 197, 596, 597].map(estimate), [0, 0, 100, 100, 200]);
    assert_eq!([share(700, 100), share(100, 0), share(0, 0)], [Some(13), Some(0), None]);
}

#[test]
fn the_sample_adds_up() {
    let figures = json!({"ok": true, "errors": [], "rows": 4, "unknownRows": 0, "fresh": 3700, "cached": 2050, "share": 36});
    assert_eq!(json!(check(REPORT)), figures);
}

#[test]
fn parts_are_found_at_their_lines() {
    let report = parse(REPORT);
    assert_eq!(report.front_matter_lines, Some(1..15));
    assert_eq!(report.section(2).unwrap().lines, 20..31);
    assert_eq!(report.table.as_ref().unwrap().lines, 33..39);
    let times: Vec<_> = report.rows.iter().map(|row| row.wall_clock_ms.unwrap()).collect();
    assert_eq!(times, [700, 60_000, 21_025, 2_000]);
    assert_eq!(check(&REPORT.replace("39%", "9%")).errors[0].line, 36);
    assert_eq!(check(&REPORT.replace("@1.2", "@1.1")).errors[0].line, 13);
}

#[test]
fn other_spellings_give_the_same_check() {
    let measured = "#### Measured tokens\n| Step | Fresh | Cached |\n|-|-|-|\n| 1 list | 9 | 9 |\n### 4.";
    assert_eq!(
        parse(&REPORT.replace("### 4.", measured)).measured.unwrap().rows[0].cells,
        ["1 list", "9", "9"]
    );
    for (from, to) in [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("### 4. ", "###\u{a0}4.\u{a0}"),
        ("---\nrun_id", "\u{feff}---\nrun_id"),
        ("~1100", "~1,100"),
        ("~1500", "**~1.5k**"),
        ("~1100", "~1100 tokens"),
        ("~1100", "~1100 (two files)"),
        ("39%", "39"),
        ("---\nrun_id", "\n---\nrun_id"),
        ("run_id:", "trial:\n  status: lost\nrun_id:"),
        ("### 4. What We Did", "### **4. What We Did**"),
        ("Bought one book.", "#4. a tag\n#### 4. A step\n### 4.1 Books\nDogfood Summary"),
        ("Bought one book.", "````\n```\n### 4. Quoted\n```` a\n### 4. Quoted\n````"),
        ("Bought one book.", "```inline``` code"),
        ("The shop's checkout command.", "| Step | Outcome |\n|-|-|\n| plan | PASS |"),
        ("Bought one book.", "| Step | Outcome |\n|-|-|\n| plan | PASS |"),
        ("|---|---|---|---|---|---|---|---|---|---|", "| :-- | --- |"),
        ("\n| 3 pay", &format!("\n\n{}\n|-|-|\n| 3 pay", REPORT.lines().nth(32).unwrap())),
        ("\n### 4.", "\nEither a | b.\n\n| Key | Value |\n|-|-|\n| a | b |\n### 4."),
        ("~5750", "~5,750"),
        (" Tokens |", " |"),
        ("PASS", "pass"),
        ("\n| 3 pay", "\n\nA remark.\n\n| | |\n| 3 pay"),
        ("\n| 3 pay", "\n|---|---|\n| 3 pay"),
        ("\n| ", "\n"),
        ("Bought one book.", "```\n### 3. Monitor Ledger\n| 9 | 1 | PASS |\n```"),
        ("── Dogfood", "```text\n── Dogfood"),
        ("### 4.", measured),
    ] {
        assert!(REPORT.contains(from));
        assert_eq!(check(&REPORT.replace(from, to)), check(REPORT), "{to:?}");
    }
}

#[test]
fn a_table_alone_gives_the_figures() {
    let found =
        check("Monday\n\n| Cached | STEP | Fresh |\n|-|-|-|\n| ~100 | a | ~77,900 |\n| none | b | - |");
    assert_eq!((found.rows, found.unknown_rows, found.fresh, found.cached), (2, 1, Some(77_900), Some(100)));
    assert!(found.errors.iter().any(|error| error.code == "missing_column:Outcome"));
}

#[test]
fn a_ledger_is_known_by_its_columns_or_its_place() {
    let rows = |text: &str| parse(text).rows.len();
    for column in ["Outcome", "Fresh", "Cached"] {
        assert_eq!(rows(&format!("| Step | {column} |\n| a | b |")), 1, "{column}");
    }
    assert_eq!(rows("| Step | Owner |\n| a | b |"), 0);
    assert_eq!(rows("### 3. Monitor Ledger\n| Step | Owner |\n| a | b |"), 1);
    assert_eq!(rows("| Step | Fresh | Measured |\n| a | 1 | 2 |"), 0);
    assert_eq!(check("| Step | Fresh | Cached |\n| a | ~1.2M | ~0 |").fresh, Some(1_200_000));
}

#[test]
fn findings_are_read_as_people_list_them() {
    let list = "Seen today:\n\n- none\n1. P1 — one\ngoes on\nand on\n\n  and is indented\n\nA remark.\nMore.\n\
        **P2** two\nwraps\n#### Later\n\n* three\nwraps";
    let found = parse(&REPORT.replace("- P4 — the cart shows no total [feasible]", list)).findings;
    let texts: Vec<&str> = found.iter().map(|finding| &*finding.text).collect();
    assert_eq!(texts, ["P1 — one goes on and on and is indented", "**P2** two wraps", "three wraps"]);
}

#[test]
fn an_inspection_has_null_for_what_is_absent() {
    assert_eq!(inspect("# Notes\n| Name | Price |\n|-|-|\n| a | 1 |"), None);
    assert_eq!(inspect("---\nprotocol: https\n---"), None);
    for sign in ["---\nprotocol: sp:dogfood-testing@1.2\n---", "── Dogfood Summary ──"] {
        assert!(inspect(sign).is_some_and(|report| !report.check.ok), "{sign}");
    }
    let vague = inspect(&REPORT.replace("** PASS", "** fine").replace("20260302-shop\n", "null\n")).unwrap();
    assert_eq!((vague.result, vague.run_id), (None, None));
    let report = json!(inspect(&REPORT.replace("~600 | ~400 | 40%", "~unknown | ~unknown | —")));
    let step = json!({
        "line": 35, "step": "1 list", "attempts": 1, "outcome": "PASS", "fix": null, "finding": null, "fresh": null,
        "cached": null, "share": null, "basis": "catalogue", "wallClock": "0.7s", "kind": "step",
    });
    assert_eq!(report["steps"][0], step);
    assert_eq!(
        json!([report["testee"], report["result"], report["startedAt"]]),
        json!(["shop: checkout", "PASS", 1_772_442_000_000_u64])
    );
    assert_eq!(report["findings"], json!([{"line": 56, "text": "P4 — the cart shows no total [feasible]"}]));
}

#[test]
fn a_trend_runs_oldest_first_and_passes_over_unknown_runs() {
    let run = |name: &str, day, cached| {
        let text =
            format!("---\nstarted_at: 2026-03-0{day}T09:00:00Z\n---\n|Step|Fresh|Cached|\n|a|~100|{cached}|");
        (name.to_owned(), inspect(&text).unwrap())
    };
    let runs = [run("a", 3, "~unknown"), run("b", 2, "~100"), run("c", 1, "~300")];
    let trend = steps::trend(&runs);
    let shares: Vec<_> = trend.runs.iter().map(|run| (run.name.as_str(), run.share)).collect();
    assert_eq!(shares, [("c", Some(75)), ("b", Some(50)), ("a", None)]);
    assert_eq!(trend.change, Some(-25));
    assert_eq!(trend.label, "The estimated reuse share fell from ~75% to ~50% [~estimate]");
    assert_eq!(steps::trend(&runs[..2]).change, None);
    let level = steps::trend(&[run("a", 1, "~100"), run("b", 2, "~100")]);
    assert!(level.change == Some(0) && !level.label.contains(" to "), "{}", level.label);
}

#[test]
fn a_run_that_several_files_hold_counts_once() {
    let counted = |files: &[(&str, &str)]| {
        let reports = files.iter().map(|(name, text)| (name.to_string(), inspect(text).unwrap()));
        Vec::from_iter(steps::trend(&Vec::from_iter(reports)).runs.into_iter().map(|run| run.name))
    };
    assert_eq!(counted(&[("docs/a.md", REPORT), (".spur/a.md", REPORT)]), ["docs/a.md"]);
    let running = REPORT.replace("status: complete", "status: running");
    assert_eq!(counted(&[("mirror", &running), ("live", REPORT)]), ["live"]);
    assert_eq!(
        counted(&[("broken", &REPORT.replace("| PASS |", "| MAYBE |")), ("valid", REPORT)]),
        ["broken"]
    );
    assert_eq!(counted(&[("a", REPORT), ("b", &REPORT.replace("run_id: 2026", "run_id: x"))]), ["a", "b"]);
}

#[test]
fn only_what_is_meant_as_a_report_gets_errors() {
    let table = "| Step | Outcome |\n|---|---|\n| Pay | A receipt |\n";
    for other in [
        format!("# How we dogfood\n\n{table}"),
        format!("---\ntitle: Dogfood\nstatus: draft\n---\n### 3. Steps\n{table}"),
        format!("A report looks like this:\n\n```\n{REPORT}```\n"),
    ] {
        assert_eq!((steps::is_report(&other), steps::errors_if_report(&other)), (false, vec![]), "{other}");
    }
    for report in [
        "---\nprotocol: sp:dogfood-testing@1.2\n---\n".to_owned(),
        format!("---\ntestee: shop\n---\n{table}"),
        format!("### 3. Monitor Ledger\n{table}"),
        format!("{table}\n── Dogfood Summary ──\n"),
        "| Step | Fresh | Cached |\n|-|-|-|\n| Pay | ~unknown | ~unknown |\n".to_owned(),
    ] {
        assert!(!steps::errors_if_report(&report).is_empty(), "{report}");
    }
}

#[test]
fn markup_in_a_cell_stays_text() {
    assert_eq!(escape_cell("# <b>*a*</b>|\nrun_id"), r"\# \<b>\*a\*\</b>&#124;<br>run_id");
    assert_eq!(escape_cell("_a_ \u{1b}[2J \u{202e}b"), r"\_a\_ &#27;\[2J &#8238;b");
}

const AWKWARD: &str =
    r"(\||\\|\n|\r|\t| |### 3\. |```|<br>|&#124;|~|_|\*|-|,000|[0-9]|── Dogfood Summary ──|.){0,12}";

proptest! {
    #[test]
    fn a_cell_reads_back_as_it_was_written(text in AWKWARD) {
        let report = parse(&REPORT.replace("no total shown", &escape_cell(&text)));
        prop_assert_eq!(report.rows[1].cell(Column::Finding), text);
        prop_assert_eq!(report.rows.len(), 4);
        prop_assert_eq!(report.sections, parse(REPORT).sections);
    }

    #[test]
    fn a_damaged_report_still_gets_a_check(text in AWKWARD, at in 0..REPORT.len(), cut in 0..400usize) {
        let (start, end) = (REPORT.floor_char_boundary(at), REPORT.floor_char_boundary(at + cut));
        let damaged = [&REPORT[..start], &text, &REPORT[end..]].concat();
        let lines = 1..=damaged.lines().count();
        prop_assert!(check(&damaged).errors.iter().all(|error| lines.contains(&error.line)));
    }
}
