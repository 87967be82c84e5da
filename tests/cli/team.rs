//! `usage`, `audit` and `report` on a team's exports. DuckDB and Spark are compared with them in `www/tests/teams`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, assert_has};
use crate::support::Script;

const VERSION_1: &str = include_str!("../formats/2/export/calls.csv");

/// Someone whose session has a floor, a compaction and a cache miss.
fn worker(name: &str) -> Sandbox {
    let (sandbox, mut script) = (Sandbox::new(), Script::in_folder("/srv/shop"));
    // Calls with the same number and time would be the same calls.
    script.clock += i64::from(name.as_bytes()[0]);
    script.prompt("Go.").call(40_000).calls(3, 9_000).compact().calls(2, 5_000);
    script.clock += 7_200_000;
    script.reply(json!({"cache_creation_input_tokens": 90_000, "output_tokens": 10}), json!([]));
    let text = script.text().replace("\"s1\"", &format!("\"{name}\""));
    sandbox.write(sandbox.home.join(format!(".claude/projects/shop/{name}.jsonl")), text);
    sandbox
}

fn send(from: &Sandbox, to: &Sandbox, file: &str, flags: &[&str]) {
    fs::create_dir_all(to.project.join("team")).unwrap();
    from.ok(&[&["usage", "export", to.project.join("team").join(file).to_str().unwrap()], flags].concat());
}

fn millionths(cost: &Value) -> i64 {
    (cost.as_f64().unwrap() * 1e6).round() as i64
}

/// Each part's name and millionths of a dollar.
fn parts(audit: &Value) -> Vec<(String, i64)> {
    let parts = audit["parts"].as_array().unwrap().iter();
    parts.map(|part| (part["name"].as_str().unwrap().to_owned(), millionths(&part["cost"]))).collect()
}

#[test]
fn overlaps_count_once_at_the_exporters_prices_and_leave_the_readers_history_alone() {
    let (ann, bob, lead) = (worker("ann"), worker("bob"), Sandbox::new());
    bob.settings("[usage]\nprice_multiplier = 0.5");
    lead.settings("[usage]\nprice_multiplier = 3");
    send(&ann, &lead, "ann.parquet", &["--label", "ann"]);
    send(&ann, &lead, "ann.csv", &["--label", "ann", "--redact"]);
    send(&bob, &lead, "bob.csv", &["--label", "bob"]);
    let report = lead.json(&["usage", "team", "--by", "person,project"]);
    for (row, (name, own)) in report["rows"].as_array().unwrap().iter().zip([("ann", &ann), ("bob", &bob)]) {
        let own = &own.ever(&["usage"])["total"];
        assert_eq!(
            (&row["person"], &row["project"], &row["calls"]),
            (&json!(name), &json!("shop"), &json!(7))
        );
        assert_eq!((millionths(&row["cost"]), &row["tokens"]), (millionths(&own["cost"]), &own["tokens"]));
    }
    assert_eq!(report["missing"]["exports"], json!({"files": 3, "repeatedRows": 7, "version1Files": 0}));
    assert_eq!(lead.json(&["usage", "team", "--person", "BOB"])["total"]["calls"], 7);
    assert_has(&lead.ok(&["usage", "team", "--person", "cy"]), "The exports name ann and bob.");
    assert_eq!(lead.command(&["usage", "team", "--fail-over", "0.5"]).outcome().code, Some(3));
    assert_has(&lead.ok(&["usage", "team", "--markdown"]), "From 3 exports");
    let compared = lead.json(&["audit", "team", "--period", "2026-12-02"]);
    assert_eq!(millionths(&compared["comparison"]["before"]), millionths(&report["total"]["cost"]));
    assert_has(&lead.ok(&["audit", "team"]), "Each person finds their own");
    assert_has(&lead.ok(&["report", "team", "--redact"]), "Wrote report.html");
    assert!(!fs::read_to_string(lead.project.join("report.html")).unwrap().contains("\"shop\""));
    assert!(!lead.home.join(".local/share/carrycost/history.db").exists());
}

#[test]
fn the_audits_parts_are_those_of_the_exporter_also_after_redaction() {
    let (ann, lead) = (worker("ann"), Sandbox::new());
    ann.settings("[usage]\nprice_multiplier = 0.8");
    let own = parts(&ann.ever(&["audit"]));
    assert!(own[..5].iter().all(|(_, cost)| *cost > 0), "{own:?}");
    for (file, flags) in [("a.parquet", &[][..]), ("b.csv", &["--redact"])] {
        send(&ann, &lead, file, flags);
        assert_eq!(parts(&lead.json(&["audit", &format!("team/{file}")])), own);
    }
}

#[test]
fn a_call_keeps_its_exporters_day_unless_a_zone_is_given() {
    let (ann, lead) = (worker("ann"), Sandbox::new());
    send(&ann, &lead, "ann.csv", &["--tz", "-11:00"]);
    assert_eq!(lead.json(&["usage", "team", "--until", "2026-11-30"])["rows"][0]["day"], "2026-11-30");
    assert_eq!(lead.json(&["usage", "team", "--tz", "UTC"])["rows"][0]["day"], "2026-12-01");
}

#[test]
fn every_versions_sample_opens_and_the_first_says_what_it_cannot_tell() {
    let (lead, formats) = (Sandbox::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats"));
    for (folder, is_first) in [("2/export", true), ("5/export", false)] {
        let folder = formats.join(folder).to_str().unwrap().to_owned();
        let report = lead.json(&["usage", &folder, "--by", "project"]);
        let row = &report["rows"][0];
        assert_eq!((&row["project"], &row["calls"]), (&json!("@shop"), &json!(2)));
        assert_eq!((&row["pricedCost"], &row["unpricedCalls"]), (&json!(0.2525), &json!(1)));
        assert_eq!(lead.ok(&["audit", &folder]).contains("version 1"), is_first);
    }
}

/// The sample with each cell changed, given its column's name. The header's cells have none.
fn resaved(separator: &str, change: impl Fn(&str, &str) -> String) -> String {
    let names = Vec::from_iter(VERSION_1.lines().next().unwrap().split(','));
    let line = |(number, line): (usize, &str)| {
        let cells =
            line.split(',').zip(&names).map(|(cell, name)| change(if number == 0 { "" } else { name }, cell));
        Vec::from_iter(cells).join(separator) + "\r\n"
    };
    VERSION_1.lines().enumerate().map(line).collect()
}

fn with(column: &str, value: &str) -> String {
    resaved(";", |name, cell| if name == column && !cell.is_empty() { value } else { cell }.to_owned())
}

#[test]
fn a_csv_that_a_spreadsheet_saved_again_gives_the_same_result() {
    let lead = Sandbox::new();
    let read = |bytes: &[u8]| {
        lead.write("one.csv", bytes);
        lead.json(&["usage", "one.csv", "--by", "day,person,project,session"])
    };
    let (clean, tabs) = (read(VERSION_1.as_bytes()), resaved("\t", |_, cell| cell.to_owned()));
    let reversed = VERSION_1.lines().map(|line| Vec::from_iter(line.rsplit(',')).join(",") + "\n");
    for text in [
        format!("\u{feff}Costs\n\n{}\n,,,\n", VERSION_1.replace('\n', "\n\n")),
        reversed.collect(),
        resaved(
            ",",
            |name, cell| if name.is_empty() { cell.to_uppercase().replace('_', " ") } else { cell.into() },
        ),
        with("cost_usd", "0,2525"),
        with("cost_usd", "2.525E-01"),
        with("day", "01.12.2026"),
        with("day", "12/1/26"),
        with("day", "01/12/2026"),
        with("day", "46357"),
        with("called_at", "12/1/2026 9:00 AM"),
        with("output_tokens", "100.00"),
    ] {
        assert_eq!(read(text.as_bytes()), clean, "{text}");
    }
    let utf_16 = Vec::from_iter(format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(read(&utf_16), clean);
}

#[test]
fn a_damaged_or_foreign_file_is_named_with_its_cause_and_the_rest_count() {
    let lead = Sandbox::new();
    lead.write("team/good.csv", VERSION_1);
    let parquet = include_bytes!("../formats/2/export/calls.parquet");
    let either_order =
        resaved(",", |name, cell| if matches!(name, "day" | "called_at") { "1/2/26" } else { cell }.into());
    for (name, content, cause) in [
        ("cut.parquet", parquet[..parquet.len() / 2].to_vec(), "is damaged, cut short"),
        ("cut.csv", VERSION_1[..VERSION_1.len() - 60].into(), "cut short"),
        ("prices.csv", "a,b\n1,2\n".into(), "is not a carrycost export"),
        ("notes.txt", "Hello".into(), "is not an export"),
        ("less.csv", VERSION_1.replacen(",cost_usd", ",cost", 1).into(), "no column `cost_usd`"),
        ("id.csv", with("id", "9.1E+15").into(), "\"9.1E+15\" as `id`"),
        ("session.csv", with("session", "1,2E+45").into(), "a spreadsheet has rounded"),
        ("point.csv", with("cost_usd", "252500000").into(), "dropped its decimal point"),
        ("cents.csv", with("cost_usd", "$0.25").into(), "a plain number"),
        ("dates.csv", either_order.into(), "with the day or with the month"),
    ] {
        let path = lead.write(format!("team/{name}"), content);
        let outcome = lead.command(&["usage", "team", "--json"]).outcome();
        assert_has(&outcome.stderr, name);
        assert_has(&outcome.stderr, cause);
        let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
        assert_eq!(
            (&report["total"]["calls"], &report["missing"]["unreadableFiles"]),
            (&json!(2), &json!(1))
        );
        fs::remove_file(path).unwrap();
    }
}

#[test]
fn more_rows_than_the_limit_are_refused_unread() {
    let lead = Sandbox::new();
    let path = lead.write("team/huge.csv", VERSION_1);
    fs::OpenOptions::new().write(true).open(path).unwrap().set_len(7 << 30).unwrap();
    assert_has(&lead.command(&["usage", "team"]).refused(), "DuckDB or Spark");
}

#[test]
fn a_table_deep_among_transcripts_does_not_make_them_a_team() {
    let ann = worker("ann");
    ann.write(ann.home.join(".claude/projects/shop/ann/tool-results/calls.csv"), VERSION_1);
    assert_eq!(
        ann.json(&["usage", ann.home.join(".claude/projects").to_str().unwrap()])["total"]["calls"],
        7
    );
}
